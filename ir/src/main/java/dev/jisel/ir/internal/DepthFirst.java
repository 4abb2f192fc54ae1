package dev.jisel.ir.internal;

import java.util.Arrays;

/** A depth-first search of a graph whose entry is node 0. It takes each node's edges in their order, without recursion. */
public final class DepthFirst {
    static final int NONE = -1;

    /** The preorder number of each node, or {@link #NONE}. */
    final int[] number;

    /** By number: the node, and the number of the node that it was reached from. */
    final int[] node;

    final int[] parent;
    final int reachable;
    private final int[] postorder;

    public DepthFirst(int[][] successors) {
        int size = successors.length;
        number = new int[size];
        node = new int[size];
        parent = new int[size];
        postorder = new int[size];
        reachable = size == 0 ? 0 : search(successors);
    }

    private int search(int[][] successors) {
        Arrays.fill(number, 1, number.length, NONE);
        int[] nextEdge = new int[number.length];
        int finished = 0;
        int found = 1;
        parent[0] = NONE;
        for (int current = 0; current != NONE; ) {
            int[] targets = successors[node[current]];
            if (nextEdge[current] == targets.length) {
                postorder[finished++] = node[current];
                current = parent[current];
                continue;
            }
            int target = targets[nextEdge[current]++];
            if (number[target] == NONE) {
                number[target] = found;
                node[found] = target;
                parent[found] = current;
                current = found++;
            }
        }
        return found;
    }

    /** The reachable nodes, each before its successors except along back edges. */
    public int[] reversePostorder() {
        int[] order = new int[reachable];
        for (int i = 0; i < reachable; i++) {
            order[i] = postorder[reachable - 1 - i];
        }
        return order;
    }
}
