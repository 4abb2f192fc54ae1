package dev.jisel.testkit.internal.check;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.PassPoint;
import dev.jisel.codegen.Selector;
import dev.jisel.codegen.Stage;
import dev.jisel.codegen.StageListener;
import dev.jisel.codegen.internal.Passes;
import dev.jisel.codegen.spi.Target;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.interpreter.ExecutionError;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;

/**
 * Names the pass of jisel that makes a call wrong. Generic MIR is run after each pass. Selected MIR cannot be run, so
 * from there on it asks the verifier and the allocator's checker, and then leaves out one optimization at a time.
 */
final class Blame {
    private static final List<String> LATE_OPTIMIZATIONS =
            List.of("hoist-constants", "peephole", "merge-tails", "place-blocks");
    private static final String SELECT = "select";

    /** Whether an object of the harness repeats the probe rightly. */
    interface Judge {
        boolean accepts(byte[] object) throws CompareError;
    }

    private final Probe probe;
    private final CompileOptions options;
    private final List<Target> targets;
    private final String text;
    private final List<String> passes;

    /** The functions that have come to the end of the last compilation, and the last pass that any has finished. */
    private final List<MachineFunction> functions = new ArrayList<>();

    private String finished = "";

    Blame(Probe probe, JiselCompiler compiler, TargetMachine machine) {
        this.probe = probe;
        this.targets = compiler.targets();
        this.options = compiler.options().withThreads(1).withVerify(false);
        this.text = new Harness(List.of(probe)).text();
        this.passes = new Passes(machine).names();
    }

    String find(Judge judge) {
        try {
            String suspects = options.selector() == Selector.DAG ? "the phases of SelectionDAG" : SELECT;
            for (String pass : passes.subList(0, options.selector() == Selector.DAG ? 0 : passes.indexOf(SELECT))) {
                compile("harness.ll", text, options.withStop(PassPoint.after(pass)));
                try {
                    if (Difference.of(probe, MirRun.of(probe, functions), "") != null) {
                        return pass;
                    }
                } catch (ExecutionError error) {
                    suspects = pass + " or a pass up to " + SELECT + " (its MIR cannot be run: " + error.getMessage()
                            + ")";
                    break;
                }
            }
            try {
                compile("harness.ll", text, options.withVerify(true));
            } catch (IllegalStateException fault) {
                return (String.valueOf(fault.getMessage()).startsWith("wrong allocation") ? "allocate" : finished)
                        + " (" + fault.getMessage() + ")";
            }
            for (String pass : options.optimize() ? LATE_OPTIMIZATIONS : List.<String>of()) {
                String mir = new String(
                        compile("harness.ll", text, options.withStop(PassPoint.before(pass))),
                        StandardCharsets.ISO_8859_1);
                if (judge.accepts(compile("harness.mir", mir, options.withStart(PassPoint.after(pass))))) {
                    return pass;
                }
            }
            return suspects + ", by elimination; or else the frame or the encoding";
        } catch (CompileException | CompareError | RuntimeException failure) {
            return "not known: " + failure.getMessage();
        }
    }

    private byte[] compile(String name, String source, CompileOptions how) throws CompileException {
        functions.clear();
        StageListener listener = new StageListener() {
            @Override
            public void passFinished(
                    Stage stage, String pass, long nanoseconds, MachineFunction function, TargetMachine machine) {
                options.listener().passFinished(stage, pass, nanoseconds, function, machine);
                finished = pass;
                if (functions.isEmpty() || functions.get(functions.size() - 1) != function) {
                    functions.add(function);
                }
            }
        };
        return new Jisel(how.withListener(listener), targets)
                .compile(name, source.getBytes(StandardCharsets.ISO_8859_1))
                .bytes();
    }
}
