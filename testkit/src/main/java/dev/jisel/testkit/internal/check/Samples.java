package dev.jisel.testkit.internal.check;

import dev.jisel.interp.internal.Scalar;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.IntType;
import dev.jisel.ir.Type;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.List;
import java.util.Random;
import java.util.SplittableRandom;
import java.util.function.LongSupplier;

/** Makes up numbers and the contents of buffers, with edge values first. */
final class Samples {
    /** The length after which a filling repeats, as in {@code check.c}. */
    static final int PERIOD = 264;

    /** In the first rounds, all integers have one of these values. */
    private static final int[] FIRST = {0, 1, -1};

    /** What buffers hold: zeros; limbs of 0, 1 and all ones; small numbers; edge values; noise. */
    static final byte[][] FILLINGS = fillings();

    private final int round;
    private final Random random;

    Samples(long seed, int round) {
        this.round = round;
        this.random = new Random(new SplittableRandom(31 * seed + round).nextLong());
    }

    private static byte[][] fillings() {
        Samples samples = new Samples(0, FIRST.length);
        Random random = samples.random;
        List<LongSupplier> limbs = List.of(
                () -> 0,
                () -> random.nextInt(3) - 1L,
                () -> random.nextInt(9) + ((long) random.nextInt(2) << 32),
                () -> samples.integer(64).longValue(),
                random::nextLong);
        byte[][] fillings = new byte[limbs.size()][PERIOD];
        for (int i = 0; i < fillings.length; i++) {
            ByteBuffer buffer = ByteBuffer.wrap(fillings[i]).order(ByteOrder.LITTLE_ENDIAN);
            while (buffer.hasRemaining()) {
                buffer.putLong(limbs.get(i).getAsLong());
            }
        }
        return fillings;
    }

    int filling() {
        return round < FIRST.length ? round : 1 + random.nextInt(FILLINGS.length - 1);
    }

    int phase() {
        return 8 * random.nextInt(PERIOD / 8);
    }

    /** Whether a pointer that is no argument is null. Some must be, so that lists end. */
    boolean isNull() {
        return round % 2 == 1 && random.nextInt(4) == 0;
    }

    /** Whether the pointers in a buffer all point into one other buffer. */
    boolean sharesBuffers() {
        return round % 4 >= 2;
    }

    /** Where in its buffer the pointer at an offset points: at the start or behind it, in the order of the fields, or anywhere. */
    int displacement(int offset) {
        return switch (round % 4) {
            case 0, 1 -> round % 8 < 4 ? 0 : Probe.ALIGNMENT;
            case 2 -> 16 * (offset % 256 & -4) % (Probe.BUFFER_BYTES / 2);
            default -> Probe.ALIGNMENT * random.nextInt(8);
        };
    }

    Scalar number(Type type) {
        return type instanceof FloatType real
                ? Scalar.of(real.bits(), real(real))
                : Scalar.of(((IntType) type).bits(), integer(((IntType) type).bits()));
    }

    private BigInteger integer(int bits) {
        if (round < FIRST.length) {
            return BigInteger.valueOf(FIRST[round]);
        }
        BigInteger near = BigInteger.valueOf(random.nextInt(3) - 1L);
        // Every third round has only small numbers, which suit lengths and indices.
        return switch (round % 3 == 0 ? 0 : random.nextInt(7)) {
            case 0 -> BigInteger.valueOf(random.nextInt(9));
            case 1 -> near;
            case 2 -> near.add(BigInteger.ONE.shiftLeft(bits - 1));
            case 3 -> near.add(BigInteger.ONE.shiftLeft(random.nextInt(bits)));
            case 4 -> new BigInteger(1 + random.nextInt(bits), random).negate();
            default -> new BigInteger(bits, random);
        };
    }

    /** Any float but a signalling NaN. */
    private BigInteger real(FloatType type) {
        int most = (1 << type.exponentBits()) - 1;
        int exponent = switch (round == 0 ? 0 : random.nextInt(10)) {
            case 0 -> 0;
            case 1 -> most;
            case 2 -> random.nextInt(most);
            default -> most / 2 - 2 + random.nextInt(12);
        };
        boolean explicitOne = type == FloatType.X86_FP80;
        int width = type.significandBits() - (explicitOne ? 1 : 0);
        BigInteger bits = round == 0 || random.nextInt(3) == 0 ? BigInteger.ZERO : new BigInteger(width, random);
        bits = exponent == most && bits.signum() != 0 ? bits.setBit(width - 1) : bits;
        bits = (explicitOne && exponent != 0 ? bits.setBit(width) : bits)
                .or(BigInteger.valueOf(exponent).shiftLeft(type.significandBits()));
        return random.nextBoolean() ? bits.setBit(type.bits() - 1) : bits;
    }
}
