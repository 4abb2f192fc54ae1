package dev.jisel.codegen;

import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.dag.DagPhase;
import dev.jisel.dag.DagView;
import dev.jisel.ir.Function;
import dev.jisel.ir.InputError;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.text.MirPrinter;
import java.util.List;
import java.util.function.Supplier;

/** Watches a compilation. It is called on the compiling threads, from several at once unless there is only one. */
public interface StageListener {
    /** A stage, or {@code parse}, {@code verify} or {@code emit}, has taken this much more time. */
    default void timed(String step, long nanoseconds) {}

    /** A function has been through a pass in this time, which also counts for the stage. It must not be changed. */
    default void passFinished(
            Stage stage, String pass, long nanoseconds, MachineFunction function, TargetMachine machine) {}

    /** A function has been through a stage. Its MIR text can be had during the call. */
    default void finished(Stage stage, Supplier<String> mir) {}

    /** The same with the function itself, which may be read during the call and must not be changed. */
    default void finished(Stage stage, MachineFunction function, TargetMachine machine) {
        finished(stage, () -> MirPrinter.print(function, machine));
    }

    /** A function has been through a phase of the SelectionDAG selector. Its DAGs can be had during the call. */
    default void finished(String function, DagPhase phase, Supplier<List<DagView>> blocks) {}

    /** A function's code takes this many bytes. Told only when an object is written, and not of one with inline assembly. */
    default void encoded(MachineFunction function, int bytes) {}

    /** A function is done, and has taken this long from its text to its code. */
    default void compiled(Function function, long nanoseconds) {}

    /**
     * A function cannot be compiled: for an {@link InputError} by a fault of its own, else by a bug. The compilation
     * will fail with the first such failure.
     *
     * @return whether the other functions are to be tried before that
     */
    default boolean failed(Function function, Throwable failure) {
        return false;
    }
}
