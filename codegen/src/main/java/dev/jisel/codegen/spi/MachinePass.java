package dev.jisel.codegen.spi;

import dev.jisel.mir.MachineFunction;

/**
 * A pass that a target adds to the pipeline. It must keep the properties that the function has. Many threads run it at
 * once, each on a function of its own.
 */
public interface MachinePass {
    /** The name for {@code -run-pass}, {@code -stop-after}, {@code -print-after} and {@code -time-passes}. */
    String name();

    void run(MachineFunction function, TargetMachine machine);

    /** Whether {@code -O0} leaves the pass out. */
    default boolean isOptimization() {
        return false;
    }
}
