package dev.jisel.legalizer.internal;

import static dev.jisel.ir.Condition.EQ;
import static dev.jisel.ir.Condition.F_OGE;
import static dev.jisel.ir.Condition.F_OLE;
import static dev.jisel.ir.Condition.F_ULE;
import static dev.jisel.ir.Condition.F_UNO;
import static dev.jisel.ir.Condition.NE;
import static dev.jisel.ir.Condition.SGE;
import static dev.jisel.ir.Condition.SLT;
import static dev.jisel.ir.Condition.UGE;
import static dev.jisel.ir.Condition.UGT;
import static dev.jisel.mir.LLT.BF16;
import static dev.jisel.mir.LLT.F32;
import static dev.jisel.mir.LLT.F80;
import static dev.jisel.mir.LLT.S16;
import static dev.jisel.mir.LLT.S32;
import static dev.jisel.mir.Opcode.G_ABS;
import static dev.jisel.mir.Opcode.G_ADD;
import static dev.jisel.mir.Opcode.G_AND;
import static dev.jisel.mir.Opcode.G_ANYEXT;
import static dev.jisel.mir.Opcode.G_CTLZ_ZERO_UNDEF;
import static dev.jisel.mir.Opcode.G_FADD;
import static dev.jisel.mir.Opcode.G_FPEXT;
import static dev.jisel.mir.Opcode.G_FPTOSI;
import static dev.jisel.mir.Opcode.G_FPTOUI;
import static dev.jisel.mir.Opcode.G_FSUB;
import static dev.jisel.mir.Opcode.G_LSHR;
import static dev.jisel.mir.Opcode.G_SHL;
import static dev.jisel.mir.Opcode.G_SITOFP;
import static dev.jisel.mir.Opcode.G_SMAX;
import static dev.jisel.mir.Opcode.G_SMIN;
import static dev.jisel.mir.Opcode.G_TRUNC;
import static dev.jisel.mir.Opcode.G_ZEXT;
import static java.math.BigInteger.ONE;

import dev.jisel.mir.LLT;
import dev.jisel.mir.OperationBuilder;
import dev.jisel.mir.VReg;
import java.math.BigInteger;

/** Conversions to and from floats. Those in integer arithmetic round to nearest, ties to even. */
public final class ConversionRecipes {
    private ConversionRecipes() {}

    public static VReg saturate(OperationBuilder b, boolean signed, LLT type, VReg value) {
        FloatLayout layout = FloatLayout.of(value.type());
        int magnitude = type.bits() - (signed ? 1 : 0);
        BigInteger limit = layout.powerOf2(magnitude);
        VReg result = b.build(signed ? G_FPTOSI : G_FPTOUI, type, value);
        result = b.select(
                b.compare(F_OGE, value, b.constant(value.type(), limit)),
                b.constant(type, Bits.mask(magnitude)),
                result);
        if (signed) {
            VReg tooSmall = b.compare(F_OLE, value, b.constant(value.type(), limit.or(layout.signBit())));
            result = b.select(tooSmall, b.constant(type, ONE.shiftLeft(magnitude)), result);
        }
        return b.select(
                signed ? b.compare(F_UNO, value, value) : b.compare(F_ULE, value, 0), b.constant(type, 0), result);
    }

    public static VReg toUnsignedBySigned(OperationBuilder b, LLT type, VReg value) {
        int top = type.bits() - 1;
        VReg limit = b.constant(value.type(), FloatLayout.of(value.type()).powerOf2(top));
        VReg small = b.build(G_FPTOSI, type, value);
        VReg large =
                b.xor(b.build(G_FPTOSI, type, b.binary(G_FSUB, value, limit)), b.constant(type, ONE.shiftLeft(top)));
        return b.select(b.compare(F_OGE, value, limit), large, small);
    }

    public static VReg fromUnsignedBySigned(OperationBuilder b, LLT type, VReg value) {
        int bits = value.type().bits();
        if (bits <= FloatLayout.of(type).fraction() + 1) {
            VReg exact = b.build(G_SITOFP, type, value);
            VReg excess = b.select(
                    b.compare(SLT, value, 0),
                    b.constant(F32, FloatLayout.of(F32).powerOf2(bits)),
                    b.constant(F32, 0));
            return b.binary(G_FADD, exact, b.resize(G_FPEXT, type, excess));
        }
        // Half the value, with the lost bit kept for rounding, converts to half the result.
        VReg halved = b.or(b.lshr(value, 1), b.binary(G_AND, value, 1));
        VReg half = b.build(G_SITOFP, type, halved);
        VReg large = b.binary(G_FADD, half, half);
        VReg small = b.build(G_SITOFP, type, value);
        return b.select(b.compare(SLT, value, 0), large, small);
    }

    public static VReg toInteger(OperationBuilder b, boolean signed, LLT type, VReg value) {
        FloatLayout layout = FloatLayout.of(value.type());
        VReg bits = FloatRecipes.bits(b, value);
        LLT work = LLT.scalar(Math.max(type.bits(), value.type().bits()));
        VReg significand = b.or(fraction(b, layout, bits), b.constant(bits.type(), ONE.shiftLeft(layout.fraction())));
        VReg power = b.binary(G_ADD, exponent(b, layout, bits), -layout.bias());
        VReg shift = b.binary(G_ADD, power, -layout.fraction());
        VReg up = b.binary(G_SHL, b.resize(G_ZEXT, work, significand), b.resize(G_ZEXT, work, shift));
        VReg down =
                b.resize(G_ZEXT, work, b.binary(G_LSHR, significand, b.resize(G_ZEXT, bits.type(), b.negate(shift))));
        VReg whole = b.resize(G_TRUNC, type, b.select(b.compare(SLT, shift, 0), down, up));
        VReg result = b.select(b.compare(SLT, power, 0), b.constant(type, 0), whole);
        return signed ? b.select(b.compare(SLT, bits, 0), b.negate(result), result) : result;
    }

    public static VReg fromInteger(OperationBuilder b, boolean signed, LLT type, VReg value) {
        FloatLayout layout = FloatLayout.of(type);
        int precision = layout.fraction() + 1;
        LLT work = LLT.scalar(Math.max(value.type().bits(), type.bits()));
        VReg magnitude = b.resize(G_ZEXT, work, signed ? b.unary(G_ABS, value) : value);
        VReg zeros = b.unary(G_CTLZ_ZERO_UNDEF, magnitude);
        VReg normal = b.binary(G_SHL, magnitude, zeros);
        VReg exponent = b.sub(b.constant(S32, work.bits() - 1 + layout.bias()), b.resize(G_ZEXT, S32, zeros));
        VReg bits = round(b, layout, exponent, b.lshr(normal, work.bits() - precision), b.shl(normal, precision));
        bits = b.select(b.compare(EQ, value, 0), b.constant(bits.type(), 0), bits);
        return b.reinterpret(type, signed ? withSign(b, bits, value) : bits);
    }

    /** Rounds any wider format straight to f16 or bf16. */
    public static VReg truncate(OperationBuilder b, LLT type, VReg value) {
        FloatLayout from = FloatLayout.of(value.type());
        FloatLayout to = FloatLayout.of(type);
        VReg bits = FloatRecipes.bits(b, value);
        LLT work = bits.type();
        int dropped = from.fraction() - to.fraction();
        VReg biased = exponent(b, from, bits);
        VReg fraction = fraction(b, from, bits);
        VReg significand = b.or(fraction, b.shl(b.resize(G_ZEXT, work, b.compare(NE, biased, 0)), from.fraction()));
        VReg wanted = b.binary(G_ADD, b.binary(G_SMAX, biased, 1), to.bias() - from.bias());
        VReg exponent = b.binary(G_SMAX, wanted, 1);
        VReg shift = b.resize(
                G_ZEXT, work, b.binary(G_SMIN, b.binary(G_ADD, b.sub(exponent, wanted), dropped), from.fraction() + 2));
        VReg rest = b.binary(G_SHL, significand, b.sub(b.constant(work, work.bits()), shift));
        VReg rounded = round(b, to, exponent, b.binary(G_LSHR, significand, shift), rest);
        VReg nan = b.or(
                b.resize(G_TRUNC, S16, b.lshr(fraction, dropped)),
                b.constant(S16, to.infinity().setBit(to.fraction() - 1)));
        VReg isNan = b.compare(UGT, FloatRecipes.magnitude(b, bits), b.constant(work, from.infinity()));
        return b.reinterpret(type, withSign(b, b.select(isNan, nan, rounded), bits));
    }

    /** From f16 or bf16 to f32. */
    public static VReg extendShort(OperationBuilder b, VReg value) {
        VReg bits = FloatRecipes.bits(b, value);
        if (value.type() == BF16) {
            return b.reinterpret(F32, b.shl(b.resize(G_ANYEXT, S32, bits), 16));
        }
        VReg magnitude = b.resize(G_ZEXT, S32, FloatRecipes.magnitude(b, bits));
        // A subnormal is shifted until its first one lands on the lowest bit of the exponent.
        VReg lacking = b.binary(G_SMAX, b.binary(G_ADD, b.unary(G_CTLZ_ZERO_UNDEF, magnitude), -21), 0);
        VReg rebias = b.select(
                b.compare(UGE, magnitude, 0x7c00),
                b.constant(S32, 255 - 31),
                b.sub(b.constant(S32, 127 - 15), lacking));
        VReg result = b.add(b.binary(G_SHL, b.shl(magnitude, 13), lacking), b.shl(rebias, 23));
        return b.reinterpret(F32, withSign(b, b.select(b.compare(EQ, magnitude, 0), b.constant(S32, 0), result), bits));
    }

    /**
     * Packs a positive float. The leading one of {@code kept}, and any carry from rounding, add to the exponent.
     *
     * @param rest the bits that are dropped, at the top of a type as wide as that of {@code kept}, with bit 0 clear
     */
    private static VReg round(OperationBuilder b, FloatLayout layout, VReg exponent, VReg kept, VReg rest) {
        LLT type = layout.type().asScalar();
        int fraction = layout.fraction();
        VReg up = b.compare(
                UGT,
                b.or(rest, b.binary(G_AND, kept, 1)),
                b.constant(rest.type(), ONE.shiftLeft(rest.type().bits() - 1)));
        VReg packed = b.shl(b.resize(G_ZEXT, type, b.binary(G_ADD, exponent, -1)), fraction);
        packed = b.add(b.add(packed, b.resize(G_ZEXT, type, kept)), b.resize(G_ZEXT, type, up));
        if (layout.type() == F80) {
            packed = b.or(
                    b.or(b.shl(b.lshr(packed, fraction), fraction + 1), fraction(b, layout, packed)),
                    b.constant(type, ONE.shiftLeft(fraction)));
        }
        return b.select(b.compare(SGE, exponent, layout.maxExponent()), b.constant(type, layout.infinity()), packed);
    }

    private static VReg withSign(OperationBuilder b, VReg bits, VReg signed) {
        return b.or(
                bits,
                b.shl(
                        b.resize(G_ZEXT, bits.type(), b.compare(SLT, signed, 0)),
                        bits.type().bits() - 1));
    }

    private static VReg exponent(OperationBuilder b, FloatLayout layout, VReg bits) {
        return b.binary(
                G_AND,
                b.resize(G_ZEXT, S32, b.lshr(bits, layout.type().format().significandBits())),
                layout.maxExponent());
    }

    private static VReg fraction(OperationBuilder b, FloatLayout layout, VReg bits) {
        return b.and(bits, b.constant(bits.type(), Bits.mask(layout.fraction())));
    }
}
