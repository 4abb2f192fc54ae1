package dev.jisel.regalloc.internal;

import dev.jisel.ir.internal.IntList;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.analysis.BlockFrequencies;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The stretches of one bundle's life as a graph, and a search for the most profitable set of them. A set earns the gains
 * of its segments, and pays for each link that enters it. Every set must be a correct one, since the search is a
 * heuristic, and ends early once the function's effort is used up.
 */
final class Segments {
    /** What an instruction costs by its size alone, as a frequency. */
    private static final float SIZE = 0.05f;

    /** Positions within one block. */
    static final class Segment {
        final int index;
        final int start;
        final int end;
        float gain;
        boolean eligible = true;
        boolean chosen;

        /** The chosen segments that hang together have the same group. */
        int group;

        @Nullable
        Link in;

        @Nullable
        Link out;

        private Segment(int index, int start, int end) {
            this.index = index;
            this.start = start;
            this.end = end;
        }
    }

    record Link(
            Segment from,
            Segment to,
            float cost,
            @Nullable Link nextIn,
            @Nullable Link nextOut) {}

    /** In the order of their positions. */
    final List<Segment> all = new ArrayList<>();

    private final BlockFrequencies frequencies;
    private final IntList starts = new IntList();
    private final ArrayDeque<Segment> work = new ArrayDeque<>();
    private long effort;

    Segments(Positions positions, BlockFrequencies frequencies) {
        this.frequencies = frequencies;
        this.effort = 2 * positions.effort();
    }

    boolean isExhausted() {
        return effort < 0;
    }

    void clear() {
        all.clear();
        starts.size = 0;
    }

    Segment add(int start, int end) {
        Segment segment = new Segment(all.size(), start, end);
        all.add(segment);
        starts.add(start);
        effort--;
        return segment;
    }

    @Nullable
    Segment at(int position) {
        int index = starts.countUpTo(position) - 1;
        effort--;
        return index >= 0 && all.get(index).end > position ? all.get(index) : null;
    }

    static void link(Segment from, Segment to, float cost) {
        to.in = new Link(from, to, cost, to.in, from.out);
        from.out = to.in;
    }

    /** What one more instruction costs in a block. */
    float costIn(MachineBasicBlock block) {
        return frequencies.of(block) + SIZE;
    }

    /** A critical edge needs a block and a jump as well. */
    float costOn(MachineBasicBlock from, MachineBasicBlock to) {
        if (from.successors().size() == 1 || to.predecessors().size() == 1) {
            return costIn(from.successors().size() == 1 ? from : to);
        }
        float share = frequencies.of(from) / from.successors().size();
        return 1.5f * Math.min(share, frequencies.of(to)) + 2 * SIZE;
    }

    /**
     * Starts with all eligible segments that lead to a gain, drops each that does not pay, and then each such group.
     *
     * @return the number of groups
     */
    int choose() {
        for (Segment segment : all) {
            segment.group = -1;
            segment.chosen = segment.eligible && segment.gain > 0;
            if (segment.chosen) {
                work.add(segment);
            }
        }
        while (!work.isEmpty()) {
            for (Link link = work.remove().in; link != null; link = link.nextIn) {
                if (link.from.eligible && !link.from.chosen) {
                    link.from.chosen = true;
                    work.add(link.from);
                }
            }
        }
        for (Segment first : all) {
            for (Segment segment = first; segment != null; segment = work.poll()) {
                if (segment.chosen && !isExhausted() && balance(segment) + saved(segment) < SIZE / 4) {
                    segment.chosen = false;
                    addChosenNeighbours(segment);
                }
            }
        }
        int groups = 0;
        for (Segment segment : all) {
            groups += segment.chosen && segment.group < 0 && group(segment, groups) ? 1 : 0;
        }
        return groups;
    }

    /** A segment's gain, less the links on which it is entered from outside. */
    private float balance(Segment segment) {
        float balance = segment.gain;
        for (Link link = segment.in; link != null; link = link.nextIn, effort--) {
            balance -= link.from.chosen ? 0 : link.cost;
        }
        return balance;
    }

    /** The links that would enter the set if a segment left it. */
    private float saved(Segment segment) {
        float saved = 0;
        for (Link link = segment.out; link != null; link = link.nextOut, effort--) {
            saved += link.to.chosen && link.to != segment ? link.cost : 0;
        }
        return saved;
    }

    private void addChosenNeighbours(Segment segment) {
        for (Link link = segment.in; link != null; link = link.nextIn) {
            if (link.from.chosen) {
                work.add(link.from);
            }
        }
        for (Link link = segment.out; link != null; link = link.nextOut) {
            if (link.to.chosen) {
                work.add(link.to);
            }
        }
    }

    /** Numbers the group of a segment, or drops it if it does not pay. */
    private boolean group(Segment first, int number) {
        List<Segment> members = new ArrayList<>();
        float balance = 0;
        for (Segment segment = first; segment != null; segment = work.poll()) {
            if (segment.group < 0) {
                segment.group = number;
                members.add(segment);
                balance += balance(segment);
                addChosenNeighbours(segment);
            }
        }
        for (Segment member : members) {
            member.chosen = balance >= SIZE / 4;
        }
        return first.chosen;
    }
}
