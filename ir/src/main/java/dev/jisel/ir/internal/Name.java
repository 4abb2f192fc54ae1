package dev.jisel.ir.internal;

import dev.jisel.ir.Names;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/** A name or number, as a range of bytes. A lexer reuses one for all its tokens: {@link #copy} what must last. */
final class Name {
    byte[] bytes;
    int start;
    int end;
    int hash;
    /** The number of {@code %7}, and -1 for a proper name such as {@code %x} or {@code %"7"}. */
    int number = -1;

    Name(byte[] bytes) {
        this.bytes = bytes;
    }

    static int hash(int hash, int nextByte) {
        return hash * 0x01000193 + nextByte;
    }

    static Name numbered(int number) {
        Name name = new Name(new byte[0]);
        name.setNumber(number);
        return name;
    }

    static Name of(String text) {
        byte[] bytes = text.getBytes(StandardCharsets.ISO_8859_1);
        int hash = 0;
        for (byte c : bytes) {
            hash = hash(hash, c);
        }
        Name name = new Name(bytes);
        name.set(bytes, 0, bytes.length, hash);
        return name;
    }

    void setNumber(int number) {
        this.number = number;
        this.hash = number;
    }

    void set(byte[] bytes, int start, int end, int hash) {
        if (this.bytes != bytes) {
            this.bytes = bytes;
        }
        this.start = start;
        this.end = end;
        this.hash = hash;
        this.number = -1;
    }

    Name copy() {
        Name copy = new Name(bytes);
        copy.set(bytes, start, end, hash);
        copy.number = number;
        return copy;
    }

    boolean isEmpty() {
        return number < 0 && start == end;
    }

    boolean matches(Name other) {
        return hash == other.hash
                && number == other.number
                && (number >= 0 || Arrays.equals(bytes, start, end, other.bytes, other.start, other.end));
    }

    /** Whether this is the given proper name, which is ASCII. */
    boolean is(String text) {
        return end - start == text.length() && startsWith(text);
    }

    boolean startsWith(String prefix) {
        if (number >= 0 || end - start < prefix.length()) {
            return false;
        }
        for (int i = 0; i < prefix.length(); i++) {
            if (bytes[start + i] != prefix.charAt(i)) {
                return false;
            }
        }
        return true;
    }

    /** The name as the model holds it. */
    String text() {
        return number >= 0
                ? Integer.toString(number)
                : new String(bytes, start, end - start, StandardCharsets.ISO_8859_1);
    }

    /** The name of a block. A quoted number keeps its quotes, so that it differs from the bare one. */
    String blockName() {
        for (int i = start; number < 0 && i < end; i++) {
            if (bytes[i] < '0' || bytes[i] > '9') {
                return text();
            }
        }
        return number >= 0 ? text() : '"' + text() + '"';
    }

    /** The name for a message. */
    @Override
    public String toString() {
        return Names.display(text());
    }
}
