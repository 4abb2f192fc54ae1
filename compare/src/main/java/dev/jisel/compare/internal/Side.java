package dev.jisel.compare.internal;

import java.util.Locale;

/** A way to compile. {@code toString} gives the name that the command line uses. */
public enum Side {
    GISEL,
    DAG,
    LLC,
    LLC_GISEL;

    public boolean isLlc() {
        return this == LLC || this == LLC_GISEL;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
