package dev.jisel.mc.internal;

import dev.jisel.ir.InputError;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Expands macros and repetitions and decides conditions, and hands all other lines to the assembler. */
final class Preprocessor {
    private static final int DEEPEST = 100;

    /** How many characters macros and repetitions may add to a module. */
    private static final long LONGEST = 1 << 25;

    private static final Set<String> REPEATING = Set.of(".rept", ".rep", ".irp", ".irpc");

    /** Whether the lines of a condition are read, and whether those of no further part will be. */
    private record Condition(Line line, boolean active, boolean decided) {}

    private final Assembler assembler;
    private final Map<String, Macro> macros = new HashMap<>();
    private int expansions;
    private long added;

    Preprocessor(Assembler assembler) {
        this.assembler = assembler;
    }

    static void limit(long length) {
        if (length > LONGEST) {
            throw new InputError("macros and repetitions expand to more than " + (LONGEST >> 20) + " MiB");
        }
    }

    /** Returns false if the lines were left by {@code .exitm}. */
    boolean read(List<Line> lines, int depth) {
        Deque<Condition> conditions = new ArrayDeque<>();
        for (int i = 0; i < lines.size(); i++) {
            Line line = lines.get(i);
            String word = line.isLabel() ? "" : line.word();
            try {
                if (depth > DEEPEST) {
                    throw new InputError("macros and repetitions are nested more than " + DEEPEST + " deep");
                }
                if (decides(line, word, conditions) || (!conditions.isEmpty() && !conditions.getFirst().active)) {
                    continue;
                }
                Macro macro = word.isEmpty() || line.rest().startsWith("=") ? null : macros.get(line.first());
                if (word.equals(".macro") || REPEATING.contains(word)) {
                    int end = endOfBody(lines, i);
                    if (!define(line, lines.subList(i + 1, end), depth)) {
                        return false;
                    }
                    i = end;
                } else if (word.equals(".exitm") && depth > 0) {
                    return false;
                } else if (word.equals(".purgem")) {
                    macros.remove(line.rest());
                } else if (macro != null) {
                    Map<String, String> values = macro.bind(line.rest());
                    values.put("@", Integer.toString(expansions++));
                    expand(
                            macro.body.stream()
                                    .map(inner -> line.with(inner.text()))
                                    .toList(),
                            values,
                            depth);
                } else {
                    assembler.read(line);
                }
            } catch (InputError error) {
                throw line.blame(error);
            }
        }
        if (!conditions.isEmpty()) {
            throw conditions.getFirst().line.blame(new InputError("its .endif is missing"));
        }
        return true;
    }

    private static int endOfBody(List<Line> lines, int start) {
        boolean macro = lines.get(start).word().equals(".macro");
        int open = 0;
        for (int i = start; i < lines.size(); i++) {
            String word = lines.get(i).word();
            open += (macro ? word.equals(".macro") : REPEATING.contains(word)) ? 1 : 0;
            open -= (macro ? word.equals(".endm") || word.equals(".endmacro") : word.equals(".endr")) ? 1 : 0;
            if (open == 0) {
                return i;
            }
        }
        throw new InputError("its " + (macro ? ".endm" : ".endr") + " is missing");
    }

    /** Defines a macro or carries out a repetition. */
    private boolean define(Line line, List<Line> body, int depth) {
        if (line.word().startsWith(".rep")) {
            long count = assembler.constant(line, line.rest());
            limit(count);
            for (long i = 0; i < count; i++) {
                if (!expand(body, Map.of(), depth)) {
                    return false;
                }
            }
            return true;
        }
        Line named = line.with(line.rest());
        String name = Line.name(named.first());
        String rest = named.rest().replaceFirst("^,\\s*", "");
        if (line.word().equals(".macro")) {
            if (macros.put(name, new Macro(Macro.arguments(rest), List.copyOf(body))) != null) {
                throw new InputError("the macro '" + name + "' is defined twice");
            }
            return true;
        }
        for (String value : rest.isEmpty()
                ? List.of("")
                : line.word().equals(".irp")
                        ? Macro.arguments(rest)
                        : List.of(Macro.unquoted(rest).split(""))) {
            if (!expand(body, Map.of(name, Macro.unquoted(value)), depth)) {
                return false;
            }
        }
        return true;
    }

    private boolean expand(List<Line> body, Map<String, String> values, int depth) {
        LineSplitter splitter = new LineSplitter(assembler.syntax());
        limit(++added);
        for (Line line : body) {
            String text = values.isEmpty() ? line.text() : Macro.substitute(line.text(), values);
            added += text.length();
            limit(added);
            splitter.add(line.with(text), false);
        }
        return read(splitter.lines(), depth + 1);
    }

    /** Whether a line is one of those that make up a condition. */
    private boolean decides(Line line, String word, Deque<Condition> conditions) {
        if (word.startsWith(".if")) {
            boolean reached = conditions.isEmpty() || conditions.getFirst().active;
            boolean holds = reached && holds(line, word.substring(3));
            conditions.push(new Condition(line, holds, holds || !reached));
            return true;
        }
        if (!word.equals(".else") && !word.equals(".elseif") && !word.equals(".endif")) {
            return false;
        }
        if (conditions.isEmpty()) {
            throw new InputError("its .if is missing");
        }
        Condition last = conditions.pop();
        if (!word.equals(".endif")) {
            boolean holds = !last.decided && (word.equals(".else") || holds(line, ""));
            conditions.push(new Condition(last.line, holds, holds || last.decided));
        }
        return true;
    }

    private boolean holds(Line line, String test) {
        return switch (test) {
            case "def" -> assembler.symbols.isDefined(Line.name(line.rest()));
            case "ndef", "notdef" -> !holds(line, "def");
            case "b" -> line.rest().isEmpty();
            case "nb" -> !holds(line, "b");
            case "c", "eqs" -> {
                List<String> texts = line.operands();
                if (texts.size() != 2) {
                    throw new InputError("it compares two texts");
                }
                yield texts.get(0).equals(texts.get(1));
            }
            case "nc", "nes" -> !holds(line, "c");
            case "", "ne" -> assembler.constant(line, line.rest()) != 0;
            case "eq" -> !holds(line, "ne");
            case "gt" -> assembler.constant(line, line.rest()) > 0;
            case "le" -> !holds(line, "gt");
            case "lt" -> assembler.constant(line, line.rest()) < 0;
            case "ge" -> !holds(line, "lt");
            default -> throw new InputError("the assembler does not know the directive '.if" + test + "'");
        };
    }
}
