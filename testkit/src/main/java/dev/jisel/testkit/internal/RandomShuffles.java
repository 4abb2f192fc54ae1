package dev.jisel.testkit.internal;

import java.util.Random;
import java.util.StringJoiner;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;

/** Shuffles in the shapes that vector units have instructions for, and in others. */
final class RandomShuffles {
    private static final int POISON = -1;
    private final Random random;
    private final Listing out;

    RandomShuffles(Random random, Listing out) {
        this.random = random;
        this.out = out;
    }

    /** A vector of this many lanes of two others. Some are poison on the way, but none in the end. */
    String shuffle(ValueType type, String first, String second, int lanes) {
        int[] mask = mask(type.lanes(), lanes);
        if (random.nextInt(4) > 0) {
            return emit(type, first, second, mask);
        }
        int[] holes = mask.clone();
        int[] filling = new int[lanes];
        int kept = random.nextInt(lanes);
        boolean scattered = random.nextBoolean();
        for (int i = 0; i < lanes; i++) {
            boolean hole = i != kept && (scattered ? random.nextBoolean() : i > kept);
            holes[i] = hole ? POISON : mask[i];
            filling[i] = hole ? lanes + i : i;
        }
        String partial = emit(type, first, second, holes);
        if (random.nextBoolean()) {
            partial = out.value(
                    (type.floating() ? "fadd " : "add ") + type.times(lanes) + " " + partial + ", " + partial);
        }
        return emit(type.times(lanes), partial, "zeroinitializer", filling);
    }

    private int[] mask(int from, int lanes) {
        int sources = from << random.nextInt(2);
        int start = random.nextBoolean() ? random.nextInt(sources) : from / 2 * random.nextInt(4);
        int group = 1 << random.nextInt(3);
        int[] any = random.ints(lanes, 0, sources).toArray();
        IntUnaryOperator lane = switch (random.nextInt(10)) {
            case 0 -> i -> start;
            case 1 -> i -> start + i;
            case 2 -> i -> start + 2 * i;
            case 3 -> i -> sources - 1 - i;
            case 4 -> i -> start + i / (2 * group) * group + i % group + i / group % 2 * from;
            case 5 -> i -> i ^ group;
            case 6 -> i -> i + any[i] % 2 * from;
            case 7 -> i -> any[i / group] * group + i % group;
            case 8 -> i -> i == start % lanes ? any[i] : i;
            default -> i -> any[i];
        };
        return IntStream.range(0, lanes)
                .map(i -> Math.floorMod(lane.applyAsInt(i), sources))
                .toArray();
    }

    private String emit(ValueType type, String first, String second, int[] mask) {
        StringJoiner lanes = new StringJoiner(", ", "<", ">");
        for (int lane : mask) {
            lanes.add("i32 " + (lane == POISON ? "poison" : lane));
        }
        return out.value("shufflevector " + type + " " + first + ", " + type + " " + second + ", "
                + ValueType.integer(32).times(mask.length) + " " + lanes);
    }
}
