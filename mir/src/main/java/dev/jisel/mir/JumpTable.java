package dev.jisel.mir;

import java.util.ArrayList;
import java.util.List;

/** The destinations of an indexed branch. The list is changed in place when an edge is redirected. */
public final class JumpTable implements MachineOperand {
    private final int id;
    private final Symbol symbol;
    private final List<MachineBasicBlock> targets;

    JumpTable(int id, Symbol symbol, List<MachineBasicBlock> targets) {
        this.id = id;
        this.symbol = symbol;
        this.targets = new ArrayList<>(targets);
    }

    /** The place in {@link MachineFunction#jumpTables()}. */
    public int id() {
        return id;
    }

    /** The label of the first entry. */
    public Symbol symbol() {
        return symbol;
    }

    public List<MachineBasicBlock> targets() {
        return targets;
    }

    @Override
    public String toString() {
        return "%jump-table." + id;
    }
}
