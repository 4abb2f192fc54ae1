package dev.jisel.codegen.internal;

import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The loops of a function, and an estimate of how often each block runs for one call. */
public final class Loops {
    private static final float ITERATIONS = 16;
    private static final float HIGHEST_FREQUENCY = 1e12f;

    /** A loop. An irreducible one counts from the block where a depth-first search enters it. */
    public static final class Loop {
        private final MachineBasicBlock header;
        private @Nullable Loop parent;
        private @Nullable Loop outermostSoFar;
        private int depth;
        private float entries;

        private Loop(MachineBasicBlock header) {
            this.header = header;
        }

        public @Nullable Loop parent() {
            return parent;
        }
    }

    private final List<MachineBasicBlock> order = new ArrayList<>();
    private final int[] rank;
    private final @Nullable Loop[] loops;
    private final float[] frequencies;

    public Loops(MachineFunction function) {
        rank = new int[function.blockIdCount()];
        loops = new Loop[rank.length];
        frequencies = new float[rank.length];
        search(function.entry());
        for (int i = order.size() - 1; i >= 0; i--) {
            collect(order.get(i));
        }
        for (MachineBasicBlock block : order) {
            Loop loop = loops[block.id()];
            if (loop != null && loop.header == block) {
                loop.depth = 1 + depth(loop.parent);
            }
        }
        frequencies[function.entry().id()] = 1;
        for (MachineBasicBlock block : order) {
            spread(block);
        }
    }

    /** The reachable blocks in reverse postorder. */
    public List<MachineBasicBlock> order() {
        return order;
    }

    /** The innermost loop around a block. */
    public @Nullable Loop loop(MachineBasicBlock block) {
        return loops[block.id()];
    }

    public float frequency(MachineBasicBlock block) {
        return frequencies[block.id()];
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

    private void search(MachineBasicBlock entry) {
        int[] visited = new int[rank.length];
        Arrays.fill(rank, -1);
        Deque<MachineBasicBlock> path = new ArrayDeque<>();
        path.push(entry);
        rank[entry.id()] = 0;
        while (!path.isEmpty()) {
            MachineBasicBlock block = path.element();
            int next = block.successors().size() - ++visited[block.id()];
            if (next < 0) {
                order.add(path.pop());
            } else if (rank[block.successors().get(next).id()] < 0) {
                path.push(block.successors().get(next));
                rank[path.element().id()] = 0;
            }
        }
        Collections.reverse(order);
        for (int i = 0; i < order.size(); i++) {
            rank[order.get(i).id()] = i;
        }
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

    private void spread(MachineBasicBlock block) {
        Loop loop = loop(block);
        if (loop != null && loop.header == block) {
            loop.entries = frequency(block);
            frequencies[block.id()] = Math.min(HIGHEST_FREQUENCY, loop.entries * ITERATIONS);
        }
        float total = 0;
        for (int i = 0; i < block.successors().size(); i++) {
            total += likelihood(block, i);
        }
        for (int i = 0; i < block.successors().size(); i++) {
            MachineBasicBlock successor = block.successors().get(i);
            if (!isBackEdge(block, successor)) {
                float flow = frequency(block) * likelihood(block, i) / total;
                frequencies[successor.id()] +=
                        loop != null && isExit(block, successor) ? Math.min(flow, loop.entries) : flow;
            }
        }
    }

    /** The weight of an edge, lowered if it leaves a loop. */
    public float likelihood(MachineBasicBlock block, int successor) {
        return block.weight(successor) / (isExit(block, block.successors().get(successor)) ? ITERATIONS - 1 : 1);
    }
}
