package dev.jisel.regalloc.internal;

import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import java.util.List;

/**
 * Bounds where a value is live without a walk over the blocks: from its definition to its last use, and on to the end of
 * each loop that starts between the two. That holds if each block stands behind those that dominate it.
 */
final class Spans {
    /** Loops that overlap without nesting take a step each. After this many, the span reaches the function's end. */
    private static final int MOST_STEPS = 8;

    private final Positions positions;
    private final List<MachineBasicBlock> blocks;
    private final int[] places;

    /** By k and a block's place: the last place from which an edge leads to one of the 2^k blocks that start there. */
    private final int[][] sources;

    Spans(MachineFunction function, Positions positions) {
        this.positions = positions;
        this.blocks = function.blocks();
        this.places = new int[function.blockIdCount()];
        this.sources = new int[Integer.SIZE - Integer.numberOfLeadingZeros(blocks.size())][blocks.size()];
        for (int place = 0; place < blocks.size(); place++) {
            places[blocks.get(place).id()] = place;
            for (MachineBasicBlock successor : blocks.get(place).successors()) {
                if (positions.start(successor) <= positions.start(blocks.get(place))) {
                    sources[0][places[successor.id()]] = place;
                }
            }
        }
        for (int k = 1; k < sources.length; k++) {
            for (int place = 0; place + (1 << k) <= blocks.size(); place++) {
                sources[k][place] = Math.max(sources[k - 1][place], sources[k - 1][place + (1 << (k - 1))]);
            }
        }
    }

    /** Whether the blocks are in a suitable order: each one that has edges is reached from an earlier one. */
    static boolean suit(MachineFunction function, Positions positions) {
        for (MachineBasicBlock block : function.blocks()) {
            boolean reached = block == function.entry()
                    || (block.predecessors().isEmpty() && block.successors().isEmpty());
            for (MachineBasicBlock predecessor : block.predecessors()) {
                reached |= positions.start(predecessor) < positions.start(block);
            }
            if (!reached) {
                return false;
            }
        }
        return true;
    }

    /** The position at which a value is dead for good, given the blocks of its definition and of its last use. */
    int end(MachineBasicBlock definition, MachineBasicBlock lastUse) {
        int first = places[definition.id()] + 1;
        int last = places[lastUse.id()];
        for (int step = 0; first <= last; step++) {
            int k = Integer.SIZE - 1 - Integer.numberOfLeadingZeros(last - first + 1);
            int source = Math.max(sources[k][first], sources[k][last + 1 - (1 << k)]);
            if (source <= last) {
                break;
            }
            last = step < MOST_STEPS ? source : blocks.size() - 1;
        }
        return positions.end(blocks.get(last));
    }
}
