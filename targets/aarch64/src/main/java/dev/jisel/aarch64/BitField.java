package dev.jisel.aarch64;

import static dev.jisel.aarch64.AArch64Instructions.*;
import static dev.jisel.isel.Shapes.*;
import static dev.jisel.mir.Opcode.*;

import dev.jisel.isel.PatternTable;
import dev.jisel.isel.Selection;
import dev.jisel.isel.Shape;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a few shifts, masks and extensions make of a register: some of its bits, moved to another place. Below them are zeros; above
 * them are zeros too, or copies of the last one.
 */
record BitField(VReg source, int from, int to, int width, boolean signed) {
    private static final int DEEPEST = 3;

    /** Stands for the first operand, but matches the root as a whole, if one instruction does what it and that operand do. */
    private record Single() implements Shape {
        @Override
        public boolean matches(MachineOperand operand, Selection s) {
            Operation inner = ((VReg) operand).definition();
            return (inner != null
                            && s.canFold(inner)
                            && single(s, s.result()).source != operand
                            && single(s, s.result()).source != s.result())
                    || s.decline(operand, "makes no", this);
        }
    }

    /** Matches a value that holds only the bits which the mask {@code k} clears. */
    private record Inserted() implements Shape {
        @Override
        public boolean matches(MachineOperand operand, Selection s) {
            BitField field = single(s, (VReg) operand);
            long all = -1L >>> -s.result().type().bits();
            return (field.source != operand && !field.signed && (~s.imm(K) & all) == -1L >>> -field.width << field.to)
                    ? s.capture(B, operand)
                    : s.decline(operand, "is not", this);
        }
    }

    static void addPatterns(PatternTable table) {
        for (LLT type : AArch64LegalizerInfo.WORDS) {
            for (Opcode opcode : List.of(G_AND, G_SHL, G_LSHR, G_ASHR, G_SEXT_INREG, G_SEXT)) {
                table.select(op(opcode, type, new Single())).by(BitField::extract);
            }
            table.select(op(G_OR, type, op(G_AND, any(A), constant(Long.MIN_VALUE, Long.MAX_VALUE, K)), new Inserted()))
                    .by(BitField::insert);
        }
    }

    private static void extract(Selection s) {
        BitField field = single(s, s.result());
        Family family = field.to == 0 ? (field.signed ? SBFX : UBFX) : field.signed ? SBFIZ : UBFIZ;
        s.emit(
                family.at(s.result().type()),
                s.result(),
                field.source,
                Imm.of(field.from | field.to),
                Imm.of(field.width));
    }

    private static void insert(Selection s) {
        BitField field = single(s, s.reg(B));
        s.emit(
                (field.to == 0 ? BFXIL : BFI).at(s.result().type()),
                s.result(),
                s.get(A),
                field.source,
                Imm.of(field.from | field.to),
                Imm.of(field.width));
    }

    /** The field that goes back farthest among those that start at bit 0 on one side, as the instructions need. */
    private static BitField single(Selection s, VReg value) {
        for (int depth = DEEPEST; ; depth--) {
            BitField field = of(s, value, depth);
            if (field.from == 0 || field.to == 0) {
                return field;
            }
        }
    }

    private static BitField of(Selection s, VReg value, int depth) {
        Operation last = value.definition();
        boolean folds = last != null && depth > 0 && (last == s.root() || s.canFold(last));
        BitField field = last == null || !folds
                ? null
                : switch (last.opcode()) {
                    case G_AND, G_SHL, G_LSHR, G_ASHR, G_SEXT_INREG, G_ZEXT, G_SEXT ->
                        of(s, last.reg(1), depth - 1).after(s, last);
                    default -> null;
                };
        return field != null && field.width > 0
                ? field
                : new BitField(value, 0, 0, value.type().bits(), false);
    }

    private @Nullable BitField after(Selection s, Operation step) {
        int bits = step.reg(1).type().bits();
        int end = to + width;
        boolean copiesSign = signed && end < bits;
        int amount = step.useCount() == 2 ? AArch64Shapes.amount(s, step) : -1;
        return switch (step.opcode()) {
            case G_ZEXT -> copiesSign ? null : between(to, end, false);
            case G_SEXT -> between(to, end, signed || end == bits);
            case G_SEXT_INREG -> step.imm(2) > end ? this : between(to, (int) step.imm(2), true);
            case G_AND -> masked(s.constant(step.operand(2)), bits);
            case G_SHL -> amount < 0 ? null : between(0, bits - amount, signed).movedBy(amount);
            case G_LSHR ->
                amount < 0 || copiesSign ? null : between(amount, bits, false).movedBy(-amount);
            default ->
                amount < 0 ? null : between(amount, bits, signed || end == bits).movedBy(-amount);
        };
    }

    private @Nullable BitField masked(@Nullable Imm constant, int bits) {
        long mask = constant == null ? 0 : constant.value() & (-1L >>> -bits);
        int end = Long.SIZE - Long.numberOfLeadingZeros(mask);
        boolean oneRun = mask != 0 && ((mask + Long.lowestOneBit(mask)) & mask) == 0;
        return !oneRun || (signed && end > to + width) ? null : between(Long.numberOfTrailingZeros(mask), end, false);
    }

    /** The part that lies between two places. */
    private BitField between(int low, int high, boolean withSign) {
        int start = Math.max(low, to);
        return new BitField(source, from + start - to, start, Math.min(high, to + width) - start, withSign);
    }

    private BitField movedBy(int places) {
        return new BitField(source, from, to + places, width, signed);
    }
}
