package dev.jisel.compare.internal;

import dev.jisel.dag.DagView;
import java.util.List;

/** A function after one stage: as lines of MIR, or as a DAG for each block. */
record Column(String name, List<Line> lines, List<Graph> graphs) {
    record Graph(String block, List<Node> nodes) {}

    record Node(int id, String text, int source, List<DagView.Edge> operands) {}
}
