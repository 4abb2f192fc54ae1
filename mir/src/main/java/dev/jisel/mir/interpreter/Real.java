package dev.jisel.mir.interpreter;

import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import dev.jisel.ir.FloatType;
import java.math.BigInteger;
import java.math.RoundingMode;

/** An infinity, a NaN, or exactly {@code magnitude} times two to the {@code exponent}, with a sign. */
record Real(Kind kind, boolean negative, BigInteger magnitude, int exponent) {
    enum Kind {
        FINITE,
        INFINITE,
        NAN
    }

    static final Real NAN = new Real(Kind.NAN, false, ZERO, 0);

    /** More bits than any format keeps, so that one further bit can stand for all that an inexact result drops. */
    private static final int GUARD_BITS = 128;

    static Real infinity(boolean negative) {
        return new Real(Kind.INFINITE, negative, ZERO, 0);
    }

    static Real finite(boolean negative, BigInteger magnitude, int exponent) {
        return new Real(Kind.FINITE, negative, magnitude, exponent);
    }

    static Real of(BigInteger integer) {
        return finite(integer.signum() < 0, integer.abs(), 0);
    }

    static Real decode(FloatType format, BigInteger bits) {
        int fraction = fractionBits(format);
        int top = (1 << format.exponentBits()) - 1;
        int biased = bits.shiftRight(format.significandBits()).intValue() & top;
        boolean negative = bits.testBit(format.bits() - 1);
        BigInteger significand = IntegerSemantics.wrap(bits, fraction);
        if (format == FloatType.X86_FP80 && bits.testBit(fraction) == (biased == 0)) {
            return NAN;
        }
        if (biased == top) {
            return significand.signum() == 0 ? infinity(negative) : NAN;
        }
        return finite(
                negative,
                biased == 0 ? significand : significand.setBit(fraction),
                Math.max(1, biased) - top / 2 - fraction);
    }

    static int fractionBits(FloatType format) {
        return format.significandBits() - (format == FloatType.X86_FP80 ? 1 : 0);
    }

    /** The nearest value of a format, ties to even. Every NaN becomes the same quiet one. */
    BigInteger encode(FloatType format) {
        int fraction = fractionBits(format);
        int top = (1 << format.exponentBits()) - 1;
        int biased = top;
        BigInteger significand = isNan() ? ONE.shiftLeft(fraction - 1) : ZERO;
        if (kind == Kind.FINITE) {
            int unit = Math.max(exponent + magnitude.bitLength() - 1, 1 - top / 2) - fraction;
            significand = inUnits(unit, RoundingMode.HALF_EVEN);
            int carry = significand.bitLength() > fraction + 1 ? 1 : 0;
            biased = significand.bitLength() <= fraction ? 0 : Math.min(top, unit + fraction + top / 2 + carry);
            significand = biased == top ? ZERO : IntegerSemantics.wrap(significand, fraction);
        }
        if (format == FloatType.X86_FP80 && biased != 0) {
            significand = significand.setBit(fraction);
        }
        BigInteger bits =
                BigInteger.valueOf(biased).shiftLeft(format.significandBits()).or(significand);
        return negative ? bits.setBit(format.bits() - 1) : bits;
    }

    /** The magnitude as a multiple of two to the {@code unit}. */
    private BigInteger inUnits(int unit, RoundingMode mode) {
        int dropped = unit - exponent;
        BigInteger kept = magnitude.shiftRight(dropped);
        if (dropped <= 0 || isZero() || magnitude.getLowestSetBit() >= dropped) {
            return kept;
        }
        boolean half = magnitude.testBit(dropped - 1);
        boolean up = switch (mode) {
            case HALF_EVEN -> half && (kept.testBit(0) || magnitude.getLowestSetBit() < dropped - 1);
            case HALF_UP -> half;
            case FLOOR -> negative;
            case CEILING -> !negative;
            default -> false;
        };
        return up ? kept.add(ONE) : kept;
    }

    boolean isNan() {
        return kind == Kind.NAN;
    }

    boolean isInfinite() {
        return kind == Kind.INFINITE;
    }

    boolean isZero() {
        return kind == Kind.FINITE && magnitude.signum() == 0;
    }

    Real negate() {
        return isNan() ? this : new Real(kind, !negative, magnitude, exponent);
    }

    Real round(RoundingMode mode) {
        return kind == Kind.FINITE ? finite(negative, inUnits(0, mode), 0) : this;
    }

    /** A finite value as a signed multiple of two to the {@code unit}, rounded towards zero. */
    BigInteger scaled(int unit) {
        BigInteger units = inUnits(unit, RoundingMode.DOWN);
        return negative ? units.negate() : units;
    }

    Real add(Real other) {
        if (isNan() || other.isNan() || (isInfinite() && other.isInfinite() && negative != other.negative)) {
            return NAN;
        }
        if (isInfinite() || other.isInfinite()) {
            return isInfinite() ? this : other;
        }
        int unit = Math.min(exponent, other.exponent);
        BigInteger sum = scaled(unit).add(other.scaled(unit));
        return finite(sum.signum() == 0 ? negative && other.negative : sum.signum() < 0, sum.abs(), unit);
    }

    Real multiply(Real other) {
        if (isNan() || other.isNan()) {
            return NAN;
        }
        if (isInfinite() || other.isInfinite()) {
            return isZero() || other.isZero() ? NAN : infinity(negative != other.negative);
        }
        return finite(negative != other.negative, magnitude.multiply(other.magnitude), exponent + other.exponent);
    }

    Real divide(Real other) {
        boolean sign = negative != other.negative;
        if (isNan() || other.isNan() || (isInfinite() && other.isInfinite()) || (isZero() && other.isZero())) {
            return NAN;
        }
        if (isInfinite() || other.isZero()) {
            return infinity(sign);
        }
        if (other.isInfinite()) {
            return finite(sign, ZERO, 0);
        }
        BigInteger[] division = magnitude.shiftLeft(2 * GUARD_BITS).divideAndRemainder(other.magnitude);
        return inexact(sign, division[0], division[1], exponent - other.exponent - 2 * GUARD_BITS);
    }

    Real remainder(Real other) {
        if (kind != Kind.FINITE || other.isNan() || other.isZero()) {
            return NAN;
        }
        int unit = Math.min(exponent, other.exponent);
        return other.isInfinite()
                ? this
                : finite(negative, scaled(unit).remainder(other.scaled(unit)).abs(), unit);
    }

    Real squareRoot() {
        if (negative && !isZero()) {
            return NAN;
        }
        if (kind != Kind.FINITE || isZero()) {
            return this;
        }
        int unit = (exponent & ~1) - 2 * GUARD_BITS;
        BigInteger[] root = scaled(unit).sqrtAndRemainder();
        return inexact(false, root[0], root[1], unit / 2);
    }

    private static Real inexact(boolean negative, BigInteger magnitude, BigInteger rest, int exponent) {
        return finite(negative, rest.signum() == 0 ? magnitude : magnitude.setBit(0), exponent);
    }

    /** The outcome of a comparison, as {@link Condition#outcomes} numbers it. */
    int compare(Real other) {
        if (isNan() || other.isNan()) {
            return 8;
        }
        Real difference = add(other.negate());
        return difference.isNan() || difference.isZero() ? 1 : difference.negative ? 4 : 2;
    }
}
