package dev.jisel.dwarf.internal.function;

import dev.jisel.ir.Instruction;
import dev.jisel.ir.internal.IntList;
import dev.jisel.ir.internal.debug.DebugNode;
import dev.jisel.mc.internal.CodeMarks;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.internal.debug.DebugNote;
import dev.jisel.mir.internal.debug.MachineDebugInfo;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The instructions that take room in a function's code, in their order, each with the point of the IR that it shows. */
final class Timeline {
    static final int UNKNOWN = -1;

    final List<MachineInstr> code = new ArrayList<>();
    private final MachineDebugInfo debug;
    private final IntList points = new IntList();

    /** The further points of an instruction that stands for several. */
    private final Map<Integer, IntList> merged = new HashMap<>();

    private final BitSet isMerged = new BitSet();

    /** The index of the first instruction behind the prologue. */
    private int bodyStart;

    /** The instructions in front of this index only receive the arguments. */
    private int sourceStart;

    Timeline(MachineFunction function, MachineDebugInfo debug) {
        this.debug = debug;
        for (MachineBasicBlock block : function.blocks()) {
            int start = code.size();
            take(block.debugNotes());
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                if (CodeMarks.isCode(instr)) {
                    Instruction origin = debug.origin(instr.position());
                    code.add(instr);
                    points.add(origin == null ? UNKNOWN : debug.points.of(origin.id()));
                }
                take(instr.debugNotes());
            }
            settle(start);
        }
        int entry = 0;
        while (debug.points.instruction(entry).kind() == Instruction.Kind.ALLOCA) {
            entry++;
        }
        Arrays.fill(points.items, 0, sourceStart, entry);
    }

    private void take(List<DebugNote> notes) {
        for (int i = 0; i < notes.size(); i++) {
            if (notes.get(i) == DebugNote.Frame.BUILT && bodyStart == 0) {
                bodyStart = code.size();
            } else if (notes.get(i) instanceof DebugNote.Merged other && !code.isEmpty()) {
                merged.computeIfAbsent(code.size() - 1, key -> new IntList()).add(debug.points.of(other.instruction()));
                isMerged.set(code.size() - 1);
            }
        }
    }

    /**
     * A constant may have been moved or shared, and so may the input of a phi. These, and what has no origin, join
     * their neighbours in the block that starts at an index.
     */
    private void settle(int start) {
        while (sourceStart >= start && sourceStart < code.size() && points.get(sourceStart) == UNKNOWN) {
            sourceStart++;
        }
        int last = code.size() - 1;
        while (last >= start && !isAnchored(last)) {
            last--;
        }
        for (int i = last + 1; last >= start && i < code.size(); i++) {
            points.items[i] = points.get(last);
        }
        for (int i = last - 1; i >= start; i--) {
            points.items[i] = isAnchored(i) ? points.get(i) : points.get(i + 1);
        }
    }

    private boolean isAnchored(int index) {
        MachineInstr instr = code.get(index);
        if (points.get(index) == UNKNOWN
                || debug.points.instruction(points.get(index)).kind() == Instruction.Kind.PHI
                || instr.is(Trait.REMATERIALIZABLE)) {
            return false;
        }
        boolean constant = instr.defCount() == 1 && !instr.hasEffects() && !instr.is(Trait.READS_FLAGS);
        for (int i = 1; constant && i < instr.operandCount(); i++) {
            constant = instr.operand(i) instanceof MachineOperand.Imm;
        }
        return !constant;
    }

    int size() {
        return code.size();
    }

    int point(int index) {
        return points.get(index);
    }

    @Nullable
    IntList otherPoints(int index) {
        return isMerged.get(index) ? merged.get(index) : null;
    }

    boolean startsBlock(int index) {
        return index == 0 || code.get(index).parent() != code.get(index - 1).parent();
    }

    /** The first instruction that belongs to the program's own statements. */
    int sourceStart() {
        return Math.max(bodyStart, sourceStart);
    }

    /** The place in the source of an instruction, if it has one. */
    @Nullable
    DebugNode location(int index) {
        return index < sourceStart() ? null : locationOf(point(index));
    }

    @Nullable
    DebugNode locationOf(int point) {
        return point == UNKNOWN
                ? null
                : debug.source.location(debug.points.instruction(point).id());
    }
}
