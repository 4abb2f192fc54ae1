package dev.jisel.ir.internal;

import dev.jisel.ir.InputError;
import dev.jisel.ir.Limits;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;

/** Cuts bytes into tokens, one at a time, and allocates nothing for an ordinary one. */
public final class Lexer {
    private static final boolean[] NAME_BYTES = new boolean[256];
    private static final int LONGEST_QUOTE = 40;
    /** Any number of this many digits fits a long. */
    private static final int SAFE_DIGITS = 18;

    static {
        for (int c = 0; c < NAME_BYTES.length; c++) {
            NAME_BYTES[c] = c >= 128 || Character.isLetterOrDigit(c) || "-$._".indexOf(c) >= 0;
        }
    }

    final byte[] bytes;
    /** The name in a label or after a sigil. */
    final Name name;

    Token token = Token.END;
    Word word = Word.NONE;
    int start;
    int end;
    /** The value of an integer token, modulo 2 to the 64. */
    long integer;

    public Lexer(byte[] bytes) {
        this.bytes = bytes;
        this.name = new Name(bytes);
    }

    public Token token() {
        return token;
    }

    /** The offset of the current token. */
    public int start() {
        return start;
    }

    /** The name in the current label or after its sigil, as the model holds it. */
    public String name() {
        return name.text();
    }

    static boolean isNameByte(int c) {
        return NAME_BYTES[c & 0xFF];
    }

    private static boolean isDigit(int c) {
        return c >= '0' && c <= '9';
    }

    private int at(int position) {
        return position < bytes.length ? bytes[position] : 0;
    }

    /** Makes the first token at or after the position current. */
    public void seek(int position) {
        end = position;
        next();
    }

    public void next() {
        byte[] text = bytes;
        int p = end;
        word = Word.NONE;
        while (p < text.length) {
            int c = text[p];
            if (c == ' ' || c == '\n' || c == '\t' || c == '\r') {
                p++;
            } else if (c == ';' || (c == '/' && at(p + 1) == '*')) {
                p = Skipper.afterComment(text, p);
            } else {
                start = p;
                end = p + 1;
                token = read(c);
                return;
            }
        }
        start = p;
        end = p;
        token = Token.END;
    }

    private Token read(int c) {
        return switch (c) {
            case ',' -> Token.COMMA;
            case '=' -> Token.EQUALS;
            case '*' -> Token.STAR;
            case '|' -> Token.BAR;
            case '(' -> Token.OPEN_PAREN;
            case ')' -> Token.CLOSE_PAREN;
            case '[' -> Token.OPEN_BRACKET;
            case ']' -> Token.CLOSE_BRACKET;
            case '{' -> Token.OPEN_BRACE;
            case '}' -> Token.CLOSE_BRACE;
            case '<' -> Token.LESS;
            case '>' -> Token.GREATER;
            case '%' -> readName(Token.LOCAL);
            case '@' -> readName(Token.GLOBAL);
            case '#' -> readName(Token.GROUP);
            case '^' -> readName(Token.SUMMARY);
            case '!' -> isNameByte(at(end)) ? readName(Token.METADATA) : Token.BANG;
            case '$' -> at(nameEnd(start)) == ':' ? readWord() : readName(Token.COMDAT);
            case '"' -> readString();
            case '0', '1', '2', '3', '4', '5', '6', '7', '8', '9' -> readNumber(start);
            case '-', '+' -> isDigit(at(end)) ? readNumber(end) : readWord();
            default -> readWord();
        };
    }

    private int nameEnd(int from) {
        int p = from;
        while (isNameByte(at(p))) {
            p++;
        }
        return p;
    }

    /** Moves the end over name bytes, and returns their hash. */
    private int scanName(int from) {
        byte[] text = bytes;
        int p = from;
        int hash = 0;
        while (p < text.length && NAME_BYTES[text[p] & 0xFF]) {
            hash = Name.hash(hash, text[p++]);
        }
        end = p;
        return hash;
    }

    private void scanDigits(int from) {
        byte[] text = bytes;
        int p = from;
        long value = 0;
        while (p < text.length && isDigit(text[p])) {
            value = 10 * value + text[p++] - '0';
        }
        end = p;
        integer = value;
    }

    private Token readWord() {
        byte[] text = bytes;
        int p = start;
        long tail = 0;
        while (p < text.length && NAME_BYTES[text[p] & 0xFF]) {
            tail = tail << Byte.SIZE | (text[p++] & 0xFF);
        }
        end = p;
        if (end == start) {
            int c = bytes[start];
            throw error(
                    c > ' ' && c < 127
                            ? "unexpected character '" + (char) c + "'"
                            : "unexpected byte 0x" + HexFormat.of().toHexDigits((byte) c));
        }
        if (at(end) == ':') {
            int hash = scanName(start);
            name.set(bytes, start, end++, hash);
            return Token.LABEL;
        }
        word = Word.of(bytes, start, end, tail);
        return Token.WORD;
    }

    private Token readName(Token kind) {
        int from = end;
        int c = at(from);
        if (isDigit(c)) {
            scanDigits(from);
            if (isNameByte(at(end))) {
                throw error("a name that starts with a digit needs quotes");
            }
            setNumber();
        } else if (c == '"') {
            end = Skipper.afterString(bytes, from);
            setQuotedName(from);
        } else {
            int hash = scanName(from);
            if (end == from) {
                throw error("expected a name after '" + (char) bytes[start] + "'");
            }
            name.set(bytes, from, end, hash);
        }
        return kind;
    }

    private void setNumber() {
        if (end - start > SAFE_DIGITS || integer >= Integer.MAX_VALUE) {
            throw error("the number in " + found() + " is too large");
        }
        name.setNumber((int) integer);
    }

    private void setQuotedName(int quote) {
        byte[] text = unescape(quote + 1, end - 1);
        int hash = 0;
        for (byte c : text) {
            if (c == 0) {
                throw error("a name cannot contain a zero byte");
            }
            hash = Name.hash(hash, c);
        }
        name.set(text, 0, text.length, hash);
    }

    private Token readString() {
        end = Skipper.afterString(bytes, start);
        if (at(end) != ':') {
            return Token.STRING;
        }
        setQuotedName(start);
        end++;
        return Token.LABEL;
    }

    private Token readNumber(int digits) {
        scanDigits(digits);
        int c = at(end);
        if (c == ':' && digits == start) {
            setNumber();
            end++;
            return Token.LABEL;
        }
        if ((c == ':' || isNameByte(c)) && at(nameEnd(end)) == ':') {
            return readWord();
        }
        if (c == 'x' && end == start + 1 && integer == 0 && isNameByte(at(end + 1))) {
            end = nameEnd(end);
            return Token.FLOAT;
        }
        if (c == '.') {
            scanDigits(end + 1);
            int exponent = at(end + 1) == '+' || at(end + 1) == '-' ? end + 2 : end + 1;
            if ((at(end) == 'e' || at(end) == 'E') && isDigit(at(exponent))) {
                scanDigits(exponent);
            }
            return Token.FLOAT;
        }
        if (bytes[start] == '-') {
            integer = -integer;
        }
        return Token.INTEGER;
    }

    private byte[] unescape(int from, int to) {
        byte[] text = new byte[to - from];
        int length = 0;
        int p = from;
        while (p < to) {
            int c = bytes[p++];
            if (c == '\\' && bytes[p] == '\\') {
                p++;
            } else if (c == '\\' && HexFormat.isHexDigit(bytes[p]) && HexFormat.isHexDigit(bytes[p + 1])) {
                c = HexFormat.fromHexDigit(bytes[p]) << 4 | HexFormat.fromHexDigit(bytes[p + 1]);
                p += 2;
            } else if (c == '\r' && bytes[p] == '\n') {
                continue; // A line break in a string means the same however the file was saved.
            }
            text[length++] = (byte) c;
        }
        return length == text.length ? text : Arrays.copyOf(text, length);
    }

    /** The current token as it is written. */
    public String text() {
        return new String(bytes, start, end - start, StandardCharsets.ISO_8859_1);
    }

    /** Whether {@link #integer} is the whole value of the current token. */
    boolean isSmallInteger() {
        return token == Token.INTEGER && end - start <= SAFE_DIGITS;
    }

    /** Whether the current token is the keyword, which must be a literal. */
    public boolean is(String keyword) {
        return word.text == keyword;
    }

    public boolean accept(String keyword) {
        if (word.text != keyword) {
            return false;
        }
        next();
        return true;
    }

    public boolean accept(Token kind) {
        if (token != kind) {
            return false;
        }
        next();
        return true;
    }

    void expect(String keyword) {
        if (!accept(keyword)) {
            throw expected("'" + keyword + "'");
        }
    }

    void expect(Token kind) {
        require(kind);
        next();
    }

    /** Checks the current token and stays on it. */
    void require(Token kind) {
        if (token != kind) {
            throw expected(kind.description);
        }
    }

    /** Takes a comma unless metadata attachments follow it. */
    boolean acceptOperandComma() {
        if (token != Token.COMMA || (at(end) == ' ' && at(end + 1) == '!')) {
            return false;
        }
        int comma = start;
        next();
        if (token != Token.METADATA) {
            return true;
        }
        seek(comma);
        return false;
    }

    /** Reads a string, with one character for each byte. */
    String string() {
        require(Token.STRING);
        String value = new String(unescape(start + 1, end - 1), StandardCharsets.ISO_8859_1);
        next();
        return value;
    }

    /** Reads a number from 0 to the limit. */
    long unsigned(String what, long limit) {
        if (token != Token.INTEGER || bytes[start] == '-') {
            throw expected(what);
        }
        long value = integer;
        if (end - start > SAFE_DIGITS + 1 || value < 0 || value > limit) {
            throw error(found() + " is past the limit of " + limit + " for " + what);
        }
        next();
        return value;
    }

    long alignment() {
        int position = start;
        long alignment = unsigned("an alignment", Limits.ALIGNMENT);
        if (Long.bitCount(alignment) != 1) {
            throw new InputError(position, "the alignment " + alignment + " is not a power of two");
        }
        return alignment;
    }

    /** Skips a bracket of the given kind and all up to its partner. */
    void skipBracketed(Token open) {
        require(open);
        seek(Skipper.afterBrackets(bytes, start));
    }

    InputError error(String message) {
        return new InputError(start, message);
    }

    InputError expected(String what) {
        return error("expected " + what + ", found " + found());
    }

    InputError unsupported(String what) {
        return error(what + " is not supported");
    }

    /** The current token, for a message. */
    String found() {
        if (token == Token.END) {
            return token.description;
        }
        String text = new String(bytes, start, Math.min(end - start, LONGEST_QUOTE), StandardCharsets.UTF_8);
        return "'" + text.replace('\n', ' ') + (end - start > LONGEST_QUOTE ? "...'" : "'");
    }
}
