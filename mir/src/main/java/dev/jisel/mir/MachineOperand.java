package dev.jisel.mir;

import dev.jisel.ir.Condition;
import java.math.BigInteger;

/** An operand. Whether a register is read or written follows from its place: an instruction's results come first. */
public sealed interface MachineOperand
        permits Register,
                MachineBasicBlock,
                StackObject,
                JumpTable,
                SymbolRef,
                MachineOperand.Imm,
                MachineOperand.WideImm,
                MachineOperand.Cond,
                MachineOperand.Absent {
    /** As {@code equals}, but spelled out, because a cold JVM is slow to link that of a record. */
    static boolean areEqual(MachineOperand one, MachineOperand other) {
        if (one == other) {
            return true;
        }
        if (one instanceof Imm first && other instanceof Imm second) {
            return first.value == second.value;
        }
        if (one instanceof SymbolRef first && other instanceof SymbolRef second) {
            return first.symbol().name().equals(second.symbol().name())
                    && first.offset() == second.offset()
                    && first.modifier().equals(second.modifier());
        }
        if (one instanceof Cond first && other instanceof Cond second) {
            return first.condition == second.condition;
        }
        return one instanceof WideImm first && other instanceof WideImm second && first.value.equals(second.value);
    }

    /** A hash code that agrees with {@link #areEqual}, and is the same in every run. */
    static int hash(MachineOperand operand) {
        if (operand instanceof Register) {
            return operand instanceof VReg value ? value.id() : ((PhysReg) operand).encoding();
        }
        if (operand instanceof Imm number) {
            return Long.hashCode(number.value);
        }
        if (operand instanceof MachineBasicBlock block) {
            return block.id();
        }
        if (operand instanceof SymbolRef symbol) {
            return symbol.symbol().name().hashCode();
        }
        return operand instanceof StackObject object
                ? object.id()
                : operand instanceof WideImm wide ? wide.value.hashCode() : 0;
    }

    /** A number. As the value of a constant it is sign-extended from the width of the type. */
    record Imm(long value) implements MachineOperand {
        private static final Imm[] SMALL = new Imm[384];

        static {
            for (int i = 0; i < SMALL.length; i++) {
                SMALL[i] = new Imm(i - 128L);
            }
        }

        public static Imm of(long value) {
            return value >= -128 && value < 256 ? SMALL[(int) value + 128] : new Imm(value);
        }
    }

    /** The signed value of a constant that does not fit a {@code long}. */
    record WideImm(BigInteger value) implements MachineOperand {}

    /** The predicate of a generic comparison. */
    record Cond(Condition condition) implements MachineOperand {}

    /** An optional register that is left out, printed as {@code $noreg}. */
    enum Absent implements MachineOperand {
        NO_REGISTER
    }
}
