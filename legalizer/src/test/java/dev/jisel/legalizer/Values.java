package dev.jisel.legalizer;

import static dev.jisel.mir.LLT.BF16;
import static dev.jisel.mir.LLT.F128;
import static dev.jisel.mir.LLT.F16;
import static dev.jisel.mir.LLT.F32;
import static dev.jisel.mir.LLT.F64;
import static dev.jisel.mir.LLT.F80;
import static dev.jisel.mir.LLT.S1;
import static dev.jisel.mir.LLT.S32;
import static dev.jisel.mir.LLT.S64;
import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import dev.jisel.legalizer.internal.Bits;
import dev.jisel.mir.LLT;
import java.math.BigInteger;
import java.util.List;
import java.util.Random;

/** Random types, and values that favour the edges. */
final class Values {
    static final List<LLT> FLOATS = List.of(F16, BF16, F32, F64, F80, F128);

    private Values() {}

    static <T> T pick(Random random, List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    static LLT integer(Random random, int limit) {
        return LLT.scalar(Math.min(
                limit,
                random.nextBoolean()
                        ? 1 + random.nextInt(limit)
                        : Math.max(1, (1 << random.nextInt(9)) + random.nextInt(3) - 1)));
    }

    static LLT element(Random random, Machine machine) {
        return switch (random.nextInt(6)) {
            case 0 -> pick(random, FLOATS);
            case 1 -> pick(random, List.of(machine.pointer(), LLT.pointer(1, 64), LLT.pointer(2, 24)));
            case 2 -> pick(random, List.of(S1, S32, S64));
            default -> integer(random, 140);
        };
    }

    static LLT any(Random random, Machine machine) {
        return LLT.vector(pick(random, List.of(1, 1, 1, 2, 3, 4, 8)), element(random, machine));
    }

    static BigInteger of(Random random, LLT type) {
        if (type.isVector()) {
            BigInteger lanes = ZERO;
            for (int i = 0; i < type.length(); i++) {
                lanes = lanes.shiftLeft(type.element().bits()).or(of(random, type.element()));
            }
            return lanes;
        }
        return type.isFloat() ? floating(random, type) : bits(random, type.bits());
    }

    private static BigInteger bits(Random random, int bits) {
        BigInteger value = switch (random.nextInt(7)) {
            case 0 -> BigInteger.valueOf(random.nextInt(3));
            case 1 -> ONE.shiftLeft(random.nextInt(bits)).or(ONE.shiftLeft(random.nextInt(bits)));
            case 2 -> ONE.shiftLeft(bits - 1);
            case 3 -> new BigInteger(random.nextInt(bits + 1), random);
            case 4 -> new BigInteger(bits, random).shiftLeft(random.nextInt(bits));
            default -> new BigInteger(bits, random);
        };
        return (random.nextInt(3) == 0 ? value.not() : value).and(Bits.mask(bits));
    }

    private static BigInteger floating(Random random, LLT type) {
        int top = (1 << type.format().exponentBits()) - 1;
        int exponent = switch (random.nextInt(8)) {
            case 0 -> pick(random, List.of(0, 0, 1, top - 1, top, top));
            case 1 -> random.nextInt(top);
            case 2 -> top / 2 + random.nextInt(400) - 140;
            case 3 -> top / 2 + pick(random, List.of(-133, -127, -25, -24, -15, 7, 15, 31, 32, 63, 64, 127));
            default -> top / 2 + random.nextInt(40) - 16;
        };
        exponent = Math.max(0, Math.min(top, exponent));
        int stored = type.format().significandBits();
        BigInteger significand = random.nextInt(4) == 0 ? ZERO : bits(random, stored);
        if (type == F80) {
            significand = exponent == 0 ? significand.clearBit(63) : significand.setBit(63);
        }
        return BigInteger.valueOf(exponent + (random.nextBoolean() ? top + 1L : 0))
                .shiftLeft(stored)
                .or(significand);
    }
}
