package dev.jisel.dag.internal;

import dev.jisel.isel.internal.Simplifier;
import dev.jisel.legalizer.LegalizerInfo;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.VReg;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;

/** Applies the shared simplifications, merges the nodes that become equal, and forwards stores along the chain. */
public final class DagCombiner extends Rebuilder {
    private final Simplifier simplifier;

    private DagCombiner(FunctionDAGs dags, LegalizerInfo legality, Logger log) {
        super(dags, log);
        this.simplifier = new Simplifier(builder(), legality);
    }

    public static void run(FunctionDAGs dags, LegalizerInfo legality, Logger log) {
        for (SelectionDAG dag : dags.all()) {
            List<SDNode> nodes = dag.nodes();
            if (nodes.size() > 2 && nodes.get(nodes.size() - 2).opcode() == Opcode.G_BRCOND) {
                Simplifier.branchOnUninverted(nodes.get(nodes.size() - 2), nodes.get(nodes.size() - 1));
            }
        }
        new DagCombiner(dags, legality, log).rebuild();
    }

    @Override
    VReg @Nullable [] replace(SDNode node, int depth) {
        VReg simpler = depth > 0 ? null : node.opcode() == Opcode.G_LOAD ? stored(node) : simplifier.simplify(node);
        return simpler == null ? null : new VReg[] {simpler};
    }

    /** The value that the last effect has stored where a load reads. */
    private static @Nullable VReg stored(SDNode load) {
        SDNode store = load.dag.lastStore();
        return store != null
                        && store.reg(1) == load.reg(1)
                        && store.reg(0).type() == load.reg(0).type()
                        && !store.access().isVolatile()
                        && !load.access().isVolatile()
                ? store.reg(0)
                : null;
    }

    @Override
    String describe(SDNode node) {
        return "combine";
    }
}
