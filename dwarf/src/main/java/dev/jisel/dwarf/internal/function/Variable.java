package dev.jisel.dwarf.internal.function;

import dev.jisel.ir.internal.debug.DebugNode;
import dev.jisel.ir.internal.debug.DebugRecord;
import java.util.ArrayList;
import java.util.List;

/** A variable or a label in one scope, and where it is. */
public final class Variable {
    /** An expression of DWARF that holds between two times. A label has one entry, at its own start. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    public record Entry(int from, int to, byte[] expression) {}

    public final DebugNode node;
    public final List<Entry> entries = new ArrayList<>(1);
    List<DebugRecord> records = new ArrayList<>(2);
    boolean everywhere;

    Variable(DebugNode node) {
        this.node = node;
    }

    /** Whether its one entry holds throughout its scope. */
    public boolean isEverywhere() {
        return everywhere;
    }
}
