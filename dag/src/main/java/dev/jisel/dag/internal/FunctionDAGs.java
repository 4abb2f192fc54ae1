package dev.jisel.dag.internal;

import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The DAGs of a function. */
public final class FunctionDAGs {
    private final MachineFunction function;
    private final List<@Nullable SelectionDAG> byBlock = new ArrayList<>();

    public FunctionDAGs(MachineFunction function) {
        this.function = function;
    }

    MachineFunction function() {
        return function;
    }

    SelectionDAG of(MachineBasicBlock block) {
        while (byBlock.size() <= block.id()) {
            byBlock.add(null);
        }
        SelectionDAG dag = byBlock.get(block.id());
        if (dag == null) {
            dag = new SelectionDAG(block);
            byBlock.set(block.id(), dag);
        }
        return dag;
    }

    /** The DAGs in the order of their blocks. */
    List<SelectionDAG> all() {
        List<SelectionDAG> all = new ArrayList<>(function.blocks().size());
        for (MachineBasicBlock block : function.blocks()) {
            all.add(of(block));
        }
        return all;
    }

    /** Last block first, so that a value which no later block uses goes as well. */
    void removeDeadNodes() {
        for (int i = function.blocks().size() - 1; i >= 0; i--) {
            of(function.blocks().get(i)).removeDeadNodes();
        }
    }
}
