package dev.jisel.codegen.internal;

import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.analysis.MachineLoops;
import dev.jisel.mir.analysis.MachineLoops.Loop;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An innermost loop that makes no calls, and has one way in. Its blocks are in reverse postorder, the header first. */
record SimpleLoop(Loop loop, MachineBasicBlock entry, List<MachineBasicBlock> body) {
    static List<SimpleLoop> of(MachineFunction function) {
        MachineLoops loops = function.analyses().loops();
        Map<Loop, List<MachineBasicBlock>> bodies = new LinkedHashMap<>();
        for (MachineBasicBlock block : loops.order()) {
            Loop loop = loops.loop(block);
            if (loop != null) {
                bodies.computeIfAbsent(loop, key -> new ArrayList<>()).add(block);
            }
        }
        List<SimpleLoop> simple = new ArrayList<>();
        for (Map.Entry<Loop, List<MachineBasicBlock>> body : bodies.entrySet()) {
            MachineBasicBlock entry = onlyEntry(body.getValue(), loops);
            if (entry != null && !makesCalls(body.getValue())) {
                simple.add(new SimpleLoop(body.getKey(), entry, body.getValue()));
            }
        }
        return simple;
    }

    /** The one block outside that leads to these, if there is just one such edge. An inner loop's exit is another. */
    private static @Nullable MachineBasicBlock onlyEntry(List<MachineBasicBlock> body, MachineLoops loops) {
        MachineBasicBlock entry = null;
        for (MachineBasicBlock block : body) {
            for (MachineBasicBlock predecessor : block.predecessors()) {
                if (loops.loop(predecessor) != loops.loop(block)) {
                    if (entry != null || predecessor.unwindSuccessor() != null) {
                        return null;
                    }
                    entry = predecessor;
                }
            }
        }
        return entry;
    }

    static boolean makesCalls(List<MachineBasicBlock> blocks) {
        for (MachineBasicBlock block : blocks) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                if (instr.is(Trait.CALL)) {
                    return true;
                }
            }
        }
        return false;
    }
}
