package dev.jisel.dwarf.internal.function;

import dev.jisel.ir.Value;
import dev.jisel.ir.internal.IntList;
import dev.jisel.ir.internal.debug.DebugField;
import dev.jisel.ir.internal.debug.DebugRecord;
import dev.jisel.ir.internal.debug.Operations;
import dev.jisel.mir.internal.debug.Points;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What one variable is in front of each point of the IR. The variable is cut into <em>slices</em> wherever one of its
 * fragments starts or ends, and a state has a meaning, or none, for each. Where paths meet, a slice keeps its meaning if
 * they all agree.
 */
final class History {
    /** Stands for the size of a variable whose type does not give one. */
    static final long UNKNOWN_SIZE = 1L << 60;

    /** From a point on, the bits between two offsets have a meaning. */
    private record Event(
            int point, long from, long to, @Nullable Meaning meaning, boolean isWrite) implements Comparable<Event> {
        Event(int point, long from, long to, @Nullable Meaning meaning) {
            this(point, from, to, meaning, false);
        }

        /** The records in front of a point follow the write behind the point before. */
        @Override
        public int compareTo(Event other) {
            return point != other.point ? point - other.point : Boolean.compare(other.isWrite, isWrite);
        }
    }

    /** The offsets at which the slices start, and the variable's size. */
    final long[] cuts;

    private final Points points;
    private final List<Event> events = new ArrayList<>();
    private final @Nullable Meaning[] nothing;

    /** The points from which the states hold. */
    private final IntList starts = new IntList();

    private final List<@Nullable Meaning[]> states = new ArrayList<>();
    private boolean constant = true;

    /** The bits that assignments have found in each allocation. There are several if the variable has been cut up. */
    private final Map<Value, Event> homes = new LinkedHashMap<>(2);

    History(Variable variable, Points points, Writes writes) {
        this.points = points;
        long stated = Nesting.bits(variable.node.node(DebugField.TYPE));
        long size = stated > 0 && stated < UNKNOWN_SIZE ? stated : UNKNOWN_SIZE;
        boolean declared = false;
        for (DebugRecord record : variable.records) {
            declared |= isForWholeScope(record);
        }
        for (DebugRecord record : variable.records) {
            if (isForWholeScope(record) == declared) {
                add(record, size, writes);
            }
        }
        // A variable that every assignment finds in the same memory is there all along.
        for (Event event : declared ? List.<Event>of() : events) {
            Meaning meaning = event.meaning;
            constant &= meaning != null && meaning.inMemory() && Meaning.isSame(meaning, events.get(0).meaning);
        }
        constant &= declared || variable.records.get(0).kind() == DebugRecord.Kind.ASSIGN;
        if (!constant) {
            homes.values().forEach(home -> addOtherWrites(home, writes));
        }
        events.sort(null);
        cuts = cuts(size);
        nothing = new Meaning[cuts.length - 1];
    }

    private static boolean isForWholeScope(DebugRecord record) {
        return record.kind() == DebugRecord.Kind.DECLARE || record.kind() == DebugRecord.Kind.DECLARE_VALUE;
    }

    private void add(DebugRecord record, long size, Writes writes) {
        long[] operations = record.expression().operations();
        int fragment = Operations.find(operations, Operations.FRAGMENT);
        long from = fragment < 0 ? 0 : operations[fragment + 1];
        long to = fragment < 0 ? size : Math.min(size, from + operations[fragment + 2]);
        int point = points.of(record.before());
        if (point < 0 || from < 0 || from >= to) {
            return;
        }
        DebugRecord.Store store = record.store();
        Meaning home = store == null ? null : Meaning.home(store, from, writes);
        IntList linked = store == null || home == null ? null : writes.of(store.id());
        if (home != null) {
            Event known = homes.getOrDefault(home.operands().get(0), new Event(0, from, to, home));
            homes.put(home.operands().get(0), new Event(0, Math.min(from, known.from), Math.max(to, known.to), home));
        }
        boolean stored = false;
        for (int i = 0; linked != null && i < linked.size; i++) {
            stored |= linked.get(i) < point;
            if (linked.get(i) >= point) {
                events.add(new Event(linked.get(i) + 1, from, to, home, true));
            }
        }
        Meaning meaning = stored ? home : Meaning.of(record, from);
        if (meaning != null || !isForWholeScope(record)) {
            events.add(new Event(point, from, to, meaning));
        }
    }

    /** A call that is given the variable's address makes its memory the truth again, and so does a store without a record. */
    private void addOtherWrites(Event home, Writes writes) {
        Meaning memory = Objects.requireNonNull(home.meaning);
        for (Writes.Other write : writes.others(memory.operands().get(0))) {
            long start = Byte.SIZE * (write.offset() - memory.displacement());
            long from = write.bytes() == 0 ? home.from : Math.max(home.from, start);
            long to = write.bytes() == 0 ? home.to : Math.min(home.to, start + Byte.SIZE * write.bytes());
            if (from < to) {
                events.add(new Event(write.point(), from, to, memory, true));
            }
        }
    }

    private long[] cuts(long size) {
        long[] all = new long[2 * events.size() + 2];
        all[1] = size;
        for (int i = 0; i < events.size(); i++) {
            all[2 * i + 2] = events.get(i).from;
            all[2 * i + 3] = events.get(i).to;
        }
        Arrays.sort(all);
        int count = 1;
        for (long cut : all) {
            if (cut != all[count - 1]) {
                all[count++] = cut;
            }
        }
        return Arrays.copyOf(all, count);
    }

    /** Whether the variable has one state throughout its scope. */
    boolean isConstant() {
        return constant;
    }

    /** Works out the states up to a point, if the budget allows that. */
    void follow(int lastPoint, Budget budget) {
        starts.add(0);
        states.add(nothing);
        if (constant) {
            @Nullable Meaning[] state = nothing.clone();
            events.forEach(event -> fill(state, event));
            states.set(0, state);
            return;
        }
        if (events.isEmpty()) {
            return;
        }
        int first = points.block(events.get(0).point);
        int last = points.block(Math.max(lastPoint, events.get(0).point));
        // A loop that starts among these blocks is followed all the way round.
        for (int block = first + 1; block <= last; block++) {
            IntList from = points.predecessors(block);
            last = from.get(0) < first ? last : Math.max(last, from.get(from.size - 1));
        }
        List<@Nullable Meaning @Nullable []> exits = new ArrayList<>(Collections.nCopies(last + 1 - first, null));
        for (boolean changed = true; changed; ) {
            starts.size = 1;
            states.subList(1, states.size()).clear();
            if (!budget.spend((long) (exits.size() + events.size()) * nothing.length)) {
                return;
            }
            changed = sweep(first, exits);
        }
    }

    /** Goes through the blocks once, and says whether one of them has had to guess at a later one. */
    private boolean sweep(int first, List<@Nullable Meaning @Nullable []> exits) {
        boolean changed = false;
        boolean loops = false;
        int next = 0;
        for (int block = first; block < first + exits.size(); block++) {
            IntList from = points.predecessors(block);
            @Nullable Meaning[] state = block == first || from.get(0) < first ? nothing : null;
            for (int i = 0; state != nothing && i < from.size; i++) {
                @Nullable Meaning[] arriving = exits.get(from.get(i) - first);
                loops |= from.get(i) >= block;
                state = state == null ? arriving : arriving == null ? state : meet(state, arriving);
            }
            state = Objects.requireNonNullElse(state, nothing);
            note(points.start(block), state);
            for (; next < events.size() && events.get(next).point < points.start(block + 1); next++) {
                state = state.clone();
                fill(state, events.get(next));
                note(events.get(next).point, state);
            }
            @Nullable Meaning[] before = exits.set(block - first, state);
            changed |= before == null || !isSame(before, state);
        }
        return changed && loops;
    }

    private void fill(@Nullable Meaning[] state, Event event) {
        Arrays.fill(state, Arrays.binarySearch(cuts, event.from), Arrays.binarySearch(cuts, event.to), event.meaning);
    }

    private void note(int point, @Nullable Meaning[] state) {
        if (starts.get(starts.size - 1) == point && starts.size > 1) {
            starts.size--;
            states.remove(starts.size);
        }
        if (!isSame(states.get(starts.size - 1), state)) {
            starts.add(point);
            states.add(state);
        }
    }

    private static boolean isSame(@Nullable Meaning[] one, @Nullable Meaning[] other) {
        for (int i = 0; one != other && i < one.length; i++) {
            if (!Meaning.isSame(one[i], other[i])) {
                return false;
            }
        }
        return true;
    }

    /** What two states agree on. */
    @Nullable
    Meaning[] meet(@Nullable Meaning[] one, @Nullable Meaning[] other) {
        if (isSame(one, other)) {
            return one;
        }
        @Nullable Meaning[] common = nothing;
        for (int i = 0; i < one.length; i++) {
            if (one[i] != null && Meaning.isSame(one[i], other[i])) {
                common = common == nothing ? nothing.clone() : common;
                common[i] = one[i];
            }
        }
        return common;
    }

    @Nullable
    Meaning[] at(int point) {
        return constant || point != Timeline.UNKNOWN ? states.get(starts.countUpTo(Math.max(0, point)) - 1) : nothing;
    }
}
