package dev.jisel.regalloc.internal;

import dev.jisel.ir.internal.IntList;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.PhysReg;
import dev.jisel.regalloc.internal.Segments.Link;
import dev.jisel.regalloc.internal.Segments.Segment;
import java.util.BitSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a piece that no one register can hold in whatever registers the others have left free, across blocks.
 *
 * <p>Its {@link Segments} are its runs of uses and the stretches between them. A run gains the reload that it would need
 * by itself, and a link costs the reload that brings the value back. Each group that is chosen for a register becomes a piece.
 */
final class Regions {
    private static final int MOST_REGISTERS = 4;
    private static final int MOST_SEARCHES = 3;

    private final Positions positions;
    private final Assignment assignment;
    private final Splitter splitter;
    private final Segments segments;

    /** By segment, the index of its first use; and one more for the end. */
    private final IntList firstUses = new IntList();

    /** The segments that have a register now, and those that one may be entered from. */
    private final BitSet placed = new BitSet();

    private final BitSet sources = new BitSet();

    Regions(Positions positions, Segments segments, Assignment assignment, Splitter splitter) {
        this.positions = positions;
        this.segments = segments;
        this.assignment = assignment;
        this.splitter = splitter;
    }

    void split(Piece piece, long candidates) {
        if (segments.isExhausted() || piece.searches == MOST_SEARCHES) {
            splitter.splitIntoRuns(piece, 0, piece.uses.size);
            return;
        }
        cut(piece);
        long[] free = new long[segments.all.size()];
        for (Segment segment : segments.all) {
            free[segment.index] =
                    candidates & ~assignment.occupancy(piece.bundle).takenWithin(segment.start, segment.end);
            connect(piece.bundle, segment);
        }
        for (int round = 0; round < MOST_REGISTERS; round++) {
            PhysReg register = mostPromising(piece.bundle, free);
            if (register == null) {
                break;
            }
            for (Segment segment : segments.all) {
                segment.eligible = (register.units() & ~free[segment.index]) == 0;
            }
            assign(piece, register, segments.choose());
            for (int i = 0; i < free.length; i++) {
                free[i] &= placed.get(i) ? 0 : ~register.units();
            }
        }
        for (int i = placed.nextClearBit(0); i < free.length; i = placed.nextClearBit(i + 1)) {
            if (firstUses.get(i) < firstUses.get(i + 1)) {
                splitter.splitIntoRuns(piece, firstUses.get(i), firstUses.get(i + 1));
            }
        }
    }

    /** Segments meet only between instructions, where there is room for a reload. */
    private void cut(Piece piece) {
        segments.clear();
        placed.clear();
        sources.clear();
        firstUses.size = 0;
        int use = 0;
        for (int range = 0; range < piece.bounds.size; range += 2) {
            for (int start = piece.bounds.get(range); start < piece.bounds.get(range + 1); ) {
                int limit = Math.min(piece.bounds.get(range + 1), positions.end(positions.block(start)));
                int first = nextUse(piece, use, limit);
                int end = first < 0 ? limit : Positions.floor(piece.usePosition(first));
                boolean isRun = end <= start;
                end = isRun ? endOfRun(piece, first, limit) : end;
                Segment segment = segments.add(start, end);
                firstUses.add(use);
                while (use < piece.uses.size && piece.usePosition(use) < end) {
                    use++;
                }
                if (isRun) {
                    sources.set(segment.index);
                    segment.gain = gain(piece, segment, first, use - first);
                }
                start = end;
            }
        }
        firstUses.add(use);
    }

    /** The first use by an instruction from an index on, if it lies before a position; else -1. */
    private static int nextUse(Piece piece, int from, int limit) {
        for (int use = from; use < piece.uses.size && piece.usePosition(use) < limit; use++) {
            if (piece.useKind(use) != Piece.PHI) {
                return use;
            }
        }
        return -1;
    }

    private int endOfRun(Piece piece, int first, int limit) {
        int last = piece.usePosition(first);
        for (int use = first; use >= 0; use = nextUse(piece, use + 1, limit)) {
            int position = piece.usePosition(use);
            if (Positions.floor(position) != Positions.floor(last) && !positions.areInOneRun(last, position)) {
                break;
            }
            last = position;
        }
        return Math.min(limit, Positions.floor(last) + Positions.STEP);
    }

    /** A lone use may read the home instead, and a constant is not computed where it is in no register. */
    private float gain(Piece piece, Segment run, int first, int uses) {
        float reload = segments.costIn(positions.block(run.start));
        if (run.start % Positions.STEP != Positions.EARLY) {
            return piece.bundle.constant != null && uses == 1 ? -reload : 0;
        }
        return uses == 1 && piece.useKind(first) == Piece.PREFERRED ? 0.7f * reload : reload;
    }

    /** Links a segment to those before it. The ways from and to other pieces of the bundle go into its gain. */
    private void connect(Bundle bundle, Segment segment) {
        MachineBasicBlock block = positions.block(segment.start);
        if (segment.start == positions.start(block)) {
            for (int i = 0; i < block.predecessors().size(); i++) {
                MachineBasicBlock predecessor = block.predecessors().get(i);
                int end = positions.end(predecessor) - 1;
                Segment source = segments.at(end);
                if (source != null) {
                    Segments.link(source, segment, segments.costOn(predecessor, block));
                } else if (bundle.whole.covers(end) && assignment.registerAt(bundle, end) == null) {
                    segment.gain -= segments.costOn(predecessor, block);
                } else {
                    sources.set(segment.index);
                }
            }
        } else if (segment.start % Positions.STEP == Positions.EARLY) {
            Segment source = segments.at(segment.start - 1);
            if (source != null) {
                Segments.link(source, segment, segments.costIn(block));
            } else {
                segment.gain -= segments.costIn(block);
            }
        }
        for (int i = 0;
                segment.end == positions.end(block) && i < block.successors().size();
                i++) {
            MachineBasicBlock successor = block.successors().get(i);
            int start = positions.start(successor);
            if (segments.at(start) == null && assignment.registerAt(bundle, start) != null) {
                segment.gain += segments.costOn(block, successor);
            }
        }
    }

    /** The register that gains most if the value stays in it along its hottest ways; null if none gains anything. */
    private @Nullable PhysReg mostPromising(Bundle bundle, long[] free) {
        List<PhysReg> registers = bundle.registerClass.registers();
        float[] scores = new float[registers.size()];
        long[] leaving = new long[free.length];
        for (Segment segment : segments.all) {
            long arriving = segment.in == null ? -1 : 0;
            float hottest = 0;
            for (Link link = segment.in; link != null; link = link.nextIn()) {
                if (link.cost() > hottest && link.from().index < segment.index) {
                    hottest = link.cost();
                    arriving = placed.get(link.from().index) ? -1 : leaving[link.from().index];
                }
            }
            arriving &= free[segment.index];
            leaving[segment.index] = sources.get(segment.index) ? free[segment.index] : arriving;
            for (int i = 0; segment.gain > 0 && arriving != 0 && i < scores.length; i++) {
                scores[i] += (registers.get(i).units() & ~arriving) == 0 ? segment.gain : 0;
            }
        }
        PhysReg best = null;
        float highest = 0;
        for (int i = 0; i < scores.length; i++) {
            float score = registers.get(i) == bundle.latestRegister ? 1.2f * scores[i] : scores[i];
            if (score > highest) {
                best = registers.get(i);
                highest = score;
            }
        }
        return best;
    }

    private void assign(Piece piece, PhysReg register, int groups) {
        Piece[] regions = new Piece[groups];
        for (int i = 0; i < groups; i++) {
            regions[i] = new Piece(piece.bundle);
            regions[i].split = Piece.Split.BY_REGIONS;
            regions[i].searches = piece.searches + 1;
        }
        for (Segment segment : segments.all) {
            if (segment.chosen) {
                regions[segment.group].append(segment.start, segment.end);
                for (int use = firstUses.get(segment.index); use < firstUses.get(segment.index + 1); use++) {
                    regions[segment.group].uses.add(piece.uses.get(use));
                }
                placed.set(segment.index);
                creditNeighbours(segment);
            }
        }
        for (Piece region : regions) {
            assignment.admit(region, register);
        }
    }

    /** On an edge, a move from or to another register takes the place of a reload. */
    private void creditNeighbours(Segment segment) {
        for (Link link = segment.in; link != null; link = link.nextIn()) {
            link.from().gain += isEdge(link) ? link.cost() / 2 : 0;
        }
        for (Link link = segment.out; link != null; link = link.nextOut()) {
            link.to().gain += isEdge(link) ? link.cost() / 2 : 0;
        }
    }

    private boolean isEdge(Link link) {
        return link.to().start == positions.start(positions.block(link.to().start));
    }
}
