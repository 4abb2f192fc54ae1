package dev.jisel.dag.internal;

import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The DAG of one block. A phase takes its nodes out and adds them again, or others in their place, in program order;
 * {@link #add} draws the chain and glue edges and merges equal nodes, so no phase has to.
 */
public final class SelectionDAG {
    private final MachineBasicBlock block;
    private final SDNode entry;
    private List<SDNode> nodes = new ArrayList<>();
    private int idCount;

    private NodeTable known = new NodeTable();
    /** The last effect. */
    private SDNode chain;
    /** The loads since then. They are in no order among themselves, but the next effect waits for them. */
    private final List<SDNode> loads = new ArrayList<>();
    /** The copies to other blocks' registers, which only the branches wait for. */
    private final List<SDNode> exports = new ArrayList<>();
    /** While physical registers wait for a call or a return, the first node of its glued run. */
    private @Nullable SDNode run;

    private @Nullable SDNode endOfRun;

    SelectionDAG(MachineBasicBlock block) {
        this.block = block;
        this.entry = new SDNode(this, SDNode.ENTRY_TOKEN, 0);
        this.chain = entry;
        append(entry);
    }

    MachineBasicBlock block() {
        return block;
    }

    SDNode entry() {
        return entry;
    }

    /** The nodes, each after those that it uses. Selection changes that, and scheduling restores it. */
    List<SDNode> nodes() {
        return nodes;
    }

    void setNodes(List<SDNode> nodes) {
        this.nodes = nodes;
        for (int i = 0; i < nodes.size(); i++) {
            nodes.get(i).order = i;
        }
    }

    int newId() {
        return idCount++;
    }

    /** Drops the nodes whose results nothing uses. */
    void removeDeadNodes() {
        for (int i = nodes.size() - 1; i > 0; i--) {
            SDNode node = nodes.get(i);
            if (!node.isRemoved() && node.isDead()) {
                node.remove();
            }
        }
    }

    /** Empties the DAG, and returns the operations that were in it. */
    List<SDNode> takeNodes() {
        List<SDNode> taken = new ArrayList<>(nodes.size());
        for (SDNode node : nodes) {
            if (!node.isToken() && !node.isRemoved()) {
                taken.add(node);
            }
        }
        nodes = new ArrayList<>(nodes.size() + 4);
        known = new NodeTable();
        chain = entry;
        run = null;
        loads.clear();
        exports.clear();
        append(entry);
        return taken;
    }

    /** Adds a node after those that it uses. If an equal one is there already, that one's results replace its own. */
    void add(SDNode node) {
        node.clearOrdering();
        boolean readsRegister = node.isCopy() && node.operand(1) instanceof PhysReg;
        boolean writesRegister = node.isCopy() && node.operand(0) instanceof PhysReg;
        boolean effect = writesRegister || node.hasEffects() || node.is(Trait.TERMINATOR);
        if (run != null && (effect || node.is(Trait.LOADS) || usesRun(node))) {
            extendRun(node);
        } else if (readsRegister) {
            node.setChains(chain);
            node.setGlue(leavesRegisters(chain) ? chain : null);
            chain = node;
        } else if (effect) {
            addEffect(node);
            if (writesRegister) {
                run = node;
                endOfRun = node;
            }
        } else if (node.isExport()) {
            node.setChains(entry);
            exports.add(node);
        } else if (!addValue(node)) {
            return;
        }
        append(node);
    }

    private void append(SDNode node) {
        node.order = nodes.size();
        nodes.add(node);
    }

    /** Whether the registers that a node leaves must be read right behind it. */
    private boolean leavesRegisters(SDNode node) {
        return node == entry
                || node.opcode() == Opcode.ADJCALLSTACKUP
                || node.opcode() == Opcode.INLINEASM
                || (node.isCopy() && node.operand(1) instanceof PhysReg);
    }

    private boolean usesRun(SDNode node) {
        for (int i = node.defCount(); i < node.operandCount(); i++) {
            SDNode producer = node.producer(i);
            if (producer != null && producer.glue() != null && producer.order >= Objects.requireNonNull(run).order) {
                return true;
            }
        }
        return false;
    }

    private void extendRun(SDNode node) {
        node.setChains(chain);
        node.setGlue(endOfRun);
        chain = node;
        endOfRun = node;
        if (node.is(Trait.CALL) || node.is(Trait.TERMINATOR) || node.opcode() == Opcode.INLINEASM) {
            run = null;
        }
    }

    private void addEffect(SDNode node) {
        if (node.is(Trait.TERMINATOR)) {
            loads.addAll(exports);
            exports.clear();
        }
        node.setGlue(node.opcode() == Opcode.ADJCALLSTACKUP && loads.isEmpty() ? chain : null);
        if (loads.size() == 1 && loads.get(0).chain(0) == chain) {
            chain = loads.get(0);
        } else if (!loads.isEmpty()) {
            loads.add(chain);
            chain = new SDNode(this, SDNode.TOKEN_FACTOR, 0);
            chain.setChains(loads.toArray(new SDNode[0]));
            append(chain);
        }
        loads.clear();
        node.setChains(chain);
        chain = node;
    }

    /** False if an equal node serves instead. */
    private boolean addValue(SDNode node) {
        // A division may trap, so it must not rise above a call that never returns.
        Opcode opcode = node.opcode();
        if (node.is(Trait.LOADS)
                || opcode == Opcode.G_SDIV
                || opcode == Opcode.G_UDIV
                || opcode == Opcode.G_SREM
                || opcode == Opcode.G_UREM) {
            node.setChains(chain);
        }
        SDNode equal = opcode.isGeneric() ? known.findOrAdd(node) : null;
        if (equal != null) {
            for (int i = 0; i < node.defCount(); i++) {
                node.reg(i).replaceWith(equal.reg(i));
            }
            node.remove();
            return false;
        }
        if (node.is(Trait.LOADS)) {
            loads.add(node);
        }
        return true;
    }

    /** The last store, if no other effect has followed it. */
    @Nullable
    SDNode lastStore() {
        return chain.opcode() == Opcode.G_STORE ? chain : null;
    }
}
