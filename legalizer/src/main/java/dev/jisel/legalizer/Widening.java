package dev.jisel.legalizer;

import static dev.jisel.mir.Opcode.G_ADD;
import static dev.jisel.mir.Opcode.G_ANYEXT;
import static dev.jisel.mir.Opcode.G_CTTZ_ZERO_UNDEF;
import static dev.jisel.mir.Opcode.G_ICMP;
import static dev.jisel.mir.Opcode.G_SEXT;
import static dev.jisel.mir.Opcode.G_TRUNC;
import static dev.jisel.mir.Opcode.G_ZEXT;
import static java.math.BigInteger.ONE;

import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import org.jspecify.annotations.Nullable;

/** An integer operation in a wider type. */
final class Widening {
    private Widening() {}

    /** Null for an operation that is better lowered, after which its parts are widened. */
    static VReg @Nullable [] widen(Rewriter b, Operation instr, int index, LLT wide) {
        Opcode opcode = instr.opcode();
        if (opcode == G_ICMP && index == 1) {
            return Rewriter.one(compare(b, instr, wide));
        }
        if (index == LegalityQuery.booleanIndex(opcode)) {
            return widenBoolean(b, instr, index, wide);
        }
        if (index != 0
                || instr.operandCount() == 0
                || !(instr.operand(0) instanceof VReg first)
                || !first.type().isScalar()) {
            return null;
        }
        if (instr.memory() != null) {
            return MemoryLowering.as(b, instr, wide);
        }
        LLT type = first.type();
        int extra = wide.bits() - type.bits();
        VReg result = switch (opcode) {
            case G_CONSTANT -> b.constant(wide, instr.wideImm(1));
            case G_ADD, G_SUB, G_MUL, G_AND, G_OR, G_XOR -> binary(b, instr, wide, G_ANYEXT, G_ANYEXT);
            case G_SDIV, G_SREM, G_SMIN, G_SMAX -> binary(b, instr, wide, G_SEXT, G_SEXT);
            case G_UDIV, G_UREM, G_UMIN, G_UMAX, G_LSHR -> binary(b, instr, wide, G_ZEXT, G_ZEXT);
            case G_SHL -> binary(b, instr, wide, G_ANYEXT, G_ZEXT);
            case G_ASHR -> binary(b, instr, wide, G_SEXT, G_ZEXT);
            case G_ABS -> b.unary(opcode, b.resize(G_SEXT, wide, instr.reg(1)));
            case G_CTPOP -> b.unary(opcode, b.resize(G_ZEXT, wide, instr.reg(1)));
            case G_CTLZ -> b.binary(G_ADD, b.unary(opcode, b.resize(G_ZEXT, wide, instr.reg(1))), -extra);
            case G_CTLZ_ZERO_UNDEF -> b.unary(opcode, b.shl(b.resize(G_ANYEXT, wide, instr.reg(1)), extra));
            case G_CTTZ ->
                b.unary(
                        G_CTTZ_ZERO_UNDEF,
                        b.or(b.resize(G_ANYEXT, wide, instr.reg(1)), b.constant(wide, ONE.shiftLeft(type.bits()))));
            case G_CTTZ_ZERO_UNDEF -> b.unary(opcode, b.resize(G_ANYEXT, wide, instr.reg(1)));
            case G_BSWAP, G_BITREVERSE -> b.lshr(b.unary(opcode, b.resize(G_ANYEXT, wide, instr.reg(1))), extra);
            case G_SEXT_INREG -> b.build(opcode, wide, b.resize(G_ANYEXT, wide, instr.reg(1)), instr.operand(2));
            case G_SELECT ->
                b.select(instr.reg(1), b.resize(G_ANYEXT, wide, instr.reg(2)), b.resize(G_ANYEXT, wide, instr.reg(3)));
            case G_FPTOSI, G_FPTOUI -> b.build(opcode, wide, instr.reg(1));
            default -> null;
        };
        return result == null ? null : Rewriter.one(b.resize(G_TRUNC, type, result));
    }

    private static VReg binary(Rewriter b, Operation instr, LLT wide, Opcode left, Opcode right) {
        return b.binary(instr.opcode(), b.resize(left, wide, instr.reg(1)), b.resize(right, wide, instr.reg(2)));
    }

    /** Sign extension keeps the unsigned order too, so it serves wherever the operands have it already. */
    private static VReg compare(Rewriter b, Operation instr, LLT wide) {
        boolean signed =
                instr.condition(1).isSigned() || (isSignExtended(b, instr.reg(2)) && isSignExtended(b, instr.reg(3)));
        Opcode extension = signed ? G_SEXT : G_ZEXT;
        return b.build(
                G_ICMP,
                instr.reg(0).type(),
                instr.operand(1),
                b.resize(extension, wide, instr.reg(2)),
                b.resize(extension, wide, instr.reg(3)));
    }

    private static boolean isSignExtended(Rewriter b, VReg value) {
        VReg[] pieces = b.piecesOf(value);
        return pieces[0] != value
                && pieces.length == 1
                && KnownBits.isExtended(G_SEXT, pieces[0], value.type().bits());
    }

    private static VReg[] widenBoolean(Rewriter b, Operation instr, int index, LLT wide) {
        MachineOperand[] operands = instr.operands();
        for (int i = 0; i < operands.length; i++) {
            if (operands[i] instanceof VReg value) {
                boolean isBoolean = instr.info(i).typeIndex() == index;
                if (i < instr.defCount()) {
                    operands[i] = b.function().newVReg(isBoolean ? wide : value.type());
                } else if (isBoolean) {
                    operands[i] = b.resize(G_ZEXT, wide, value);
                }
            }
        }
        Operation widened = b.emit(instr.opcode(), operands);
        VReg[] results = new VReg[instr.defCount()];
        for (int i = 0; i < results.length; i++) {
            results[i] = b.resize(G_TRUNC, instr.reg(i).type(), widened.reg(i));
        }
        return results;
    }
}
