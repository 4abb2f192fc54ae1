package dev.jisel.codegen;

import dev.jisel.dag.DagPhase;
import dev.jisel.dag.DagView;
import java.util.List;
import java.util.function.Supplier;

/** Watches a compilation. It is called on the compiling threads, from several at once unless there is only one. */
public interface StageListener {
    /** A stage, or {@code parse}, {@code verify} or {@code emit}, has taken this much more time. */
    default void timed(String step, long nanoseconds) {}

    /** A function has been through a stage. Its MIR text can be had during the call. */
    default void finished(Stage stage, Supplier<String> mir) {}

    /** A function has been through a phase of the SelectionDAG selector. Its DAGs can be had during the call. */
    default void finished(String function, DagPhase phase, Supplier<List<DagView>> blocks) {}
}
