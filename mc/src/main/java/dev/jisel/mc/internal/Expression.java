package dev.jisel.mc.internal;

import dev.jisel.ir.InputError;
import java.util.List;
import java.util.Locale;

/** Evaluates one expression, with the operators of GNU's assembler. */
final class Expression {
    private static final int DEEPEST = 200;

    /** The operators, from those that bind most loosely. */
    private static final List<List<String>> LEVELS = List.of(
            List.of("||"),
            List.of("&&"),
            List.of("==", "!=", "<>", "<=", ">=", "<", ">"),
            List.of("+", "-"),
            List.of("|", "&", "^", "!"),
            List.of("*", "/", "%", "<<", ">>"));

    private final String text;
    private final Reading statement;
    private final boolean loosely;
    private int at;
    private int depth;

    /** A loose evaluation takes distances as they are before the linker deletes bytes. */
    Expression(String text, Reading statement, boolean loosely) {
        this.text = text;
        this.statement = statement;
        this.loosely = loosely;
    }

    Term evaluate() {
        Term value = binary(0);
        if (peek() != 0) {
            throw malformed();
        }
        return value;
    }

    private InputError malformed() {
        return new InputError(text.isBlank() ? "an expression is missing" : "'" + text + "' is not an expression");
    }

    /** The next character that is no space, or 0 at the end. */
    private char peek() {
        while (at < text.length() && Character.isWhitespace(text.charAt(at))) {
            at++;
        }
        return at < text.length() ? text.charAt(at) : 0;
    }

    private void expect(char wanted) {
        if (peek() != wanted) {
            throw malformed();
        }
        at++;
    }

    private Term binary(int loosest) {
        Term left = unary();
        while (peek() != 0) {
            String pair = text.substring(at, Math.min(at + 2, text.length()));
            String operator = level(pair) >= 0 ? pair : pair.substring(0, 1);
            int level = level(operator);
            if (level < loosest) {
                break;
            }
            at += operator.length();
            Term right = binary(level + 1);
            left = operator.equals("+") || operator.equals("-")
                    ? statement.fold(left.add(operator.equals("+") ? right : right.negated()), loosely)
                    : Term.of(compute(operator, left.number(), right.number()));
        }
        return left;
    }

    private static int level(String operator) {
        int level = LEVELS.size() - 1;
        while (level >= 0 && !LEVELS.get(level).contains(operator)) {
            level--;
        }
        return level;
    }

    /** A comparison that holds gives all ones. */
    private static long compute(String operator, long left, long right) {
        if (right == 0 && (operator.equals("/") || operator.equals("%"))) {
            throw new InputError("it divides by zero");
        }
        return switch (operator) {
            case "||" -> left != 0 || right != 0 ? 1 : 0;
            case "&&" -> left != 0 && right != 0 ? 1 : 0;
            case "==" -> left == right ? -1 : 0;
            case "!=", "<>" -> left != right ? -1 : 0;
            case "<=" -> left <= right ? -1 : 0;
            case ">=" -> left >= right ? -1 : 0;
            case "<" -> left < right ? -1 : 0;
            case ">" -> left > right ? -1 : 0;
            case "|" -> left | right;
            case "&" -> left & right;
            case "^" -> left ^ right;
            case "!" -> left | ~right;
            case "*" -> left * right;
            case "/" -> left / right;
            case "%" -> left % right;
            default -> {
                if (right >>> 6 != 0) {
                    throw new InputError("it shifts by " + right + " bits");
                }
                yield operator.equals("<<") ? left << right : left >>> right;
            }
        };
    }

    private Term unary() {
        if (++depth > DEEPEST) {
            throw new InputError("the expression is nested more than " + DEEPEST + " deep");
        }
        char first = peek();
        int start = at++;
        Term value = switch (first) {
            case '+' -> unary();
            case '-' -> unary().negated();
            case '~' -> Term.of(~unary().number());
            case '!' -> Term.of(unary().number() == 0 ? 1 : 0);
            case '(' -> enclosed();
            case '%' -> {
                String modifier = word();
                expect('(');
                yield modified(modifier, enclosed());
            }
            case ':' -> {
                String modifier = word();
                expect(':');
                yield modified(modifier, binary(0));
            }
            case '\'' -> {
                at = Line.endOfLiteral(text, start);
                String character = DataDirectives.unescaped(text.substring(start + 1, at));
                if (character.isEmpty()) {
                    throw malformed();
                }
                yield Term.of(character.charAt(0));
            }
            case '"' -> {
                at = Line.endOfLiteral(text, start);
                yield suffixed(statement.symbol(Line.name(text.substring(start, at))));
            }
            default -> {
                at = start;
                yield named(word());
            }
        };
        depth--;
        return value;
    }

    private Term enclosed() {
        Term value = binary(0);
        expect(')');
        return value;
    }

    private String word() {
        int start = at;
        at = Line.endOfName(text, start);
        if (at == start) {
            throw malformed();
        }
        return text.substring(start, at);
    }

    private Term named(String word) {
        if (!Character.isDigit(word.charAt(0))) {
            if (peek() != '(') {
                return suffixed(word.equals(".") ? statement.here() : statement.symbol(word));
            }
            at++;
            return modified(word, enclosed());
        }
        int last = word.length() - 1;
        if ((word.endsWith("b") || word.endsWith("f"))
                && word.chars().filter(Character::isDigit).count() == last) {
            return suffixed(statement.numbered(word.substring(0, last), word.endsWith("f")));
        }
        while (word.charAt(last) == 'U' || word.charAt(last) == 'L') {
            last--;
        }
        String prefix = word.substring(0, Math.min(2, last + 1)).toLowerCase(Locale.ROOT);
        int radix = prefix.equals("0x") ? 16 : prefix.equals("0b") ? 2 : prefix.startsWith("0") ? 8 : 10;
        try {
            return Term.of(Long.parseUnsignedLong(word, radix == 16 || radix == 2 ? 2 : 0, last + 1, radix));
        } catch (NumberFormatException error) {
            throw new InputError("'" + word + "' is not a number of up to 64 bits");
        }
    }

    private Term suffixed(Term symbol) {
        if (peek() != '@') {
            return symbol;
        }
        at++;
        if (symbol.plus() == null
                || symbol.minus() != null
                || !symbol.modifier().isEmpty()) {
            throw malformed();
        }
        return new Term(symbol.plus(), null, symbol.offset(), word().toUpperCase(Locale.ROOT));
    }

    private Term modified(String word, Term value) {
        String modifier = word.toLowerCase(Locale.ROOT);
        if (value.isNumber()) {
            return Term.of(statement.reader.apply(modifier, value.offset()));
        }
        return value.plus() == null
                ? new Term(value.minus(), null, -value.offset(), "neg_" + modifier)
                : new Term(
                        value.plus(),
                        value.minus(),
                        value.offset(),
                        value.modifier().isEmpty() ? modifier : value.modifier() + "_" + modifier);
    }
}
