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
