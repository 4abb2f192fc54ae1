package dev.jisel.dwarf.internal.function;

import dev.jisel.ir.internal.IntList;
import dev.jisel.ir.internal.debug.DebugKind;
import dev.jisel.ir.internal.debug.DebugNode;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A function, a call that is inlined into it, or a block of one of these. */
public final class Scope {
    /** A subprogram or a lexical block. */
    public final DebugNode node;

    /** The location of the call that this is part of, if it is inlined. */
    public final @Nullable DebugNode inlinedAt;

    public final @Nullable Scope parent;

    /** The start and the end of each run of its instructions, those of inner scopes included, as times. */
    public final IntList ranges = new IntList();

    /** The variables and labels, by their nodes. */
    public final Map<DebugNode, Variable> variables = new LinkedHashMap<>(4);

    /** The function whose code this is. */
    public final DebugNode subprogram;

    /** Whether a block needs an entry; for the writer to work out. */
    public boolean declares;

    final int depth;

    /** The last point that one of its instructions shows. */
    int lastPoint;

    Scope(DebugNode node, @Nullable DebugNode inlinedAt, @Nullable Scope parent) {
        this.node = node;
        this.inlinedAt = inlinedAt;
        this.parent = parent;
        this.subprogram = parent != null && node.kind() == DebugKind.BLOCK ? parent.subprogram : node;
        this.depth = parent == null ? 0 : parent.depth + 1;
    }

    Variable variable(DebugNode variable) {
        Variable known = variables.get(variable);
        if (known == null) {
            known = new Variable(variable);
            variables.put(variable, known);
        }
        return known;
    }

    /** The innermost scope that holds both. */
    static Scope around(Scope one, Scope other) {
        Scope first = one;
        Scope second = other;
        while (first != second) {
            if (first.depth > second.depth) {
                first = Objects.requireNonNull(first.parent);
            } else {
                second = Objects.requireNonNull(second.parent);
            }
        }
        return first;
    }
}
