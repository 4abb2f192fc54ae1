package dev.jisel.regalloc.internal;

import static dev.jisel.regalloc.internal.Positions.*;

import dev.jisel.mir.analysis.Analyses;
import dev.jisel.mir.analysis.MachineLoops;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a piece that finds no register into smaller ones: first into the loops that use it. What
 * lies between those waits for {@link Regions}, and what that leaves over is cut into runs of uses, and at last into single
 * instructions. What no new piece covers stays at home.
 */
final class Splitter {
    private final Positions positions;
    private final MachineLoops loops;

    private final Consumer<Piece> queue;
    private final Consumer<Piece> waiting;

    /** The steps that are left for walks over blocks and loops. Without any, pieces are cut into runs at once. */
    private long effort;

    Splitter(Positions positions, Analyses analyses, Consumer<Piece> queue, Consumer<Piece> waiting) {
        this.positions = positions;
        this.loops = analyses.loops();

        this.queue = queue;
        this.waiting = waiting;
        this.effort = positions.effort();
    }

    void split(Piece piece) {
        if (piece.split == Piece.Split.IN_HALVES) {
            halve(piece);
        } else if (piece.split == Piece.Split.BY_REGIONS) {
            waiting.accept(piece);
        } else if (effort < 0) {
            splitIntoRuns(piece, 0, piece.uses.size);
        } else {
            splitByLoops(piece);
        }
    }

    /** The loop directly inside a piece's region that holds a position, if any. */
    private MachineLoops.@Nullable Loop childLoop(Piece piece, int position) {
        MachineLoops.Loop loop = loops.loop(positions.block(position));
        while (loop != null && loop != piece.region && loop.parent() != piece.region) {
            loop = loop.parent();
            effort--;
        }
        return loop == piece.region ? null : loop;
    }

    private void splitByLoops(Piece piece) {
        Map<MachineLoops.Loop, Piece> children = new LinkedHashMap<>();
        Piece outside = new Piece(piece.bundle);
        for (int i = 0; i < piece.uses.size; i++) {
            MachineLoops.Loop loop = childLoop(piece, piece.usePosition(i));
            if (loop != null) {
                children.computeIfAbsent(loop, key -> new Piece(piece.bundle))
                        .uses
                        .add(piece.uses.get(i));
            } else {
                outside.uses.add(piece.uses.get(i));
            }
        }
        for (int range = 0; range < piece.bounds.size; range += 2) {
            int last = piece.bounds.get(range + 1);
            for (int start = piece.bounds.get(range); start < last; effort--) {
                if (effort < 0) {
                    splitIntoRuns(piece, 0, piece.uses.size);
                    return;
                }
                int end = children.isEmpty() ? last : Math.min(last, positions.end(positions.block(start)));
                children.getOrDefault(childLoop(piece, start), outside).append(start, end);
                start = end;
            }
        }
        children.forEach((loop, child) -> {
            child.region = loop;

            queue.accept(child);
        });
        if (outside.bounds.size > 0) {
            waiting.accept(outside);
        }
    }

    /** Makes a piece for each run of these uses: those in one block with no call between them. */
    void splitIntoRuns(Piece piece, int from, int to) {
        Piece real = new Piece(piece.bundle);
        for (int i = from; i < to; i++) {
            if (piece.useKind(i) != Piece.PHI) {
                real.uses.add(piece.uses.get(i));
            }
        }
        for (int first = 0, next = 1; first < real.uses.size; next++) {
            if (next == real.uses.size || !positions.areInOneRun(real.usePosition(next - 1), real.usePosition(next))) {
                run(piece, real, first, next);
                first = next;
            }
        }
    }

    /** Splits at the widest gap near the middle. The uses of one instruction stay together. */
    private void halve(Piece piece) {
        int count = piece.uses.size;
        int best = 0;
        long bestScore = 0;
        for (int i = 1; i < count; i++) {
            long score =
                    (long) (floor(piece.usePosition(i)) - floor(piece.usePosition(i - 1))) * Math.min(i, count - i);
            if (score > bestScore) {
                best = i;
                bestScore = score;
            }
        }
        if (best > 0) {
            run(piece, piece, 0, best);
            run(piece, piece, best, count);
        }
    }

    /** Makes a piece for the positions from one use to another in the same block. */
    private void run(Piece parent, Piece uses, int from, int to) {
        Piece run = new Piece(parent.bundle);
        run.split = Piece.Split.IN_HALVES;
        for (int i = from; i < to; i++) {
            run.uses.add(uses.uses.get(i));
        }
        run.appendFrom(parent, floor(run.usePosition(0)), run.usePosition(run.uses.size - 1) + 1);
        queue.accept(run);
    }
}
