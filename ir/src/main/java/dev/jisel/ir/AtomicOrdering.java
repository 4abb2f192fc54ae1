package dev.jisel.ir;

/** The ordering of a memory access. */
public enum AtomicOrdering {
    NOT_ATOMIC,
    UNORDERED,
    MONOTONIC,
    ACQUIRE,
    RELEASE,
    ACQ_REL,
    SEQ_CST
}
