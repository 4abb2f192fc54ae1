package dev.jisel.legalizer.internal;

import static java.math.BigInteger.ONE;

import dev.jisel.mir.LLT;
import java.math.BigInteger;

/** Arithmetic on widths and bit patterns. */
public final class Bits {
    private Bits() {}

    public static BigInteger mask(int bits) {
        return bits < 63
                ? BigInteger.valueOf((1L << bits) - 1)
                : ONE.shiftLeft(bits).subtract(ONE);
    }

    /** The signed reading of an unsigned number with this many bits. */
    public static BigInteger signed(BigInteger value, int bits) {
        return value.testBit(bits - 1) ? value.subtract(ONE.shiftLeft(bits)) : value;
    }

    public static int powerOf2Ceiling(int value) {
        return Integer.highestOneBit(2 * value - 1);
    }

    /** How many parts it takes to hold a value. */
    public static int partCount(LLT whole, LLT part) {
        return (whole.bits() + part.bits() - 1) / part.bits();
    }
}
