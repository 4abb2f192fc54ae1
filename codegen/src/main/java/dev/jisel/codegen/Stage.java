package dev.jisel.codegen;

import dev.jisel.codegen.internal.StandardPass;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/** The groups of passes that make up the pipeline, in order. {@code toString} gives the name that the command line uses. */
public enum Stage {
    IRTRANSLATOR,
    COMBINE,
    LEGALIZER,
    REGBANKSELECT,
    INSTRUCTION_SELECT,
    REGALLOC,
    PROLOGEPILOG;

    private final String word = name().toLowerCase(Locale.ROOT).replace('_', '-');

    /** The names of the passes that this stage has on every target, in order. A target may add others. */
    public List<String> passes() {
        return Stream.of(StandardPass.values())
                .filter(pass -> pass.stage == this)
                .map(StandardPass::toString)
                .toList();
    }

    /** The name of the SLF4J logger that traces this stage. */
    public String loggerName() {
        return "dev.jisel." + this;
    }

    @Override
    public String toString() {
        return word;
    }
}
