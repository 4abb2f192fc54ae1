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
    boolean absolute;

    /** Whether assembly has said that it is local, and not only left it so. */
    boolean saidLocal;

    /** The symbol that all uses of this one mean, if this one is not to be in the object. */
    @Nullable
    ObjectSymbol replacement;

    long value;
    long size;

    /** Set for a temporary label that a section and an offset cannot replace. */
    boolean kept;

    /** The place in the symbol table, or 0 if it is not there. */
    int index;

    ObjectSymbol(String name) {
        this.name = name;
    }

    boolean isDefined() {
        return chunk != null || common || absolute;
    }

    boolean isLocal() {
        return (chunk != null || absolute) && info.binding() == SymbolInfo.Binding.LOCAL;
    }

    /** Whether it is left out of the symbol table, unless it is {@link #kept}. */
    boolean isTemporary() {
        return isLocal()
                && !absolute
                && name.startsWith(".L")
                && info.kind() != SymbolInfo.Kind.THREAD_LOCAL
                && info.kind() != SymbolInfo.Kind.IFUNC;
    }
}
