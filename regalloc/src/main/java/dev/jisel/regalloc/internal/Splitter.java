package dev.jisel.regalloc.internal;

import static dev.jisel.regalloc.internal.Positions.*;

import dev.jisel.ir.internal.IntList;
import dev.jisel.mir.analysis.Analyses;
import dev.jisel.mir.analysis.BlockFrequencies;
import dev.jisel.mir.analysis.MachineLoops;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a piece that finds no register into smaller ones: first around rare calls, then into the loops that use it and
 * the runs of uses between them, and at last into single instructions. What no new piece covers stays at home.
 */
final class Splitter {
    private final Positions positions;
    private final MachineLoops loops;
    private final BlockFrequencies frequencies;
    private final Consumer<Piece> queue;

    Splitter(Positions positions, Analyses analyses, Consumer<Piece> queue) {
        this.positions = positions;
        this.loops = analyses.loops();
        this.frequencies = analyses.frequencies();
        this.queue = queue;
    }

    void split(Piece piece) {
        if (piece.split == Piece.Split.IN_HALVES) {
            halve(piece);
        } else if (piece.split == Piece.Split.BY_LOOPS || !splitAroundCalls(piece)) {
            splitByLoops(piece);
        }
    }

    private float frequency(int position) {
        return frequencies.of(positions.block(position));
    }

    /** Leaves the register at each call and reloads it afterwards, if the calls are rarer than the uses. */
    private boolean splitAroundCalls(Piece piece) {
        float budget = 0;
        for (int i = 0; i < piece.uses.size; i++) {
            budget += piece.useKind(i) == Piece.PHI ? 0 : frequency(piece.usePosition(i)) / 2;
        }
        Piece rest = new Piece(piece.bundle);
        IntList calls = positions.calls;
        int crossed = 0;
        for (int range = 0; range < piece.bounds.size; range += 2) {
            int start = piece.bounds.get(range);
            int end = piece.bounds.get(range + 1);
            for (int i = calls.countUpTo(start); i < calls.size && calls.get(i) < end; i++) {
                budget -= frequency(calls.get(i));
                if (budget <= 0 || ++crossed > piece.uses.size) {
                    return false;
                }
                rest.append(start, calls.get(i));
                start = calls.get(i) + 1;
            }
            rest.append(start, end);
        }
        if (crossed == 0) {
            return false;
        }
        for (int i = 0; i < piece.uses.size; i++) {
            rest.uses.add(piece.uses.get(i));
        }
        rest.region = piece.region;
        rest.split = Piece.Split.BY_LOOPS;
        queue.accept(rest);
        return true;
    }

    /** The loop directly inside a piece's region that holds a position, if any. */
    private MachineLoops.@Nullable Loop childLoop(Piece piece, int position) {
        MachineLoops.Loop loop = loops.loop(positions.block(position));
        while (loop != null && loop != piece.region && loop.parent() != piece.region) {
            loop = loop.parent();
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
            } else if (piece.useKind(i) != Piece.PHI) {
                outside.uses.add(piece.uses.get(i));
            }
        }
        for (int range = 0; range < piece.bounds.size && !children.isEmpty(); range += 2) {
            for (int start = piece.bounds.get(range); start < piece.bounds.get(range + 1); ) {
                int end = Math.min(piece.bounds.get(range + 1), positions.end(positions.block(start)));
                Piece child = children.get(childLoop(piece, start));
                if (child != null) {
                    child.append(start, end);
                }
                start = end;
            }
        }
        children.forEach((loop, child) -> {
            child.region = loop;
            child.storesOnExit = defines(child) && !hasGaps(child);
            queue.accept(child);
        });
        for (int first = 0, next = 1; first < outside.uses.size; next++) {
            if (next == outside.uses.size || !sameRun(outside.usePosition(next - 1), outside.usePosition(next))) {
                run(piece, outside, first, next);
                first = next;
            }
        }
    }

    private static boolean defines(Piece piece) {
        for (int i = 0; i < piece.uses.size; i++) {
            if (piece.usePosition(i) % Positions.STEP == Positions.DEF && piece.useKind(i) != Piece.PHI) {
                return true;
            }
        }
        return false;
    }

    /** Whether the piece leaves its register at a call. */
    private static boolean hasGaps(Piece piece) {
        for (int i = 1; i < piece.bounds.size; i += 2) {
            int end = piece.bounds.get(i);
            if (end % Positions.STEP == Positions.DEF && piece.bundle.whole.covers(end)) {
                return true;
            }
        }
        return false;
    }

    private boolean sameRun(int use, int nextUse) {
        return positions.block(use) == positions.block(nextUse)
                && positions.calls.countUpTo(use) == positions.calls.countUpTo(nextUse);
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
