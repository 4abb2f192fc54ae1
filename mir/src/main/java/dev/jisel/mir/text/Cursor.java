package dev.jisel.mir.text;

import dev.jisel.ir.InputError;
import dev.jisel.ir.Limits;
import dev.jisel.mir.Symbol;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/** A place in MIR text. Blanks between tokens are skipped; line breaks are not. */
final class Cursor {
    /** Enough for the widest integer, in decimal. */
    private static final int MOST_DIGITS = Limits.INTEGER_BITS / 3;

    private final byte[] bytes;
    private final int end;
    private int at;

    Cursor(byte[] bytes, int start, int end) {
        this.bytes = bytes;
        this.at = start;
        this.end = end;
    }

    /** The offset of the next token. */
    int position() {
        while (at < end && (bytes[at] == ' ' || bytes[at] == '\t')) {
            at++;
        }
        return at;
    }

    void moveTo(int position) {
        at = position;
    }

    /** The first byte of the next token, or -1 at the end. */
    int peek() {
        return position() < end ? bytes[at] & 0xFF : -1;
    }

    InputError error(String message) {
        return new InputError(position(), message);
    }

    boolean atEnd() {
        return peek() < 0;
    }

    boolean atLineEnd() {
        int c = peek();
        return c < 0 || c == '\n' || c == '\r' || c == ';' || c == '#';
    }

    /** Whether the next token stands in the first column. */
    boolean atMargin() {
        return position() == 0 || bytes[at - 1] == '\n' || bytes[at - 1] == '\r';
    }

    /** Goes on to the first token of the next line that has one. */
    void skipLine() {
        do {
            while (at < end && bytes[at] != '\n' && bytes[at] != '\r') {
                at++;
            }
            at = Math.min(at + 1, end);
        } while (!atEnd() && atLineEnd());
    }

    void endLine() {
        if (!atLineEnd()) {
            throw error("expected the end of the line");
        }
        skipLine();
    }

    boolean lookingAt(String text) {
        if (position() + text.length() > end) {
            return false;
        }
        for (int i = 0; i < text.length(); i++) {
            if (bytes[at + i] != text.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    boolean accept(String text) {
        boolean found = lookingAt(text);
        at += found ? text.length() : 0;
        return found;
    }

    void expect(String text) {
        if (!accept(text)) {
            throw error("expected '" + text + "'");
        }
    }

    String word(String what) {
        int start = position();
        while (at < end && bytes[at] > 0 && (Character.isLetterOrDigit(bytes[at]) || "-$._".indexOf(bytes[at]) >= 0)) {
            at++;
        }
        if (at == start) {
            throw error("expected " + what);
        }
        return new String(bytes, start, at - start, StandardCharsets.ISO_8859_1);
    }

    <T extends Enum<T>> T word(String what, T[] constants) {
        int start = position();
        String word = word("a " + what);
        for (T constant : constants) {
            if (Syntax.word(constant).equals(word)) {
                return constant;
            }
        }
        throw new InputError(start, "unknown " + what + " '" + word + "'");
    }

    /** A word, or any bytes in quotes. */
    String name() {
        int start = position();
        if (!accept("\"")) {
            return word("a name");
        }
        StringBuilder name = new StringBuilder();
        for (; at < end && bytes[at] != '"' && bytes[at] != '\n' && bytes[at] != '\r'; at++) {
            if (bytes[at] != '\\') {
                name.append((char) (bytes[at] & 0xFF));
            } else if (at + 2 < end && HexFormat.isHexDigit(bytes[at + 1]) && HexFormat.isHexDigit(bytes[at + 2])) {
                name.append(
                        (char) (HexFormat.fromHexDigit(bytes[at + 1]) << 4 | HexFormat.fromHexDigit(bytes[at + 2])));
                at += 2;
            } else {
                throw error("expected two hexadecimal digits after '\\'");
            }
        }
        if (!accept("\"")) {
            throw new InputError(start, "the name has no closing quote");
        }
        return name.toString();
    }

    Symbol symbol() {
        Symbol.Reach reach = peek() == '@' ? Symbol.Reach.PREEMPTIBLE : word("symbol reach", Symbol.Reach.values());
        expect("@");
        return new Symbol(name(), reach);
    }

    BigInteger wideNumber() {
        boolean negative = accept("-");
        int radix = accept("0x") ? 16 : 10;
        int start = position();
        while (at < end && bytes[at] > 0 && Character.digit(bytes[at], radix) >= 0) {
            at++;
        }
        if (at == start || at - start > MOST_DIGITS) {
            throw new InputError(start, at == start ? "expected a number" : "the number is too long");
        }
        BigInteger value = new BigInteger(new String(bytes, start, at - start, StandardCharsets.ISO_8859_1), radix);
        return negative ? value.negate() : value;
    }

    long number(long least, long most) {
        int start = position();
        BigInteger value = wideNumber();
        if (value.bitLength() >= Long.SIZE || value.longValue() < least || value.longValue() > most) {
            throw new InputError(start, "expected a number from " + least + " to " + most);
        }
        return value.longValue();
    }

    int count(int least, int most) {
        return (int) number(least, most);
    }

    int powerOfTwo(int most) {
        int start = position();
        int value = count(1, most);
        if (Integer.bitCount(value) != 1) {
            throw new InputError(start, "expected a power of two");
        }
        return value;
    }

    int alignment() {
        return powerOfTwo(1 << 30);
    }
}
