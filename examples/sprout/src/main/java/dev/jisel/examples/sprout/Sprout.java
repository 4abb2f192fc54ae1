package dev.jisel.examples.sprout;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.examples.sprout.Routine.Op;
import dev.jisel.ir.IRModule;
import dev.jisel.jit.Frame;
import dev.jisel.jit.Jit;
import dev.jisel.jit.JitModule;
import java.io.IOException;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/** Runs one program. It interprets each routine until that is hot, and from then on calls its compiled code. */
public final class Sprout {
    /** The number of calls that are interpreted. */
    static final int WARM_UP = 1;

    static final int NEVER = Integer.MAX_VALUE;

    final Words words = new Words();
    private final Jit jit;
    private final int warmUp;
    private final Consumer<String> output;
    private final Consumer<String> trace;
    private final Interpreter interpreter = new Interpreter(this);
    private final Map<Routine, Integer> calls = new HashMap<>();
    private final Map<Routine, MethodHandle> compiled = new HashMap<>();

    private Sprout(Jit jit, int warmUp, Consumer<String> output, Consumer<String> trace) {
        this.jit = jit;
        this.warmUp = warmUp;
        this.output = output;
        this.trace = trace;
    }

    public static void main(String[] arguments) throws IOException {
        List<String> files = new ArrayList<>(List.of(arguments));
        int warmUp = files.remove("--interpret") ? NEVER : WARM_UP;
        Consumer<String> trace =
                files.remove("--trace") ? event -> System.out.println("  [" + event + "]") : event -> {};
        if (files.size() != 1) {
            System.err.println("usage: run [--interpret] [--trace] FILE");
            System.exit(2);
        }
        try {
            run(
                    Files.readString(Path.of(files.getFirst())),
                    CompileOptions.DEFAULT,
                    warmUp,
                    System.out::println,
                    trace);
        } catch (SproutError error) {
            System.err.println("error: " + error.getMessage());
            System.exit(1);
        }
    }

    static void run(
            String program, CompileOptions options, int warmUp, Consumer<String> output, Consumer<String> trace) {
        try (Jit jit = new Jit(options)) {
            Sprout sprout = new Sprout(jit, warmUp, output, trace);
            jit.define(
                    RoutineCompiler.PRINT,
                    MethodHandles.lookup().bind(sprout, "printWord", MethodType.methodType(void.class, long.class)));
            sprout.call(Parser.parse(program), List.of(), 0);
        } catch (ReflectiveOperationException bug) {
            throw new LinkageError("printWord", bug);
        }
    }

    void print(Object value) {
        output.accept(value.toString());
    }

    void printWord(long word) {
        print(words.value(word));
    }

    void trace(String event) {
        trace.accept(event);
    }

    boolean isCompiled(Routine routine) {
        return compiled.containsKey(routine);
    }

    Object call(Object callee, List<Object> arguments, long depth) {
        if (!(callee instanceof Routine routine) || routine.parameters != arguments.size()) {
            throw new SproutError(callee + " is no function of " + arguments.size() + " parameters");
        }
        if (!isCompiled(routine) && (warmUp == NEVER || calls.merge(routine, 1, Integer::sum) <= warmUp)) {
            return interpreter.run(routine, 0, arguments, depth);
        }
        List<Object> passed = new ArrayList<>(List.of(depth));
        arguments.forEach(argument -> passed.add(words.of(argument)));
        try {
            return words.value(
                    (long) compiled.computeIfAbsent(routine, this::compile).invokeWithArguments(passed));
        } catch (RuntimeException | Error failure) {
            throw failure;
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }

    private MethodHandle compile(Routine routine) {
        trace("compiling " + routine);
        JitModule module = load(RoutineCompiler.compile(routine, words));
        for (int step = RoutineCompiler.TOO_DEEP; step < routine.steps.size(); step++) {
            boolean isCall = step >= 0 && routine.steps.get(step).op() == Op.CALL;
            module.onStackMap(step, isCall ? new InlineCache(this, module, 0) : frame -> resume(routine, frame));
        }
        return module.function(RoutineCompiler.symbol(routine));
    }

    /** Finishes a call whose compiled code has deoptimized. */
    private long resume(Routine routine, Frame frame) {
        trace("deoptimizing " + routine + " at step " + frame.id());
        List<Object> state = frame.values();
        return words.of(interpreter.run(
                routine, (int) Math.max(0, frame.id()), words.values(state.subList(1, state.size())), (long)
                        state.getFirst()));
    }

    JitModule load(IRModule module) {
        try {
            return jit.load(module);
        } catch (CompileException bug) {
            throw new IllegalStateException(bug);
        }
    }
}
