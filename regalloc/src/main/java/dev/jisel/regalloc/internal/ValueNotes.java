package dev.jisel.regalloc.internal;

import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.VReg;
import dev.jisel.mir.internal.Edges;
import dev.jisel.mir.internal.debug.DebugNote;
import dev.jisel.mir.internal.debug.MachineDebugInfo;
import dev.jisel.mir.internal.debug.Part;
import dev.jisel.mir.internal.debug.ValueLinks;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Notes, for debug info, the place in which each value first appears. {@link CopyNotes} follows it from there. */
final class ValueNotes {
    private final MachineFunction function;
    private final Map<VReg, List<Part>> parts = new HashMap<>();

    /** Takes over the function's links to virtual registers. */
    ValueNotes(MachineFunction function) {
        this.function = function;
        MachineDebugInfo debug = function.debug();
        if (debug != null) {
            List<ValueLinks.Link> links = debug.links.settled();
            debug.links.all().clear();
            for (ValueLinks.Link link : links) {
                if (link.source() instanceof VReg register) {
                    parts.computeIfAbsent(register, key -> new ArrayList<>(1)).add(link.part());
                } else {
                    debug.links.all().add(link);
                }
            }
        }
    }

    boolean isEmpty() {
        return parts.isEmpty();
    }

    /** A value is in a place in front of an instruction, or at the end of the block if that is null. */
    void appears(MachineOperand value, MachineOperand place, MachineBasicBlock block, @Nullable MachineInstr before) {
        if (!parts.isEmpty() && !(place instanceof VReg)) {
            for (Part part : parts.getOrDefault(value, List.of())) {
                MachineDebugInfo.note(block, before, new DebugNote.Holds(place, part));
            }
        }
    }

    /** Notes the results of an instruction that had the {@code original} operands, in front of another. */
    void defined(MachineInstr instr, MachineOperand[] original, @Nullable MachineInstr before) {
        for (int i = 0; !parts.isEmpty() && instr.opcode() != Opcode.IMPLICIT_DEF && i < instr.defCount(); i++) {
            appears(original[i], instr.operand(i), instr.parent(), before);
        }
    }

    /** A block that only jumps will be skipped, so what it says goes on to a successor that no other block leads to. */
    void finish() {
        for (MachineBasicBlock block : parts.isEmpty() ? List.<MachineBasicBlock>of() : function.blocks()) {
            MachineInstr first = block.first();
            MachineBasicBlock next =
                    first != null && Edges.isJump(first) ? block.successors().get(0) : block;
            if (next != block && next.predecessors().size() == 1) {
                for (DebugNote note : block.debugNotes()) {
                    MachineDebugInfo.note(next, next.first(), note);
                }
                block.setDebugNotes(List.of());
            }
        }
    }
}
