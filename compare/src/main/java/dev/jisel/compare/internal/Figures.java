package dev.jisel.compare.internal;

/** The measures of a function's code, or their sums. */
record Figures(long instructions, long bytes, long spills, long frameSize, long compileNanos) {
    static final Figures ZERO = new Figures(0, 0, 0, 0, 0);

    Figures plus(Figures other) {
        return new Figures(
                instructions + other.instructions,
                bytes + other.bytes,
                spills + other.spills,
                frameSize + other.frameSize,
                compileNanos + other.compileNanos);
    }

    Figures withTime(long nanos) {
        return new Figures(instructions, bytes, spills, frameSize, nanos);
    }
}
