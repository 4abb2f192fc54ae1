package dev.jisel.mir.internal.debug;

import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.FunctionBody;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.internal.DepthFirst;
import dev.jisel.ir.internal.IntList;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/**
 * The reachable instructions of a body, as it was read. Their numbers, the <em>points</em>, follow the blocks in
 * reverse postorder. A debugger is shown the variables as they are in front of some point.
 */
public final class Points {
    private final List<Instruction> instructions = new ArrayList<>();
    private final int[] byId;
    private final IntList blocks = new IntList();
    private final IntList starts = new IntList();
    private final IntList[] predecessors;

    Points(FunctionBody body) {
        int[][] successors = new int[body.blocks().size()][];
        for (BasicBlock block : body.blocks()) {
            IntList targets = new IntList();
            for (int i = block.terminator().operandCount() - 1; i >= 0; i--) {
                if (block.terminator().operand(i) instanceof BasicBlock successor) {
                    targets.add(successor.index());
                }
            }
            successors[block.index()] = Arrays.copyOf(targets.items, targets.size);
        }
        int[] order = new DepthFirst(successors).reversePostorder();
        int[] ranks = new int[successors.length];
        byId = new int[body.valueCount()];
        Arrays.fill(byId, -1);
        predecessors = new IntList[order.length];
        for (int rank = 0; rank < order.length; rank++) {
            ranks[order[rank]] = rank;
            predecessors[rank] = new IntList();
            starts.add(instructions.size());
            for (Instruction instruction : body.blocks().get(order[rank]).instructions()) {
                byId[instruction.id()] = instructions.size();
                instructions.add(instruction);
                blocks.add(rank);
            }
        }
        starts.add(instructions.size());
        for (int rank = 0; rank < order.length; rank++) {
            for (int successor : successors[order[rank]]) {
                predecessors[ranks[successor]].add(rank);
            }
        }
    }

    public int count() {
        return instructions.size();
    }

    public Instruction instruction(int point) {
        return instructions.get(point);
    }

    /** The point of the instruction with an id, or -1 if there is none that can be reached. */
    public int of(int id) {
        return id >= 0 && id < byId.length ? byId[id] : -1;
    }

    /** Blocks count in the order of their points. */
    public int block(int point) {
        return blocks.get(point);
    }

    /** The first point of a block, which is also the end of the block before. */
    public int start(int block) {
        return starts.get(block);
    }

    public IntList predecessors(int block) {
        return predecessors[block];
    }
}
