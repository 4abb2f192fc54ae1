package dev.jisel.ir.internal;

import dev.jisel.ir.InputError;
import dev.jisel.ir.internal.Bitstream.Entry;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The records of a decoded block, and the blocks in it. Once it is filled, any number of threads may read it. */
final class Records {
    final int position;
    final List<Entry> blocks = new ArrayList<>();

    private long[] values = new long[64];
    private int used;
    /** Where each record starts among the values, and where the last one ends. */
    private final IntList starts = new IntList();

    private final IntList positions = new IntList();

    Records(int position) {
        this.position = position;
        starts.add(0);
    }

    void add(long value) {
        if (used == values.length) {
            if (used >= 1 << 30) {
                throw new InputError(position, "a block of the bitcode is past the limit of 2^30 numbers");
            }
            values = Arrays.copyOf(values, 2 * used);
        }
        values[used++] = value;
    }

    void endRecord(int at, boolean keep) {
        if (keep) {
            starts.add(used);
            // Records may start in one byte, and debug info tells instructions apart by their positions.
            positions.add(size() == 0 ? at : Math.max(at, positions.get(size() - 1) + 1));
        } else {
            used = starts.get(size());
        }
    }

    int size() {
        return positions.size;
    }

    int code(int index) {
        long code = values[starts.get(index)];
        return code == (int) code ? (int) code : -1;
    }

    Fields get(int index) {
        return new Fields(code(index), positions.get(index), values, starts.get(index) + 1, starts.get(index + 1));
    }

    /** The one block of a kind, if there is one. */
    @Nullable
    Entry block(int id) {
        Entry found = null;
        for (Entry entry : blocks) {
            if (entry.id() == id) {
                if (found != null) {
                    throw Bitstream.damaged(entry.start(), "a block comes twice");
                }
                found = entry;
            }
        }
        return found;
    }

    /** Refuses the blocks whose ids are not among these bits, since they may matter. */
    void allowBlocks(long ids) {
        for (Entry entry : blocks) {
            if (entry.id() < 0 || entry.id() >= 64 || (ids >>> entry.id() & 1) == 0) {
                throw Fields.unknown(entry.start(), "block " + entry.id());
            }
        }
    }
}
