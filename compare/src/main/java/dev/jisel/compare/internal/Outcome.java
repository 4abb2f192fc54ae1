package dev.jisel.compare.internal;

import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one side made of a function.
 *
 * @param figures null if the side cannot compile the function
 * @param reason why it cannot; else empty
 * @param stages the columns as {@link Json#pack} gives them, or empty if nobody asked for them
 */
record Outcome(@Nullable Figures figures, String reason, List<Line> assembly, String stages) {
    static Outcome compiled(List<Line> assembly, long bytes, long spills, long frameSize, long nanos, String stages) {
        long instructions = assembly.stream().filter(line -> !line.isLabel()).count();
        return new Outcome(new Figures(instructions, bytes, spills, frameSize, nanos), "", assembly, stages);
    }

    static Outcome refused(String reason, String stages) {
        return new Outcome(null, reason, List.of(), stages);
    }

    Outcome withBytes(long bytes) {
        return figures == null
                ? this
                : compiled(assembly, bytes, figures.spills(), figures.frameSize(), figures.compileNanos(), stages);
    }

    /** This outcome, with the lesser of two times. */
    Outcome orFaster(long nanos) {
        return figures == null || figures.compileNanos() <= nanos
                ? this
                : new Outcome(figures.withTime(nanos), reason, assembly, stages);
    }
}
