package dev.jisel.dwarf.internal;

import dev.jisel.dwarf.internal.function.DescribedFunction;
import dev.jisel.dwarf.internal.function.Variable;
import dev.jisel.ir.internal.IntList;
import dev.jisel.mc.internal.CodeMarks;
import dev.jisel.mc.internal.Relocatable;
import dev.jisel.mc.internal.Streamer;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The section of the lists of ranges, or that of the lists of locations (DWARF 5, 2.17.3 and 2.6.2; DWARF 4 alike). */
final class Lists {
    private static final int END = 0;
    private static final int OFFSET_PAIR = 4;

    private final int version;
    private final int addressBytes;
    private final DebugSection section;
    private final Data data;

    /** The kind of entry that sets the base address. The next kind has two addresses. */
    private final int baseAddress;

    /** The code whose start is the base address of the current list, if it has one. */
    private @Nullable CodeMarks based;

    private boolean used;

    Lists(int version, int addressBytes, boolean locations) {
        this.version = version;
        this.addressBytes = addressBytes;
        this.section =
                new DebugSection(version >= 5 ? (locations ? "loclists" : "rnglists") : locations ? "loc" : "ranges");
        this.data = section.data;
        this.baseAddress = locations ? 6 : 5;
        if (version >= 5) {
            data.openLength();
            data.bytes.put(version, 2);
            data.bytes.put(addressBytes, 6);
        }
    }

    Relocatable ofFunctions(List<DescribedFunction> functions) {
        Relocatable start = open(null);
        functions.forEach(
                function -> addRange(function.marks(), 0, function.marks().end()));
        close();
        return start;
    }

    /** Takes the start and the end of each range. */
    Relocatable ofRanges(CodeMarks code, IntList times) {
        Relocatable start = open(code);
        for (int i = 0; i < times.size; i += 2) {
            addRange(code, times.get(i), times.get(i + 1));
        }
        close();
        return start;
    }

    Relocatable ofLocations(CodeMarks code, List<Variable.Entry> entries) {
        Relocatable start = open(code);
        entries.forEach(entry -> addLocation(code, entry));
        close();
        return start;
    }

    /** Starts a list. If all its ranges lie in one function, they count from that one's start where that can be done. */
    private Relocatable open(@Nullable CodeMarks only) {
        Relocatable start = section.here();
        used = true;
        based = only != null && only.isRigid() ? only : null;
        if (based != null) {
            data.bytes.put(version >= 5 ? baseAddress : -1, version >= 5 ? 1 : addressBytes);
            data.put(based.address(0), addressBytes);
        }
        return start;
    }

    private void addRange(CodeMarks code, int from, int to) {
        if (code != based) {
            data.bytes.put(baseAddress + 1L, version >= 5 ? 1 : 0);
            data.put(code.address(from), addressBytes);
            data.put(code.address(to), addressBytes);
        } else if (version >= 5) {
            data.bytes.put(OFFSET_PAIR);
            data.bytes.putUnsigned(code.bytes(0, from));
            data.bytes.putUnsigned(code.bytes(0, to));
        } else if (code.bytes(0, to) > 0) {
            data.bytes.put(code.bytes(0, from), addressBytes);
            data.bytes.put(code.bytes(0, to), addressBytes);
        }
    }

    private void addLocation(CodeMarks code, Variable.Entry entry) {
        byte[] expression = entry.expression();
        if ((code == based && code.bytes(entry.from(), entry.to()) == 0)
                || (version < 5 && expression.length > 0xFFFF)) {
            return;
        }
        addRange(code, entry.from(), entry.to());
        if (version >= 5) {
            data.bytes.putUnsigned(expression.length);
        } else {
            data.bytes.put(expression.length, 2);
        }
        data.bytes.put(expression);
    }

    private void close() {
        if (version >= 5) {
            data.bytes.put(END);
        } else {
            data.bytes.putZeros(2L * addressBytes);
        }
    }

    void writeTo(Streamer out) {
        if (used && version >= 5) {
            data.closeLength(0);
        }
        if (used) {
            section.writeTo(out);
        }
    }
}
