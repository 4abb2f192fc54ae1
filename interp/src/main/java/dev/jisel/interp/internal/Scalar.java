package dev.jisel.interp.internal;

import java.math.BigInteger;
import org.jspecify.annotations.Nullable;

/**
 * An integer, a float or a pointer, as far as IR determines it.
 *
 * @param bits as an unsigned number, with 0 for each unknown bit
 * @param unknown the bits that a right compiler may give either value: those of {@code undef}, of padding, or of a NaN's payload
 * @param poison whether the value is poison; then all its bits are unknown
 * @param base if not null, the value is this region's address plus {@code bits}. Regions have no numeric addresses, so that no result can depend on where a linker puts them.
 */
public record Scalar(
        int width,
        BigInteger bits,
        BigInteger unknown,
        boolean poison,
        @Nullable Region base) implements Datum {
    /** The low bits of a number. */
    public static Scalar of(int width, BigInteger number) {
        return new Scalar(width, number.and(mask(width)), BigInteger.ZERO, false, null);
    }

    public static Scalar of(int width, long number) {
        return of(width, BigInteger.valueOf(number));
    }

    public static Scalar of(boolean truth) {
        return of(1, truth ? 1 : 0);
    }

    public static Scalar partly(int width, BigInteger number, BigInteger unknown) {
        return new Scalar(width, number.andNot(unknown).and(mask(width)), unknown.and(mask(width)), false, null);
    }

    public static Scalar anything(int width) {
        return partly(width, BigInteger.ZERO, mask(width));
    }

    public static Scalar poison(int width) {
        return new Scalar(width, BigInteger.ZERO, mask(width), true, null);
    }

    public static Scalar address(int width, Region base, BigInteger offset) {
        return new Scalar(width, offset.and(mask(width)), BigInteger.ZERO, false, base);
    }

    public static BigInteger mask(int width) {
        return BigInteger.ONE.shiftLeft(width).subtract(BigInteger.ONE);
    }

    /** Poison if an input is, and else any value; null if all inputs are known numbers. */
    static @Nullable Scalar unlessKnown(int width, Scalar... inputs) {
        boolean known = true;
        for (Scalar input : inputs) {
            if (input.poison) {
                return poison(width);
            }
            known &= input.isKnown();
        }
        return known ? null : anything(width);
    }

    /** Whether this is one particular number. */
    public boolean isKnown() {
        return unknown.signum() == 0 && base == null;
    }

    public BigInteger signed() {
        return bits.testBit(width - 1) ? bits.subtract(BigInteger.ONE.shiftLeft(width)) : bits;
    }

    BigInteger number(boolean signed) {
        return signed ? signed() : bits;
    }

    /** The same with no base: of an address, only the bits below its region's alignment are known. */
    public Scalar numeric() {
        return base == null ? this : partly(width, bits, BigInteger.valueOf(-base.alignment()));
    }

    /** Whether a compiled program may have these bits for this value. */
    public boolean allows(BigInteger seen) {
        Scalar number = numeric();
        return seen.and(mask(width)).andNot(number.unknown).equals(number.bits);
    }

    /** What is known of a value that is either this or another. */
    Scalar or(Scalar other) {
        if (poison || other.poison) {
            return poison(width);
        }
        Scalar one = numeric();
        Scalar two = other.numeric();
        return equals(other)
                ? this
                : partly(width, one.bits, one.unknown.or(two.unknown).or(one.bits.xor(two.bits)));
    }

    /**
     * The number, where the run cannot go on without one.
     *
     * @param use what needs it, such as "a branch on"
     */
    BigInteger require(String use) {
        if (!isKnown()) {
            throw poison
                    ? Inconclusive.undefined(use + " poison")
                    : Inconclusive.unspecified(use + " a value that IR leaves open");
        }
        return bits;
    }

    @Override
    public String toString() {
        if (poison || base != null) {
            return poison ? "poison" : base + "+" + signed();
        }
        return "0x" + bits.toString(16) + (isKnown() ? "" : " (any bits in 0x" + unknown.toString(16) + ")");
    }
}
