package dev.jisel.mir.analysis;

import dev.jisel.ir.internal.DepthFirst;
import dev.jisel.mir.MachineBasicBlock;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The loops of a function, and how they nest. */
public final class MachineLoops {

    /** A loop. An irreducible one counts from the block where a depth-first search enters it. */
    public static final class Loop {
        private final MachineBasicBlock header;
        private @Nullable Loop parent;
        private @Nullable Loop outermostSoFar;
        private int depth;

        private Loop(MachineBasicBlock header) {
            this.header = header;
        }

        public MachineBasicBlock header() {
            return header;
        }

        public @Nullable Loop parent() {
            return parent;
        }
    }

    private final List<MachineBasicBlock> order = new ArrayList<>();
    private boolean any;
    private final int[] rank;
    private final @Nullable Loop[] loops;

    MachineLoops(BlockGraph graph) {
        rank = new int[graph.nodes.length];
        loops = new Loop[rank.length];
        Arrays.fill(rank, -1);
        for (int node : new DepthFirst(graph.successors).reversePostorder()) {
            rank[graph.blocks[node].id()] = order.size();
            order.add(graph.blocks[node]);
        }
        for (int i = order.size() - 1; i >= 0; i--) {
            collect(order.get(i));
        }
        for (MachineBasicBlock block : order) {
            Loop loop = loops[block.id()];
            if (loop != null && loop.header == block) {
                loop.depth = 1 + depth(loop.parent);
            }
        }
    }

    /** The reachable blocks in reverse postorder. */
    public List<MachineBasicBlock> order() {
        return order;
    }

    public boolean hasAny() {
        return any;
    }

    /** The innermost loop around a block. */
    public @Nullable Loop loop(MachineBasicBlock block) {
        return loops[block.id()];
    }

    public boolean isBackEdge(MachineBasicBlock from, MachineBasicBlock to) {
        return rank[from.id()] >= rank[to.id()];
    }

    /** Whether an edge leaves the innermost loop of its source. */
    public boolean isExit(MachineBasicBlock from, MachineBasicBlock to) {
        Loop inner = loop(from);
        Loop outer = loop(to);
        return inner != null && inner != outer && depth(outer) <= inner.depth;
    }

    private static int depth(@Nullable Loop loop) {
        return loop == null ? 0 : loop.depth;
    }

    /** Walks back from the latches of a header. Inner loops are known already, and are stepped over whole. */
    private void collect(MachineBasicBlock header) {
        List<MachineBasicBlock> pending = new ArrayList<>();
        for (MachineBasicBlock latch : header.predecessors()) {
            if (isBackEdge(latch, header)) {
                pending.add(latch);
            }
        }
        if (pending.isEmpty()) {
            return;
        }
        any = true;
        Loop loop = new Loop(header);
        loops[header.id()] = loop;
        while (!pending.isEmpty()) {
            MachineBasicBlock block = pending.remove(pending.size() - 1);
            Loop known = loops[block.id()];
            if (known == null && isBackEdge(block, header)) {
                loops[block.id()] = loop;
                pending.addAll(block.predecessors());
            } else if (known != null) {
                Loop inner = known;
                while (inner.outermostSoFar != null) {
                    inner = inner.outermostSoFar;
                }
                if (inner != loop) {
                    inner.parent = loop;
                    inner.outermostSoFar = loop;
                    known.outermostSoFar = loop;
                    pending.addAll(inner.header.predecessors());
                }
            }
        }
    }
}
