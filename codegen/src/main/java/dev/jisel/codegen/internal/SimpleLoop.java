package dev.jisel.codegen.internal;

import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.analysis.MachineLoops;
import dev.jisel.mir.analysis.MachineLoops.Loop;
import dev.jisel.mir.internal.Edges;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** An innermost loop that makes no calls, and has one way in. Its blocks are in reverse postorder, the header first. */
record SimpleLoop(Loop loop, MachineBasicBlock entry, List<MachineBasicBlock> body) {
    private static List<SimpleLoop> of(MachineFunction function) {
        MachineLoops loops = function.analyses().loops();
        if (!loops.hasAny()) {
            return List.of();
        }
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

    /**
     * Finds them all. One that is entered straight from another one first gets a block between the two, for what
     * is to be computed once.
     */
    static List<SimpleLoop> withEntries(MachineFunction function, Function<MachineBasicBlock, MachineInstr> jump) {
        List<SimpleLoop> simple = of(function);
        MachineLoops loops = function.analyses().loops();
        Map<MachineBasicBlock, MachineBasicBlock> added = new HashMap<>();
        for (SimpleLoop loop : simple) {
            if (loops.loop(loop.entry) != loop.loop.parent()) {
                loop.splitEntry(jump, added);
            }
        }
        if (added.isEmpty()) {
            return simple;
        }
        List<MachineBasicBlock> old = new ArrayList<>(function.blocks());
        function.blocks().clear();
        for (MachineBasicBlock block : old) {
            if (added.containsKey(block)) {
                function.blocks().add(added.get(block));
            }
            function.blocks().add(block);
        }
        return of(function);
    }

    /** Leaves an edge alone that a table or an indirect branch may take. */
    private void splitEntry(
            Function<MachineBasicBlock, MachineInstr> jump, Map<MachineBasicBlock, MachineBasicBlock> added) {
        MachineBasicBlock header = body.get(0);
        MachineInstr last = entry.last();
        if (last == null || Edges.targetOperand(last) < 0 || !entry.successors().contains(header)) {
            return;
        }
        added.put(header, Edges.split(entry, header, jump.apply(header)));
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
