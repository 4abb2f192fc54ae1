package dev.jisel.mir;

import org.jspecify.annotations.Nullable;

/**
 * What an instruction's row says about one operand.
 *
 * @param registerClass for a target instruction's register, the class that it must be in
 * @param typeIndex for a generic instruction's register: operands with the same index have the same type
 * @param fixed the one register that the operand must be in, if any
 * @param tiedTo for a use that must share a result's register, the index of that result; else -1
 * @param earlyClobber for a result, that it is written before all uses are read
 * @param range for an immediate, the values that it may have; null if it may have any, however wide
 */
public record OperandInfo(
        Kind kind,
        @Nullable RegisterClass registerClass,
        int typeIndex,
        @Nullable PhysReg fixed,
        int tiedTo,
        boolean earlyClobber,
        @Nullable Range range) {
    public OperandInfo(
            Kind kind,
            @Nullable RegisterClass registerClass,
            int typeIndex,
            @Nullable PhysReg fixed,
            int tiedTo,
            boolean earlyClobber) {
        this(kind, registerClass, typeIndex, fixed, tiedTo, earlyClobber, null);
    }

    /** The numbers from {@code least} to {@code most}. */
    public record Range(long least, long most) {
        /** Whether an operand is one of them, or is no number at all. */
        public boolean admits(MachineOperand operand) {
            return operand instanceof MachineOperand.Imm number
                    ? number.value() >= least && number.value() <= most
                    : !(operand instanceof MachineOperand.WideImm);
        }

        @Override
        public String toString() {
            return "from " + least + " to " + most;
        }
    }

    /** The operands that may stand in a place. */
    public enum Kind {
        /** A register that is written. */
        DEF,
        /** A register that is read. */
        USE,
        /** The base or index of an address: a register, a stack object or {@code $noreg}. */
        ADDRESS,
        /** As an address, but the allocator leaves a spilled value where it lies. */
        REGISTER_OR_STACK,
        IMMEDIATE,
        /** An immediate, or a symbol that the linker turns into one. */
        IMMEDIATE_OR_SYMBOL,
        SYMBOL,
        CONDITION,
        BLOCK,
        STACK_OBJECT,
        JUMP_TABLE;

        /** Whether every operand of another kind may stand here. */
        public boolean includes(Kind other) {
            return this == other
                    || switch (this) {
                        case ADDRESS, REGISTER_OR_STACK -> other == USE || other == STACK_OBJECT;
                        case IMMEDIATE_OR_SYMBOL -> other == IMMEDIATE || other == SYMBOL;
                        default -> false;
                    };
        }

        public boolean accepts(MachineOperand operand) {
            return switch (this) {
                case DEF, USE -> operand instanceof Register;
                case ADDRESS, REGISTER_OR_STACK ->
                    operand instanceof Register
                            || operand instanceof StackObject
                            || operand instanceof MachineOperand.Absent;

                case IMMEDIATE -> operand instanceof MachineOperand.Imm || operand instanceof MachineOperand.WideImm;
                case IMMEDIATE_OR_SYMBOL -> operand instanceof MachineOperand.Imm || operand instanceof SymbolRef;
                case SYMBOL -> operand instanceof SymbolRef;
                case CONDITION -> operand instanceof MachineOperand.Cond;
                case BLOCK -> operand instanceof MachineBasicBlock;
                case STACK_OBJECT -> operand instanceof StackObject;
                case JUMP_TABLE -> operand instanceof JumpTable;
            };
        }
    }

    public static OperandInfo of(Kind kind) {
        return new OperandInfo(kind, null, -1, null, -1, false);
    }

    public static OperandInfo of(Kind kind, RegisterClass registerClass) {
        return new OperandInfo(kind, registerClass, -1, null, -1, false);
    }

    public static OperandInfo def(RegisterClass registerClass) {
        return of(Kind.DEF, registerClass);
    }

    public static OperandInfo use(RegisterClass registerClass) {
        return of(Kind.USE, registerClass);
    }

    public OperandInfo in(PhysReg register) {
        return new OperandInfo(kind, registerClass, typeIndex, register, tiedTo, earlyClobber, range);
    }

    public OperandInfo tied(int result) {
        return new OperandInfo(kind, registerClass, typeIndex, fixed, result, earlyClobber, range);
    }

    public OperandInfo early() {
        return new OperandInfo(kind, registerClass, typeIndex, fixed, tiedTo, true, range);
    }

    /** The same operand, whose value must lie in a range if it is an immediate. The verifier checks that. */
    public OperandInfo within(long least, long most) {
        return new OperandInfo(kind, registerClass, typeIndex, fixed, tiedTo, earlyClobber, new Range(least, most));
    }

    /** As {@link #within}, for a signed field of this many bits. */
    public OperandInfo signed(int bits) {
        return within(-1L << (bits - 1), ~(-1L << (bits - 1)));
    }
}
