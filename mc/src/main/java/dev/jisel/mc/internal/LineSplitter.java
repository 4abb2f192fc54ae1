package dev.jisel.mc.internal;

import dev.jisel.codegen.spi.AssemblyReader;
import dev.jisel.ir.InputError;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Splits assembly text into labels and statements, and drops its comments. */
final class LineSplitter {
    private final AssemblyReader.Syntax syntax;
    private final List<Line> lines = new ArrayList<>();
    private final StringBuilder statement = new StringBuilder();

    /** Where a comment in the style of C began, while that goes on. */
    private @Nullable Line comment;

    LineSplitter(AssemblyReader.Syntax syntax) {
        this.syntax = syntax;
    }

    /** Adds text that ends with a line. If it is numbered, each further line in it gets the next number. */
    LineSplitter add(Line source, boolean numbered) {
        int number = source.number();
        for (String text : source.text().split("\n", -1)) {
            addLine(new Line(text, source.position(), numbered ? number++ : number));
        }
        return this;
    }

    private void addLine(Line line) {
        String text = line.text();
        boolean blank = statement.toString().isBlank();
        boolean named = true;
        for (int i = 0; i < text.length(); ) {
            char c = text.charAt(i);
            int next = comment != null ? i + 1 : Line.endOfLiteral(text, i);
            if (text.startsWith(comment != null ? "*/" : "/*", i)) {
                comment = comment != null ? null : line;
                statement.append(' ');
                next = i + 2;
            } else if (comment != null) {
                next = i + 1;
            } else if (text.startsWith(syntax.comment(), i) || text.startsWith("//", i) || (c == '#' && blank)) {
                break;
            } else if (c == syntax.separator() || (c == ':' && named && !blank && endsLabel(text, i))) {
                statement.replace(0, statement.length(), statement.toString().strip() + (c == ':' ? ":" : ""));
                end(line);
                blank = true;
                named = true;
            } else {
                statement.append(text, i, next);
                // A label is one name, which may hold a macro's parameter.
                boolean space = Character.isWhitespace(c);
                named &= space
                        || ((Line.isInName(c) || "\"\\()@".indexOf(c) >= 0)
                                && (blank
                                        || !Character.isWhitespace(
                                                statement.charAt(statement.length() - (next - i) - 1))));
                blank &= space;
            }
            i = next;
        }
        if (comment == null) {
            end(line);
        }
    }

    /** Behind a space, a colon may also start a modifier. */
    private static boolean endsLabel(String text, int colon) {
        return colon == 0
                || !Character.isWhitespace(text.charAt(colon - 1))
                || !text.startsWith(":", Line.endOfName(text, colon + 1));
    }

    private void end(Line line) {
        String text = statement.toString().strip();
        statement.setLength(0);
        if (!text.isEmpty()) {
            lines.add(line.with(text));
        }
    }

    List<Line> lines() {
        if (comment != null) {
            throw comment.blame(new InputError("the comment does not end"));
        }
        return lines;
    }
}
