package dev.jisel.dag;

import java.util.Locale;

/** The phases of the selector, in order. {@code toString} gives the name that the command line uses. */
public enum DagPhase {
    BUILD_DAG,
    DAG_COMBINE,
    LEGALIZE_TYPES,
    LEGALIZE_OPS,
    ISEL,
    SCHEDULE;
    /** The name of the SLF4J logger that traces this phase. */
    public String loggerName() {
        return "dev.jisel." + this;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
