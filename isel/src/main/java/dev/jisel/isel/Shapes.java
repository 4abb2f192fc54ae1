package dev.jisel.isel;

import dev.jisel.ir.Condition;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.util.Collections;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The words of the pattern language. */
public final class Shapes {
    public static final Capture A = new Capture(0, "a");
    public static final Capture B = new Capture(1, "b");
    public static final Capture C = new Capture(2, "c");
    /** By custom, an immediate. */
    public static final Capture K = new Capture(3, "k");
    /** By custom, an address. */
    public static final Capture M = new Capture(4, "m");

    private Shapes() {}

    /** An operation whose first type is the given one. Uses beyond the given shapes are not looked at. */
    public static OperationShape op(Opcode opcode, LLT type, Shape... uses) {
        return new OperationShape(opcode.desc(), type, 0, uses);
    }

    /** An operation of any type. */
    public static OperationShape op(Opcode opcode, Shape... uses) {
        return new OperationShape(opcode.desc(), null, 0, uses);
    }

    /** An operation of the target's own, which a custom action has built. One with no pattern is emitted as it is. */
    public static OperationShape op(InstrDesc node, Shape... uses) {
        return new OperationShape(node, null, 0, uses);
    }

    /** A load or a store that touches this many bytes. */
    public static OperationShape access(Opcode opcode, LLT type, int bytes, Shape... uses) {
        return new OperationShape(opcode.desc(), type, bytes, uses);
    }

    public static OperationShape load(LLT type, Shape address) {
        return access(Opcode.G_LOAD, type, type.bytes(), address);
    }

    public static OperationShape store(LLT type, Shape value, Shape address) {
        return access(Opcode.G_STORE, type, type.bytes(), value, address);
    }

    /** Any operand. */
    public static Shape any(Capture capture) {
        return new Any(capture, null);
    }

    /** A virtual register of this type. */
    public static Shape reg(LLT type, Capture capture) {
        return new Any(capture, type);
    }

    /** A constant, or an immediate, from {@code least} to {@code most}. It is captured as an immediate. */
    public static Shape constant(long least, long most, Capture capture) {
        return new InRange(least, most, capture);
    }

    /** The constant with this value. */
    public static Shape constant(long value) {
        return new InRange(value, value, null);
    }

    /**
     * Any pointer, as a base and an offset from {@code least} to {@code most}, which must include 0. The capture holds both
     * operands. The base is a register, or a stack object that the frame resolves later.
     */
    public static Shape address(long least, long most, Capture capture) {
        return new Address(least, most, capture);
    }

    /** The predicate of a comparison, if it is one of these. */
    public static Shape condition(Condition... conditions) {
        Set<Condition> set = EnumSet.noneOf(Condition.class);
        Collections.addAll(set, conditions);
        return new OneOf(set);
    }

    /** The very register that an earlier part of the pattern captured. */
    public static Shape same(Capture capture) {
        return new Same(capture);
    }

    record Any(Capture capture, @Nullable LLT type) implements Shape {
        @Override
        public boolean matchesAll() {
            return type == null;
        }

        @Override
        public boolean matches(MachineOperand operand, Selection selection) {
            if (type != null && !(operand instanceof VReg register && register.type() == type)) {
                return selection.decline(operand, "is not of type", type);
            }
            return selection.capture(capture, operand);
        }

        @Override
        public String toString() {
            return capture + (type == null ? "" : ":" + type);
        }
    }

    record InRange(long least, long most, @Nullable Capture capture) implements Shape {
        @Override
        public boolean matches(MachineOperand operand, Selection selection) {
            MachineOperand.Imm value = selection.constant(operand);
            if (value == null || value.value() < least || value.value() > most) {
                return selection.decline(operand, "is not the constant", this);
            }
            return capture == null || selection.capture(capture, value);
        }

        @Override
        public String toString() {
            return least == most ? Long.toString(least) : least + ".." + most;
        }
    }

    record OneOf(Set<Condition> conditions) implements Shape {
        @Override
        public boolean matches(MachineOperand operand, Selection selection) {
            return conditions.contains(((MachineOperand.Cond) operand).condition())
                    || selection.decline("the condition", "is not among", conditions);
        }

        @Override
        public String toString() {
            return conditions.toString();
        }
    }

    record Same(Capture capture) implements Shape {
        @Override
        public boolean matches(MachineOperand operand, Selection selection) {
            return operand == selection.get(capture) || selection.decline(operand, "is not the same as", capture);
        }

        @Override
        public String toString() {
            return capture.toString();
        }
    }

    private record Address(long least, long most, Capture capture) implements Shape {
        @Override
        public boolean matches(MachineOperand pointer, Selection selection) {
            Operation sum = selection.definition(pointer, Opcode.G_PTR_ADD);
            MachineOperand.Imm offset = sum == null ? null : selection.constant(sum.operand(2));
            boolean folds = sum != null
                    && !sum.advancesPhi()
                    && offset != null
                    && offset.value() >= least
                    && offset.value() <= most;
            MachineOperand base = sum != null && folds ? sum.operand(1) : pointer;
            Operation object = selection.definition(base, Opcode.G_FRAME_INDEX);
            return selection.capture(capture, object != null ? object.operand(1) : base)
                    && selection.captureMore(capture, offset != null && folds ? offset : MachineOperand.Imm.of(0));
        }

        @Override
        public String toString() {
            return "address";
        }
    }
}
