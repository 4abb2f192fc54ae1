package dev.jisel.dag.internal;

import dev.jisel.mir.MachineOperand;
import org.jspecify.annotations.Nullable;

/** Finds the node that computes the same as another: common subexpression elimination. */
final class NodeTable {
    private @Nullable SDNode[] slots = new SDNode[16];
    private int size;

    /** An equal node that is known; or else null, and the node is known from now on. */
    @Nullable
    SDNode findOrAdd(SDNode node) {
        int slot = hash(node) & (slots.length - 1);
        for (SDNode known = slots[slot]; known != null; known = slots[slot]) {
            if (areEqual(known, node)) {
                return known;
            }
            slot = (slot + 1) & (slots.length - 1);
        }
        slots[slot] = node;
        if (2 * ++size > slots.length) {
            grow();
        }
        return null;
    }

    private void grow() {
        @Nullable SDNode[] old = slots;
        slots = new SDNode[4 * old.length];
        size = 0;
        for (SDNode node : old) {
            if (node != null) {
                findOrAdd(node);
            }
        }
    }

    private static int hash(SDNode node) {
        int hash = node.opcode().ordinal() + (node.chainCount() == 0 ? 0 : 257 * node.chain(0).id);
        for (int i = node.defCount(); i < node.operandCount(); i++) {
            hash = 0x9E3779B1 * hash + MachineOperand.hash(node.operand(i));
        }
        hash *= 0x9E3779B1;
        return hash ^ hash >>> 15;
    }

    private static boolean areEqual(SDNode one, SDNode other) {
        if (!one.hasSameUses(other)
                || one.chainCount() != other.chainCount()
                || (one.chainCount() > 0 && one.chain(0) != other.chain(0))
                || (one.memory() != null
                        && one.access().bytes() != other.access().bytes())) {
            return false;
        }
        for (int i = 0; i < one.defCount(); i++) {
            if (one.reg(i).type() != other.reg(i).type()) {
                return false;
            }
        }
        return true;
    }
}
