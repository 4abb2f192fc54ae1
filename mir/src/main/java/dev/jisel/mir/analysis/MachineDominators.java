package dev.jisel.mir.analysis;

import dev.jisel.ir.internal.Dominators;
import dev.jisel.mir.MachineBasicBlock;
import org.jspecify.annotations.Nullable;

/** A block dominates another if every path from the entry to that one has it on it. */
public final class MachineDominators {
    private final BlockGraph graph;
    private final Dominators tree;

    MachineDominators(BlockGraph graph) {
        this.graph = graph;
        this.tree = new Dominators(graph.successors);
    }

    /** True too if both are the same, or {@code below} cannot be reached. */
    public boolean dominates(MachineBasicBlock above, MachineBasicBlock below) {
        return tree.dominates(graph.nodes[above.id()], graph.nodes[below.id()]);
    }

    /** The closest other block that dominates this one; null for the entry, and for a block that cannot be reached. */
    public @Nullable MachineBasicBlock immediateDominator(MachineBasicBlock block) {
        int node = tree.immediateDominator(graph.nodes[block.id()]);
        return node < 0 ? null : graph.blocks[node];
    }
}
