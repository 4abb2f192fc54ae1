package dev.jisel.riscv;

import static dev.jisel.isel.Shapes.*;
import static dev.jisel.mir.Opcode.*;
import static dev.jisel.mir.Opcode.G_AND;
import static dev.jisel.mir.Opcode.G_ZEXT;
import static dev.jisel.riscv.RISCVRegisters.ZERO;

import dev.jisel.isel.Capture;
import dev.jisel.isel.Selection;
import dev.jisel.isel.Shape;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;

/** The operands that RISC-V instructions can fold. */
final class RISCVShapes {
    static final Shape SIMM12 = constant(-2048, 2047, K);
    static final Shape ADDRESS = address(-2048, 2047, M);
    /** A positive constant that is one run of ones and too large for an immediate. */
    static final Shape FIELD = new Field();

    static final Shape SMALL = new Small();

    private RISCVShapes() {}

    /** A register, for which {@code zero} stands in if it is the constant 0. */
    static Shape source(Capture capture) {
        return new Source(capture);
    }

    static MachineOperand orZero(Selection selection, MachineOperand operand) {
        Imm value = selection.constant(operand);
        return value != null && value.value() == 0 ? ZERO : operand;
    }

    /** An operand of which only the low 32 bits are read, so that it needs no truncation. */
    record Low(Capture capture) implements Shape {
        @Override
        public boolean matches(MachineOperand operand, Selection selection) {
            Operation truncation = selection.definition(operand, G_TRUNC);
            return selection.capture(
                    capture,
                    truncation != null
                                    && selection.isNear(truncation)
                                    && truncation.reg(0).useCount() == 1
                            ? truncation.operand(1)
                            : orZero(selection, operand));
        }

        @Override
        public String toString() {
            return capture.toString();
        }
    }

    /** A position within so many bits. The instruction reads no more of it, so it needs no mask and no change of width. */
    record Amount(Capture capture, int bits) implements Shape {
        @Override
        public boolean matchesAll() {
            return true;
        }

        @Override
        public boolean matches(MachineOperand operand, Selection selection) {
            MachineOperand amount = operand;
            Operation source = selection.definition((VReg) amount);
            while (source != null && keepsPosition(source, selection) && selection.canFold(source)) {
                amount = source.operand(1);
                source = selection.definition((VReg) amount);
            }
            return selection.capture(capture, amount);
        }

        private boolean keepsPosition(Operation source, Selection selection) {
            Imm mask = source.opcode() == G_AND ? selection.constant(source.operand(2)) : null;
            return mask != null
                    ? (~mask.value() & (bits - 1)) == 0
                    : source.opcode() == G_ZEXT || source.opcode() == G_TRUNC;
        }

        @Override
        public String toString() {
            return capture.toString();
        }
    }

    private record Field() implements Shape {
        @Override
        public boolean matches(MachineOperand operand, Selection selection) {
            Imm value = selection.constant(operand);
            long mask = value == null ? 0 : value.value();
            return (mask > 2047 && ((mask + Long.lowestOneBit(mask)) & mask) == 0)
                    ? selection.capture(K, Imm.of(mask))
                    : selection.decline(operand, "is not a", this);
        }

        @Override
        public String toString() {
            return "field";
        }
    }

    private record Source(Capture capture) implements Shape {
        @Override
        public boolean matchesAll() {
            return true;
        }

        @Override
        public boolean matches(MachineOperand operand, Selection selection) {
            return selection.capture(capture, orZero(selection, operand));
        }

        @Override
        public String toString() {
            return capture.toString();
        }
    }

    /**
     * A value from 0 up to the largest {@code int}, which both extensions leave as it is. It is captured as {@code a}.
     */
    private record Small() implements Shape {
        @Override
        public boolean matches(MachineOperand operand, Selection selection) {
            Operation source = selection.definition((VReg) operand);
            return (source != null && isSmall(source, selection))
                    ? selection.capture(A, operand)
                    : selection.decline(operand, "is not known to be", this);
        }

        private static boolean isSmall(Operation source, Selection selection) {
            Imm last = selection.constant(source.operand(source.operandCount() - 1));
            return switch (source.opcode()) {
                case G_ICMP, G_FCMP, G_CTLZ, G_CTTZ, G_CTPOP -> true;
                case G_ZEXTLOAD -> source.access().bytes() < 4;
                case G_AND -> last != null && last.value() >= 0 && last.value() <= Integer.MAX_VALUE;
                case G_LSHR ->
                    last != null
                            && last.value() > source.reg(0).type().bits() - 32
                            && last.value() < source.reg(0).type().bits();
                default -> false;
            };
        }

        @Override
        public String toString() {
            return "small";
        }
    }
}
