package dev.jisel.mc.internal;

import dev.jisel.ir.InputError;
import dev.jisel.ir.Names;
import dev.jisel.ir.internal.AssemblyError;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.IntPredicate;

/**
 * The text of one statement or label, and where it comes from.
 *
 * @param position the place in the module of the inline assembly, or of the line of module-level assembly
 * @param number the line within the template of inline assembly; else 0
 */
record Line(String text, int position, int number) {
    private static final int SHOWN = 100;

    static boolean isInName(char c) {
        return c >= 128 || Character.isLetterOrDigit(c) || c == '_' || c == '.' || c == '$';
    }

    static int endOfName(String text, int start) {
        int end = start;
        while (end < text.length() && isInName(text.charAt(end))) {
            end++;
        }
        return end;
    }

    /** The end of the string or the character literal that starts here; for anything else, the next position. */
    static int endOfLiteral(String text, int start) {
        int end = start + 1;
        if (text.charAt(start) == '\'' && end < text.length()) {
            end += text.charAt(end) == '\\' ? 2 : 1;
            return Math.min(text.length(), text.startsWith("'", end) ? end + 1 : end);
        }
        while (text.charAt(start) == '"' && end < text.length() && text.charAt(end) != '\n') {
            if (text.charAt(end) == '"') {
                return end + 1;
            }
            end += text.charAt(end) == '\\' ? 2 : 1;
        }
        return Math.min(text.length(), end);
    }

    /** Splits a text at those of the given positions that lie in no brackets and no literal. */
    static List<String> split(String text, IntPredicate separates) {
        List<String> parts = new ArrayList<>();
        int depth = 0;
        int start = 0;
        for (int i = 0; i < text.length(); i = endOfLiteral(text, i)) {
            depth += "([{".indexOf(text.charAt(i)) >= 0 ? 1 : ")]}".indexOf(text.charAt(i)) >= 0 ? -1 : 0;
            if (depth == 0 && separates.test(i)) {
                parts.add(text.substring(start, i).strip());
                start = i + 1;
            }
        }
        if (!text.isBlank()) {
            parts.add(text.substring(start).strip());
        }
        return parts;
    }

    /** A symbol's name, which may be in quotes. */
    static String name(String text) {
        if (text.length() > 2
                && text.startsWith("\"")
                && text.indexOf('"', 1) == text.length() - 1
                && text.indexOf('\\') < 0) {
            return text.substring(1, text.length() - 1);
        }
        if (text.isEmpty() || Character.isDigit(text.charAt(0)) || endOfName(text, 0) < text.length()) {
            throw new InputError("'" + text + "' is not the name of a symbol");
        }
        return text;
    }

    /** The first word as it is written. */
    String first() {
        return text.substring(0, endOfName(text, 0));
    }

    String word() {
        return first().toLowerCase(Locale.ROOT);
    }

    String rest() {
        return text.substring(endOfName(text, 0)).strip();
    }

    List<String> operands() {
        String rest = rest();
        return split(rest, i -> rest.charAt(i) == ',');
    }

    boolean isLabel() {
        return text.length() > 1
                && text.endsWith(":")
                && (text.startsWith("\"") ? endOfLiteral(text, 0) : endOfName(text, 0)) == text.length() - 1;
    }

    Line with(String other) {
        return new Line(other, position, number);
    }

    /** An error of this line, unless it has found its line already. */
    InputError blame(InputError error) {
        if (error.position() != InputError.NO_POSITION || error instanceof AssemblyError) {
            return error;
        }
        String shown = text.length() > SHOWN ? text.substring(0, SHOWN) + "..." : text;
        return new AssemblyError(
                position,
                Names.display((number == 0 ? "in '" : "in line " + number + " of the inline assembly, '")
                        + shown.replace('\t', ' ') + "': " + error.getMessage()));
    }
}
