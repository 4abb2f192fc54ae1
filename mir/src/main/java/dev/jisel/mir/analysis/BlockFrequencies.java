package dev.jisel.mir.analysis;

import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;

/** An estimate of how often each block runs for one call, from the weights of the edges and the nesting of the loops. */
public final class BlockFrequencies {
    private static final float ITERATIONS = 16;
    private static final float HIGHEST = 1e12f;

    private final MachineLoops loops;
    private final float[] frequencies;

    /** By the id of its header, how often a loop is entered. */
    private final float[] entries;

    BlockFrequencies(MachineFunction function, MachineLoops loops) {
        this.loops = loops;
        this.frequencies = new float[function.blockIdCount()];
        this.entries = new float[frequencies.length];
        frequencies[function.entry().id()] = 1;
        for (MachineBasicBlock block : loops.order()) {
            spread(block);
        }
    }

    public float of(MachineBasicBlock block) {
        return frequencies[block.id()];
    }

    /** The weight of an edge, lowered if it leaves a loop. */
    public float likelihood(MachineBasicBlock block, int successor) {
        return block.weight(successor) / (loops.isExit(block, block.successors().get(successor)) ? ITERATIONS - 1 : 1);
    }

    private void spread(MachineBasicBlock block) {
        MachineLoops.Loop loop = loops.loop(block);
        if (loop != null && loop.header() == block) {
            entries[block.id()] = of(block);
            frequencies[block.id()] = Math.min(HIGHEST, of(block) * ITERATIONS);
        }
        float total = 0;
        for (int i = 0; i < block.successors().size(); i++) {
            total += likelihood(block, i);
        }
        for (int i = 0; i < block.successors().size(); i++) {
            MachineBasicBlock successor = block.successors().get(i);
            if (!loops.isBackEdge(block, successor)) {
                float flow = of(block) * likelihood(block, i) / total;
                frequencies[successor.id()] += loop != null && loops.isExit(block, successor)
                        ? Math.min(flow, entries[loop.header().id()])
                        : flow;
            }
        }
    }
}
