package dev.jisel.codegen.spi;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** A family of processors. Creating one must be cheap, since every target on the class path is asked about a triple. */
public interface Target {
    /** The architectures that it answers to as the first part of a triple, the usual name first. */
    List<String> architectures();

    String description();

    /**
     * The processors and features, or null if the target has no table of them. With a table, configurations that differ
     * only in how they spell their features share one machine.
     */
    default @Nullable Processors processors() {
        return null;
    }

    /**
     * Builds the tables for one configuration, or <em>subtarget</em>.
     *
     * @throws InputError if the configuration is not supported
     */
    TargetMachine createMachine(TargetOptions options);
}
