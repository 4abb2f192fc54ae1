package dev.jisel.codegen.spi;

import java.util.List;

/** A family of processors. Creating one must be cheap, since every target on the class path is asked about a triple. */
public interface Target {
    /** The architectures that it answers to as the first part of a triple, the usual name first. */
    List<String> architectures();

    String description();

    /**
     * Builds the tables for one configuration.
     *
     * @throws InputError if the configuration is not supported
     */
    TargetMachine createMachine(TargetOptions options);
}
