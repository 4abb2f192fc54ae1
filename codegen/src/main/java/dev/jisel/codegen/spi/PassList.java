package dev.jisel.codegen.spi;

/**
 * The pipeline, for a target to add to. A new pass joins the stage of the pass or the stage that it is put next to. With
 * SelectionDAG, only the passes after {@code select} run.
 */
public interface PassList {
    void insertBefore(String passOrStage, MachinePass pass);

    void insertAfter(String passOrStage, MachinePass pass);
}
