package dev.jisel.legalizer;

import static dev.jisel.ir.Condition.EQ;
import static dev.jisel.mir.LLT.S1;
import static dev.jisel.mir.LLT.S16;
import static dev.jisel.mir.Opcode.G_BITREVERSE;
import static dev.jisel.mir.Opcode.G_BSWAP;
import static dev.jisel.mir.Opcode.G_CTLZ;
import static dev.jisel.mir.Opcode.G_CTLZ_ZERO_UNDEF;
import static dev.jisel.mir.Opcode.G_CTPOP;
import static dev.jisel.mir.Opcode.G_CTTZ;
import static dev.jisel.mir.Opcode.G_CTTZ_ZERO_UNDEF;
import static dev.jisel.mir.Opcode.G_FSHL;
import static dev.jisel.mir.Opcode.G_FSHR;
import static dev.jisel.mir.Opcode.G_ICMP;
import static dev.jisel.mir.Opcode.G_MUL;
import static dev.jisel.mir.Opcode.G_ROTL;
import static dev.jisel.mir.Opcode.G_ROTR;
import static dev.jisel.mir.Opcode.G_SDIV;
import static dev.jisel.mir.Opcode.G_SELECT;
import static dev.jisel.mir.Opcode.G_SMULH;
import static dev.jisel.mir.Opcode.G_SMULO;
import static dev.jisel.mir.Opcode.G_SREM;
import static dev.jisel.mir.Opcode.G_UADDE;
import static dev.jisel.mir.Opcode.G_UDIV;
import static dev.jisel.mir.Opcode.G_UREM;
import static dev.jisel.mir.Opcode.G_ZEXT;

import dev.jisel.legalizer.internal.BitRecipes;
import dev.jisel.legalizer.internal.Bits;
import dev.jisel.legalizer.internal.IntegerRecipes;
import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.math.BigInteger;
import java.util.Objects;

/** Picks the recipe for an integer operation that the target lacks, by what it has instead. */
final class IntegerLowering {
    private IntegerLowering() {}

    static boolean isDivision(Opcode opcode) {
        return opcode == G_SDIV || opcode == G_UDIV || opcode == G_SREM || opcode == G_UREM;
    }

    static VReg[] lower(Rewriter b, Operation instr) {
        Opcode opcode = instr.opcode();
        if (instr.defCount() == 0) {
            throw Rewriter.unsupported(instr);
        }
        if (instr.defCount() == 1) {
            return Rewriter.one(single(b, instr));
        }
        VReg left = instr.reg(2);
        VReg right = instr.reg(3);
        VReg[] results = switch (opcode) {
            case G_UADDE, G_USUBE -> IntegerRecipes.withCarry(b, opcode == G_UADDE, left, right, instr.reg(4));
            case G_UMULO, G_SMULO ->
                IntegerRecipes.checkedProduct(
                        b, opcode == G_SMULO, left, right, !hasDoubleProduct(b.info(), left.type()));
            default -> IntegerRecipes.checkedSum(b, opcode, left, right);
        };
        results[1] = b.resize(G_ZEXT, instr.reg(1).type(), results[1]);
        return results;
    }

    /** Whether the product at twice the width is the way to the high half, rather than the other way round. */
    private static boolean hasDoubleProduct(LegalizerInfo info, LLT type) {
        return !info.isRegisterType(type) || type == S1 || info.hasAtLeast(G_MUL, 2 * type.bits());
    }

    private static VReg single(Rewriter b, Operation instr) {
        Opcode opcode = instr.opcode();
        LLT type = instr.reg(0).type();
        if (type.isPointer()
                || (opcode == G_SELECT && !type.isScalar())
                || (opcode == G_ICMP && instr.reg(2).type().isPointer())) {
            VReg[] softened = Softening.soften(b, instr);
            if (softened != null) {
                return softened[0];
            }
        }
        return switch (opcode) {
            case G_SELECT -> IntegerRecipes.select(b, instr.reg(1), instr.reg(2), instr.reg(3));
            case G_SMIN, G_SMAX, G_UMIN, G_UMAX -> IntegerRecipes.minMax(b, opcode, instr.reg(1), instr.reg(2));
            case G_ABS -> IntegerRecipes.abs(b, instr.reg(1));
            case G_SEXT_INREG ->
                b.ashr(b.shl(instr.reg(1), type.bits() - (int) instr.imm(2)), type.bits() - (int) instr.imm(2));
            case G_SREM, G_UREM ->
                b.sub(
                        instr.reg(1),
                        b.mul(b.binary(opcode == G_SREM ? G_SDIV : G_UDIV, instr.reg(1), instr.reg(2)), instr.reg(2)));
            case G_SMULH, G_UMULH ->
                hasDoubleProduct(b.info(), type)
                        ? IntegerRecipes.highByDoubling(b, opcode == G_SMULH, instr.reg(1), instr.reg(2))
                        : opcode == G_SMULH
                                ? IntegerRecipes.signedHigh(b, instr.reg(1), instr.reg(2))
                                : IntegerRecipes.highByHalves(b, instr.reg(1), instr.reg(2));
            case G_UADDSAT, G_SADDSAT, G_USUBSAT, G_SSUBSAT, G_USHLSAT, G_SSHLSAT ->
                IntegerRecipes.saturating(b, opcode, instr.reg(1), instr.reg(2));
            case G_ROTL, G_ROTR -> rotate(b, opcode == G_ROTL, instr.reg(1), instr.reg(2));
            case G_FSHL, G_FSHR -> funnel(b, opcode == G_FSHL, instr.reg(1), instr.reg(2), instr.reg(3));
            case G_CTLZ, G_CTLZ_ZERO_UNDEF, G_CTTZ, G_CTTZ_ZERO_UNDEF, G_CTPOP, G_BSWAP, G_BITREVERSE -> bits(b, instr);
            default -> throw Rewriter.unsupported(instr);
        };
    }

    private static VReg rotate(Rewriter b, boolean left, VReg value, VReg amount) {
        Opcode opposite = left ? G_ROTR : G_ROTL;
        if (Integer.bitCount(value.type().bits()) == 1 && b.info().isLegal(opposite, value.type())) {
            return b.binary(opposite, value, b.negate(amount));
        }
        return b.build(left ? G_FSHL : G_FSHR, value.type(), value, value, amount);
    }

    private static VReg funnel(Rewriter b, boolean left, VReg high, VReg low, VReg amount) {
        LLT type = high.type();
        Opcode rotation = left ? G_ROTL : G_ROTR;
        if (high == low && b.info().isLegal(rotation, type)) {
            return b.binary(rotation, high, amount);
        }
        BigInteger known = b.pieces().uniformConstant(amount);
        return known == null
                ? BitRecipes.funnel(b, left, high, low, amount)
                : BitRecipes.funnel(
                        b,
                        left,
                        high,
                        low,
                        known.mod(BigInteger.valueOf(type.element().bits())).intValue());
    }

    private static VReg bits(Rewriter b, Operation instr) {
        LegalizerInfo info = b.info();
        Opcode opcode = instr.opcode();
        VReg value = instr.reg(1);
        LLT type = value.type();
        int regular = Math.max(8, Bits.powerOf2Ceiling(type.bits()));
        if (regular != type.bits()) {
            return Objects.requireNonNull(Widening.widen(b, instr, 0, LLT.scalar(regular)))[0];
        }
        if (opcode == G_CTPOP) {
            return BitRecipes.popcount(b, value, info.hasAtLeast(G_MUL, regular));
        }
        if (opcode == G_BITREVERSE) {
            return BitRecipes.reverseBits(b, value);
        }
        if (opcode == G_BSWAP) {
            return type == S16 && info.has(G_ROTL, S16)
                    ? b.binary(G_ROTL, value, 8)
                    : BitRecipes.reverseBytes(b, value);
        }
        boolean leading = opcode == G_CTLZ || opcode == G_CTLZ_ZERO_UNDEF;
        Opcode total = leading ? G_CTLZ : G_CTTZ;
        Opcode partial = leading ? G_CTLZ_ZERO_UNDEF : G_CTTZ_ZERO_UNDEF;
        if (opcode == partial && info.isLegal(total, type)) {
            return b.unary(total, value);
        }
        if (opcode == total && info.hasAtLeast(partial, regular)) {
            return b.select(b.compare(EQ, value, 0), b.constant(type, regular), b.unary(partial, value));
        }
        return leading ? BitRecipes.leadingZeros(b, value) : BitRecipes.trailingZeros(b, value);
    }
}
