package dev.jisel.regalloc.internal;

import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.regalloc.internal.Segments.Segment;
import java.util.Arrays;
import java.util.List;

/**
 * Decides where a split bundle's home may be stale, once all pieces have their registers. Elsewhere each definition writes
 * the home; a stale stretch writes it on each way out instead.
 *
 * <p>The {@link Segments} are the stretches in a register. They gain the stores of their definitions. The links run
 * against the flow, so that one which enters the chosen set is a way out of it.
 */
final class Stores {
    private final Positions positions;
    private final Segments segments;

    Stores(Positions positions, Segments segments) {
        this.positions = positions;
        this.segments = segments;
    }

    /** The pieces are all those of the bundle that have a register. */
    void place(Bundle bundle, List<Piece> pieces) {
        if (segments.isExhausted()) {
            return;
        }
        cut(pieces);
        Piece whole = bundle.whole;
        for (int use = 0; use < whole.uses.size; use++) {
            Segment segment = whole.isDefinition(use) ? segments.at(whole.usePosition(use)) : null;
            if (segment != null) {
                segment.gain += segments.costIn(positions.block(segment.start));
            }
        }
        for (Segment segment : segments.all) {
            connect(whole, segment);
        }
        if (segments.choose() > 0) {
            bundle.stale = new Piece(bundle);
            for (Segment segment : segments.all) {
                if (segment.chosen) {
                    // No store fits into an instruction, so it comes before the one in which the register is given up.
                    bundle.stale.append(
                            segment.start, whole.covers(segment.end) ? Positions.floor(segment.end) : segment.end);
                }
            }
        }
    }

    private void cut(List<Piece> pieces) {
        int count = 0;
        for (Piece piece : pieces) {
            count += piece.bounds.size / 2;
        }
        long[] ranges = new long[count];
        for (Piece piece : pieces) {
            for (int i = 0; i < piece.bounds.size; i += 2) {
                ranges[--count] = (long) piece.bounds.get(i) << Integer.SIZE | piece.bounds.get(i + 1);
            }
        }
        Arrays.sort(ranges);
        segments.clear();
        for (long range : ranges) {
            for (int start = (int) (range >> Integer.SIZE); start < (int) range; ) {
                start = segments.add(start, Math.min((int) range, positions.end(positions.block(start)))).end;
            }
        }
    }

    private void connect(Piece whole, Segment segment) {
        MachineBasicBlock block = positions.block(segment.start);
        for (int i = 0;
                segment.start == positions.start(block)
                        && i < block.predecessors().size();
                i++) {
            MachineBasicBlock predecessor = block.predecessors().get(i);
            // That is a phi which takes another bundle's value.
            if (!whole.covers(positions.end(predecessor) - 1)) {
                segment.gain += segments.costOn(predecessor, block);
            }
        }
        if (segment.end != positions.end(block)) {
            segment.gain -= whole.covers(segment.end) ? segments.costIn(block) : 0;
            return;
        }
        for (MachineBasicBlock successor : block.successors()) {
            Segment next = segments.at(positions.start(successor));
            if (next != null) {
                Segments.link(next, segment, segments.costOn(block, successor));
            } else if (whole.covers(positions.start(successor))) {
                segment.gain -= segments.costOn(block, successor);
            }
        }
    }
}
