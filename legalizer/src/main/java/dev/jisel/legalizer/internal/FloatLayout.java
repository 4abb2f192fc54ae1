package dev.jisel.legalizer.internal;

import static dev.jisel.mir.LLT.F80;
import static java.math.BigInteger.ONE;

import dev.jisel.ir.FloatType;
import dev.jisel.mir.LLT;
import java.math.BigInteger;

/** The fields of a float format. {@code fraction} counts the bits behind the point, without f80's integer bit. */
record FloatLayout(LLT type, int fraction, int maxExponent) {
    static FloatLayout of(LLT type) {
        FloatType format = type.format();
        return new FloatLayout(
                type, format.significandBits() - (type == F80 ? 1 : 0), (1 << format.exponentBits()) - 1);
    }

    int bias() {
        return maxExponent / 2;
    }

    BigInteger signBit() {
        return ONE.shiftLeft(type.bits() - 1);
    }

    /** The bits of two to this power, or of infinity if that is too large. */
    BigInteger powerOf2(int exponent) {
        BigInteger bits = BigInteger.valueOf(Math.min(exponent + bias(), maxExponent))
                .shiftLeft(type.format().significandBits());
        return type == F80 ? bits.setBit(fraction) : bits;
    }

    BigInteger infinity() {
        return powerOf2(maxExponent);
    }
}
