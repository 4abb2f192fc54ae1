package dev.jisel.mc.internal;

import dev.jisel.codegen.spi.CodeBuffer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The contents of a section of an object that is being written. */
final class Chunk {
    /** A place for the linker to fill in or, with no symbol, to take note of. */
    static final class Fixup implements Comparable<Fixup> {
        final long offset;
        final int type;
        final long addend;

        @Nullable
        ObjectSymbol symbol;

        private Fixup(long offset, int type, @Nullable ObjectSymbol symbol, long addend) {
            this.offset = offset;
            this.type = type;
            this.symbol = symbol;
            this.addend = addend;
        }

        @Override
        public int compareTo(Fixup other) {
            return Long.compare(offset, other.offset);
        }
    }

    final Section section;
    final CodeBuffer data = new CodeBuffer();
    final List<Fixup> fixups = new ArrayList<>();

    /** The labels that have no name, by their offsets. */
    final Map<Long, ObjectSymbol> labels = new LinkedHashMap<>();

    /** The offsets at which the linker may delete bytes, in rising order. */
    final List<Long> deletions = new ArrayList<>();

    /** The zeros of a section that takes no room in the file. */
    long reserved;

    long alignment = 1;

    /** The places of the section in its table, and of its symbol in theirs. */
    int index;

    int symbolIndex;

    Chunk(Section section) {
        this.section = section;
    }

    long size() {
        return reserved + data.size();
    }

    void fix(long offset, int type, @Nullable ObjectSymbol symbol, long addend) {
        fixups.add(new Fixup(offset, type, symbol, addend));
    }

    ObjectSymbol labelAt(long offset) {
        ObjectSymbol label = labels.get(offset);
        if (label == null) {
            label = new ObjectSymbol(ObjectSymbol.ANONYMOUS);
            label.chunk = this;
            label.value = offset;
            labels.put(offset, label);
        }
        return label;
    }

    /** Whether the distance between two offsets is the same after linking. */
    boolean isRigid(long one, long other) {
        return deletionsBefore(one) == deletionsBefore(other);
    }

    int deletionsBefore(long offset) {
        int found = Collections.binarySearch(deletions, offset);
        return found < 0 ? -found - 1 : found;
    }
}
