package dev.jisel.mir;

import dev.jisel.ir.Condition;
import dev.jisel.ir.InputError;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * A description and operands, results first: an instruction of MIR, or a node of a DAG. Rules, recipes and patterns
 * read nothing else, so they serve both selectors.
 */
public abstract class Operation {
    private static final int MOST_LATCHES = 32;

    private InstrDesc desc;
    private Opcode opcode;
    private final MachineOperand[] operands;
    private final int defCount;
    private @Nullable MemoryAccess memory;
    private @Nullable CallEffects callEffects;
    private int position = InputError.NO_POSITION;
    boolean claimed;

    /** Takes over the array of operands. */
    protected Operation(InstrDesc desc, int defCount, MachineOperand[] operands) {
        this.desc = desc;
        this.opcode = desc.opcode();
        this.defCount = defCount;
        this.operands = operands;
    }

    public final InstrDesc desc() {
        return desc;
    }

    /** Turns this into another instruction with the same operands. */
    public final void setDesc(InstrDesc desc) {
        this.desc = desc;
        this.opcode = desc.opcode();
    }

    public final Opcode opcode() {
        return opcode;
    }

    public final boolean is(InstrDesc.Trait trait) {
        return desc.is(trait);
    }

    public final boolean isPhi() {
        return opcode == Opcode.G_PHI || opcode == Opcode.PHI;
    }

    public final int operandCount() {
        return operands.length;
    }

    public final int defCount() {
        return defCount;
    }

    @SuppressWarnings("PatternMatchingInstanceof")
    public final MachineOperand operand(int index) {
        MachineOperand operand = operands[index];
        // This is short enough for the JVM's quick compiler to inline.
        return operand instanceof VReg && ((VReg) operand).replacement != null ? forwarded(index) : operand;
    }

    private MachineOperand forwarded(int index) {
        if (index >= defCount) {
            operands[index] = ((VReg) operands[index]).resolve();
        }
        return operands[index];
    }

    /** What the description says of an operand. */
    public final OperandInfo info(int index) {
        return desc.operand(index, defCount);
    }

    public final void setOperand(int index, MachineOperand operand) {
        if (operands[index] instanceof VReg old) {
            if (index < defCount && old.definition == this) {
                old.definition = null;
            } else if (index >= defCount && claimed) {
                release(index);
            }
        }
        operands[index] = operand;
        if (claimed && operand instanceof VReg) {
            claim(index);
        }
    }

    public final void swapOperands(int one, int other) {
        MachineOperand kept = operands[one];
        operands[one] = operands[other];
        operands[other] = kept;
    }

    public final @Nullable MemoryAccess memory() {
        return memory;
    }

    public final void setMemory(@Nullable MemoryAccess memory) {
        this.memory = memory;
    }

    /** Null for all but calls and returns, and for those that are plain C. */
    public final @Nullable CallEffects callEffects() {
        return callEffects;
    }

    public final void setCallEffects(@Nullable CallEffects callEffects) {
        this.callEffects = callEffects;
    }

    /** Takes over the effects of the operation that this one helps to replace, if this is the call or the return. */
    public final void inheritCallEffects(Operation replaced) {
        if (replaced.callEffects != null && (is(InstrDesc.Trait.CALL) || is(InstrDesc.Trait.RETURN))) {
            callEffects = replaced.callEffects;
        }
    }

    /** The units of a register file that this overwrites besides its results. {@code plain} is C's clobber set. */
    public final long clobberedUnits(int file, ClobberSet plain) {
        long units = desc.clobbers().units(file);
        if (!is(InstrDesc.Trait.CALL)) {
            return units;
        }
        ClobberSet own = callEffects == null ? null : callEffects.clobbers();
        return units | (own == null ? plain : own).clobbered().units(file);
    }

    /** As {@link CallEffects#popped}. */
    public final long poppedBytes() {
        return callEffects == null ? 0 : callEffects.popped();
    }

    /** The byte offset of the source text that this instruction comes from. */
    public final int position() {
        return position;
    }

    public final void setPosition(int position) {
        this.position = position;
    }

    /** Whether this writes memory or does anything else that loads must not be moved across. */
    public final boolean hasEffects() {
        return desc.hasEffects || (memory != null && memory.isVolatile());
    }

    /** Whether this has no effects, and only virtual results that nothing uses. */
    public final boolean isDead() {
        for (int i = 0; i < defCount; i++) {
            if (!(operands[i] instanceof VReg result) || result.useCount > 0) {
                return false;
            }
        }
        return defCount > 0 && !hasEffects();
    }

    /** Makes this the definition of its results, and counts its uses. */
    protected final void claim() {
        claimed = true;
        for (int i = 0; i < operands.length; i++) {
            if (operands[i] instanceof VReg) {
                claim(i);
            }
        }
    }

    /** Undoes {@link #claim}. */
    protected final void release() {
        claimed = false;
        for (int i = defCount; i < operands.length; i++) {
            if (operands[i] instanceof VReg) {
                release(i);
            }
        }
    }

    private void claim(int index) {
        if (index < defCount) {
            ((VReg) operands[index]).definition = this;
        } else {
            reg(index).useCount++;
        }
    }

    private void release(int index) {
        reg(index).useCount--;
    }

    @Override
    public String toString() {
        return desc + " " + Arrays.toString(operands());
    }

    /** Whether this adds to a phi with few inputs, of which its own result is one: the step of a loop counter. */
    public final boolean advancesPhi() {
        Operation phi = opcode == Opcode.G_ADD || opcode == Opcode.G_PTR_ADD ? reg(1).definition() : null;
        for (int i = 1; phi != null && phi.isPhi() && i < Math.min(phi.operandCount(), 2 * MOST_LATCHES); i += 2) {
            if (phi.operand(i) == operands[0]) {
                return true;
            }
        }
        return false;
    }

    /** Whether another operation has the same description and equal uses. */
    public final boolean hasSameUses(Operation other) {
        if (desc != other.desc || defCount != other.defCount || operands.length != other.operands.length) {
            return false;
        }
        for (int i = defCount; i < operands.length; i++) {
            if (!MachineOperand.areEqual(operand(i), other.operand(i))) {
                return false;
            }
        }
        return true;
    }

    /** A copy of the operands. */
    public final MachineOperand[] operands() {
        MachineOperand[] copy = new MachineOperand[operandCount()];
        for (int i = 0; i < copy.length; i++) {
            copy[i] = operand(i);
        }
        return copy;
    }

    public final int useCount() {
        return operandCount() - defCount();
    }

    /** An operand, counted from the first that is no result. */
    public final MachineOperand use(int index) {
        return operand(defCount() + index);
    }

    public final VReg reg(int index) {
        return (VReg) operand(index);
    }

    public final long imm(int index) {
        return ((MachineOperand.Imm) operand(index)).value();
    }

    /** An immediate of any size. */
    public final BigInteger wideImm(int index) {
        return operand(index) instanceof MachineOperand.WideImm wide ? wide.value() : BigInteger.valueOf(imm(index));
    }

    public final Condition condition(int index) {
        return ((MachineOperand.Cond) operand(index)).condition();
    }

    public final MachineBasicBlock block(int index) {
        return (MachineBasicBlock) operand(index);
    }

    /** The memory access of an operation that is known to have one. */
    public final MemoryAccess access() {
        return Objects.requireNonNull(memory());
    }

    /** The type of a generic operation's operands with this type index, or null if it has none. */
    public final @Nullable LLT typeAt(int typeIndex) {
        int index = opcode.operandOfType(typeIndex);
        if (index < 0) {
            return null;
        }
        int rowDefs = opcode.desc().defCount();
        return reg(index < rowDefs ? index : index - rowDefs + defCount).type();
    }
}
