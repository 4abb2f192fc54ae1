package dev.jisel.ir.internal;

import java.util.Arrays;

/**
 * The dominator tree of a graph whose entry is node 0, found without recursion in near-linear time (Lengauer and
 * Tarjan).
 */
public final class Dominators {
    private static final int NONE = DepthFirst.NONE;

    private final DepthFirst search;

    /** The depth-first number of each node, or {@link #NONE}. All the other arrays are indexed by it. */
    private final int[] number;

    private final int[] node;
    private final int[] parent;
    private final int[] dominator;
    /** Each subtree of the dominator tree is an interval in a preorder of that tree. */
    private final int[] subtreeStart;

    private final int[] subtreeSize;
    private final int reachable;

    public Dominators(int[][] successors) {
        this(successors, reverse(successors));
    }

    Dominators(int[][] successors, int[][] predecessors) {
        int size = successors.length;
        search = new DepthFirst(successors);
        number = search.number;
        node = search.node;
        parent = search.parent;
        reachable = search.reachable;
        dominator = new int[size];
        subtreeStart = new int[size];
        subtreeSize = new int[size];

        if (size > 0) {
            findDominators(predecessors);
            numberSubtrees();
        }
    }

    /** The predecessors of each node, once for each edge. */
    static int[][] reverse(int[][] successors) {
        int[] counts = new int[successors.length];
        for (int[] targets : successors) {
            for (int target : targets) {
                counts[target]++;
            }
        }
        int[][] predecessors = new int[successors.length][];
        for (int i = 0; i < counts.length; i++) {
            predecessors[i] = new int[counts[i]];
        }
        for (int i = counts.length - 1; i >= 0; i--) {
            for (int target : successors[i]) {
                predecessors[target][--counts[target]] = i;
            }
        }
        return predecessors;
    }

    private void findDominators(int[][] predecessors) {
        Forest forest = new Forest(reachable);
        int[] semi = forest.semi;
        // The nodes that wait on each semidominator, as linked lists. The entry is in none, so 0 ends a list.
        int[] firstWaiting = new int[reachable];
        int[] nextWaiting = new int[reachable];
        for (int w = reachable - 1; w > 0; w--) {
            for (int predecessor : predecessors[node[w]]) {
                if (number[predecessor] != NONE) {
                    semi[w] = Math.min(semi[w], semi[forest.best(number[predecessor])]);
                }
            }
            nextWaiting[w] = firstWaiting[semi[w]];
            firstWaiting[semi[w]] = w;
            forest.ancestor[w] = parent[w];
            for (int v = firstWaiting[parent[w]]; v != 0; v = nextWaiting[v]) {
                int best = forest.best(v);
                dominator[v] = semi[best] < semi[v] ? best : parent[w];
            }
            firstWaiting[parent[w]] = 0;
        }
        for (int w = 1; w < reachable; w++) {
            if (dominator[w] != semi[w]) {
                dominator[w] = dominator[dominator[w]];
            }
        }
    }

    /** The part of the depth-first tree that is done, with compressed paths. */
    private static final class Forest {
        final int[] semi;
        final int[] ancestor;
        private final int[] label;
        private final int[] path;

        Forest(int size) {
            semi = new int[size];
            ancestor = new int[size];
            label = new int[size];
            path = new int[size];
            for (int i = 0; i < size; i++) {
                semi[i] = i;
                label[i] = i;
                ancestor[i] = NONE;
            }
        }

        /** The node with the least semidominator on the path from this one up to, but without, its root. */
        int best(int start) {
            int length = 0;
            for (int v = start; ancestor[v] != NONE && ancestor[ancestor[v]] != NONE; v = ancestor[v]) {
                path[length++] = v;
            }
            while (length > 0) {
                int v = path[--length];
                int above = ancestor[v];
                if (semi[label[above]] < semi[label[v]]) {
                    label[v] = label[above];
                }
                ancestor[v] = ancestor[above];
            }
            return label[start];
        }
    }

    /** A dominator has a lower number than the nodes below it, so two sweeps do. */
    private void numberSubtrees() {
        Arrays.fill(subtreeSize, 1);
        for (int w = reachable - 1; w > 0; w--) {
            subtreeSize[dominator[w]] += subtreeSize[w];
        }
        int[] used = new int[reachable];
        for (int w = 1; w < reachable; w++) {
            subtreeStart[w] = subtreeStart[dominator[w]] + 1 + used[dominator[w]];
            used[dominator[w]] += subtreeSize[w];
        }
    }

    public boolean isReachable(int n) {
        return number[n] != NONE;
    }

    /** The closest strict dominator, or -1 for the entry and for an unreachable node. */
    public int immediateDominator(int n) {
        return number[n] <= 0 ? NONE : node[dominator[number[n]]];
    }

    /**
     * Whether every path from the entry to {@code b} has {@code a} on it: true for {@code a == b}, and for an
     * unreachable {@code b}.
     */
    public boolean dominates(int a, int b) {
        if (number[a] == NONE || number[b] == NONE) {
            return number[b] == NONE;
        }
        int offset = subtreeStart[number[b]] - subtreeStart[number[a]];
        return offset >= 0 && offset < subtreeSize[number[a]];
    }

    /** The reachable nodes, each before its successors except along back edges. */
    public int[] reversePostorder() {
        return search.reversePostorder();
    }
}
