package dev.jisel.dag.internal;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A node. Its value edges are the registers among its uses, each of which names a result of another node. Nodes with
 * effects are ordered by a chain edge, and a glue edge keeps a node right behind another.
 */
final class SDNode extends Operation {
    static final InstrDesc ENTRY_TOKEN = token("EntryToken");
    /** Joins chains. */
    static final InstrDesc TOKEN_FACTOR = token("TokenFactor");

    private static final SDNode[] NONE = {};

    /** Whether a node copies a value to, or from, a virtual register that carries it from block to block. */
    enum Crossing {
        NONE,
        EXPORT,
        IMPORT
    }

    Crossing crossing = Crossing.NONE;
    final SelectionDAG dag;
    final int id;
    /** The place in the DAG's list, which follows the program. */
    int order;
    /** The last search that reached this node. */
    int visited;
    /** The nodes whose effects come before this one's: several for a token factor, else one or none. */
    private SDNode[] chains = NONE;

    private @Nullable SDNode glue;
    /** The node that has taken over this one's chain and glue results. */
    private @Nullable SDNode heir;

    private boolean removed;

    SDNode(SelectionDAG dag, InstrDesc desc, int defCount, MachineOperand... operands) {
        super(desc, defCount, operands);
        this.dag = dag;
        this.id = dag.newId();
        claim();
    }

    private static InstrDesc token(String name) {
        return new InstrDesc(name, List.of(), Set.of(), List.of());
    }

    boolean isToken() {
        return desc() == ENTRY_TOKEN || desc() == TOKEN_FACTOR;
    }

    boolean isExport() {
        return crossing == Crossing.EXPORT;
    }

    boolean isImport() {
        return crossing == Crossing.IMPORT;
    }

    boolean isCopy() {
        return opcode() == Opcode.COPY;
    }

    /** The node of this DAG that defines an operand, if any. */
    @Nullable
    SDNode producer(int operand) {
        return operand(operand) instanceof VReg value && value.definition() instanceof SDNode node && node.dag == dag
                ? node
                : null;
    }

    int chainCount() {
        return chains.length;
    }

    SDNode chain(int index) {
        chains[index] = chains[index].current();
        return chains[index];
    }

    void setChains(SDNode... chains) {
        this.chains = chains;
    }

    @Nullable
    SDNode glue() {
        return glue == null ? null : glue.current();
    }

    void setGlue(@Nullable SDNode glue) {
        this.glue = glue;
    }

    void clearOrdering() {
        chains = NONE;
        glue = null;
    }

    /** How many edges {@link #predecessor} numbers. */
    int edgeCount() {
        return useCount() + chains.length + 1;
    }

    /** Where a value, chain or glue edge comes from, in that order; null for an operand that is no edge. */
    @Nullable
    SDNode predecessor(int edge) {
        int uses = useCount();
        return edge < uses ? producer(defCount() + edge) : edge < uses + chains.length ? chain(edge - uses) : glue();
    }

    /** This node, or the one that stands for it on chain and glue edges. */
    SDNode current() {
        SDNode node = this;
        while (node.heir != null) {
            node = node.heir;
        }
        return node;
    }

    boolean isRemoved() {
        return removed;
    }

    /** Gives up the uses of this node. Its results must be unused, or be replaced. */
    void remove() {
        release();
        removed = true;
    }

    /** Makes the chain and glue edges that lead to this node lead to another. */
    void bequeath(SDNode other) {
        heir = other;
    }
}
