package dev.jisel.mir.analysis;

import dev.jisel.mir.MachineFunction;
import org.jspecify.annotations.Nullable;

/** The analyses of one function's control flow, each computed at most once. {@link MachineFunction#analyses} keeps them. */
public final class Analyses {
    private final MachineFunction function;
    private @Nullable MachineDominators dominators;
    private @Nullable MachineLoops loops;
    private @Nullable BlockFrequencies frequencies;

    public Analyses(MachineFunction function) {
        this.function = function;
    }

    public MachineDominators dominators() {
        if (dominators == null) {
            dominators = new MachineDominators(new BlockGraph(function));
        }
        return dominators;
    }

    public MachineLoops loops() {
        if (loops == null) {
            loops = new MachineLoops(new BlockGraph(function));
        }
        return loops;
    }

    public BlockFrequencies frequencies() {
        if (frequencies == null) {
            frequencies = new BlockFrequencies(function, loops());
        }
        return frequencies;
    }
}
