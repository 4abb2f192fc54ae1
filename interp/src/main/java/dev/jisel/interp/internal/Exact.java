package dev.jisel.interp.internal;

import dev.jisel.ir.FloatType;
import java.math.BigInteger;
import java.math.RoundingMode;

/** A float as the number {@code magnitude} times two to the {@code exponent}. An infinity or a NaN has only its sign. */
record Exact(Form form, boolean negative, BigInteger magnitude, int exponent) {
    /** What kind of float it is. {@code OPEN} is one with unknown bits, a signalling NaN, or a malformed {@code x86_fp80}. */
    enum Form {
        FINITE,
        INFINITE,
        NAN,
        OPEN
    }

    static final Exact NAN = special(Form.NAN, false);

    static Exact special(Form form, boolean negative) {
        return new Exact(form, negative, BigInteger.ZERO, 0);
    }

    static Exact of(BigInteger number, int exponent, boolean negativeIfZero) {
        return new Exact(
                Form.FINITE, number.signum() == 0 ? negativeIfZero : number.signum() < 0, number.abs(), exponent);
    }

    /** The bits of the significand, with the leading one. */
    static int precision(FloatType type) {
        return type == FloatType.X86_FP80 ? 64 : type.significandBits() + 1;
    }

    private static int bias(FloatType type) {
        return (1 << (type.exponentBits() - 1)) - 1;
    }

    static BigInteger infinity(FloatType type) {
        BigInteger ones = Scalar.mask(type.exponentBits()).shiftLeft(type.significandBits());
        return type == FloatType.X86_FP80 ? ones.setBit(63) : ones;
    }

    static Exact decode(FloatType type, Scalar value) {
        int fraction = precision(type) - 1;
        BigInteger bits = value.numeric().bits();
        BigInteger quiet = infinity(type).setBit(fraction - 1);
        if (bits.and(quiet).equals(quiet)) {
            return NAN;
        }
        boolean negative = bits.testBit(type.bits() - 1);
        int biased = bits.clearBit(type.bits() - 1)
                .shiftRight(type.significandBits())
                .intValue();
        BigInteger magnitude = bits.and(Scalar.mask(fraction));
        if (!value.isKnown() || (type == FloatType.X86_FP80 && bits.testBit(63) != (biased != 0))) {
            return special(Form.OPEN, false);
        }
        if (biased == 2 * bias(type) + 1) {
            return special(magnitude.signum() == 0 ? Form.INFINITE : Form.OPEN, negative);
        }
        return new Exact(
                Form.FINITE,
                negative,
                biased == 0 ? magnitude : magnitude.setBit(fraction),
                Math.max(biased, 1) - bias(type) - fraction);
    }

    /** Rounds to the nearest float, and to the even one of two. A NaN is quiet, with any sign and payload. */
    Scalar encode(FloatType type) {
        int fraction = precision(type) - 1;
        BigInteger quiet = infinity(type).setBit(fraction - 1);
        if (form == Form.OPEN || form == Form.NAN) {
            return form == Form.OPEN ? Scalar.anything(type.bits()) : Scalar.partly(type.bits(), quiet, quiet.not());
        }
        int unit = Math.max(exponent + magnitude.bitLength() - 1, 1 - bias(type)) - fraction;
        BigInteger rounded = inUnitsOf(unit, RoundingMode.HALF_EVEN);
        int carry = rounded.bitLength() > fraction + 1 ? 1 : 0;
        rounded = rounded.shiftRight(carry);
        long biased = rounded.testBit(fraction) ? (long) unit + carry + fraction + bias(type) : 0;
        BigInteger bits = form == Form.INFINITE || biased > 2L * bias(type)
                ? infinity(type)
                : BigInteger.valueOf(biased)
                        .shiftLeft(type.significandBits())
                        .or(rounded.and(Scalar.mask(type.significandBits())));
        return Scalar.of(type.bits(), negative ? bits.setBit(type.bits() - 1) : bits);
    }

    /** The magnitude as a whole multiple of a power of two. */
    BigInteger inUnitsOf(int unit, RoundingMode mode) {
        int dropped = unit - exponent;
        BigInteger whole = magnitude.shiftRight(dropped);
        if (magnitude.signum() == 0 || magnitude.getLowestSetBit() >= dropped) {
            return whole;
        }
        boolean half = magnitude.testBit(dropped - 1);
        boolean up = switch (mode) {
            case HALF_EVEN -> half && (whole.testBit(0) || magnitude.getLowestSetBit() < dropped - 1);
            case HALF_UP -> half;
            case FLOOR -> negative;
            case CEILING -> !negative;
            default -> false;
        };
        return up ? whole.add(BigInteger.ONE) : whole;
    }

    boolean isZero() {
        return form == Form.FINITE && magnitude.signum() == 0;
    }

    boolean isNumber() {
        return form == Form.FINITE || form == Form.INFINITE;
    }

    Exact negate() {
        return new Exact(form, !negative, magnitude, exponent);
    }

    private BigInteger signedAt(int unit) {
        return (negative ? magnitude.negate() : magnitude).shiftLeft(exponent - unit);
    }

    /** The result if either operand is no number. */
    private Exact spoiled(Exact other) {
        return form == Form.OPEN || other.form == Form.OPEN ? special(Form.OPEN, false) : NAN;
    }

    Exact plus(Exact other) {
        if (!isNumber() || !other.isNumber()) {
            return spoiled(other);
        }
        if (form == Form.INFINITE || other.form == Form.INFINITE) {
            return form == other.form && negative != other.negative ? NAN : form == Form.INFINITE ? this : other;
        }
        int unit = Math.min(exponent, other.exponent);
        return of(signedAt(unit).add(other.signedAt(unit)), unit, negative && other.negative);
    }

    Exact times(Exact other) {
        if (!isNumber() || !other.isNumber()) {
            return spoiled(other);
        }
        if (form == Form.INFINITE || other.form == Form.INFINITE) {
            return isZero() || other.isZero() ? NAN : special(Form.INFINITE, negative != other.negative);
        }
        return new Exact(
                Form.FINITE,
                negative != other.negative,
                magnitude.multiply(other.magnitude),
                exponent + other.exponent);
    }

    /** Enough bits of an inexact result for any format, with a last one that says whether more follow. */
    private static Exact cut(boolean negative, BigInteger whole, boolean inexact, int exponent) {
        return new Exact(
                Form.FINITE, negative, whole.shiftLeft(1).or(inexact ? BigInteger.ONE : BigInteger.ZERO), exponent - 1);
    }

    Exact over(Exact other) {
        boolean sign = negative != other.negative;
        if (!isNumber()
                || !other.isNumber()
                || (isZero() && other.isZero())
                || (form == Form.INFINITE && other.form == form)) {
            return spoiled(other);
        }
        if (form == Form.INFINITE || other.form == Form.INFINITE || other.isZero()) {
            return special(other.form == Form.INFINITE ? Form.FINITE : Form.INFINITE, sign);
        }
        BigInteger[] parts = magnitude.shiftLeft(256).divideAndRemainder(other.magnitude);
        return cut(sign, parts[0], parts[1].signum() != 0, exponent - other.exponent - 256);
    }

    Exact remainder(Exact other) {
        if (form != Form.FINITE || !other.isNumber() || other.isZero()) {
            return spoiled(other);
        }
        int unit = Math.min(exponent, other.exponent);
        return other.form == Form.INFINITE ? this : of(signedAt(unit).remainder(other.signedAt(unit)), unit, negative);
    }

    Exact root() {
        if (!isNumber() || (negative && !isZero())) {
            return spoiled(this);
        }
        int shift = 256 + (exponent & 1);
        BigInteger[] parts = magnitude.shiftLeft(shift).sqrtAndRemainder();
        return form == Form.INFINITE ? this : cut(negative, parts[0], parts[1].signum() != 0, (exponent - shift) / 2);
    }

    Exact whole(RoundingMode mode) {
        return form == Form.FINITE ? new Exact(form, negative, inUnitsOf(0, mode), 0) : this;
    }

    /** The order of two numbers. */
    int order(Exact other) {
        Exact difference = plus(other.negate());
        return difference.form == Form.NAN || difference.isZero() ? 0 : difference.negative ? -1 : 1;
    }
}
