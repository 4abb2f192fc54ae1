package dev.jisel.mir.internal.debug;

import dev.jisel.ir.FunctionBody;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.internal.debug.BodyDebugInfo;
import dev.jisel.ir.internal.debug.DebugNode;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.StackObject;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The debug info of a machine function. The position of an instruction leads to the instruction of the IR that it
 * comes from, and so to its line and to the state of the variables. The values of the IR are followed by
 * {@link ValueLinks} until registers are allocated, and by {@link DebugNote}s from there on.
 */
public final class MachineDebugInfo {
    /** Where a stack object lies while the frame stands. */
    public record Address(PhysReg base, long offset) {}

    public final FunctionBody body;
    public final BodyDebugInfo source;
    public final Points points;
    public final ValueLinks links = new ValueLinks();

    /** Filled when the frame is laid out. An object that no instruction names has no place. */
    public final Map<StackObject, Address> addresses = new HashMap<>();

    private final Map<Integer, Instruction> byPosition = new HashMap<>();

    private MachineDebugInfo(FunctionBody body, BodyDebugInfo source) {
        this.body = body;
        this.source = source;
        this.points = new Points(body);
        for (int point = 0; point < points.count(); point++) {
            Instruction instruction = points.instruction(point);
            byPosition.put(instruction.position(), instruction);
        }
    }

    /** Null if the body has no debug info. */
    public static @Nullable MachineDebugInfo of(FunctionBody body) {
        BodyDebugInfo source = body.debug();
        return source == null ? null : new MachineDebugInfo(body, source);
    }

    /** The instruction of the IR that the code with this position comes from, if any. */
    public @Nullable Instruction origin(int position) {
        return byPosition.get(position);
    }

    /** Says where the code with a position comes from, if that is not the position of the IR itself. */
    public void setOrigin(int position, Instruction origin) {
        byPosition.put(position, origin);
    }

    public @Nullable DebugNode location(int position) {
        Instruction origin = origin(position);
        return origin == null ? null : source.location(origin.id());
    }

    /** Adds a note in front of an instruction, or at the end of the block if that is null. */
    public static void note(MachineBasicBlock block, @Nullable MachineInstr before, DebugNote note) {
        MachineInstr after = before == null ? block.last() : before.previous();
        List<DebugNote> known = after == null ? block.debugNotes() : after.debugNotes();
        List<DebugNote> notes = known.isEmpty() ? new ArrayList<>(2) : known;
        notes.add(note);
        if (after == null) {
            block.setDebugNotes(notes);
        } else {
            after.setDebugNotes(notes);
        }
    }

    /**
     * Notes that an instruction is about to take the place of an equal one. What either has said of values would be true
     * only on its own path.
     */
    public void merge(MachineInstr kept, MachineInstr dropped) {
        List<DebugNote> notes = new ArrayList<>(kept.debugNotes());
        notes.addAll(dropped.debugNotes());
        notes.removeIf(note -> !(note instanceof DebugNote.Merged));
        Instruction origin = origin(dropped.position());
        if (origin != null) {
            notes.add(new DebugNote.Merged(origin.id()));
        }
        kept.setDebugNotes(notes);
        dropped.setDebugNotes(List.of());
    }
}
