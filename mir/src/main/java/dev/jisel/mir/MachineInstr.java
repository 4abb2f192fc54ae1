package dev.jisel.mir;

import dev.jisel.mir.internal.debug.DebugNote;
import dev.jisel.mir.internal.debug.MachineDebugInfo;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An instruction: a description and operands, results first. */
public final class MachineInstr extends Operation {
    private int mark;
    private @Nullable MachineBasicBlock parent;
    private @Nullable List<DebugNote> debugNotes;

    @Nullable
    MachineInstr previous;

    @Nullable
    MachineInstr next;

    /** Makes an instruction that is in no block yet. It takes over the array of operands. */
    public MachineInstr(InstrDesc desc, int defCount, MachineOperand... operands) {
        super(desc, defCount, operands);
    }

    /** A phi with an input from each of these blocks. */
    public static MachineInstr phi(Opcode opcode, VReg result, List<VReg> inputs, List<MachineBasicBlock> from) {
        MachineOperand[] operands = new MachineOperand[1 + 2 * inputs.size()];
        operands[0] = result;
        for (int i = 0; i < inputs.size(); i++) {
            operands[1 + 2 * i] = inputs.get(i);
            operands[2 + 2 * i] = from.get(i);
        }
        return new MachineInstr(opcode.desc(), 1, operands);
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

    /** What debug info knows to be true behind this instruction. Passes need not look. */
    public List<DebugNote> debugNotes() {
        return debugNotes == null ? List.of() : debugNotes;
    }

    public void setDebugNotes(List<DebugNote> notes) {
        debugNotes = notes;
    }

    /**
     * Takes this out of its block. It keeps its links to its old neighbours, so a loop can go on from it. Its debug
     * notes stay where they are in the code.
     */
    public void erase() {
        if (debugNotes != null) {
            for (DebugNote note : debugNotes) {
                MachineDebugInfo.note(parent(), this, note);
            }
            debugNotes = null;
        }
        parent().unlink(this);
        release();
        parent = null;
    }

    /** Moves this, with its debug notes, in front of an instruction of a block, or to its end if that is null. */
    public void moveTo(MachineBasicBlock block, @Nullable MachineInstr before) {
        parent().unlink(this);
        release();
        block.insert(this, before);
    }

    /** Erases this in favour of an instruction that does its work at another place, with the debug notes on that work. */
    public void giveWayTo(MachineInstr heir) {
        List<DebugNote> notes = debugNotes();
        debugNotes = null;
        for (DebugNote note : notes) {
            boolean own = note instanceof DebugNote.Copied
                    || (note instanceof DebugNote.Holds holds
                            && Arrays.asList(operands()).subList(0, defCount()).contains(holds.place()));
            MachineDebugInfo.note(own ? heir.parent() : parent(), own ? heir.next : this, note);
        }
        erase();
    }

    void attach(MachineBasicBlock block) {
        parent = block;
        claim();
    }
}
