package dev.jisel.mir;

import dev.jisel.ir.InputError;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An instruction: a description and operands, results first. */
public final class MachineInstr implements Operation {
    private InstrDesc desc;
    private Opcode opcode;
    private final MachineOperand[] operands;
    private final int defCount;
    private @Nullable MemoryAccess memory;
    private int position = InputError.NO_POSITION;
    private int mark;
    private @Nullable MachineBasicBlock parent;

    @Nullable
    MachineInstr previous;

    @Nullable
    MachineInstr next;

    /** Makes an instruction that is in no block yet. It takes over the array of operands. */
    public MachineInstr(InstrDesc desc, int defCount, MachineOperand... operands) {
        this.desc = desc;
        this.opcode = desc.opcode();
        this.defCount = defCount;
        this.operands = operands;
    }

    public InstrDesc desc() {
        return desc;
    }

    /** Turns this into another instruction with the same operands. */
    public void setDesc(InstrDesc desc) {
        this.desc = desc;
        this.opcode = desc.opcode();
    }

    @Override
    public Opcode opcode() {
        return opcode;
    }

    public boolean is(InstrDesc.Trait trait) {
        return desc.is(trait);
    }

    public boolean isPhi() {
        return opcode == Opcode.G_PHI || opcode == Opcode.PHI;
    }

    @Override
    public int operandCount() {
        return operands.length;
    }

    @Override
    public int defCount() {
        return defCount;
    }

    @Override
    public MachineOperand operand(int index) {
        MachineOperand operand = operands[index];
        if (operand instanceof VReg register && register.replacement != null && index >= defCount) {
            operands[index] = register.resolve();
            return operands[index];
        }
        return operand;
    }

    /** What the description says of an operand. */
    public OperandInfo info(int index) {
        return desc.operand(index, defCount);
    }

    public void setOperand(int index, MachineOperand operand) {
        if (parent != null) {
            release(index);
        }
        operands[index] = operand;
        if (parent != null) {
            claim(index);
        }
    }

    public void swapOperands(int one, int other) {
        MachineOperand kept = operands[one];
        operands[one] = operands[other];
        operands[other] = kept;
    }

    @Override
    public @Nullable MemoryAccess memory() {
        return memory;
    }

    public void setMemory(@Nullable MemoryAccess memory) {
        this.memory = memory;
    }

    /** The byte offset of the source text that this instruction comes from. */
    public int position() {
        return position;
    }

    public void setPosition(int position) {
        this.position = position;
    }

    /** A number for the running pass to use as it likes. */
    public int mark() {
        return mark;
    }

    public void setMark(int mark) {
        this.mark = mark;
    }

    public MachineBasicBlock parent() {
        return Objects.requireNonNull(parent, "the instruction is in no block");
    }

    public boolean isErased() {
        return parent == null;
    }

    public @Nullable MachineInstr previous() {
        return previous;
    }

    public @Nullable MachineInstr next() {
        return next;
    }

    /** Whether this writes memory or does anything else that loads must not be moved across. */
    public boolean hasEffects() {
        return is(InstrDesc.Trait.STORES)
                || is(InstrDesc.Trait.SIDE_EFFECTS)
                || (memory != null && memory.isVolatile());
    }

    /** Whether this has no effects, and only virtual results that nothing uses. */
    public boolean isDead() {
        for (int i = 0; i < defCount; i++) {
            if (!(operands[i] instanceof VReg result) || result.useCount > 0) {
                return false;
            }
        }
        return defCount > 0 && !hasEffects();
    }

    /** Takes this out of its block. It keeps its links to its old neighbours, so a loop can go on from it. */
    public void erase() {
        parent().unlink(this);
        for (int i = 0; i < operands.length; i++) {
            release(i);
        }
        parent = null;
    }

    void attach(MachineBasicBlock block) {
        parent = block;
        for (int i = 0; i < operands.length; i++) {
            claim(i);
        }
    }

    private void claim(int index) {
        if (operand(index) instanceof VReg register) {
            if (index < defCount) {
                register.definition = this;
            } else {
                register.useCount++;
            }
        }
    }

    private void release(int index) {
        if (operand(index) instanceof VReg register) {
            if (index >= defCount) {
                register.useCount--;
            } else if (register.definition == this) {
                register.definition = null;
            }
        }
    }

    @Override
    public String toString() {
        return desc + " " + Arrays.toString(operands());
    }
}
