package dev.jisel.dwarf.internal.function;

import dev.jisel.ir.internal.IntList;
import dev.jisel.ir.internal.debug.DebugField;
import dev.jisel.ir.internal.debug.DebugKind;
import dev.jisel.ir.internal.debug.DebugNode;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The scopes of a function, and the one that each instruction lies in. */
final class Scopes {
    /** Each comes after its parent. */
    final List<Scope> all = new ArrayList<>();

    private final Scope root;
    private final Scope[] byInstruction;

    /** By the call that they are inlined at, and then by their nodes. */
    private final Map<@Nullable DebugNode, Map<DebugNode, Scope>> known = new HashMap<>();

    Scopes(DebugNode subprogram, Timeline timeline) {
        root = new Scope(subprogram, null, null);
        all.add(root);
        byInstruction = new Scope[timeline.size()];
        Scope current = root;
        root.ranges.add(0);
        DebugNode latest = null;
        for (int i = 0; i < byInstruction.length; i++) {
            DebugNode location = timeline.location(i);
            // A block that starts without a location belongs with what follows.
            for (int next = i + 1;
                    location == null
                            && i > 0
                            && timeline.startsBlock(i)
                            && next < timeline.size()
                            && !timeline.startsBlock(next);
                    next++) {
                location = timeline.location(next);
            }
            Scope scope = location == null || location == latest ? current : of(location);
            IntList others = timeline.otherPoints(i);
            latest = others == null ? location : null;
            for (int j = 0; others != null && j < others.size; j++) {
                DebugNode other = timeline.locationOf(others.get(j));
                scope = other == null ? scope : Scope.around(scope, of(other));
            }
            move(current, scope, 2 * i);
            current = scope;
            byInstruction[i] = scope;
            scope.lastPoint = Math.max(scope.lastPoint, timeline.point(i));
            for (int j = 0; others != null && j < others.size; j++) {
                scope.lastPoint = Math.max(scope.lastPoint, others.get(j));
            }
        }
        move(current, root, 2 * timeline.size());
        root.ranges.add(2 * timeline.size());
        for (int i = all.size() - 1; i > 0; i--) {
            Scope parent = Objects.requireNonNull(all.get(i).parent);
            parent.lastPoint = Math.max(parent.lastPoint, all.get(i).lastPoint);
        }
    }

    /** Ends the ranges of the scopes that are left at a time, and starts those of the ones that are entered. */
    private static void move(Scope from, Scope to, int time) {
        Scope stays = Scope.around(from, to);
        for (Scope scope = from; scope != stays; scope = Objects.requireNonNull(scope.parent)) {
            scope.ranges.add(time);
        }
        for (Scope scope = to; scope != stays; scope = Objects.requireNonNull(scope.parent)) {
            scope.ranges.add(time);
        }
    }

    Scope at(int instruction) {
        return byInstruction[instruction];
    }

    /** The scope with a node that has instructions, if any. */
    @Nullable
    Scope find(@Nullable DebugNode node, @Nullable DebugNode inlinedAt) {
        DebugNode own = Nesting.withoutFiles(node);
        Scope scope = own == root.node && inlinedAt == null
                ? root
                : known.getOrDefault(inlinedAt, Collections.emptyMap()).get(own);
        return scope != null && scope.ranges.size > 0 ? scope : null;
    }

    private Scope of(DebugNode location) {
        List<@Nullable DebugNode> missing = new ArrayList<>(0);
        DebugNode node = Nesting.withoutFiles(location.node(DebugField.SCOPE));
        DebugNode inlinedAt = location.node(DebugField.INLINED_AT);
        Scope scope = null;
        while (node != null && (inlinedAt != null || node.kind() == DebugKind.BLOCK)) {
            scope = known.getOrDefault(inlinedAt, Collections.emptyMap()).get(node);
            if (scope != null) {
                break;
            }
            Nesting.check(missing.size() / 2, node);
            missing.add(node);
            missing.add(inlinedAt);
            if (inlinedAt != null && node.kind() != DebugKind.BLOCK) {
                node = inlinedAt;
                inlinedAt = node.node(DebugField.INLINED_AT);
            }
            node = Nesting.withoutFiles(node.node(DebugField.SCOPE));
        }
        scope = scope != null ? scope : root;
        for (int i = missing.size() - 2; i >= 0; i -= 2) {
            scope = new Scope(Objects.requireNonNull(missing.get(i)), missing.get(i + 1), scope);
            known.computeIfAbsent(scope.inlinedAt, key -> new HashMap<>(4)).put(scope.node, scope);
            all.add(scope);
        }
        return scope;
    }
}
