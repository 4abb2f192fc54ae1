package dev.jisel.legalizer.internal;

import static dev.jisel.ir.Condition.EQ;
import static dev.jisel.ir.Condition.F_OEQ;
import static dev.jisel.ir.Condition.F_OGT;
import static dev.jisel.ir.Condition.F_OLT;
import static dev.jisel.ir.Condition.F_ONE;
import static dev.jisel.ir.Condition.F_UNO;
import static dev.jisel.ir.Condition.SGE;
import static dev.jisel.ir.Condition.SLT;
import static dev.jisel.ir.Condition.ULT;
import static dev.jisel.mir.LLT.BF16;
import static dev.jisel.mir.LLT.F64;
import static dev.jisel.mir.LLT.F80;
import static dev.jisel.mir.LLT.S1;
import static dev.jisel.mir.LLT.S64;
import static dev.jisel.mir.Opcode.G_FADD;
import static dev.jisel.mir.Opcode.G_FMAXNUM;
import static dev.jisel.mir.Opcode.G_FMINIMUM;
import static dev.jisel.mir.Opcode.G_FMINNUM;
import static dev.jisel.mir.Opcode.G_FMUL;
import static dev.jisel.mir.Opcode.G_FPEXT;
import static dev.jisel.mir.Opcode.G_FPTRUNC;
import static dev.jisel.mir.Opcode.G_FSUB;
import static dev.jisel.mir.Opcode.G_OR;
import static dev.jisel.mir.Opcode.G_TRUNC;
import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.OperationBuilder;
import dev.jisel.mir.VReg;
import dev.jisel.mir.internal.InvalidFloats;
import java.math.BigInteger;

/** Signs, classes, minima and maxima of floats. */
public final class FloatRecipes {
    private FloatRecipes() {}

    static VReg bits(OperationBuilder b, VReg value) {
        return b.reinterpret(value.type().asScalar(), value);
    }

    static VReg magnitude(OperationBuilder b, VReg bits) {
        return b.and(bits, b.constant(bits.type(), Bits.mask(bits.type().bits() - 1)));
    }

    private static VReg signBit(OperationBuilder b, LLT type) {
        return b.constant(type.asScalar(), FloatLayout.of(type).signBit());
    }

    public static VReg negate(OperationBuilder b, VReg value) {
        return b.reinterpret(value.type(), b.xor(bits(b, value), signBit(b, value.type())));
    }

    public static VReg abs(OperationBuilder b, VReg value) {
        return b.reinterpret(value.type(), magnitude(b, bits(b, value)));
    }

    public static VReg copySign(OperationBuilder b, VReg value, VReg sign) {
        return b.reinterpret(
                value.type(), b.or(magnitude(b, bits(b, value)), b.and(bits(b, sign), signBit(b, sign.type()))));
    }

    /** All four order -0 below +0. The NUM forms prefer a number to a NaN, and the others a NaN to a number. */
    public static VReg minMax(OperationBuilder b, Opcode opcode, VReg left, VReg right) {
        boolean least = opcode == G_FMINNUM || opcode == G_FMINIMUM;
        VReg tested = opcode == G_FMINNUM || opcode == G_FMAXNUM ? right : left;
        VReg tie = b.and(b.compare(F_OEQ, left, right), b.compare(least ? SLT : SGE, bits(b, left), 0));
        VReg wins = b.or(b.compare(least ? F_OLT : F_OGT, left, right), tie);
        return b.select(b.or(wins, b.compare(F_UNO, tested, tested)), left, right);
    }

    /**
     * {@code llvm.is.fpclass}. Ordered by magnitude, the classes are zero, subnormal, normal, infinity, signalling NaN
     * and quiet NaN, so each run of classes in the mask is one range check.
     */
    public static VReg isClass(OperationBuilder b, VReg value, int mask) {
        FloatLayout layout = FloatLayout.of(value.type());
        VReg bits = bits(b, value);
        BigInteger infinity = layout.infinity();
        BigInteger[] starts = {
            ZERO,
            ONE,
            ONE.shiftLeft(layout.fraction()),
            infinity,
            infinity.add(ONE),
            infinity.setBit(layout.fraction() - 1),
            layout.signBit()
        };
        int nans = (mask & 3) << 4;
        int positive = ((mask >> 6) & 15) | nans;
        int negative = (Integer.reverse((mask >> 2) & 15) >>> 28) | nans;
        VReg result = inRanges(b, magnitude(b, bits), positive & negative, starts, ZERO);
        result = b.or(result, inRanges(b, bits, positive & ~negative, starts, ZERO));
        result = b.or(result, inRanges(b, bits, negative & ~positive, starts, layout.signBit()));
        if (value.type() != F80) {
            return result;
        }

        VReg tiny = b.compare(EQ, b.resize(G_TRUNC, LLT.scalar(15), b.lshr(bits, 64)), 0);
        VReg valid = b.xor(tiny, b.compare(SLT, b.resize(G_TRUNC, S64, bits), 0));
        boolean unnormal = InvalidFloats.unnormalIsIn(mask);
        VReg ifInvalid = unnormal == InvalidFloats.pseudoDenormalIsIn(mask)
                ? b.constant(S1, unnormal ? 1 : 0)
                : unnormal ? b.not(tiny) : tiny;
        return b.or(b.and(valid, result), b.and(b.not(valid), ifInvalid));
    }

    private static VReg inRanges(OperationBuilder b, VReg bits, int classes, BigInteger[] starts, BigInteger sign) {
        VReg result = b.constant(S1, 0);
        for (int rest = classes; rest != 0; rest &= rest + Integer.lowestOneBit(rest)) {
            int first = Integer.numberOfTrailingZeros(rest);
            BigInteger size = starts[first + Integer.numberOfTrailingZeros(~(rest >> first))].subtract(starts[first]);
            VReg start = b.constant(bits.type(), starts[first].add(sign));
            result = b.or(
                    result,
                    size.equals(ONE)
                            ? b.compare(EQ, bits, start)
                            : b.compare(ULT, b.sub(bits, start), b.constant(bits.type(), size)));
        }
        return result;
    }

    /**
     * The fma of f16 or bf16, in f64, where the product is exact. So is any sum of f16 values that could round the
     * wrong way. A sum of bf16 values is rounded to odd, which keeps it off the ties of the second rounding.
     */
    public static VReg shortFma(OperationBuilder b, VReg left, VReg right, VReg addend) {
        VReg product = b.binary(G_FMUL, b.build(G_FPEXT, F64, left), b.build(G_FPEXT, F64, right));
        VReg other = b.build(G_FPEXT, F64, addend);
        VReg sum = b.binary(G_FADD, product, other);
        if (left.type() == BF16) {
            VReg share = b.binary(G_FSUB, sum, product);
            VReg error = b.binary(
                    G_FADD, b.binary(G_FSUB, product, b.binary(G_FSUB, sum, share)), b.binary(G_FSUB, other, share));
            VReg bits = bits(b, sum);
            VReg towardsZero = b.sub(bits, b.lshr(b.xor(bits, bits(b, error)), 63));
            sum = b.reinterpret(F64, b.select(b.compare(F_ONE, error, 0), b.binary(G_OR, towardsZero, 1), bits));
        }
        return b.build(G_FPTRUNC, left.type(), sum);
    }
}
