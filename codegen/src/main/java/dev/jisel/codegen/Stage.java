package dev.jisel.codegen;

import java.util.Locale;

/** The stages of the pipeline, in order. {@code toString} gives the name that the command line uses. */
public enum Stage {
    IRTRANSLATOR,
    COMBINE,
    LEGALIZER,
    REGBANKSELECT,
    INSTRUCTION_SELECT,
    REGALLOC,
    PROLOGEPILOG;

    /** The name of the SLF4J logger that traces this stage. */
    public String loggerName() {
        return "dev.jisel." + this;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
