package dev.jisel.aarch64;

import static dev.jisel.aarch64.AArch64Registers.ZR;
import static dev.jisel.isel.Shapes.*;
import static dev.jisel.mir.Opcode.*;

import dev.jisel.isel.Capture;
import dev.jisel.isel.Selection;
import dev.jisel.isel.Shape;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import org.jspecify.annotations.Nullable;

/** The operands that instructions on integers can fold. */
final class AArch64Shapes {
    static final Shape ARITHMETIC = new Encodable(Immediate.ARITH, 1);
    static final Shape NEGATED = new Encodable(Immediate.ARITH, -1);
    static final Shape LOGICAL = new Encodable(Immediate.MASK, 1);
    static final Shape SHIFTED = new Shifted();
    static final Shape EXTENDED = new Extended();
    static final Shape WRITTEN_AS_WORD = new WrittenAsWord();
    /** The numbers of the extensions of 32 bits. */
    static final int UXTW = 2;

    static final int SXTW = 6;

    private AArch64Shapes() {}

    /** A register, for which the zero register stands in if it is the constant 0. */
    static Shape source(Capture capture) {
        return new Source(capture);
    }

    static MachineOperand orZero(Selection s, MachineOperand operand) {
        return is(s, operand, 0) ? ZR : operand;
    }

    static boolean is(Selection s, MachineOperand operand, long value) {
        Imm constant = s.constant(operand);
        return constant != null && constant.value() == value;
    }

    /** The amount of a shift, if that is a constant below its width; else -1. */
    static int amount(Selection s, Operation shift) {
        Imm amount = s.constant(shift.operand(2));
        return amount != null
                        && amount.value() >= 0
                        && amount.value() < shift.reg(0).type().bits()
                ? (int) amount.value()
                : -1;
    }

    /** The number of the extension of 8, 16 or 32 bits that an operation near the root is; else -1. */
    static int extension(Selection s, @Nullable Operation operation) {
        if (operation == null || !s.isNear(operation)) {
            return -1;
        }
        Imm mask = operation.opcode() == G_AND ? s.constant(operation.operand(2)) : null;
        long bits = switch (operation.opcode()) {
            case G_ZEXT, G_SEXT -> 32;
            case G_SEXT_INREG -> operation.imm(2);
            default -> mask != null && (mask.value() & (mask.value() + 1)) == 0 ? Long.bitCount(mask.value()) : 0;
        };
        boolean signed = operation.opcode() == G_SEXT || operation.opcode() == G_SEXT_INREG;
        return bits == 8 || bits == 16 || bits == 32 ? Long.numberOfTrailingZeros(bits / 8) + (signed ? 4 : 0) : -1;
    }

    private record Source(Capture capture) implements Shape {
        @Override
        public boolean matchesAll() {
            return true;
        }

        @Override
        public boolean matches(MachineOperand operand, Selection s) {
            return s.capture(capture, orZero(s, operand));
        }
    }

    /** A constant that, times a sign, is an immediate of some kind. That product is captured as {@code k}. */
    private record Encodable(Immediate kind, int sign) implements Shape {
        @Override
        public boolean matches(MachineOperand operand, Selection s) {
            Imm constant = s.constant(operand);
            return (constant != null && kind.fits(sign * constant.value(), Size.of(((VReg) operand).type())))
                    ? s.capture(K, Imm.of(sign * constant.value()))
                    : s.decline(operand, "is not", this);
        }
    }

    /** Captured as {@code b}: a register, how it is shifted and how far. A shift that stays for other users is repeated only if it is a quick one. */
    private record Shifted() implements Shape {
        @Override
        public boolean matches(MachineOperand operand, Selection s) {
            Operation shift = ((VReg) operand).definition();
            int kind = shift == null
                    ? -1
                    : switch (shift.opcode()) {
                        case G_SHL -> 0;
                        case G_LSHR -> 1;
                        case G_ASHR -> 2;
                        default -> -1;
                    };
            int amount = shift == null || kind < 0 ? -1 : amount(s, shift);
            return (shift != null && amount >= 0 && (s.canFold(shift) || (kind == 0 && amount <= 4 && s.isNear(shift))))
                    ? s.capture(B, shift.operand(1))
                            && s.captureMore(B, Imm.of(kind))
                            && s.captureMore(B, Imm.of(amount))
                    : s.decline(operand, "is not", this);
        }
    }

    /** Captured as {@code b}: a register, how it is extended, and how far it is then shifted left. */
    private record Extended() implements Shape {
        @Override
        public boolean matches(MachineOperand operand, Selection s) {
            Operation shift = s.definition(operand, G_SHL);
            int amount = shift == null ? 0 : s.isNear(shift) ? amount(s, shift) : -1;
            Operation inner = (shift == null ? (VReg) operand : shift.reg(1)).definition();
            int kind = extension(s, inner);
            return (inner != null && kind >= 0 && amount >= 0 && amount <= 4)
                    ? s.capture(B, inner.operand(1))
                            && s.captureMore(B, Imm.of(kind))
                            && s.captureMore(B, Imm.of(amount))
                    : s.decline(operand, "is not", this);
        }
    }

    /** A factor of a widening multiplication: an extended word, or a constant that could be one. */
    record Factor(int extension, Capture capture) implements Shape {
        @Override
        public boolean matches(MachineOperand operand, Selection s) {
            Operation inner = ((VReg) operand).definition();
            Imm constant = s.constant(operand);
            return (inner != null && AArch64Shapes.extension(s, inner) == extension)
                    ? s.capture(capture, inner.operand(1))
                    : (constant != null && constant.value() >> (extension == UXTW ? 32 : 31) == 0)
                            ? s.capture(capture, operand)
                            : s.decline(operand, "is not", this);
        }
    }

    /** The amount of a shift by a register, captured as {@code b} without a mask that the instruction applies anyway. */
    record Amount(int bits) implements Shape {
        @Override
        public boolean matchesAll() {
            return true;
        }

        @Override
        public boolean matches(MachineOperand operand, Selection s) {
            Operation inner = ((VReg) operand).definition();
            Imm mask = inner != null && inner.opcode() == G_AND ? s.constant(inner.operand(2)) : null;
            return (inner != null
                            && s.isNear(inner)
                            && (inner.opcode() == G_ZEXT || (mask != null && (~mask.value() & (bits - 1)) == 0)))
                    ? matches(inner.operand(1), s)
                    : s.capture(B, operand);
        }
    }

    /** An {@code s32}, captured as {@code a}, whose instruction clears the upper half. So the patterns of these opcodes must end in one that does. */
    private record WrittenAsWord() implements Shape {
        @Override
        public boolean matches(MachineOperand operand, Selection s) {
            Operation source = ((VReg) operand).definition();
            return switch (source == null ? COPY : source.opcode()) {
                case G_ADD,
                        G_SUB,
                        G_MUL,
                        G_SDIV,
                        G_UDIV,
                        G_AND,
                        G_OR,
                        G_XOR,
                        G_SHL,
                        G_LSHR,
                        G_ASHR,
                        G_ROTL,
                        G_ROTR,
                        G_SEXT_INREG,
                        G_CTLZ,
                        G_CTTZ,
                        G_BSWAP,
                        G_SELECT,
                        G_ICMP,
                        G_FCMP,
                        G_LOAD,
                        G_ZEXTLOAD,
                        G_SEXTLOAD -> s.capture(A, operand);
                default -> s.decline(operand, "is not", this);
            };
        }
    }
}
