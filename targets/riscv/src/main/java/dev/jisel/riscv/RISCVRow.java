package dev.jisel.riscv;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.OperandInfo;
import dev.jisel.mir.Operation;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterClass;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The row of an instruction: operands, effects, assembly text and encoding. */
final class RISCVRow extends InstrDesc {
    /** How the operands go into the text and the bits. The last few stand for short sequences. */
    enum Format {
        /** Registers, which fill rd, rs1, rs2 and rs3 in turn. */
        REGISTERS,
        /** Three registers, in an instruction that is printed by its fields, for assemblers that lack its name. */
        SPELLED_OUT,
        IMMEDIATE,
        LOAD,
        STORE,
        UPPER,
        BRANCH,
        JUMP,
        /** A jump or call through a register. */
        INDIRECT,
        /** No operands are encoded. */
        FIXED,
        /** The result, the address and the operand. */
        ATOMIC,
        /** The loop that compares and exchanges, on the bits of its {@code lr}. */
        EXCHANGE_LOOP,
        /**
         * A branch over a move: the result, its old value, its new one, and the two registers that the branch compares.
         */
        SKIP_MOVE,
        CONSTANT,
        ADDRESS,
        ADDRESS_FROM_TABLE,
        CALL
    }

    final String mnemonic;
    /** What follows the operands in the text: a rounding mode. */
    final String suffix;

    final Format format;
    /** The bits that do not depend on the operands. */
    final int bits;

    RISCVRow(String name, String text, Format format, int bits, Set<Trait> traits, OperandInfo... operands) {
        super(name, List.of(operands), traits, List.of());
        int comma = text.indexOf(',');
        this.mnemonic = comma < 0 ? text : text.substring(0, comma);
        this.suffix = comma < 0 ? "" : text.substring(comma);
        this.format = format;
        this.bits = bits;
    }

    @Override
    public @Nullable String fault(Operation instr) {
        for (int i = 0; i < instr.operandCount(); i++) {
            if (instr.operand(i) instanceof MachineOperand.Absent) {
                return "operand " + i + " must be a register or a stack object";
            }
            RegisterClass wanted = operand(i, instr.defCount()).registerClass();
            if (wanted != null
                    && instr.operand(i) instanceof PhysReg register
                    && RISCVRegisters.isFloat(register)
                            != RISCVRegisters.isFloat(wanted.registers().get(0))) {
                return "operand " + i + " must be in class " + wanted;
            }
        }
        return null;
    }
}
