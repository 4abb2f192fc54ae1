package dev.jisel.mc.internal;

import dev.jisel.ir.InputError;
import dev.jisel.ir.Names;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a module's assembly has said of symbols. Labels join the object when their layout does, and the rest at the end. */
final class Definitions {
    /** How the names begin that stand for numbered labels and for the dot. No text can spell them. */
    private static final String MADE_UP = ".L\n";

    private static final int LONGEST_CHAIN = 100;

    /** The value that {@code .set} gives a symbol. One that is not constant follows the layout. */
    static final class Equation {
        final Line line;
        boolean constant;
        Term value;

        Equation(Line line, Term value) {
            this.line = line;
            this.value = value;
        }
    }

    private record Label(Chunk chunk, Layout.Piece piece) {}

    private final ElfWriter file;

    /** The labels of the layouts that are not yet in the object. */
    private final Map<String, Label> labels = new HashMap<>();

    private final Map<Chunk, Layout> layouts;

    /** The definitions of each name and of each numbered label, by the indices of their statements. */
    private final Map<String, TreeMap<Integer, Equation>> equations = new LinkedHashMap<>();

    private final Map<String, TreeMap<Integer, String>> numbered = new HashMap<>();

    /** The first use of each temporary symbol, which the module itself has to define. */
    private final Map<String, Line> temporaries = new LinkedHashMap<>();

    /** What directives have said, to be said again after the compiler has described its own symbols. */
    private final List<Runnable> descriptions = new ArrayList<>();

    private final List<Line> versions = new ArrayList<>();

    Definitions(ElfWriter file, Map<Chunk, Layout> layouts) {
        this.file = file;
        this.layouts = layouts;
    }

    static String shown(String name) {
        return !name.startsWith(MADE_UP)
                ? "'" + name + "'"
                : "'" + name.substring(MADE_UP.length(), name.lastIndexOf('\n')) + "'";
    }

    boolean isDefined(String name) {
        ObjectSymbol symbol = file.find(name);
        return labels.containsKey(name) || equations.containsKey(name) || (symbol != null && symbol.isDefined());
    }

    /** Whether no other object can know the symbol. */
    boolean isPrivate(String name) {
        ObjectSymbol symbol = file.find(name);
        return symbol == null || symbol.info.binding() == SymbolInfo.Binding.LOCAL;
    }

    /** Defines a label, which may be a number. */
    void label(String text, int index, Chunk chunk, Layout.Piece piece) {
        boolean isNumber = text.chars().allMatch(Character::isDigit);
        String name = isNumber ? MADE_UP + text + "\n" + index : Line.name(text);
        if (isNumber) {
            numbered.computeIfAbsent(text, number -> new TreeMap<>()).put(index, name);
        } else if (isDefined(name)) {
            throw new InputError("the symbol " + shown(name) + " is defined twice");
        }
        place(name, chunk, piece);
        if (chunk.section.has(Section.THREAD)) {
            describe(name, info -> info.with(SymbolInfo.Kind.THREAD_LOCAL));
        }
    }

    void place(String name, Chunk chunk, Layout.Piece piece) {
        labels.put(name, new Label(chunk, piece));
        Objects.requireNonNull(layouts.get(chunk)).labels.put(name, piece);
    }

    /** A name for the place of a statement. */
    String nameOf(Reading.Postponed piece) {
        String name = MADE_UP + ".\n" + piece.statement.index;
        place(name, piece.chunk, piece);
        return name;
    }

    /** The name of the nearest label with a number. */
    String numbered(String number, boolean forward, int index) {
        TreeMap<Integer, String> all = numbered.getOrDefault(number, new TreeMap<>());
        Map.Entry<Integer, String> nearest = forward ? all.higherEntry(index) : all.lowerEntry(index);
        if (nearest == null) {
            throw new InputError("no label '" + number + "' comes " + (forward ? "after it" : "before it"));
        }
        return nearest.getValue();
    }

    /** Forgets the labels, which are now in the object. */
    void settled() {
        labels.clear();
    }

    Equation equate(String name, Reading statement) {
        if (isDefined(name) && !equations.containsKey(name)) {
            throw new InputError("the symbol " + shown(name) + " is defined twice");
        }
        Equation equation = new Equation(statement.line, Term.of(name));
        equations.computeIfAbsent(name, key -> new TreeMap<>()).put(statement.index, equation);
        return equation;
    }

    /** The last definition before a statement, or else the first of all. */
    @Nullable
    Equation equation(String name, int index) {
        TreeMap<Integer, Equation> all = equations.get(name);
        if (all == null) {
            return null;
        }
        Map.Entry<Integer, Equation> before = all.lowerEntry(index);
        return (before != null ? before : all.firstEntry()).getValue();
    }

    /** The piece of a label in the same layout, unless the symbol is a function or may be replaced by another object's. */
    Layout.@Nullable Piece nearby(String name, Chunk chunk) {
        Label label = labels.get(name);
        ObjectSymbol symbol = file.find(name);
        return label != null
                        && label.chunk == chunk
                        && isPrivate(name)
                        && (symbol == null || symbol.info.kind() == SymbolInfo.Kind.NONE)
                ? label.piece
                : null;
    }

    private @Nullable Label find(String name) {
        ObjectSymbol symbol = labels.containsKey(name) ? null : file.find(name);
        if (symbol == null || symbol.chunk == null) {
            return labels.get(name);
        }
        Layout.Piece piece = new Layout.Piece();
        piece.address = symbol.value;
        piece.markersBefore = symbol.chunk.deletionsBefore(symbol.value);
        return new Label(symbol.chunk, piece);
    }

    /** The difference of two symbols as a number, if they lie in one section and the linker changes nothing about that. */
    Term fold(Term sum, boolean loosely) {
        Label plus = sum.plus() == null || !sum.modifier().isEmpty() ? null : find(sum.plus());
        Label minus = sum.minus() == null ? null : find(sum.minus());
        if (plus == null || minus == null || plus.chunk != minus.chunk) {
            return sum;
        }
        ObjectSymbol symbol = file.find(String.valueOf(sum.plus()));
        boolean weak = symbol != null && symbol.info.binding() == SymbolInfo.Binding.WEAK;
        return loosely || (!weak && plus.piece.markersBefore == minus.piece.markersBefore)
                ? Term.of(plus.piece.address - minus.piece.address + sum.offset())
                : sum;
    }

    /** Notes that a relocation may name a symbol. */
    void use(String name, boolean threadLocal, Line line) {
        if (name.startsWith(".L")) {
            temporaries.putIfAbsent(name, line);
        }
        if (threadLocal && file.symbol(name).info.kind() != SymbolInfo.Kind.THREAD_LOCAL) {
            describe(name, info -> info.with(SymbolInfo.Kind.THREAD_LOCAL));
        }
    }

    void describe(String name, UnaryOperator<SymbolInfo> change) {
        ObjectSymbol symbol = file.symbol(name);
        Runnable description = () -> symbol.info = change.apply(symbol.info);
        description.run();
        descriptions.add(description);
    }

    void version(Line directive) {
        versions.add(directive);
    }

    /** Gives the object the symbols that are defined by others, now that all those are known. */
    void finish() {
        descriptions.forEach(Runnable::run);
        equations.forEach((name, all) -> {
            Equation last = all.lastEntry().getValue();
            try {
                if (!name.startsWith(".L") || file.find(name) != null) {
                    define(file.symbol(name), last.value);
                }
            } catch (InputError error) {
                throw last.line.blame(error);
            }
        });
        for (Line directive : versions) {
            try {
                addVersion(directive.operands());
            } catch (InputError error) {
                throw directive.blame(error);
            }
        }
        temporaries.forEach((name, line) -> {
            if (!isDefined(name)) {
                throw line.blame(new InputError("the label " + shown(name) + " is not defined"));
            }
        });
    }

    private void define(ObjectSymbol symbol, Term given) {
        Term value = fold(given, false);
        for (int i = 0; value.plus() != null && value.minus() == null && equations.containsKey(value.plus()); i++) {
            if (i == LONGEST_CHAIN) {
                throw new InputError("the symbol is defined by itself, or by a chain of more than " + LONGEST_CHAIN);
            }
            value = fold(
                    equations.get(value.plus()).lastEntry().getValue().value.add(Term.of(value.offset())), false);
        }
        if (symbol.isDefined()) {
            throw new InputError("the symbol " + Names.quoted(symbol.name) + " is defined twice");
        }
        if (value.plus() == null || value.minus() != null || !value.modifier().isEmpty()) {
            symbol.value = value.number();
            symbol.absolute = true;
            return;
        }
        ObjectSymbol target = file.symbol(value.plus());
        if (target.chunk == null && (value.offset() != 0 || target.isDefined())) {
            throw new InputError("it needs the place of " + shown(target.name) + ", which this module does not give");
        }
        symbol.replacement = target.chunk == null ? target : null;
        symbol.chunk = target.chunk;
        symbol.value = target.value + value.offset();
        symbol.size = symbol.size != 0 ? symbol.size : target.size;
        symbol.info = symbol.info.kind() == SymbolInfo.Kind.NONE ? symbol.info.with(target.info.kind()) : symbol.info;
    }

    /** With three {@code @}, the version is the default one if the symbol is defined here, and the plain name goes. */
    private void addVersion(List<String> operands) {
        ObjectSymbol plain = file.symbol(Line.name(operands.get(0)));
        String name = Macro.unquoted(operands.get(1));
        if (plain.chunk == null && name.contains("@@") && !name.contains("@@@")) {
            throw new InputError("a default version needs a definition of " + shown(plain.name));
        }
        ObjectSymbol versioned = file.symbol(name.replace("@@@", plain.chunk == null ? "@" : "@@"));
        if (versioned.isDefined() && (versioned.chunk != plain.chunk || versioned.value != plain.value)) {
            throw new InputError("the symbol " + shown(versioned.name) + " is defined twice");
        }
        versioned.info = plain.info;
        versioned.chunk = plain.chunk;
        versioned.value = plain.value;
        versioned.size = plain.size;
        if (plain.chunk == null || name.contains("@@@") || operands.size() > 2) {
            plain.replacement = versioned;
        }
    }
}
