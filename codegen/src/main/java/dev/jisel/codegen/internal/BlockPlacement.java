package dev.jisel.codegen.internal;

import dev.jisel.codegen.spi.InstrInfo;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.analysis.BlockFrequencies;
import dev.jisel.mir.analysis.MachineLoops;
import dev.jisel.mir.internal.Edges;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Orders the blocks so that likely edges fall through and rare blocks come last.
 */
final class BlockPlacement {
    private static final float COLD = 0.004f;

    private final MachineFunction function;
    private final MachineLoops loops;
    private final BlockFrequencies frequencies;
    private final boolean[] placed;
    /** For each block, how many of its forward predecessors are as warm as it is and still to be placed. */
    private final int[] waiting;

    private BlockPlacement(MachineFunction function) {
        this.function = function;
        this.loops = function.analyses().loops();
        this.frequencies = function.analyses().frequencies();
        this.placed = new boolean[function.blockIdCount()];
        this.waiting = new int[function.blockIdCount()];
    }

    static void run(MachineFunction function, InstrInfo target) {
        if (function.blocks().size() > 1) {
            if (maySkipBlocks(function)) {
                skipEmptyBlocks(function);
            }
            new BlockPlacement(function).place(target.loopAlignment());
            function.controlFlowChanged();
        }
    }

    /** In a dynamic frame, each landing pad is about to get code of its own. */
    static boolean maySkipBlocks(MachineFunction function) {
        return !function.frame().has(FrameInfo.Flag.DYNAMIC)
                || !function.frame().has(FrameInfo.Flag.LANDING_PADS);
    }

    private static void skipEmptyBlocks(MachineFunction function) {
        @Nullable MachineBasicBlock[] shortcut = new MachineBasicBlock[function.blockIdCount()];
        boolean any = false;
        for (int i = function.blocks().size() - 1; i > 0; i--) {
            MachineBasicBlock block = function.blocks().get(i);
            MachineInstr first = block.first();
            if (first != null && Edges.isJump(first) && block.addressLabel() == null) {
                MachineBasicBlock next = block.successors().get(0);
                shortcut[block.id()] = Objects.requireNonNullElse(shortcut[next.id()], next);
                any = true;
            }
        }
        if (!any) {
            return;
        }
        Edges.redirect(function, (from, to) -> {
            MachineBasicBlock end = Objects.requireNonNullElse(shortcut[to.id()], to);
            return Objects.requireNonNullElse(shortcut[end.id()], end);
        });
    }

    private boolean isCold(MachineBasicBlock block) {
        return frequencies.of(block) < COLD
                && (loops.loop(block) == null || block.successors().isEmpty());
    }

    private boolean holdsBack(MachineBasicBlock from, MachineBasicBlock to) {
        return !loops.isBackEdge(from, to) && isCold(from) == isCold(to);
    }

    private void place(int loopAlignment) {
        for (MachineBasicBlock block : loops.order()) {
            for (MachineBasicBlock successor : block.successors()) {
                waiting[successor.id()] += holdsBack(block, successor) ? 1 : 0;
            }
        }
        List<MachineBasicBlock> all = new ArrayList<>(function.blocks());
        function.blocks().clear();
        for (MachineBasicBlock block : loops.order()) {
            if (!isCold(block)) {
                placeChain(block);
            }
        }
        for (MachineBasicBlock block : loops.order()) {
            placeChain(block);
        }
        for (MachineBasicBlock block : all) {
            if (!placed[block.id()] && block.addressLabel() != null) {
                function.blocks().add(block);
            } else if (!placed[block.id()]) {
                block.successors().clear();
            }
        }
        Set<MachineLoops.Loop> loose = looseLoops();
        for (int i = 0; i < function.blocks().size(); i++) {
            MachineBasicBlock block = function.blocks().get(i);
            block.predecessors()
                    .removeIf(predecessor -> predecessor.successors().isEmpty());
            for (MachineBasicBlock predecessor : block.predecessors()) {
                if (loops.isBackEdge(predecessor, block)
                        && frequencies.of(block) >= 1
                        && !loose.contains(loops.loop(block))) {
                    boolean rotated = i > 0 && function.blocks().get(i - 1) == predecessor;
                    (rotated ? predecessor : block).setAlignment(loopAlignment);
                }
            }
        }
    }

    /** The loops that hold others, or often make a call. Beside that, it hardly matters where they start. */
    private Set<MachineLoops.Loop> looseLoops() {
        Set<MachineLoops.Loop> loose = new HashSet<>();
        for (MachineBasicBlock block : loops.order()) {
            MachineLoops.Loop loop = loops.loop(block);
            if (loop != null && loop.parent() != null) {
                loose.add(loop.parent());
            }
            if (loop != null
                    && 4 * frequencies.of(block) > frequencies.of(loop.header())
                    && SimpleLoop.makesCalls(List.of(block))) {
                loose.add(loop);
            }
        }
        return loose;
    }

    private void placeChain(MachineBasicBlock start) {
        for (MachineBasicBlock block = start; block != null && !placed[block.id()]; ) {
            MachineBasicBlock latch = function.blocks().isEmpty() ? null : detachedLatch(block);
            if (latch != null) {
                placed[latch.id()] = true;
                function.blocks().add(latch);
            }
            placed[block.id()] = true;
            function.blocks().add(block);
            MachineBasicBlock best = null;
            float likeliest = 0;
            for (int i = 0; i < block.successors().size(); i++) {
                MachineBasicBlock successor = block.successors().get(i);
                if (holdsBack(block, successor)
                        && --waiting[successor.id()] == 0
                        && !placed[successor.id()]
                        && frequencies.likelihood(block, i) > likeliest) {
                    best = successor;
                    likeliest = frequencies.likelihood(block, i);
                }
            }
            block = best;
        }
    }

    /** A loop's one latch, if it only follows the test for leaving. In front of the header, it needs no jump. */
    private @Nullable MachineBasicBlock detachedLatch(MachineBasicBlock header) {
        MachineBasicBlock latch = null;
        for (MachineBasicBlock predecessor : header.predecessors()) {
            if (loops.isBackEdge(predecessor, header)) {
                if (latch != null) {
                    return null;
                }
                latch = predecessor;
            }
        }
        if (latch == null
                || latch == header
                || placed[latch.id()]
                || latch.successors().size() != 1
                || latch.predecessors().size() != 1) {
            return null;
        }
        MachineBasicBlock test = latch.predecessors().get(0);
        List<MachineBasicBlock> ways = test.successors();
        return ways.size() == 2 && loops.isExit(test, ways.get(ways.get(0) == latch ? 1 : 0)) ? latch : null;
    }
}
