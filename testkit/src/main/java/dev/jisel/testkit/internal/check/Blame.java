package dev.jisel.testkit.internal.check;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.CompileOptions.FileType;
import dev.jisel.codegen.CompileOptions.FramePointer;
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
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Names the pass of jisel that makes a call wrong. Generic MIR is run after each pass. Selected MIR cannot be run, so
 * from there on each later step is proved right, left out or replaced, until the outcome changes.
 */
final class Blame {
    private static final List<String> LATE_OPTIMIZATIONS = List.of(
            "defer",
            "hoist-constants",
            "fuse",
            "shrink-wrap",
            "peephole",
            "merge-tails",
            "place-blocks",
            "copy-dispatch");
    private static final String SELECT = "select";

    /** How an object of the harness differs from the probe; null if it does not. */
    interface Judge {
        @Nullable
        String difference(byte[] object) throws CompareError;
    }

    private final Probe probe;
    private final CompileOptions options;
    private final List<Target> targets;
    private final String text;
    private final TargetMachine machine;
    private final List<String> passes;

    /** The functions that have come to the end of the last compilation, and the last pass that any has finished. */
    private final List<MachineFunction> functions = new ArrayList<>();

    private String finished = "";

    Blame(Probe probe, JiselCompiler compiler, TargetMachine machine) {
        this.probe = probe;
        this.targets = compiler.targets();
        this.machine = machine;
        this.text = new Harness(List.of(probe)).text();
        this.options = compiler.options()
                .withThreads(1)
                .withVerify(false)
                .withFileType(compiler.needsAssembler(text) ? FileType.ASSEMBLY : FileType.OBJECT);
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
                if (judge.difference(object("harness.mir", mir, options.withStart(PassPoint.after(pass)))) == null) {
                    return pass;
                }
            }
            return afterOptimizations(judge, suspects);
        } catch (CompileException | CompareError | RuntimeException failure) {
            return "not known: " + failure.getMessage();
        }
    }

    /**
     * The system's assembler stands in for the encoder. Then the selected code gets the other allocator, no optimization
     * and another frame. A fault that survives all that unchanged was in the selected code.
     */
    private String afterOptimizations(Judge judge, String selection) throws CompileException, CompareError {
        String wrong = judge.difference(object("harness.ll", text, options));
        if (judge.difference(object("harness.ll", text, options.withFileType(FileType.ASSEMBLY))) == null) {
            return "emit";
        }
        String selected = new String(
                compile(
                        "harness.ll",
                        text,
                        options.withStop(PassPoint.after(SELECT))
                                .withFramePointer(
                                        options.framePointer() == FramePointer.ALL
                                                ? FramePointer.NONE
                                                : FramePointer.ALL)),
                StandardCharsets.ISO_8859_1);
        String other = judge.difference(object(
                "harness.mir",
                selected,
                options.withOptimize(!options.optimize()).withStart(PassPoint.after(SELECT))));
        return Objects.equals(wrong, other)
                ? selection
                : "frame, or " + selection + ": the fault changes with the registers and the frame";
    }

    private byte[] object(String name, String source, CompileOptions how) throws CompileException, CompareError {
        byte[] output = compile(name, source, how);
        return how.fileType() == FileType.OBJECT ? output : Commands.assemble(machine, output);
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
