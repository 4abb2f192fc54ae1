package dev.jisel.codegen.internal;

import dev.jisel.codegen.spi.InstrInfo;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.internal.Edges;
import dev.jisel.mir.internal.debug.MachineDebugInfo;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Gives each case of an interpreter its own copy of the code that jumps to the next one: of a short block that ends in
 * an indirect branch, and of the test of the bounds in front of a table. The blocks are in their final order.
 */
final class DispatchCopying {
    private static final int LONGEST = 8;
    private static final int FEWEST_CASES = 3;

    /** Behind a test, the code is too long to repeat for more cases than this. */
    private static final int MOST_TESTED_CASES = 32;

    /** Each copy has all the edges, so their number grows with the square of the cases. */
    private static final int MOST_EDGES = 100_000;

    private final MachineFunction function;

    /** The new blocks, by those that they follow. */
    private final Map<MachineBasicBlock, MachineBasicBlock> added = new HashMap<>();

    private long edges;

    private DispatchCopying(MachineFunction function) {
        this.function = function;
    }

    static void run(MachineFunction function, InstrInfo target) {
        if (!target.predictsIndirectBranches()) {
            return;
        }
        DispatchCopying pass = new DispatchCopying(function);
        List<MachineBasicBlock> blocks = function.blocks();
        for (int i = 1; i < blocks.size(); i++) {
            if (blocks.get(i).predecessors().size() >= FEWEST_CASES) {
                pass.copy(blocks.get(i), blocks.get(i - 1));
            }
        }
        if (pass.edges > 0) {
            List<MachineBasicBlock> old = new ArrayList<>(blocks);
            blocks.clear();
            for (MachineBasicBlock block : old) {
                blocks.add(block);
                if (pass.added.containsKey(block)) {
                    blocks.add(pass.added.get(block));
                }
            }
            function.controlFlowChanged();
        }
    }

    private void copy(MachineBasicBlock head, MachineBasicBlock inFront) {
        // What the cases have in common may stand in a block of its own.
        MachineBasicBlock test =
                isShort(head) && onlyJumps(head) ? head.successors().get(0) : head;
        MachineBasicBlock dispatch = dispatchOf(test);
        if (dispatch == null) {
            return;
        }
        List<MachineBasicBlock> cases = new ArrayList<>();
        for (MachineBasicBlock source : head.predecessors()) {
            if (source != inFront && onlyJumps(source)) {
                cases.add(source);
            }
        }
        long more = (long) cases.size() * dispatch.successors().size();
        if (cases.size() < FEWEST_CASES
                || (dispatch != test && cases.size() > MOST_TESTED_CASES)
                || edges + more > MOST_EDGES) {
            return;
        }
        edges += more;
        if (!isReachedAgain(dispatch, cases)) {
            return;
        }
        for (MachineBasicBlock source : cases) {
            if (test != head) {
                append(withoutJump(source), head, head, head);
            }
            MachineBasicBlock twin = dispatch == test ? test : function.newBlock();
            append(withoutJump(source), test, dispatch, twin);
            if (dispatch != test) {
                append(twin, dispatch, dispatch, dispatch);
                added.put(source, twin);
            }
        }
    }

    private static boolean onlyJumps(MachineBasicBlock block) {
        MachineInstr terminator = block.firstTerminator();
        return block.successors().size() == 1 && terminator != null && Edges.isJump(terminator);
    }

    private static MachineBasicBlock withoutJump(MachineBasicBlock block) {
        Objects.requireNonNull(block.last()).erase();
        block.clearSuccessors();
        return block;
    }

    /** Whether this is a loop, as far as the straight ways into the cases show. */
    private static boolean isReachedAgain(MachineBasicBlock dispatch, List<MachineBasicBlock> cases) {
        Set<MachineBasicBlock> targets = new HashSet<>(dispatch.successors());
        return cases.stream()
                .anyMatch(source -> targets.contains(source)
                        || source.predecessors().stream().anyMatch(targets::contains));
    }

    /** The block with the indirect branch: the head itself, or the one that only its test leads to; else null. */
    private static @Nullable MachineBasicBlock dispatchOf(MachineBasicBlock head) {
        if (!isShort(head) || endsIndirectly(head)) {
            return isShort(head) ? head : null;
        }
        if (head.successors().size() == 2) {
            for (MachineBasicBlock next : head.successors()) {
                if (next.predecessors().size() == 1 && isShort(next) && endsIndirectly(next)) {
                    return next;
                }
            }
        }
        return null;
    }

    private static boolean endsIndirectly(MachineBasicBlock block) {
        MachineInstr last = block.last();
        return last != null && last.is(Trait.BARRIER) && !block.successors().isEmpty() && Edges.targetOperand(last) < 0;
    }

    private static boolean isShort(MachineBasicBlock block) {
        int length = 0;
        for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
            if (++length > LONGEST || instr.opcode() != Opcode.TARGET || instr.is(Trait.CALL)) {
                return false;
            }
        }
        return true;
    }

    /** Copies the code and the edges of a block to the end of another, with one successor in the place of another. */
    private static void append(
            MachineBasicBlock to, MachineBasicBlock from, MachineBasicBlock old, MachineBasicBlock other) {
        from.debugNotes().forEach(note -> MachineDebugInfo.note(to, null, note));
        for (MachineInstr instr = from.first(); instr != null; instr = instr.next()) {
            MachineOperand[] operands = instr.operands();
            Arrays.setAll(operands, i -> operands[i] == old ? other : operands[i]);
            MachineInstr copy = new MachineInstr(instr.desc(), instr.defCount(), operands);
            copy.setPosition(instr.position());
            to.insert(copy, null);
            instr.debugNotes().forEach(note -> MachineDebugInfo.note(to, null, note));
        }
        for (int i = 0; i < from.successors().size(); i++) {
            MachineBasicBlock successor = from.successors().get(i);
            to.addSuccessor(successor == old ? other : successor, from.weight(i));
        }
    }
}
