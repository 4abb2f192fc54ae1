package dev.jisel.ir;

import java.nio.charset.StandardCharsets;
import java.util.HexFormat;

/**
 * Names in IR are sequences of bytes that need not be valid in any encoding. The model holds them as strings with one
 * character for each byte (ISO 8859-1), so that they reach the object file unchanged.
 */
public final class Names {
    private Names() {}

    /** The name as IR spells it after {@code @} or {@code %}: bare if it can be, else in quotes, and always ASCII. */
    public static String quoted(String name) {
        boolean bare = !name.isEmpty();
        boolean digits = true;
        for (int i = 0; i < name.length(); i++) {
            char c = name.charAt(i);
            bare &= (c < 128 && Character.isLetterOrDigit(c)) || "-$._".indexOf(c) >= 0;
            digits &= c >= '0' && c <= '9';
        }
        return bare && (digits || !Character.isDigit(name.charAt(0))) ? name : stringLiteral(name);
    }

    /** The bytes in quotes, with IR's {@code \XX} escapes. */
    public static String stringLiteral(String bytes) {
        StringBuilder text = new StringBuilder("\"");
        for (int i = 0; i < bytes.length(); i++) {
            char c = bytes.charAt(i);
            if (c < ' ' || c > '~' || c == '"' || c == '\\') {
                text.append('\\').append(HexFormat.of().withUpperCase().toHexDigits((byte) c));
            } else {
                text.append(c);
            }
        }
        return text.append('"').toString();
    }

    /** The name whose bytes are the UTF-8 of a text. */
    public static String encode(String text) {
        return new String(text.getBytes(StandardCharsets.UTF_8), StandardCharsets.ISO_8859_1);
    }

    /** The name for people to read, with its bytes taken as UTF-8. */
    public static String display(String name) {
        return new String(name.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
    }
}
