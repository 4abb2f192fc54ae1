package dev.jisel.ir.internal;

import dev.jisel.ir.InputError;

/** Finds the end of a piece of text without cutting it into tokens. */
final class Skipper {
    private static final byte OPEN = 1;
    private static final byte CLOSE = 2;
    private static final byte QUOTE = 3;
    private static final byte COMMENT = 4;
    private static final byte MARK = 5;
    private static final String BLOCK_ADDRESS = "blockaddress";
    private static final byte[] BRACKETS = roles("([{<", ")]}>", "");
    private static final byte[] METADATA = roles("({", ")}", "!");
    /** Few words in a body have a k, so that is the letter by which to spot {@code blockaddress}. */
    private static final byte[] BODY = roles("{", "}", "k");

    private Skipper() {}

    private static byte[] roles(String open, String close, String marks) {
        byte[] roles = new byte[256];
        for (int i = 0; i < open.length(); i++) {
            roles[open.charAt(i)] = OPEN;
            roles[close.charAt(i)] = CLOSE;
        }
        for (int i = 0; i < marks.length(); i++) {
            roles[marks.charAt(i)] = MARK;
        }
        roles['"'] = QUOTE;
        roles[';'] = COMMENT;
        roles['/'] = COMMENT;
        return roles;
    }

    static int afterBrackets(byte[] text, int open) {
        return skip(text, open, BRACKETS, new IntList());
    }

    /** Skips a metadata node, and notes the offset of each reference to a numbered node. */
    static int afterMetadata(byte[] text, int open, IntList references) {
        return skip(text, open, METADATA, references);
    }

    /** Skips a function body, and notes each offset where a block address may start. */
    static int afterBody(byte[] text, int open, IntList blockAddresses) {
        return skip(text, open, BODY, blockAddresses);
    }

    private static int skip(byte[] text, int open, byte[] roles, IntList marks) {
        int depth = 0;
        int p = open;
        while ((p = nextWithRole(text, p, roles)) < text.length) {
            switch (roles[text[p] & 0xFF]) {
                case OPEN -> {
                    depth++;
                    p++;
                }
                case CLOSE -> {
                    p++;
                    if (--depth == 0) {
                        return p;
                    }
                }
                case QUOTE -> p = afterString(text, p);
                case COMMENT -> p = afterComment(text, p);
                default -> mark(text, p++, marks);
            }
        }
        throw new InputError(open, "the file ends before this '" + (char) text[open] + "' is closed");
    }

    private static int nextWithRole(byte[] text, int from, byte[] roles) {
        for (int p = from; p < text.length; p++) {
            if (roles[text[p] & 0xFF] != 0) {
                return p;
            }
        }
        return text.length;
    }

    private static void mark(byte[] text, int p, IntList marks) {
        if (text[p] == '!') {
            if (p + 1 < text.length && text[p + 1] >= '0' && text[p + 1] <= '9') {
                marks.add(p);
            }
            return;
        }
        int start = p - "bloc".length();
        if (start < 1 || start + BLOCK_ADDRESS.length() > text.length) {
            return;
        }
        for (int i = 0; i < BLOCK_ADDRESS.length(); i++) {
            if (text[start + i] != BLOCK_ADDRESS.charAt(i)) {
                return;
            }
        }
        if (!Lexer.isNameByte(text[start - 1]) && "%@!#".indexOf(text[start - 1]) < 0) {
            marks.add(start);
        }
    }

    static int afterString(byte[] text, int quote) {
        for (int p = quote + 1; p < text.length; p++) {
            if (text[p] == '"') {
                return p + 1;
            }
        }
        throw new InputError(quote, "the file ends before this string is closed");
    }

    /** Skips a comment of either kind, or a lone slash. */
    static int afterComment(byte[] text, int start) {
        int p = start + 1;
        if (text[start] == ';') {
            while (p < text.length && text[p] != '\n' && text[p] != '\r') {
                p++;
            }
            return p;
        }
        if (p == text.length || text[p] != '*') {
            return p;
        }
        for (p += 2; p < text.length; p++) {
            if (text[p] == '/' && text[p - 1] == '*') {
                return p + 1;
            }
        }
        throw new InputError(start, "the file ends before this comment is closed");
    }
}
