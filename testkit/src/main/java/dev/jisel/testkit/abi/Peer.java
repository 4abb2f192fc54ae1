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
    LLC_GISEL;

    /** Whether it compiles C, and not IR. */
    boolean readsC() {
        return this == GCC || this == CLANG;
    }

    boolean isOwn() {
        return this == JISEL || this == DAG;
    }

    String symbol(String side, int number) {
        return side + "_" + name().toLowerCase(Locale.ROOT) + "_" + number;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
