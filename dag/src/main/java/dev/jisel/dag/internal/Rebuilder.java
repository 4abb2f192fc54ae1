package dev.jisel.dag.internal;

import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MemoryAccess;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * The walk that combining and legalizing share: each node stays, or is replaced by new ones that are visited in turn.
 */
abstract class Rebuilder {
    private final FunctionDAGs dags;
    private final Logger log;
    private final Builder builder;

    Rebuilder(FunctionDAGs dags, Logger log) {
        this.dags = dags;
        this.log = log;
        this.builder = new Builder(dags.function());
    }

    /** Builds in front of the node that is being visited. */
    final CodeBuilder builder() {
        return builder;
    }

    /**
     * Returns a value for each result of the node, or null if it stays.
     *
     * @param depth how many replacements it took to get this node
     */
    abstract VReg @Nullable [] replace(SDNode node, int depth);

    /** What was done to a node, for the trace. */
    abstract String describe(SDNode node);

    final void rebuild() {
        dags.removeDeadNodes();
        for (SelectionDAG dag : dags.all()) {
            builder.dag = dag;
            for (SDNode node : dag.takeNodes()) {
                visit(node, 0);
            }
        }
    }

    private void visit(SDNode node, int depth) {
        if (depth > 0 && node.isDead()) {
            node.remove();
            return;
        }
        List<SDNode> built = builder.built;
        int start = built.size();
        builder.setPosition(node.position());
        VReg[] results = replace(node, depth);
        if (results != null) {
            if (log.isDebugEnabled()) {
                log.debug("{}{}: {}", "  ".repeat(depth), describe(node), new DagText(dags).line(node));
            }
            for (int i = 0; i < results.length; i++) {
                node.reg(i).replaceWith(results[i]);
            }
            node.remove();
        }
        int end = built.size();
        for (int i = start; i < end; i++) {
            visit(built.get(i), depth + 1);
        }
        while (built.size() > start) {
            built.remove(built.size() - 1);
        }
        if (results == null) {
            node.dag.add(node);
        }
    }

    private static final class Builder extends CodeBuilder {
        private final List<SDNode> built = new ArrayList<>();
        private @Nullable SelectionDAG dag;

        Builder(MachineFunction function) {
            super(function);
        }

        @Override
        public MachineBasicBlock block() {
            return Objects.requireNonNull(dag).block();
        }

        @Override
        public Operation insert(
                InstrDesc desc, int defCount, @Nullable MemoryAccess memory, MachineOperand... operands) {
            SDNode node = new SDNode(Objects.requireNonNull(dag), desc, defCount, operands);
            node.setMemory(memory);
            node.setPosition(position());
            built.add(node);
            return node;
        }
    }
}
