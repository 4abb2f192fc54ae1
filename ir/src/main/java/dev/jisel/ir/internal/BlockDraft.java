package dev.jisel.ir.internal;

import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Names;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A block that is being built, and its place in a tree that stands in for the dominators until all edges are known. Later
 * edges can only take dominators away, so a block that is no ancestor here is no dominator in the end.
 */
final class BlockDraft {
    final BasicBlock label;

    /** The phis that variables need, and in the entry block the allocas. They come before the instructions. */
    final List<Instruction> front = new ArrayList<>();

    final List<Instruction> instructions = new ArrayList<>();

    /** One for each edge. */
    final List<BlockDraft> predecessors = new ArrayList<>();

    /** The place among the blocks that have been entered, or -1. */
    int order = -1;

    /** In the tree, or -1 if no path to this block was known when it was entered. */
    private int depth = -1;

    private BlockDraft parent = this;

    /** An ancestor, chosen as in a skew-binary list, so that any ancestor is a logarithmic number of steps away. */
    private BlockDraft jump = this;

    BlockDraft(BasicBlock label) {
        this.label = label;
    }

    boolean isTerminated() {
        return !instructions.isEmpty()
                && instructions.get(instructions.size() - 1).kind().isTerminator();
    }

    void enterFirst(int place) {
        order = place;
        BlockDraft common = null;
        for (BlockDraft predecessor : predecessors) {
            common = predecessor.depth < 0 ? common : predecessor.commonAncestor(common);
        }
        if (common == null) {
            depth = place == 0 ? 0 : -1;
            return;
        }
        parent = common;
        depth = common.depth + 1;
        jump = common.depth - common.jump.depth == common.jump.depth - common.jump.jump.depth
                ? common.jump.jump
                : common;
    }

    private BlockDraft ancestorAt(int level) {
        BlockDraft at = this;
        while (at.depth > level) {
            at = at.jump.depth >= level ? at.jump : at.parent;
        }
        return at;
    }

    private BlockDraft commonAncestor(@Nullable BlockDraft other) {
        if (other == null) {
            return this;
        }
        BlockDraft a = ancestorAt(other.depth);
        BlockDraft b = other.ancestorAt(depth);
        while (a != b) {
            boolean far = a.jump != b.jump;
            a = far ? a.jump : a.parent;
            b = far ? b.jump : b.parent;
        }
        return a;
    }

    /** Whether some known path reaches this block without passing the other. */
    boolean isReachedAround(BlockDraft other) {
        return depth >= 0 && (other.depth < 0 || ancestorAt(other.depth) != other);
    }

    @Override
    public String toString() {
        return "%" + Names.display(label.name());
    }
}
