package dev.jisel.dwarf.internal;

import dev.jisel.dwarf.internal.function.DescribedFunction;
import dev.jisel.dwarf.internal.function.Scope;
import dev.jisel.dwarf.internal.function.Variable;
import dev.jisel.ir.internal.IntList;
import dev.jisel.ir.internal.debug.DebugField;
import dev.jisel.ir.internal.debug.DebugNode;
import dev.jisel.mc.internal.CodeMarks;
import java.util.HashMap;
import java.util.HashSet;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Gives a unit the entries that say where its code is: functions, inlined calls, blocks, and their variables. */
final class CodeEntries {
    private final Unit unit;
    private final Lists ranges;
    private final Lists locations;

    /** The latest copy of each variable that has an abstract entry. A length is declared right before its array. */
    private final Map<DebugNode, Die> copies = new HashMap<>();

    CodeEntries(Unit unit, Lists ranges, Lists locations) {
        this.unit = unit;
        this.ranges = ranges;
        this.locations = locations;
    }

    void addAll() {
        Set<DebugNode> seen = new HashSet<>();
        for (DescribedFunction function : unit.functions) {
            for (Scope scope : function.scopes()) {
                if (scope.parent == null && seen.add(scope.node)) {
                    unit.concrete.add(scope.node);
                } else if (scope.node == scope.subprogram) {
                    seen.add(scope.node);
                    unit.concrete.remove(scope.node);
                }
            }
        }
        unit.functions.forEach(this::add);
        if (!unit.functions.isEmpty()) {
            unit.root.add(Attribute.LOW_PC, Die.Form.ADDRESS, 0L);
            unit.root.list(Attribute.RANGES, () -> ranges.ofFunctions(unit.functions));
        }
    }

    private void add(DescribedFunction function) {
        List<Scope> scopes = function.scopes();
        // A block has an entry only if something is declared in it, or in a block inside.
        for (int i = scopes.size() - 1; i > 0; i--) {
            Scope scope = scopes.get(i);
            if (scope.node != scope.subprogram
                    && (scope.declares || !scope.variables.isEmpty() || unit.has(scope.node))) {
                scope.declares = true;
                Objects.requireNonNull(scope.parent).declares = true;
            }
        }
        IdentityHashMap<@Nullable Scope, Die> dies = new IdentityHashMap<>();
        for (Scope scope : scopes) {
            Die parent = dies.getOrDefault(scope.parent, unit.root);
            boolean shown = scope.ranges.size > 0 && (scope.node == scope.subprogram || scope.declares);
            dies.put(scope, shown ? add(scope, parent, function) : parent);
        }
    }

    private Die add(Scope scope, Die parent, DescribedFunction function) {
        boolean concrete = unit.concrete.contains(scope.subprogram);
        DebugNode call = scope.node == scope.subprogram ? scope.inlinedAt : null;
        Die die = instance(scope.node, concrete, parent, call != null ? Tag.INLINED_SUBROUTINE : Unit.tag(scope.node));
        addRanges(die, scope.ranges, function.marks());
        if (scope.parent == null) {
            die.expression(Attribute.FRAME_BASE, function.frameBase());
        } else if (call != null) {
            die.always(Attribute.CALL_FILE, unit.file(Objects.requireNonNullElse(call.node(DebugField.SCOPE), call)))
                    .always(Attribute.CALL_LINE, call.number(DebugField.LINE))
                    .number(Attribute.CALL_COLUMN, call.number(DebugField.COLUMN));
        }
        for (Variable variable : scope.variables.values()) {
            Die own = instance(variable.node, concrete, die, Unit.tag(variable.node));
            own.rank = Declarations.rank(variable.node);
            if (!concrete) {
                copies.put(variable.node, own);
                own.refer(Attribute.TYPE, sizedAnew(variable.node.node(DebugField.TYPE), die));
            }
            if (!variable.entries.isEmpty()) {
                locate(own, variable, function.marks());
            }
        }
        return die;
    }

    /**
     * The length of an array may be a variable, and the abstract entry of that has no location. Each copy of the
     * function then needs a type of its own. Null for any other type.
     */
    private @Nullable Die sizedAnew(@Nullable DebugNode type, Die parent) {
        List<DebugNode> dimensions =
                type == null || Unit.tag(type) != Tag.ARRAY_TYPE ? List.of() : type.nodes(DebugField.ELEMENTS);
        if (type == null
                || dimensions.stream().noneMatch(dimension -> copies.containsKey(dimension.node(DebugField.COUNT)))) {
            return null;
        }
        Die array = parent.child(Tag.ARRAY_TYPE).refer(Attribute.TYPE, unit.die(type, DebugField.BASE_TYPE));
        for (DebugNode dimension : dimensions) {
            Die length = copies.get(dimension.node(DebugField.COUNT));
            if (length == null) {
                unit.copy(array, dimension);
            } else {
                array.child(Tag.SUBRANGE_TYPE).refer(Attribute.COUNT, length);
            }
        }
        return array;
    }

    private Die instance(DebugNode node, boolean concrete, Die parent, int tag) {
        return concrete ? unit.die(node) : parent.child(tag).refer(Attribute.ABSTRACT_ORIGIN, unit.die(node));
    }

    private void addRanges(Die die, IntList times, CodeMarks marks) {
        if (times.size > 2) {
            die.list(Attribute.RANGES, () -> ranges.ofRanges(marks, times));
            return;
        }
        die.add(Attribute.LOW_PC, Die.Form.ADDRESS, marks.address(times.get(0)));
        if (marks.isRigid()) {
            die.always(Attribute.HIGH_PC, marks.bytes(times.get(0), times.get(1)));
        } else {
            die.add(Attribute.HIGH_PC, Die.Form.DATA4, marks.distance(times.get(0), times.get(1)));
        }
    }

    private void locate(Die die, Variable variable, CodeMarks marks) {
        Variable.Entry first = variable.entries.get(0);
        if (die.tag == Tag.LABEL) {
            die.add(Attribute.LOW_PC, Die.Form.ADDRESS, marks.address(first.from()));
        } else if (variable.isEverywhere()) {
            die.expression(Attribute.LOCATION, first.expression());
        } else {
            die.list(Attribute.LOCATION, () -> locations.ofLocations(marks, variable.entries));
        }
    }
}
