package dev.jisel.interp.internal;

import dev.jisel.ir.Condition;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.Instruction;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.function.Function;

/** The operations on floats of every format, by IEEE 754 in its default mode. */
final class Floats {
    private Floats() {}

    /** An operation that is rounded once. */
    static Scalar compute(FloatType type, Function<Exact[], Exact> operation, Scalar... operands) {
        Exact[] numbers = new Exact[operands.length];
        for (int i = 0; i < numbers.length; i++) {
            if (operands[i].poison()) {
                return operands[i];
            }
            numbers[i] = Exact.decode(type, operands[i]);
        }
        return operation.apply(numbers).encode(type);
    }

    static Scalar apply(Instruction.Kind kind, FloatType type, Scalar x, Scalar y) {
        return compute(
                type,
                n -> switch (kind) {
                    case FADD -> n[0].plus(n[1]);
                    case FSUB -> n[0].plus(n[1].negate());
                    case FMUL -> n[0].times(n[1]);
                    case FDIV -> n[0].over(n[1]);
                    default -> n[0].remainder(n[1]);
                },
                x,
                y);
    }

    static Scalar signBit(int width) {
        return Scalar.of(width, BigInteger.ONE.shiftLeft(width - 1));
    }

    static Scalar absolute(Scalar x) {
        return Integers.apply(Instruction.Kind.AND, x, Scalar.of(x.width(), Scalar.mask(x.width() - 1)));
    }

    /** The bit that {@code llvm.is.fpclass} has for a value; 0 if that is open. */
    static int classOf(FloatType type, Scalar value) {
        Exact number = Exact.decode(type, value);
        if (!number.isNumber()) {
            BigInteger infinity = Exact.infinity(type);
            return number.form() == Exact.Form.NAN
                    ? 2
                    : value.isKnown() && value.bits().and(infinity).equals(infinity) ? 1 : 0;
        }
        int rank = number.form() == Exact.Form.INFINITE
                ? 3
                : number.isZero() ? 0 : number.magnitude().bitLength() < Exact.precision(type) ? 1 : 2;
        return 1 << (number.negative() ? 5 - rank : 6 + rank);
    }

    static Scalar compare(Condition condition, FloatType type, Scalar x, Scalar y) {
        int one = classOf(type, x);
        int other = classOf(type, y);
        if (one == 0 || other == 0) {
            return x.poison() || y.poison() ? Scalar.poison(1) : Scalar.anything(1);
        }
        if (one <= 2 || other <= 2) {
            return Scalar.of((condition.outcomes() & 8) != 0);
        }
        int order = Exact.decode(type, x).order(Exact.decode(type, y));
        return Scalar.of((condition.outcomes() & (order == 0 ? 1 : order > 0 ? 2 : 4)) != 0);
    }

    /**
     * A minimum or a maximum.
     *
     * @param strict whether a NaN wins, and -0 is less than +0. If not, a NaN loses, and either zero may be the result.
     */
    static Scalar extreme(FloatType type, boolean greater, boolean strict, Scalar x, Scalar y) {
        Scalar result = compute(
                type,
                n -> {
                    if (!n[0].isNumber() || !n[1].isNumber()) {
                        Exact spoiled = n[0].plus(n[1]);
                        return strict || spoiled.form() == Exact.Form.OPEN ? spoiled : n[0].isNumber() ? n[0] : n[1];
                    }
                    int order = n[0].isZero() && n[1].isZero() ? (n[0].negative() ? -1 : 1) : n[0].order(n[1]);
                    return n[(order > 0) == greater ? 0 : 1];
                },
                x,
                y);
        return !strict
                        && Exact.decode(type, x).isZero()
                        && Exact.decode(type, y).isZero()
                ? x.or(y)
                : result;
    }

    static Scalar convert(FloatType from, Scalar value, FloatType to) {
        return value.poison()
                ? Scalar.poison(to.bits())
                : Exact.decode(from, value).encode(to);
    }

    static Scalar fromInteger(Scalar value, boolean signed, FloatType to) {
        Scalar open = Scalar.unlessKnown(to.bits(), value);
        return open != null ? open : Exact.of(value.number(signed), 0, false).encode(to);
    }

    static Scalar toInteger(FloatType from, Scalar value, int width, boolean signed, boolean saturates) {
        Exact number = Exact.decode(from, value);
        if (!number.isNumber()) {
            return !saturates || value.poison()
                    ? Scalar.poison(width)
                    : classOf(from, value) != 0 ? Scalar.of(width, 0) : Scalar.anything(width);
        }
        BigInteger magnitude = number.form() == Exact.Form.INFINITE
                ? BigInteger.ONE.shiftLeft(width)
                : number.inUnitsOf(0, RoundingMode.DOWN);
        BigInteger whole = number.negative() ? magnitude.negate() : magnitude;
        BigInteger clamped = Integers.clamp(whole, width, signed);
        return saturates || clamped.equals(whole) ? Scalar.of(width, clamped) : Scalar.poison(width);
    }
}
