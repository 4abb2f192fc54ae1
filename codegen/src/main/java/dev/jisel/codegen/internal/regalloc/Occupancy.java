package dev.jisel.codegen.internal.regalloc;

import java.util.Arrays;

/** Which register units are taken at each position, and by whom. One scan finds all registers that a piece could have. */
final class Occupancy {
    private static final int CHUNK_BITS = 5;
    private static final int CHUNK = 1 << CHUNK_BITS;

    /** The units that the code names itself, or that a call clobbers. */
    private final Table fixed;

    private final Table taken;
    /** For each unit, the number of the piece at each position where one has it. */
    private final int[][] owners = new int[Long.SIZE][0];

    /** A mask for each position, and the union over each chunk of positions. */
    private static final class Table {
        final long[] masks;
        final long[] chunks;

        Table(int positions) {
            masks = new long[(positions | (CHUNK - 1)) + 1];
            chunks = new long[(positions >> CHUNK_BITS) + 1];
        }

        void add(int start, int end, long units) {
            for (int i = start; i < end; i++) {
                masks[i] |= units;
            }
            for (int i = start >> CHUNK_BITS; i <= (end - 1) >> CHUNK_BITS; i++) {
                chunks[i] |= units;
            }
        }

        void remove(int start, int end, long units) {
            for (int i = start; i < end; i++) {
                masks[i] &= ~units;
            }
            for (int chunk = start >> CHUNK_BITS; chunk <= (end - 1) >> CHUNK_BITS; chunk++) {
                chunks[chunk] = 0;
                for (int i = 0; i < CHUNK; i++) {
                    chunks[chunk] |= masks[chunk * CHUNK + i];
                }
            }
        }

        /** Those of the candidate units that are free throughout a piece. */
        long free(Piece piece, long candidates) {
            long free = candidates;
            for (int range = 0; range < piece.bounds.size; range += 2) {
                int end = piece.bounds.get(range + 1);
                for (int i = piece.bounds.get(range); i < end && free != 0; ) {
                    boolean wholeChunk = i % CHUNK == 0 && i + CHUNK <= end;
                    free &= ~(wholeChunk ? chunks[i >> CHUNK_BITS] : masks[i]);
                    i += wholeChunk ? CHUNK : 1;
                }
            }
            return free;
        }
    }

    Occupancy(int positions) {
        fixed = new Table(positions);
        taken = new Table(positions);
    }

    void reserve(int position, long units) {
        fixed.add(position, position + 1, units);
        taken.add(position, position + 1, units);
    }

    long free(Piece piece, long candidates) {
        return taken.free(piece, candidates);
    }

    /** The units that evicting other pieces could free. */
    long obtainable(Piece piece, long candidates) {
        return fixed.free(piece, candidates);
    }

    long takenAt(int position) {
        return taken.masks[position];
    }

    /** The units that pieces have at a position. */
    long assignedAt(int position) {
        return taken.masks[position] & ~fixed.masks[position];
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
