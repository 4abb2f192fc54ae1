package dev.jisel.regalloc.internal;

import java.util.Arrays;

/**
 * Which units of one register file are taken at each position, and by whom. One scan finds all registers that a piece could have.
 */
final class Occupancy {
    private static final int CHUNK_BITS = 5;
    private static final int CHUNK = 1 << CHUNK_BITS;

    /** The units that the code names itself, or that a call clobbers. */
    private final Table fixed;

    private final Table taken;
    /** For each unit, the number of the piece at each position where one has it. */
    private final int[][] owners = new int[Long.SIZE][0];

    /** At each position, the units that pieces of split bundles have; empty if there are none. */
    private long[] split = {};

    /** A mask for each position, and above those the union of each chunk of masks, and of each chunk of chunks. */
    private static final class Table {
        private static final int LEVELS = 3;

        final long[][] levels = new long[LEVELS][];
        final long[] masks;
        final long[] chunks;

        Table(int positions) {
            for (int level = 0; level < LEVELS; level++) {
                levels[level] = new long[((positions >> (level * CHUNK_BITS)) | (CHUNK - 1)) + 1];
            }
            masks = levels[0];
            chunks = levels[1];
        }

        void add(int position, long units) {
            masks[position] |= units;
            chunks[position >> CHUNK_BITS] |= units;
            levels[2][position >> (2 * CHUNK_BITS)] |= units;
        }

        void add(int start, int end, long units) {
            for (int level = 0; level < LEVELS; level++) {
                long[] row = levels[level];
                int last = (end - 1) >> (level * CHUNK_BITS);
                for (int i = start >> (level * CHUNK_BITS); i <= last; i++) {
                    row[i] |= units;
                }
            }
        }

        void remove(int start, int end, long units) {
            for (int i = start; i < end; i++) {
                masks[i] &= ~units;
            }
            for (int level = 1; level < LEVELS; level++) {
                for (int chunk = start >> (level * CHUNK_BITS); chunk <= (end - 1) >> (level * CHUNK_BITS); chunk++) {
                    levels[level][chunk] = union(level - 1, chunk * CHUNK, (chunk + 1) * CHUNK);
                }
            }
        }

        /** Those of the candidate units that are free throughout a piece. */
        long free(Piece piece, long candidates) {
            long free = candidates;
            for (int range = 0; range < piece.bounds.size && free != 0; range += 2) {
                free &= ~within(piece.bounds.get(range), piece.bounds.get(range + 1));
            }
            return free;
        }

        /** The ragged ends of a range are read at one level, and its middle at the next. */
        long within(int from, int to) {
            long units = 0;
            int start = from;
            int end = to;
            int level = 0;
            for (; level + 1 < LEVELS && end - start > 2 * CHUNK; level++) {
                int first = (start + CHUNK - 1) >> CHUNK_BITS;
                int last = end >> CHUNK_BITS;
                units |= union(level, start, first * CHUNK) | union(level, last * CHUNK, end);
                start = first;
                end = last;
            }
            return units | union(level, start, end);
        }

        private long union(int level, int start, int end) {
            long[] row = levels[level];
            long union = 0;
            for (int i = start; i < end; i++) {
                union |= row[i];
            }
            return union;
        }
    }

    Occupancy(int positions) {
        fixed = new Table(positions);
        taken = new Table(positions);
    }

    void reserve(int position, long units) {
        fixed.add(position, units);
        taken.add(position, units);
    }

    long free(Piece piece, long candidates) {
        return taken.free(piece, candidates);
    }

    /** The units that evicting other pieces could free. */
    long obtainable(Piece piece, long candidates) {
        return fixed.free(piece, candidates);
    }

    long takenWithin(int start, int end) {
        return taken.within(start, end);
    }

    long takenAt(int position) {
        return taken.masks[position];
    }

    /** The units that pieces have at a position. */
    long assignedAt(int position) {
        return taken.masks[position] & ~fixed.masks[position];
    }

    /** Notes that a piece with a register, which it will keep, is part of a split bundle. */
    void markAsSplit(Piece piece, long units) {
        split = split.length > 0 ? split : new long[taken.masks.length];
        for (int i = 0; i < piece.bounds.size; i += 2) {
            for (int position = piece.bounds.get(i); position < piece.bounds.get(i + 1); position++) {
                split[position] |= units;
            }
        }
    }

    /** The units that those pieces have at a position. Only they ever move. */
    long splitAt(int position) {
        return split.length == 0 ? 0 : split[position];
    }

    /** The number of the piece that has the lowest of these units at a position. */
    int owner(long units, int position) {
        return owners[Long.numberOfTrailingZeros(units)][position];
    }

    /** The first position from {@code start} at which one of the units is taken, or at least {@code end}. */
    int nextTaken(long units, int start, int end) {
        int i = start;
        while (i < end && (taken.masks[i] & units) == 0) {
            i = (taken.chunks[i >> CHUNK_BITS] & units) == 0 ? (i | (CHUNK - 1)) + 1 : i + 1;
        }
        return i;
    }

    void assign(Piece piece, long units) {
        for (int i = 0; i < piece.bounds.size; i += 2) {
            taken.add(piece.bounds.get(i), piece.bounds.get(i + 1), units);
            for (long rest = units; rest != 0; rest &= rest - 1) {
                int unit = Long.numberOfTrailingZeros(rest);
                if (owners[unit].length == 0) {
                    owners[unit] = new int[taken.masks.length];
                }
                Arrays.fill(owners[unit], piece.bounds.get(i), piece.bounds.get(i + 1), piece.number);
            }
        }
    }

    void release(Piece piece, long units) {
        for (int i = 0; i < piece.bounds.size; i += 2) {
            taken.remove(piece.bounds.get(i), piece.bounds.get(i + 1), units);
        }
    }
}
