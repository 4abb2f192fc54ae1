package dev.jisel.mir.interpreter;

import static dev.jisel.ir.Condition.F_OLT;
import static dev.jisel.mir.Opcode.G_FMINIMUM;
import static dev.jisel.mir.Opcode.G_FMINNUM;
import static dev.jisel.mir.Opcode.G_FPTOSI;
import static dev.jisel.mir.Opcode.G_FPTOSI_SAT;
import static dev.jisel.mir.Opcode.G_FPTOUI_SAT;

import dev.jisel.ir.FloatType;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.internal.InvalidFloats;
import java.math.BigInteger;
import java.math.RoundingMode;

/** What the float operations compute, exactly rounded in every format. Values are bit patterns. */
final class FloatSemantics {
    private FloatSemantics() {}

    static BigInteger arithmetic(Opcode opcode, FloatType format, BigInteger[] bits) {
        int sign = format.bits() - 1;
        Real x = Real.decode(format, bits[0]);
        Real y = bits.length > 1 ? Real.decode(format, bits[1]) : Real.NAN;
        return switch (opcode) {
            case G_FNEG -> bits[0].flipBit(sign);
            case G_FABS -> bits[0].clearBit(sign);
            case G_FCOPYSIGN -> bits[1].testBit(sign) ? bits[0].setBit(sign) : bits[0].clearBit(sign);
            case G_FMA -> x.multiply(y).add(Real.decode(format, bits[2])).encode(format);
            default -> exact(opcode, x, y).encode(format);
        };
    }

    private static Real exact(Opcode opcode, Real x, Real y) {
        return switch (opcode) {
            case G_FADD -> x.add(y);
            case G_FSUB -> x.add(y.negate());
            case G_FMUL -> x.multiply(y);
            case G_FDIV -> x.divide(y);
            case G_FREM -> x.remainder(y);
            case G_FSQRT -> x.squareRoot();
            case G_FFLOOR -> x.round(RoundingMode.FLOOR);
            case G_FCEIL -> x.round(RoundingMode.CEILING);
            case G_INTRINSIC_TRUNC -> x.round(RoundingMode.DOWN);
            case G_INTRINSIC_ROUND -> x.round(RoundingMode.HALF_UP);
            case G_INTRINSIC_ROUNDEVEN, G_FRINT, G_FNEARBYINT -> x.round(RoundingMode.HALF_EVEN);
            case G_FMINNUM, G_FMAXNUM -> x.isNan() ? y : y.isNan() ? x : extreme(opcode == G_FMINNUM, x, y);
            case G_FMINIMUM, G_FMAXIMUM -> x.isNan() || y.isNan() ? Real.NAN : extreme(opcode == G_FMINIMUM, x, y);
            default -> throw new ExecutionError("cannot interpret " + opcode);
        };
    }

    private static Real extreme(boolean least, Real x, Real y) {
        boolean less = x.negative() != y.negative() ? x.negative() : (x.compare(y) & F_OLT.outcomes()) != 0;
        return less == least ? x : y;
    }

    static BigInteger toInteger(Opcode opcode, int bits, Real value, Garbage garbage) {
        boolean signed = opcode == G_FPTOSI || opcode == G_FPTOSI_SAT;
        BigInteger huge = BigInteger.valueOf(value.negative() ? -1 : 1).shiftLeft(bits);
        BigInteger whole = value.isInfinite() ? huge : value.scaled(0);
        BigInteger nearest = IntegerSemantics.clamp(whole, bits, signed);
        boolean defined = opcode == G_FPTOSI_SAT || opcode == G_FPTOUI_SAT || (!value.isNan() && nearest.equals(whole));
        return defined ? nearest : garbage.bits(bits);
    }

    /** The bit of the mask of {@code llvm.is.fpclass} that stands for the value's class. */
    private static int classOf(FloatType format, BigInteger bits) {
        Real value = Real.decode(format, bits);
        int fraction = Real.fractionBits(format);
        if (value.isNan()) {
            BigInteger quiet = Real.NAN.encode(format);
            return bits.and(quiet).equals(quiet) ? 1 : 0;
        }
        int size =
                value.isInfinite() ? 3 : value.isZero() ? 0 : value.magnitude().testBit(fraction) ? 2 : 1;
        return value.negative() ? 5 - size : 6 + size;
    }

    static boolean isIn(int mask, FloatType format, BigInteger bits) {
        boolean tiny = (bits.shiftRight(Long.SIZE).intValue() & Short.MAX_VALUE) == 0;
        if (format == FloatType.X86_FP80 && bits.testBit(Long.SIZE - 1) == tiny) {
            return tiny ? InvalidFloats.pseudoDenormalIsIn(mask) : InvalidFloats.unnormalIsIn(mask);
        }
        return (mask >> classOf(format, bits) & 1) != 0;
    }
}
