package dev.jisel.testkit.abi;

import java.util.Locale;

/** A compiler that can build one side of a call. {@code toString} gives the name that the command line uses. */
public enum Peer {
    /** jisel with GlobalISel. */
    JISEL,
    /** jisel with SelectionDAG. */
    DAG,
    GCC,
    CLANG,
    /** llc with its default selector. */
    LLC,
    /** llc with GlobalISel. */
    LLC_GISEL,
    /** rustc, through {@code extern "C"} and {@code #[repr(C)]}. */
    RUSTC;

    /** Whether it compiles C, and not IR. */
    boolean readsC() {
        return this == GCC || this == CLANG;
    }

    boolean isOwn() {
        return this == JISEL || this == DAG;
    }

    /** Whether its signatures are C's. */
    boolean speaksC() {
        return readsC() || this == RUSTC;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
