package dev.jisel.isel.internal;

import static dev.jisel.mir.Opcode.*;

import dev.jisel.mir.LLT;
import dev.jisel.mir.OperationBuilder;
import dev.jisel.mir.VReg;
import java.math.BigInteger;

/** Division by a constant other than zero, as a multiplication by its scaled reciprocal (Granlund and Montgomery). */
final class DivisionByConstant {
    private DivisionByConstant() {}

    /** The divisor is sign-extended from the width of the type, and is no power of two. */
    static VReg unsigned(OperationBuilder builder, VReg value, long divisor) {
        LLT type = value.type();
        int bits = type.element().bits();
        BigInteger exact = BigInteger.valueOf(divisor).mod(BigInteger.ONE.shiftLeft(bits));
        int log2 = exact.bitLength() - 1;
        BigInteger scale = BigInteger.ONE.shiftLeft(bits + log2);
        BigInteger factor = scale.divide(exact).add(BigInteger.ONE);
        if (factor.multiply(exact).subtract(scale).bitLength() <= log2) {
            return builder.lshr(builder.binary(G_UMULH, value, builder.constant(type, factor)), log2);
        }
        // The factor needs one bit more than the type has. That bit adds the value itself, halved so as not to
        // overflow.
        VReg high = builder.binary(
                G_UMULH,
                value,
                builder.constant(type, scale.shiftLeft(1).divide(exact).add(BigInteger.ONE)));
        return builder.lshr(builder.add(builder.lshr(builder.sub(value, high), 1), high), log2);
    }

    static VReg signed(OperationBuilder builder, VReg value, long divisor) {
        LLT type = value.type();
        int bits = type.element().bits();
        BigInteger magnitude = BigInteger.valueOf(divisor).abs();
        int log2 = magnitude.bitLength() - 1;
        VReg quotient;
        if (log2 == 0) {
            quotient = value;
        } else if (magnitude.bitCount() == 1) {
            VReg signs = log2 == 1 ? value : builder.ashr(value, bits - 1);
            quotient = builder.ashr(builder.add(value, builder.lshr(signs, bits - log2)), log2);
        } else {
            BigInteger scale = BigInteger.ONE.shiftLeft(bits + log2 - 1);
            BigInteger factor = scale.divide(magnitude).add(BigInteger.ONE);
            boolean fits = factor.multiply(magnitude).subtract(scale).bitLength() <= log2;
            VReg high = builder.binary(
                    G_SMULH,
                    value,
                    builder.constant(
                            type,
                            fits ? factor : scale.shiftLeft(1).divide(magnitude).add(BigInteger.ONE)));
            VReg floor = fits ? builder.ashr(high, log2 - 1) : builder.ashr(builder.add(high, value), log2);
            quotient = builder.add(floor, builder.lshr(value, bits - 1));
        }
        return divisor < 0 ? builder.negate(quotient) : quotient;
    }
}
