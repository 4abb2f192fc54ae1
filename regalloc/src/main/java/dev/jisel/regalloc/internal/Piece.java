package dev.jisel.regalloc.internal;

import dev.jisel.ir.internal.IntList;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.analysis.MachineLoops;
import org.jspecify.annotations.Nullable;

/** A set of positions at which a bundle wants one register, and the bundle's uses there. */
final class Piece implements Comparable<Piece> {
    /** The operand has to be in a register. */
    static final int REQUIRED = 0;
    /** The operand is better off in a register. */
    static final int PREFERRED = 1;
    /** The value enters or leaves a phi, which takes it from anywhere. */
    static final int PHI = 2;

    /** What to try next if a piece finds no register. */
    enum Split {
        BY_LOOPS,
        BY_REGIONS,
        IN_HALVES
    }

    final Bundle bundle;
    /** The start and the end of each range of positions, in order; the end is exclusive. */
    final IntList bounds = new IntList();
    /** Four times the position, plus the kind. */
    final IntList uses = new IntList();

    Split split = Split.BY_LOOPS;
    /** The loop that this piece is confined to. */
    MachineLoops.@Nullable Loop region;

    /** How many times its positions have been searched for {@link Regions}. */
    int searches;

    int number;
    int length;
    float weight;

    @Nullable
    PhysReg register;

    Piece(Bundle bundle) {
        this.bundle = bundle;
    }

    int start() {
        return bounds.get(0);
    }

    int end() {
        return bounds.get(bounds.size - 1);
    }

    void addUse(int position, int kind) {
        uses.add(4 * position + kind);
    }

    int usePosition(int index) {
        return uses.get(index) >> 2;
    }

    int useKind(int index) {
        return uses.get(index) & 3;
    }

    /** Adds a range behind all others. */
    void append(int start, int end) {
        if (bounds.size > 0 && end() == start) {
            bounds.items[bounds.size - 1] = end;
        } else if (start < end) {
            bounds.add(start);
            bounds.add(end);
        }
    }

    /** Adds the positions of another piece that lie in a range behind all of this one's. */
    void appendFrom(Piece other, int start, int end) {
        for (int i = other.bounds.countUpTo(start) & ~1; i < other.bounds.size && other.bounds.get(i) < end; i += 2) {
            append(Math.max(start, other.bounds.get(i)), Math.min(end, other.bounds.get(i + 1)));
        }
    }

    boolean covers(int position) {
        return bounds.countUpTo(position) % 2 == 1;
    }

    boolean isDefinition(int use) {
        return usePosition(use) % Positions.STEP == Positions.DEF && useKind(use) != PHI;
    }

    boolean overlaps(Piece smaller) {
        for (int i = 0; i < smaller.bounds.size; i += 2) {
            int at = bounds.countUpTo(smaller.bounds.get(i));
            if (at % 2 == 1 || (at < bounds.size && bounds.get(at) < smaller.bounds.get(i + 1))) {
                return true;
            }
        }
        return false;
    }

    /** Takes in a piece that does not overlap this one. The uses are left unsorted. */
    void absorb(Piece smaller) {
        for (int i = 0; i < smaller.bounds.size; i += 2) {
            int at = bounds.countUpTo(smaller.bounds.get(i));
            if (at > 0 && bounds.get(at - 1) == smaller.bounds.get(i)) {
                bounds.items[at - 1] = smaller.bounds.get(i + 1);
            } else {
                bounds.open(at, 2);
                System.arraycopy(smaller.bounds.items, i, bounds.items, at, 2);
            }
        }
        for (int i = 0; i < smaller.uses.size; i++) {
            uses.add(smaller.uses.get(i));
        }
    }

    /** Long pieces go first, while there is still room for them. */
    @Override
    public int compareTo(Piece other) {
        return length != other.length ? other.length - length : number - other.number;
    }
}
