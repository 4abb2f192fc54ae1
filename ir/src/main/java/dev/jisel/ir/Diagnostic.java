package dev.jisel.ir;

/**
 * A message about a place in a source file.
 *
 * @param line counted from 1, or 0 if the message is about the whole file
 * @param column counted from 1 in characters (code points), or 0 if the message is about the whole file
 * @param sourceLine the whole line, without its ending
 */
public record Diagnostic(Severity severity, String file, int line, int column, String message, String sourceLine) {
    private static final int WINDOW = 160;
    private static final String CUT = "...";

    /** Whether the input is refused. */
    public enum Severity {
        ERROR,
        WARNING
    }

    /** {@code FILE:LINE:COLUMN: error: message}, then the source line and a caret, with no final line break. */
    @Override
    public String toString() {
        StringBuilder text = new StringBuilder();
        appendPrintable(text, file);
        if (line > 0) {
            text.append(':').append(line).append(':').append(column);
        }
        text.append(severity == Severity.ERROR ? ": error: " : ": warning: ");
        appendPrintable(text, message);
        if (line > 0) {
            appendExcerpt(text);
        }
        return text.toString();
    }

    private void appendExcerpt(StringBuilder text) {
        int length = sourceLine.codePointCount(0, sourceLine.length());
        int caret = Math.max(0, Math.min(column - 1, length));
        int from = Math.max(0, Math.min(caret - WINDOW / 2, length - WINDOW));
        int to = Math.min(length, from + WINDOW);
        StringBuilder indent = new StringBuilder(from > 0 ? " ".repeat(CUT.length()) : "");
        text.append('\n').append(from > 0 ? CUT : "");
        int offset = sourceLine.offsetByCodePoints(0, from);
        for (int i = from; i < to; i++) {
            int c = sourceLine.codePointAt(offset);
            offset += Character.charCount(c);
            text.appendCodePoint(printable(c));
            if (i < caret) {
                indent.append(c == '\t' ? "\t" : " ".repeat(cells(printable(c))));
            }
        }
        text.append(to < length ? CUT : "").append('\n').append(indent).append('^');
    }

    /** A message may span lines of its own accord. */
    private static void appendPrintable(StringBuilder text, String words) {
        words.codePoints().forEach(c -> text.appendCodePoint(c == '\n' ? c : printable(c)));
    }

    private static int printable(int c) {
        return c != '\t' && (Character.isISOControl(c) || Character.getType(c) == Character.FORMAT) ? '?' : c;
    }

    /** How many cells of a terminal the character takes. */
    private static int cells(int c) {
        if (Character.getType(c) == Character.NON_SPACING_MARK) {
            return 0;
        }
        boolean wide = (c >= 0x2E80 && c <= 0xD7A3) || (c >= 0xFF01 && c <= 0xFF60) || (c >= 0x1F300 && c <= 0x3FFFD);
        return wide ? 2 : 1;
    }
}
