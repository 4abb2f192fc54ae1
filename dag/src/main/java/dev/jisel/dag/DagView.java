package dev.jisel.dag;

import java.util.List;

/** A copy of one block's DAG to look at. Each node comes after those that it uses; once scheduled, in program order. */
public record DagView(String block, List<Node> nodes) {
    /**
     * A node.
     *
     * @param text its line, such as {@code t5: i32,ch = load t0, t2}
     * @param position the byte offset of the IR that it comes from, or a negative number
     */
    public record Node(int id, String text, int position, List<Edge> operands) {}
    /** An operand: a result of the node with this id. */
    public record Edge(int node, Kind kind) {}
    /** What an edge carries. */
    public enum Kind {
        VALUE,
        /** The order of effects. */
        CHAIN,
        /** That nothing may be scheduled between the two nodes. */
        GLUE
    }
}
