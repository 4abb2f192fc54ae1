package dev.jisel.mir;

import dev.jisel.mir.internal.debug.DebugNote;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A list of instructions with its edges. Until the frame is built, a block with successors ends in a barrier: nothing
 * falls through. Each successor is listed once, however many branches lead to it.
 */
public final class MachineBasicBlock implements MachineOperand {
    private final MachineFunction function;
    private final int id;
    private final List<MachineBasicBlock> successors = new ArrayList<>(2);
    private final List<MachineBasicBlock> predecessors = new ArrayList<>(2);
    private int[] weights = new int[2];
    private @Nullable Symbol addressLabel;
    private int alignment = 1;
    private @Nullable MachineInstr first;
    private @Nullable MachineInstr last;
    private List<DebugNote> debugNotes = List.of();

    MachineBasicBlock(MachineFunction function, int id) {
        this.function = function;
        this.id = id;
    }

    public MachineFunction function() {
        return function;
    }

    /** A number below {@link MachineFunction#blockIdCount()} that never changes. */
    public int id() {
        return id;
    }

    /** The symbol that names this block because its address is taken, if any. */
    public @Nullable Symbol addressLabel() {
        return addressLabel;
    }

    public void setAddressLabel(@Nullable Symbol label) {
        addressLabel = label;
    }

    /** What debug info knows to be true at the start of this block. Passes need not look. */
    public List<DebugNote> debugNotes() {
        return debugNotes;
    }

    public void setDebugNotes(List<DebugNote> notes) {
        debugNotes = notes;
    }

    public int alignment() {
        return alignment;
    }

    public void setAlignment(int alignment) {
        this.alignment = alignment;
    }

    public List<MachineBasicBlock> successors() {
        return successors;
    }

    public List<MachineBasicBlock> predecessors() {
        return predecessors;
    }

    /** The block that this one's last call unwinds to, if any. No branch leads there. */
    public @Nullable MachineBasicBlock unwindSuccessor() {
        for (MachineInstr instr = function.frame().has(FrameInfo.Flag.LANDING_PADS) ? last : null;
                instr != null;
                instr = instr.previous) {
            if (instr.opcode() == Opcode.EH_CLAUSE && !successors.isEmpty()) {
                return successors.get(successors.size() - 1);
            }
        }
        return null;
    }

    /** How likely the edge to a successor is, relative to the other edges that leave this block. */
    public int weight(int successorIndex) {
        return weights[successorIndex];
    }

    /** Adds an edge that does not exist yet. The weight is positive. */
    public void addSuccessor(MachineBasicBlock successor, int weight) {
        if (successors.size() == weights.length) {
            weights = Arrays.copyOf(weights, 2 * weights.length);
        }
        weights[successors.size()] = weight;
        successors.add(successor);
        successor.predecessors.add(this);
        function.controlFlowChanged();
    }

    /** Removes the edges that leave this block. Branches and phis are the caller's to mend. */
    public void clearSuccessors() {
        for (MachineBasicBlock successor : successors) {
            successor.predecessors.remove(this);
        }
        successors.clear();
        function.controlFlowChanged();
    }

    public @Nullable MachineInstr first() {
        return first;
    }

    public @Nullable MachineInstr last() {
        return last;
    }

    public @Nullable MachineInstr firstNonPhi() {
        MachineInstr instr = first;
        while (instr != null && instr.isPhi()) {
            instr = instr.next;
        }
        return instr;
    }

    public @Nullable MachineInstr firstTerminator() {
        MachineInstr found = null;
        for (MachineInstr instr = last; instr != null && instr.is(InstrDesc.Trait.TERMINATOR); instr = instr.previous) {
            found = instr;
        }
        return found;
    }

    /** Puts an instruction that is in no block in front of another, or at the end if that is null. */
    public void insert(MachineInstr instr, @Nullable MachineInstr before) {
        MachineInstr after = before == null ? last : before.previous;
        instr.previous = after;
        instr.next = before;
        if (after == null) {
            first = instr;
        } else {
            after.next = instr;
        }
        if (before == null) {
            last = instr;
        } else {
            before.previous = instr;
        }
        instr.attach(this);
    }

    void unlink(MachineInstr instr) {
        if (instr.previous == null) {
            first = instr.next;
        } else {
            instr.previous.next = instr.next;
        }
        if (instr.next == null) {
            last = instr.previous;
        } else {
            instr.next.previous = instr.previous;
        }
    }

    @Override
    public String toString() {
        return "%bb." + id;
    }
}
