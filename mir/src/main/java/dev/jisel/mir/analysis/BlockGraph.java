package dev.jisel.mir.analysis;

import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import java.util.List;

/** The blocks of a function as numbered nodes, with the entry first. */
final class BlockGraph {
    final MachineBasicBlock[] blocks;

    /** By block id. */
    final int[] nodes;

    /** Last to first, so that in reverse postorder a block's first successor follows it. */
    final int[][] successors;

    BlockGraph(MachineFunction function) {
        blocks = function.blocks().toArray(new MachineBasicBlock[0]);
        nodes = new int[function.blockIdCount()];
        successors = new int[blocks.length][];
        for (int node = 0; node < blocks.length; node++) {
            nodes[blocks[node].id()] = node;
        }
        for (int node = 0; node < blocks.length; node++) {
            List<MachineBasicBlock> targets = blocks[node].successors();
            successors[node] = new int[targets.size()];
            for (int i = 0; i < targets.size(); i++) {
                successors[node][i] = nodes[targets.get(targets.size() - 1 - i).id()];
            }
        }
    }
}
