package dev.jisel.interp.internal;

import dev.jisel.ir.Condition;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Instruction.Kind;
import dev.jisel.ir.IntType;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.Type;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.function.BinaryOperator;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The intrinsics that compute a value and touch no memory. */
final class PureIntrinsics {
    private PureIntrinsics() {}

    /** The name has no {@code llvm.} and no types. Null if it is none of these. */
    static @Nullable Datum call(String name, Instruction call, List<Datum> in) {
        if (in.isEmpty() || call.type() instanceof SpecialType) {
            return null;
        }
        Type from = call.operand(1).type();
        if (name.startsWith("vector.reduce.")) {
            return reduce(name.substring("vector.reduce.".length()), from.scalar(), in);
        }
        if (name.endsWith(".with.overflow")) {
            Kind kind = arithmetic(name);
            return new Datum.Group(List.of(
                    Datum.ofLanes(
                            from,
                            i -> Integers.apply(
                                    kind, in.get(0).lane(i), in.get(1).lane(i))),
                    Datum.ofLanes(
                            from,
                            i -> overflows(
                                    kind,
                                    name.startsWith("s"),
                                    in.get(0).lane(i),
                                    in.get(1).lane(i)))));
        }
        if (name.equals("vector.reverse")) {
            return Datum.ofLanes(from, i -> in.get(0).lane(in.get(0).members().size() - 1 - i));
        }
        Function<Scalar[], Scalar> operation = from.scalar() instanceof FloatType real
                ? onFloats(name, real, call.type().scalar())
                : from.scalar() instanceof IntType integer && call.type().scalar() instanceof IntType result
                        ? onIntegers(name, integer.bits(), result.bits())
                        : null;
        return operation == null ? null : Datum.ofLanes(call.type(), i -> operation.apply(Operations.lanes(in, i)));
    }

    /** The operation in a name such as {@code uadd.sat}. */
    private static Kind arithmetic(String name) {
        return Kind.valueOf(name.substring(1, 4).toUpperCase(Locale.ROOT));
    }

    private static Scalar overflows(Kind kind, boolean signed, Scalar x, Scalar y) {
        Scalar open = Scalar.unlessKnown(1, x, y);
        return open != null
                ? open
                : Scalar.of(!Integers.exact(kind, x, y, signed)
                        .equals(Integers.apply(kind, x, y).number(signed)));
    }

    /** An operation on known numbers, which gives null for poison. */
    private interface Numeric {
        @Nullable
        BigInteger apply(Scalar[] operands);
    }

    /** With {@code partial}, an unknown operand may be one that gives poison. */
    private static Function<Scalar[], Scalar> numeric(int width, boolean partial, Numeric operation) {
        return numeric(width, in -> partial, operation);
    }

    private static Function<Scalar[], Scalar> numeric(int width, Predicate<Scalar[]> partial, Numeric operation) {
        return in -> {
            Scalar open = Scalar.unlessKnown(width, in);
            BigInteger result = open == null ? operation.apply(in) : null;
            return result != null
                    ? Scalar.of(width, result)
                    : open != null && !partial.test(in) ? open : Scalar.poison(width);
        };
    }

    private static @Nullable Function<Scalar[], Scalar> onIntegers(String name, int width, int resultWidth) {
        boolean signed = name.startsWith("s");
        BigInteger size = BigInteger.valueOf(width);
        return switch (name) {
            case "smin", "smax", "umin", "umax" -> in -> Integers.extreme(extremeOf(name), in[0], in[1]);
            case "scmp", "ucmp" ->
                numeric(
                        resultWidth,
                        false,
                        in -> BigInteger.valueOf(in[0].number(signed).compareTo(in[1].number(signed))));
            case "abs" ->
                numeric(
                        width,
                        in -> in[1].bits().testBit(0),
                        in -> in[1].bits().testBit(0) && in[0].equals(Floats.signBit(width))
                                ? null
                                : in[0].signed().abs());
            case "ctpop" ->
                numeric(width, false, in -> BigInteger.valueOf(in[0].bits().bitCount()));
            case "ctlz", "cttz" ->
                numeric(width, in -> in[1].bits().testBit(0), in -> {
                    BigInteger bits = in[0].bits();
                    if (bits.signum() == 0) {
                        return in[1].bits().testBit(0) ? null : size;
                    }
                    return BigInteger.valueOf(name.equals("ctlz") ? width - bits.bitLength() : bits.getLowestSetBit());
                });
            case "bswap", "bitreverse" ->
                in -> {
                    int step = name.equals("bswap") ? 8 : 1;
                    return Casts.join(new Datum.Group(IntStream.range(0, width / step)
                            .<Datum>mapToObj(i -> Casts.part(in[0], width - (i + 1) * step, step))
                            .toList()));
                };
            case "fshl", "fshr" ->
                numeric(width, false, in -> {
                    int amount = in[2].bits().mod(size).intValue();
                    return in[0].bits()
                            .shiftLeft(width)
                            .or(in[1].bits())
                            .shiftRight(name.equals("fshl") ? width - amount : amount);
                });
            case "uadd.sat", "sadd.sat", "usub.sat", "ssub.sat" ->
                numeric(
                        width,
                        false,
                        in -> Integers.clamp(Integers.exact(arithmetic(name), in[0], in[1], signed), width, signed));
            case "ushl.sat", "sshl.sat" ->
                numeric(
                        width,
                        true,
                        in -> in[1].bits().compareTo(size) >= 0
                                ? null
                                : Integers.clamp(Integers.exact(Kind.SHL, in[0], in[1], signed), width, signed));
            default -> null;
        };
    }

    private static Condition extremeOf(String name) {
        return switch (name) {
            case "smin" -> Condition.SLT;
            case "smax" -> Condition.SGT;
            case "umin" -> Condition.ULT;
            default -> Condition.UGT;
        };
    }

    private static @Nullable Function<Scalar[], Scalar> onFloats(String name, FloatType type, Type result) {
        return switch (name) {
            case "fabs" -> in -> Floats.absolute(in[0]);
            case "copysign" ->
                in -> Integers.apply(
                        Kind.OR, Floats.absolute(in[0]), Integers.apply(Kind.AND, in[1], Floats.signBit(type.bits())));
            case "sqrt" -> in -> Floats.compute(type, n -> n[0].root(), in);
            case "canonicalize" -> in -> Floats.compute(type, n -> n[0], in);
            case "fma" -> in -> fused(type, in);
            case "fmuladd" ->
                in -> fused(type, in)
                        .or(Floats.apply(Kind.FADD, type, Floats.apply(Kind.FMUL, type, in[0], in[1]), in[2]));
            case "floor" -> rounding(type, RoundingMode.FLOOR);
            case "ceil" -> rounding(type, RoundingMode.CEILING);
            case "trunc" -> rounding(type, RoundingMode.DOWN);
            case "round" -> rounding(type, RoundingMode.HALF_UP);
            case "roundeven", "rint", "nearbyint" -> rounding(type, RoundingMode.HALF_EVEN);
            case "minnum", "maxnum", "minimumnum", "maximumnum", "minimum", "maximum" ->
                in -> Floats.extreme(type, name.startsWith("max"), name.endsWith("mum"), in[0], in[1]);
            case "fptosi.sat", "fptoui.sat" ->
                in -> Floats.toInteger(type, in[0], ((IntType) result).bits(), name.contains("si"), true);
            case "lround", "llround", "lrint", "llrint" ->
                in -> {
                    Scalar whole = rounding(
                                    type, name.endsWith("round") ? RoundingMode.HALF_UP : RoundingMode.HALF_EVEN)
                            .apply(in);
                    return Floats.toInteger(type, whole, ((IntType) result).bits(), true, false);
                };
            case "is.fpclass" ->
                in -> {
                    int kind = Floats.classOf(type, in[0]);
                    return kind != 0
                            ? Scalar.of((kind & in[1].bits().intValue()) != 0)
                            : in[0].poison() ? Scalar.poison(1) : Scalar.anything(1);
                };
            // Each library rounds these in its own way.
            case "sin",
                    "cos",
                    "tan",
                    "asin",
                    "acos",
                    "atan",
                    "atan2",
                    "sinh",
                    "cosh",
                    "tanh",
                    "pow",
                    "powi",
                    "exp",
                    "exp2",
                    "exp10",
                    "log",
                    "log2",
                    "log10" ->
                in -> Objects.requireNonNullElse(Scalar.unlessKnown(type.bits(), in), Scalar.anything(type.bits()));
            default -> null;
        };
    }

    private static Scalar fused(FloatType type, Scalar[] in) {
        return Floats.compute(type, n -> n[0].times(n[1]).plus(n[2]), in);
    }

    private static Function<Scalar[], Scalar> rounding(FloatType type, RoundingMode mode) {
        return in -> Floats.compute(type, n -> n[0].whole(mode), in);
    }

    /** The operands are a vector, or a start and a vector. */
    private static @Nullable Scalar reduce(String name, Type type, List<Datum> in) {
        BinaryOperator<Scalar> step = switch (name) {
            case "add", "mul", "and", "or", "xor" ->
                (x, y) -> Integers.apply(Kind.valueOf(name.toUpperCase(Locale.ROOT)), x, y);
            case "smin", "smax", "umin", "umax" -> (x, y) -> Integers.extreme(extremeOf(name), x, y);
            case "fadd", "fmul" ->
                (x, y) -> Floats.apply(name.equals("fadd") ? Kind.FADD : Kind.FMUL, (FloatType) type, x, y);
            case "fmin", "fmax", "fminimum", "fmaximum" ->
                (x, y) -> Floats.extreme((FloatType) type, name.startsWith("fmax"), name.endsWith("mum"), x, y);
            default -> null;
        };
        return step == null
                ? null
                : in.stream()
                        .flatMap(operand -> operand.members().stream())
                        .map(Scalar.class::cast)
                        .reduce(step)
                        .orElseThrow();
    }

    /** What an {@code atomicrmw} stores. */
    static Scalar update(String operation, Type type, Scalar old, Scalar operand) {
        Scalar one = Scalar.of(old.width(), 1);
        Scalar zero = Scalar.of(old.width(), 0);
        Scalar reached = Integers.compare(Condition.UGE, old, operand);
        return switch (operation) {
            case "xchg" -> operand;
            case "nand" -> Integers.apply(Kind.XOR, Integers.apply(Kind.AND, old, operand), Scalar.of(old.width(), -1));
            case "sub" -> Integers.apply(Kind.SUB, old, operand);
            case "fsub" -> Floats.apply(Kind.FSUB, (FloatType) type, old, operand);
            case "uinc_wrap" ->
                Integers.select(reached, zero, Integers.apply(Kind.ADD, old, one))
                        .lane(0);
            case "udec_wrap" -> {
                Scalar wraps = Integers.apply(
                        Kind.OR,
                        Integers.compare(Condition.EQ, old, zero),
                        Integers.compare(Condition.UGT, old, operand));
                yield Integers.select(wraps, operand, Integers.apply(Kind.SUB, old, one))
                        .lane(0);
            }
            case "usub_cond", "usub_sat" ->
                Integers.select(
                                reached,
                                Integers.apply(Kind.SUB, old, operand),
                                operation.equals("usub_sat") ? zero : old)
                        .lane(0);
            default -> {
                Scalar result =
                        reduce(operation.startsWith("m") ? "s" + operation : operation, type, List.of(old, operand));
                if (result == null) {
                    throw Inconclusive.unsupported("atomicrmw " + operation);
                }
                yield result;
            }
        };
    }
}
