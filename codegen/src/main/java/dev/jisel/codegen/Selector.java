package dev.jisel.codegen;

/** The ways from IR to selected MIR. Neither falls back to the other. */
public enum Selector {
    GLOBAL_ISEL,
    DAG
}
