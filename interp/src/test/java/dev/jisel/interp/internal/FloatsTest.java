package dev.jisel.interp.internal;

import static dev.jisel.ir.FloatType.DOUBLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.ir.Condition;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.Instruction.Kind;
import java.math.RoundingMode;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;

/** The soft floats agree with Java's, which follow IEEE 754. */
class FloatsTest {
    private final Random random = new Random(1);

    private double pick() {
        double[] edges = {
            0,
            Double.MIN_VALUE,
            Double.MIN_NORMAL,
            Double.MAX_VALUE,
            Double.POSITIVE_INFINITY,
            Double.NaN,
            Float.MIN_VALUE,
            Float.MAX_VALUE,
            0.5,
            2.5,
            0x1p63
        };
        double magnitude = switch (random.nextInt(4)) {
            case 0 -> edges[random.nextInt(edges.length)];
            case 1 -> Math.scalb(random.nextDouble(), random.nextInt(2100) - 1075);
            case 2 -> random.nextInt(64) / 4.0;
            default -> Math.scalb(1 + random.nextInt(8) * 0x1p-25, random.nextInt(300) - 160);
        };
        return random.nextBoolean() ? magnitude : -magnitude;
    }

    private static Scalar of(double value) {
        return Scalar.of(64, Double.doubleToLongBits(value));
    }

    private static void agrees(Scalar result, double expected, Object what) {
        assertThat(result.allows(of(expected).bits()) && result.isKnown() != Double.isNaN(expected))
                .as("%s gives %s, not %s", what, result, expected)
                .isTrue();
    }

    @Test
    void onRandomOperands() {
        for (int i = 0; i < 20_000; i++) {
            double x = pick();
            double y = pick();
            double z = pick();
            List<Double> all = List.of(x, y, z);
            agrees(Floats.apply(Kind.FADD, DOUBLE, of(x), of(y)), x + y, all);
            agrees(Floats.apply(Kind.FSUB, DOUBLE, of(x), of(y)), x - y, all);
            agrees(Floats.apply(Kind.FMUL, DOUBLE, of(x), of(y)), x * y, all);
            agrees(Floats.apply(Kind.FDIV, DOUBLE, of(x), of(y)), x / y, all);
            agrees(Floats.apply(Kind.FREM, DOUBLE, of(x), of(y)), x % y, all);
            agrees(Floats.compute(DOUBLE, n -> n[0].root(), of(x)), Math.sqrt(x), all);
            agrees(
                    Floats.compute(DOUBLE, n -> n[0].times(n[1]).plus(n[2]), of(x), of(y), of(z)),
                    Math.fma(x, y, z),
                    all);
            agrees(Floats.compute(DOUBLE, n -> n[0].whole(RoundingMode.FLOOR), of(x)), Math.floor(x), all);
            agrees(Floats.compute(DOUBLE, n -> n[0].whole(RoundingMode.HALF_EVEN), of(x)), Math.rint(x), all);
            agrees(Floats.extreme(DOUBLE, false, true, of(x), of(y)), Math.min(x, y), all);
            for (FloatType wide : List.of(FloatType.X86_FP80, FloatType.FP128)) {
                agrees(Floats.convert(wide, Floats.convert(DOUBLE, of(x), wide), DOUBLE), x, all);
            }
            agrees(
                    Floats.convert(FloatType.FLOAT, Floats.convert(DOUBLE, of(x), FloatType.FLOAT), DOUBLE),
                    (float) x,
                    all);
            long whole = random.nextLong() >> random.nextInt(64);
            agrees(Floats.fromInteger(Scalar.of(64, whole), true, DOUBLE), (double) whole, whole);
            assertThat(Floats.toInteger(DOUBLE, of(x), 64, true, true)).isEqualTo(Scalar.of(64, (long) x));
            assertThat(Floats.compare(Condition.F_OLE, DOUBLE, of(x), of(y))).isEqualTo(Scalar.of(x <= y));
        }
    }
}
