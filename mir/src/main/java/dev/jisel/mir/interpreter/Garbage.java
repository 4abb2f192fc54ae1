package dev.jisel.mir.interpreter;

import java.math.BigInteger;
import java.util.Random;

/** The seeded source of undefined bits. */
final class Garbage {
    private final Random random;

    Garbage(long seed) {
        random = new Random(seed);
    }

    BigInteger bits(int count) {
        return new BigInteger(count, random);
    }

    /** A value whose bits from {@code defined} up to {@code width} are undefined. */
    BigInteger above(BigInteger value, int defined, int width) {
        return width <= defined ? value : value.or(bits(width - defined).shiftLeft(defined));
    }

    byte[] bytes(int count) {
        byte[] bytes = new byte[count];
        random.nextBytes(bytes);
        return bytes;
    }
}
