package dev.jisel.examples.sprout;

import dev.jisel.examples.sprout.Routine.Op;
import dev.jisel.examples.sprout.Routine.Step;
import java.math.BigInteger;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Turns a program into routines, by recursive descent. */
final class Parser {
    private static final Pattern TOKEN = Pattern.compile("#.*|\"[^\"\n]*\"|\\w+|==|[^\\s\uFEFF]");

    /** From the loosest to the tightest. */
    private static final List<Map<String, Op>> OPERATORS = List.of(
            Map.of("<", Op.LESS, "==", Op.EQUAL),
            Map.of("+", Op.ADD, "-", Op.SUBTRACT),
            Map.of("*", Op.MULTIPLY, "/", Op.DIVIDE, "%", Op.REMAINDER));

    private final List<String> tokens;
    private final Map<String, Routine> routines = new HashMap<>();
    private Routine routine = new Routine("");
    private int next;

    private Parser(String text) {
        tokens = TOKEN.matcher(text)
                .results()
                .map(MatchResult::group)
                .filter(token -> !token.startsWith("#"))
                .toList();
    }

    /** Returns the routine {@code main}, from which the others are reached. */
    static Routine parse(String text) {
        Parser parser = new Parser(text);
        Routine main = parser.routines.computeIfAbsent("main", Routine::new);
        while (parser.next < parser.tokens.size()) {
            parser.function();
        }
        for (Routine routine : parser.routines.values()) {
            if (routine.steps.isEmpty()) {
                throw new SproutError("'" + routine + "' is not defined");
            }
        }
        return main;
    }

    private void function() {
        expect("fn");
        routine = routines.computeIfAbsent(name(), Routine::new);
        if (!routine.steps.isEmpty()) {
            throw new SproutError("'" + routine + "' is defined twice");
        }
        expect("(");
        routine.parameters = list(() -> routine.locals.add(name()));
        block();
        constant(BigInteger.ZERO);
        emit(Op.RETURN, 0);
    }

    private void block() {
        expect("{");
        while (!accept("}")) {
            statement();
        }
    }

    private void statement() {
        int start = routine.steps.size();
        boolean loop = accept("while");
        if (loop || accept("if")) {
            expression(0);
            int test = emit(Op.JUMP_IF_ZERO, 0);
            block();
            int leave = emit(Op.JUMP, start);
            land(test);
            if (!loop) {
                if (accept("else")) {
                    block();
                }
                land(leave);
            }
        } else if (peek(1).equals("=")) {
            String name = name();
            expect("=");
            expression(0);
            if (!routine.locals.contains(name)) {
                routine.locals.add(name);
            }
            emit(Op.STORE, routine.locals.indexOf(name));
            expect(";");
        } else {
            Op use = accept("return") ? Op.RETURN : accept("print") ? Op.PRINT : Op.DROP;
            expression(0);
            emit(use, 0);
            expect(";");
        }
    }

    private void expression(int level) {
        if (level == OPERATORS.size()) {
            operand();
            while (accept("(")) {
                emit(Op.CALL, list(() -> expression(0)));
            }
            return;
        }
        expression(level + 1);
        for (Op op = OPERATORS.get(level).get(peek(0));
                op != null;
                op = OPERATORS.get(level).get(peek(0))) {
            next++;
            expression(level + 1);
            emit(op, 0);
        }
    }

    private void operand() {
        String token = peek(0);
        if (accept("(")) {
            expression(0);
            expect(")");
        } else if (token.matches("\\d+|\".*\"")) {
            next++;
            constant(token.startsWith("\"") ? token.substring(1, token.length() - 1) : new BigInteger(token));
        } else if (routine.locals.contains(token)) {
            emit(Op.LOAD, routine.locals.indexOf(name()));
        } else {
            constant(routines.computeIfAbsent(name(), Routine::new));
        }
    }

    /** Reads items with commas between them, and the closing parenthesis. Returns their number. */
    private int list(Runnable item) {
        int count = 0;
        while (!accept(")")) {
            if (count++ > 0) {
                expect(",");
            }
            item.run();
        }
        return count;
    }

    private void constant(Object value) {
        emit(Op.CONSTANT, routine.constants.size());
        routine.constants.add(value);
    }

    private int emit(Op op, int operand) {
        routine.steps.add(new Step(op, operand));
        return routine.steps.size() - 1;
    }

    /** Lets a jump lead to the next step. */
    private void land(int jump) {
        routine.steps.set(jump, new Step(routine.steps.get(jump).op(), routine.steps.size()));
    }

    private String peek(int ahead) {
        return next + ahead < tokens.size() ? tokens.get(next + ahead) : "the end";
    }

    private boolean accept(String token) {
        boolean found = peek(0).equals(token);
        next += found ? 1 : 0;
        return found;
    }

    private void expect(String token) {
        if (!accept(token)) {
            throw unexpected("'" + token + "'");
        }
    }

    private String name() {
        if (!peek(0).matches("[a-zA-Z_]\\w*")) {
            throw unexpected("a name");
        }
        return tokens.get(next++);
    }

    private SproutError unexpected(String wanted) {
        return new SproutError(
                "expected " + wanted + ", found " + peek(0) + (routine.name.isEmpty() ? "" : " in " + routine));
    }
}
