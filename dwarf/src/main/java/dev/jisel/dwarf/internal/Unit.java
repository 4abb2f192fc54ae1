package dev.jisel.dwarf.internal;

import dev.jisel.dwarf.internal.function.DescribedFunction;
import dev.jisel.dwarf.internal.function.Nesting;
import dev.jisel.dwarf.internal.function.SourceFiles;
import dev.jisel.ir.Names;
import dev.jisel.ir.Warnings;
import dev.jisel.ir.internal.debug.DebugField;
import dev.jisel.ir.internal.debug.DebugKind;
import dev.jisel.ir.internal.debug.DebugNode;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The entries of one compile unit. A node gets its entry when something first refers to it, and that is filled in later,
 * so that long chains of types take no stack. A unit has its own copy of all that it shares with another.
 */
final class Unit {
    private record Unfilled(Die die, DebugNode node) {}

    final DebugNode node;
    final Die root = new Die(Tag.COMPILE_UNIT);
    final LineTable lines;
    final List<DescribedFunction> functions = new ArrayList<>();

    /** The functions whose code is in one place. The entry of any other is abstract, and each copy refers to it. */
    final Set<DebugNode> concrete = new HashSet<>();

    private final SourceFiles files;
    private final Warnings warnings;
    private final Map<DebugNode, Die> dies = new HashMap<>();
    private final ArrayDeque<Unfilled> unfilled = new ArrayDeque<>();

    Unit(DebugNode node, LineTable lines, SourceFiles files, Warnings warnings) {
        this.node = node;
        this.lines = lines;
        this.files = files;
        this.warnings = warnings;
    }

    boolean has(DebugNode described) {
        return dies.containsKey(described);
    }

    /** The entry of the node that a field holds, if any. */
    @Nullable
    Die die(DebugNode user, DebugField field) {
        DebugNode used = user.node(field);
        return used == null ? null : die(used);
    }

    /** The entry of a node, in that of its scope. */
    Die die(DebugNode wanted) {
        Die known = dies.get(wanted);
        if (known != null) {
            return known;
        }
        List<DebugNode> missing = new ArrayList<>(2);
        for (DebugNode next = wanted; known == null; known = next == null ? root : dies.get(next)) {
            Nesting.check(missing.size(), wanted);
            missing.add(next);
            next = scope(Objects.requireNonNull(next));
        }
        for (int i = missing.size() - 1; i >= 0; i--) {
            known = adopt(known, missing.get(i));
        }
        return known;
    }

    private static @Nullable DebugNode scope(DebugNode node) {
        DebugNode scope = Nesting.withoutFiles(node.node(DebugField.SCOPE));
        boolean definesMember = node.kind() == DebugKind.SUBPROGRAM && node.node(DebugField.DECLARATION) != null;
        return scope == null || definesMember || scope.kind() == DebugKind.FILE || scope.kind() == DebugKind.UNIT
                ? null
                : scope;
    }

    /** The entry of a node, which is made under this parent if there is none yet. */
    Die adopt(Die parent, DebugNode described) {
        Die die = dies.get(described);
        if (die == null) {
            die = copy(parent, described);
            dies.put(described, die);
        }
        return die;
    }

    /** A new entry for a node that nothing refers to, and that several parents may list. */
    Die copy(Die parent, DebugNode described) {
        Die die = parent.child(tag(described));
        unfilled.add(new Unfilled(die, described));
        return die;
    }

    static int tag(DebugNode node) {
        return switch (node.kind()) {
            case SUBPROGRAM -> Tag.SUBPROGRAM;
            case BLOCK -> Tag.LEXICAL_BLOCK;
            case LOCAL -> node.is(DebugField.ARGUMENT) ? Tag.FORMAL_PARAMETER : Tag.VARIABLE;
            case GLOBAL -> Tag.VARIABLE;
            case LABEL -> Tag.LABEL;
            case NAMESPACE -> Tag.NAMESPACE;
            case MODULE -> Tag.MODULE;
            case FUNCTION_TYPE -> Tag.SUBROUTINE_TYPE;
            case SUBRANGE -> Tag.SUBRANGE_TYPE;
            case ENUMERATOR -> Tag.ENUMERATOR;
            case TYPE_PARAMETER -> Tag.TEMPLATE_TYPE_PARAMETER;
            default ->
                (char) node.number(DebugField.TAG) != 0 ? (char) node.number(DebugField.TAG) : Tag.UNSPECIFIED_TYPE;
        };
    }

    /** Fills in all entries, and those that they refer to. */
    void fill() {
        Types types = new Types(this);
        Declarations declarations = new Declarations(this, types);
        for (Unfilled next = unfilled.poll(); next != null; next = unfilled.poll()) {
            DebugNode described = next.node;
            switch (described.kind()) {
                case BASIC_TYPE, DERIVED_TYPE, COMPOSITE_TYPE, FUNCTION_TYPE, SUBRANGE ->
                    types.fill(next.die, described);
                case OTHER ->
                    warnings.addOnce(
                            described.position,
                            "debug info: " + Names.display(described.text(DebugField.NAME)) + " is left out");
                default -> declarations.fill(next.die, described);
            }
        }
    }

    /** Adds the file and the line of a node, if it has a line. */
    Die place(Die die, DebugNode described) {
        long line = described.number(DebugField.LINE);
        return line == 0
                ? die
                : die.always(Attribute.DECL_FILE, file(described)).number(Attribute.DECL_LINE, line);
    }

    /** The number of the file that a node lies in. */
    int file(DebugNode described) {
        return lines.number(files.of(described));
    }
}
