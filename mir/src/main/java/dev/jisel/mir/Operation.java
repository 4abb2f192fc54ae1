package dev.jisel.mir;

import dev.jisel.ir.Condition;
import java.math.BigInteger;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * An operation as patterns and rules see it: an opcode, results, and uses. They read nothing else, so they serve any
 * selector whose nodes can show this face.
 */
public interface Operation {
    Opcode opcode();

    int operandCount();

    /** How many of the leading operands are results. */
    int defCount();

    MachineOperand operand(int index);

    /** The memory that a load or store touches. */
    @Nullable
    MemoryAccess memory();

    /** A copy of the operands. */
    default MachineOperand[] operands() {
        MachineOperand[] copy = new MachineOperand[operandCount()];
        for (int i = 0; i < copy.length; i++) {
            copy[i] = operand(i);
        }
        return copy;
    }

    default int useCount() {
        return operandCount() - defCount();
    }

    /** An operand, counted from the first that is no result. */
    default MachineOperand use(int index) {
        return operand(defCount() + index);
    }

    default VReg reg(int index) {
        return (VReg) operand(index);
    }

    default long imm(int index) {
        return ((MachineOperand.Imm) operand(index)).value();
    }

    /** An immediate of any size. */
    default BigInteger wideImm(int index) {
        return operand(index) instanceof MachineOperand.WideImm wide ? wide.value() : BigInteger.valueOf(imm(index));
    }

    default Condition condition(int index) {
        return ((MachineOperand.Cond) operand(index)).condition();
    }

    default MachineBasicBlock block(int index) {
        return (MachineBasicBlock) operand(index);
    }

    /** The memory access of an operation that is known to have one. */
    default MemoryAccess access() {
        return Objects.requireNonNull(memory());
    }

    /** The type of a generic operation's operands with this type index, or null if it has none. */
    default @Nullable LLT typeAt(int typeIndex) {
        Opcode opcode = opcode();
        int index = opcode.operandOfType(typeIndex);
        if (index < 0) {
            return null;
        }
        int rowDefs = opcode.desc().defCount();
        return reg(index < rowDefs ? index : index - rowDefs + defCount()).type();
    }
}
