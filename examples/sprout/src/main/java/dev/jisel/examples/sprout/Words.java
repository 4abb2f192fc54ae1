package dev.jisel.examples.sprout;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * Values as compiled code holds them, in 64 bits. An integer of up to 63 bits is twice itself, plus one. Any other value is
 * an even number that stands for it, and is kept for good. That leaves 0, which the JIT returns when Java has thrown.
 */
final class Words {
    static final long THROWN = 0;

    private final List<Object> objects = new ArrayList<>();
    private final Map<Object, Long> words = new HashMap<>();

    static long small(long integer) {
        return 2 * integer + 1;
    }

    long of(Object value) {
        if (value instanceof BigInteger integer && integer.bitLength() < 63) {
            return small(integer.longValue());
        }
        return words.computeIfAbsent(value, key -> {
            objects.add(key);
            return 2L * objects.size();
        });
    }

    Object value(long word) {
        return (word & 1) != 0 ? BigInteger.valueOf(word >> 1) : objects.get((int) (word / 2 - 1));
    }

    /** Of boxed words, as a handler gets them. */
    List<Object> values(List<Object> boxed) {
        return boxed.stream().map(word -> value((long) word)).toList();
    }
}
