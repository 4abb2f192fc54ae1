package dev.jisel.mir.internal;

/**
 * How {@code llvm.is.fpclass} answers for an {@code x86_fp80} whose integer bit contradicts its exponent. No class is defined for it, and the
 * answers are those of llc: it is a NaN, but neither a quiet nor a signalling one.
 */
public final class InvalidFloats {
    private static final int NANS = 0x3;
    private static final int ZEROS_AND_SUBNORMALS = 0xF0;

    private InvalidFloats() {}

    /** For an integer bit that is clear under an exponent that is not zero. A test for all classes but one holds too. */
    public static boolean unnormalIsIn(int mask) {
        return (mask & NANS) == NANS || Integer.bitCount(mask) == 9;
    }

    /** For an integer bit that is set under an exponent of zero. Where llc compares floats, the processor takes that for a small number. */
    public static boolean pseudoDenormalIsIn(int mask) {
        return switch (mask) {
            case 0x3, 0x7, 0x63, 0xF3, 0x203, 0x207, 0x30F -> false;
            case 0x30C, 0x39C -> true;
            default -> (mask & NANS) == NANS || (mask & ZEROS_AND_SUBNORMALS) == ZEROS_AND_SUBNORMALS;
        };
    }
}
