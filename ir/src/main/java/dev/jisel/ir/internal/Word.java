package dev.jisel.ir.internal;

import dev.jisel.ir.Condition;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Instruction.Kind;
import dev.jisel.ir.IntType;
import dev.jisel.ir.Limits;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.Type;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A keyword, with all that it can mean worked out once. */
final class Word {
    private static final Map<String, Kind> OPCODES = new HashMap<>();
    private static final Map<String, Type> TYPES = new HashMap<>();
    private static final Map<String, Condition> INTEGER_CONDITIONS = new HashMap<>();
    private static final Map<String, Condition> FLOAT_CONDITIONS = new HashMap<>();

    static {
        for (Kind kind : Kind.values()) {
            OPCODES.put(kind.toString(), kind);
        }
        for (Type type : FloatType.values()) {
            TYPES.put(type.toString(), type);
        }
        for (Type type : SpecialType.values()) {
            TYPES.put(type.toString(), type);
        }
        TYPES.put("ptr", PointerType.PTR);
        for (Condition condition : Condition.values()) {
            (condition.isFloat() ? FLOAT_CONDITIONS : INTEGER_CONDITIONS).put(condition.toString(), condition);
        }
    }

    /** Stands for every token that is not a word. */
    static final Word NONE = new Word(new byte[0], 0);

    private static final int CACHE_BITS = 12;
    private static final int PROBES = 4;
    private static final int LONGEST_CACHED = 64;
    /** Threads share this without a lock: a word has only final fields, and a lost update only costs a miss. */
    private static final @Nullable Word[] CACHE = new Word[1 << CACHE_BITS];

    /** Interned, so that it is identical to an equal literal. */
    final String text;

    final @Nullable Kind opcode;
    final @Nullable Type type;
    final Instruction.@Nullable Comparison integerComparison;
    final Instruction.@Nullable Comparison floatComparison;
    final AttributeNames.@Nullable Meaning attribute;
    final boolean isConvention;
    private final byte[] bytes;
    private final long tail;

    private Word(byte[] bytes, long tail) {
        this.bytes = bytes;
        this.tail = tail;
        text = new String(bytes, StandardCharsets.ISO_8859_1).intern();
        opcode = OPCODES.get(text);
        int bits = numberAfter("i", text);
        type = bits >= 1 && bits <= Limits.INTEGER_BITS ? IntType.of(bits) : TYPES.get(text);
        integerComparison = comparison(INTEGER_CONDITIONS.get(text));
        floatComparison = comparison(FLOAT_CONDITIONS.get(text));
        attribute = AttributeNames.meaning(text);
        isConvention = AttributeNames.isConvention(text);
    }

    private static Instruction.@Nullable Comparison comparison(@Nullable Condition condition) {
        return condition == null ? null : new Instruction.Comparison(condition);
    }

    /** The number that follows the prefix, saturated; or -1 if the text has another form. */
    static int numberAfter(String prefix, String text) {
        if (text.length() <= prefix.length() || !text.startsWith(prefix)) {
            return -1;
        }
        long number = 0;
        for (int i = prefix.length(); i < text.length(); i++) {
            int digit = text.charAt(i) - '0';
            if (digit < 0 || digit > 9) {
                return -1;
            }
            number = Math.min(10 * number + digit, Integer.MAX_VALUE);
        }
        return (int) number;
    }

    /** The tail holds the word's last eight bytes, which for most words is all. */
    static Word of(byte[] source, int start, int end, long tail) {
        int home = (int) ((tail * 0x9E3779B97F4A7C15L) >>> (Long.SIZE - CACHE_BITS));
        int free = home;
        for (int probe = 0; probe < PROBES; probe++) {
            Word word = CACHE[home ^ probe];
            if (word == null) {
                free = home ^ probe;
                break;
            }
            if (word.tail == tail && (end - start < Long.BYTES || word.matches(source, start, end))) {
                return word;
            }
        }
        Word word = new Word(Arrays.copyOfRange(source, start, end), tail);
        if (end - start <= LONGEST_CACHED) {
            CACHE[free] = word;
        }
        return word;
    }

    private boolean matches(byte[] source, int start, int end) {
        byte[] own = bytes;
        if (own.length != end - start) {
            return false;
        }
        for (int i = 0; i < own.length; i++) {
            if (own[i] != source[start + i]) {
                return false;
            }
        }
        return true;
    }
}
