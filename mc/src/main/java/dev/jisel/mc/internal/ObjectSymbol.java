package dev.jisel.mc.internal;

import org.jspecify.annotations.Nullable;

/** A symbol of an object that is being written. */
final class ObjectSymbol {
    /** The name of all labels that have none. Linkers drop such symbols, and disassemblers do not show them. */
    static final String ANONYMOUS = ".L0 ";

    final String name;
    SymbolInfo info = SymbolInfo.LABEL;

    @Nullable
    Chunk chunk;

    boolean common;
    long value;
    long size;

    /** Set for a temporary label that a section and an offset cannot replace. */
    boolean kept;

    /** The place in the symbol table, or 0 if it is not there. */
    int index;

    ObjectSymbol(String name) {
        this.name = name;
    }

    boolean isLocal() {
        return chunk != null && info.binding() == SymbolInfo.Binding.LOCAL;
    }

    /** Whether it is left out of the symbol table, unless it is {@link #kept}. */
    boolean isTemporary() {
        return isLocal()
                && name.startsWith(".L")
                && info.kind() != SymbolInfo.Kind.THREAD_LOCAL
                && info.kind() != SymbolInfo.Kind.IFUNC;
    }
}
