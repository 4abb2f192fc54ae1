package dev.jisel.dag.internal;

import dev.jisel.isel.PatternTable;
import dev.jisel.isel.Selection;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.regbank.RegisterBankInfo;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/**
 * Replaces each node by the machine nodes of the first pattern that matches it, users first. The nodes of one pattern
 * are glued together, and take over the chains of the root and of the loads that it has folded.
 */
public final class DagSelector extends Selection {
    /** A search that visits more nodes than this counts as having found a cycle. */
    private static final int LONGEST_SEARCH = 200;

    private final FunctionDAGs dags;
    private final PatternTable patterns;
    private final Logger log;
    private final List<SDNode> emitted = new ArrayList<>();
    private final List<SDNode> movableLoads = new ArrayList<>();
    private final List<SDNode> pending = new ArrayList<>();
    private @Nullable SDNode root;
    private @Nullable SDNode lastBranch;
    private int search;

    private DagSelector(FunctionDAGs dags, PatternTable patterns, Logger log) {
        this.dags = dags;
        this.patterns = patterns;
        this.log = log;
    }

    public static void run(FunctionDAGs dags, PatternTable patterns, RegisterBankInfo banks, Logger log) {
        assignClasses(dags.function(), banks);
        dags.function().properties().add(MachineFunction.Property.BANKED);
        DagSelector selector = new DagSelector(dags, patterns, log);
        for (SelectionDAG dag : dags.all()) {
            selector.select(dag);
        }
    }

    private void select(SelectionDAG dag) {
        List<SDNode> nodes = dag.nodes();
        List<SDNode> selected = new ArrayList<>(nodes.size());
        for (SDNode node : nodes) {
            if (node.opcode() == Opcode.G_BITCAST) {
                node.setDesc(Opcode.COPY.desc());
            }
        }
        lastBranch = null;
        for (int i = nodes.size() - 1; i >= 0; i--) {
            SDNode node = nodes.get(i);
            if (node.isRemoved()) {
                continue;
            }
            root = node;
            emitted.clear();
            movableLoads.clear();
            if (node.isToken() || node.isExport() || node.isImport() || !selectRoot(patterns)) {
                selected.add(node);
                continue;
            }
            if (log.isDebugEnabled()) {
                log.debug("select {}", new DagText(dags).line(node));
            }
            removeWithOperands(node);
            connect(node);
            for (int j = emitted.size() - 1; j >= 0; j--) {
                emitted.get(j).order = node.order;
                selected.add(emitted.get(j));
            }
            if (lastBranch == null && node.is(InstrDesc.Trait.TERMINATOR)) {
                lastBranch = selected.get(0);
            }
        }
        Collections.reverse(selected);
        dag.setNodes(selected);
    }

    /** Removes the root and what it has folded. A glued node stays, to hold its run together. */
    private void removeWithOperands(SDNode node) {
        pending.clear();
        pending.add(node);
        node.remove();
        while (!pending.isEmpty()) {
            SDNode removed = pending.remove(pending.size() - 1);
            for (int i = removed.defCount(); i < removed.operandCount(); i++) {
                SDNode producer = removed.producer(i);
                if (producer != null
                        && !producer.isRemoved()
                        && producer.isDead()
                        && producer.order < node.order
                        && producer.glue() == null
                        && !emitted.contains(producer)) {
                    producer.remove();
                    pending.add(producer);
                    if (producer.chainCount() > 0 && !movableLoads.contains(producer)) {
                        producer.bequeath(producer.chain(0));
                    }
                }
            }
        }
    }

    /** Gives the emitted nodes the place of the root, and of the folded loads, on chain and glue edges. */
    private void connect(SDNode node) {
        if (emitted.isEmpty()) {
            if (node.chainCount() > 0) {
                node.bequeath(node.chain(0));
            }
            return;
        }
        movableLoads.removeIf(load -> !load.isRemoved());
        List<SDNode> chains = new ArrayList<>(2);
        if (node.chainCount() > 0) {
            addChains(node.chain(0), chains);
        }
        for (SDNode load : movableLoads) {
            chains.remove(load);
        }
        for (SDNode load : movableLoads) {
            if (!chains.contains(load.chain(0))) {
                chains.add(load.chain(0));
            }
        }
        SDNode first = emitted.get(0);
        SDNode last = emitted.get(emitted.size() - 1);
        first.setChains(chains.toArray(new SDNode[0]));
        first.setGlue(node.glue());
        for (int i = 1; i < emitted.size(); i++) {
            emitted.get(i).setGlue(emitted.get(i - 1));
        }
        node.bequeath(last);
        for (SDNode load : movableLoads) {
            load.bequeath(last);
        }
    }

    /** A token factor that waits for a folded load cannot be waited for; its other chains can. */
    private void addChains(SDNode chain, List<SDNode> into) {
        if (chain.desc() != SDNode.TOKEN_FACTOR || movableLoads.isEmpty()) {
            into.add(chain);
            return;
        }
        for (int i = 0; i < chain.chainCount(); i++) {
            into.add(chain.chain(i));
        }
    }

    @Override
    protected boolean canMove(Operation operation) {
        SDNode load = (SDNode) operation;
        if (movableLoads.contains(load)) {
            return true;
        }
        if (root().glue() != null || load.glue() != null) {
            return false;
        }
        if (waitsFor(load)) {
            if (log.isDebugEnabled()) {
                log.debug("folding t{} into t{} is declined: it may make a cycle through a chain", load.id, root().id);
            }
            return false;
        }
        return movableLoads.add(load);
    }

    /** Whether the root depends on something that waits for the load. Its own wait for the load does not count. */
    private boolean waitsFor(SDNode load) {
        SDNode node = root();
        SDNode own = node.chainCount() > 0 && node.chain(0).desc() == SDNode.TOKEN_FACTOR ? node.chain(0) : node;
        search++;
        pending.clear();
        pending.add(node);
        for (int steps = 0; !pending.isEmpty(); ) {
            SDNode user = pending.remove(pending.size() - 1);
            steps += user.edgeCount();
            if (steps > LONGEST_SEARCH) {
                return true;
            }
            for (int edge = 0; edge < user.edgeCount(); edge++) {
                SDNode used = user.predecessor(edge);
                boolean byChain = edge >= user.useCount();
                if (used == load
                        ? byChain && user != node && user != own
                        : used == own && byChain && user != node && own.order > load.order) {
                    return true;
                }
                if (used != null && used.order > load.order && used.visited != search) {
                    used.visited = search;
                    pending.add(used);
                }
            }
        }
        return false;
    }

    @Override
    public SDNode root() {
        return Objects.requireNonNull(root);
    }

    @Override
    public MachineFunction function() {
        return dags.function();
    }

    @Override
    public boolean isNear(Operation operation) {
        return operation instanceof SDNode node && node.dag == root().dag;
    }

    @Override
    protected void insert(InstrDesc instruction, int defs, MachineOperand... operands) {
        SDNode node = new SDNode(root().dag, instruction, defs, operands);
        node.setPosition(root().position());
        node.inheritCallEffects(root());
        node.order = root().order;
        emitted.add(node);
    }

    @Override
    public MachineBasicBlock exchangeFallthrough(MachineBasicBlock target) {
        SDNode branch = Objects.requireNonNull(lastBranch);
        MachineBasicBlock old = branch.block(0);
        branch.setOperand(0, target);
        return old;
    }
}
