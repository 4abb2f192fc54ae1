package dev.jisel.compare.internal;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.CompileOptions.FileType;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.Selector;
import dev.jisel.codegen.StageListener;
import dev.jisel.codegen.spi.Target;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.ir.Function;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.Names;
import dev.jisel.mir.Symbol;
import dev.jisel.testkit.internal.check.CompareError;
import dev.jisel.testkit.internal.check.Input;
import dev.jisel.testkit.internal.check.JiselCompiler;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** jisel with one of its selectors. */
public final class JiselBackend extends JiselCompiler implements Backend {
    /**
     * A JVM that has just started is slow, so the module is compiled again for timing, until this much time is spent.
     */
    private static final long TIMING_NANOS = 200_000_000;

    private static final int MOST_TIMING_ROUNDS = 10;

    private static final Pattern HANDWRITTEN =
            Pattern.compile("^module asm \"(?!\\.globl )|^[^;\"\\n]* asm( \\w+)* \"[^\"]", Pattern.MULTILINE);

    private final Side side;
    private final TargetMachine machine;
    private final boolean encodes;

    /** The module decides the target where the options name none. */
    public JiselBackend(Side side, CompileOptions options, List<Target> targets, IRModule module) {
        super(options.withSelector(side == Side.DAG ? Selector.DAG : Selector.GLOBAL_ISEL), targets);
        this.side = side;
        this.machine = new Jisel(options, targets).machine(module);
        this.encodes = compilesAReturn(module, FileType.OBJECT) || !compilesAReturn(module, FileType.ASSEMBLY);
    }

    private boolean compilesAReturn(IRModule module, FileType type) {
        IRModule.Directive triple = module.triple();
        try {
            new Jisel(options().withFileType(type), targets())
                    .compile(
                            "",
                            (triple == null ? "" : "target triple = " + Names.stringLiteral(triple.text()))
                                    + "\ndefine void @f() { ret void }");
            return true;
        } catch (CompileException | RuntimeException unwritten) {
            return false;
        }
    }

    /** That is so for inline assembly, and for a target that writes only assembly. */
    @Override
    protected boolean needsAssembler(String text) {
        return !encodes || (text.contains(" asm ") && HANDWRITTEN.matcher(text).find());
    }

    @Override
    public Build build(Input input, boolean stages) {
        Build build = new Build(side);
        Recorder recorder = new Recorder(input, stages, build, options().listener());
        FileType type = needsAssembler(input.text()) ? FileType.ASSEMBLY : FileType.OBJECT;
        try {
            byte[] output = watchedBy(recorder, type)
                    .compile(input.source().name(), input.source().bytes())
                    .bytes();
            if (type == FileType.OBJECT) {
                build.setObject(output);
            }
        } catch (CompileException error) {
            if (!recorder.hasFailures()) {
                build.setFailure(error.diagnostic().message());
            }
        } catch (RuntimeException | Error error) {
            if (build.bug() == null) {
                throw error;
            }
        }
        if (type == FileType.ASSEMBLY && machine.toolchain() != null && build.failure() == null) {
            assemble(input, build);
        }
        time(input, build, type);
        return build;
    }

    /** Takes the sizes from the assembler's object of the functions that are compiled. */
    private void assemble(Input input, Build build) {
        Set<String> refused = build.outcomes().keySet().stream()
                .filter(name ->
                        Objects.requireNonNull(build.outcomes().get(name)).figures() == null)
                .collect(Collectors.toSet());
        try {
            ElfObject object =
                    new ElfObject(object(refused.isEmpty() ? input.text() : IrEdits.without(input, refused)));
            for (Function function : input.chosen()) {
                build.outcomes()
                        .computeIfPresent(
                                function.name(),
                                (name, outcome) -> outcome.withBytes(
                                        object.functionSize(Symbol.of(function).name())));
            }
            if (refused.isEmpty()) {
                build.setObject(object.bytes());
            }
        } catch (CompareError error) {
            build.setFailure(String.valueOf(error.getMessage()));
        }
    }

    /** One thread keeps the functions in order, and their times apart. */
    private Jisel watchedBy(StageListener listener, FileType type) {
        return new Jisel(options().withThreads(1).withListener(listener).withFileType(type), targets());
    }

    private void time(Input input, Build build, FileType type) {
        Jisel jisel = watchedBy(
                new StageListener() {
                    @Override
                    public void compiled(Function function, long nanoseconds) {
                        build.outcomes()
                                .computeIfPresent(function.name(), (name, outcome) -> outcome.orFaster(nanoseconds));
                    }

                    @Override
                    public boolean failed(Function function, Throwable failure) {
                        return true;
                    }
                },
                type);
        long start = System.nanoTime();
        for (int round = 0; round < MOST_TIMING_ROUNDS && System.nanoTime() - start < TIMING_NANOS; round++) {
            try {
                jisel.compile(input.source().name(), input.source().bytes());
            } catch (CompileException | RuntimeException | Error recorded) {
                // The build has this failure already, and the other functions have their times.
            }
        }
    }
}
