package dev.jisel.interp.internal;

import dev.jisel.ir.Condition;
import dev.jisel.ir.Constant;
import dev.jisel.ir.GlobalVariable;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Instruction.Flag;
import dev.jisel.ir.Instruction.Kind;
import java.math.BigInteger;
import java.util.Objects;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** The operations on integers and pointers. One that may be poison for some value of an unknown bit counts as poison. */
final class Integers {
    private Integers() {}

    /** An operation with no flags. */
    static Scalar apply(Kind kind, Scalar x, Scalar y) {
        int width = x.width();
        if (kind == Kind.UDIV || kind == Kind.SDIV || kind == Kind.UREM || kind == Kind.SREM) {
            checkDivision(kind == Kind.SDIV || kind == Kind.SREM, x, y);
        }
        if (x.poison() || y.poison()) {
            return Scalar.poison(width);
        }
        return switch (kind) {
            case AND, OR, XOR -> logical(kind, x, y);
            case SHL, LSHR, ASHR -> shift(kind, x.numeric(), y);
            default -> {
                Scalar address = kind == Kind.ADD || kind == Kind.SUB ? moved(kind == Kind.SUB, x, y) : null;
                Scalar open = address != null ? address : Scalar.unlessKnown(width, x, y);
                yield open != null ? open : Scalar.of(width, exact(kind, x, y, kind == Kind.SDIV || kind == Kind.SREM));
            }
        };
    }

    static Scalar apply(Instruction operation, Scalar x, Scalar y) {
        Kind kind = operation.kind();
        Scalar result = apply(kind, x, y);
        boolean broken = (operation.has(Flag.NUW) && mayWrap(kind, x, y, result, false))
                || (operation.has(Flag.NSW) && mayWrap(kind, x, y, result, true))
                || (operation.has(Flag.DISJOINT) && !isZero(apply(Kind.AND, x, y)))
                || (operation.has(Flag.EXACT)
                        && !isZero(apply(
                                Kind.SUB,
                                x,
                                apply(kind == Kind.UDIV || kind == Kind.SDIV ? Kind.MUL : Kind.SHL, result, y))));
        return broken ? Scalar.poison(x.width()) : result;
    }

    private static boolean isZero(Scalar value) {
        return value.isKnown() && value.bits().signum() == 0;
    }

    private static boolean mayWrap(Kind kind, Scalar x, Scalar y, Scalar result, boolean signed) {
        return !result.isKnown()
                || !x.isKnown()
                || !y.isKnown()
                || !exact(kind, x, y, signed).equals(result.number(signed));
    }

    /** The result in unbounded numbers. */
    static BigInteger exact(Kind kind, Scalar x, Scalar y, boolean signed) {
        BigInteger a = x.number(signed);
        BigInteger b = y.number(signed);
        return switch (kind) {
            case ADD -> a.add(b);
            case SUB -> a.subtract(b);
            case MUL -> a.multiply(b);
            case SHL -> a.shiftLeft(y.bits().intValueExact());
            case UDIV, SDIV -> a.divide(b);
            case UREM, SREM -> a.remainder(b);
            default -> throw new IllegalArgumentException(kind.toString());
        };
    }

    private static void checkDivision(boolean signed, Scalar x, Scalar y) {
        if (y.require("a division by").signum() == 0) {
            throw Inconclusive.undefined("a division by zero");
        }
        if (signed && y.bits().bitCount() == y.width() && x.allows(BigInteger.ONE.shiftLeft(x.width() - 1))) {
            throw Inconclusive.undefined("a signed division that overflows");
        }
    }

    /** An address plus or less a number, or the distance between two in one region; else null. */
    private static @Nullable Scalar moved(boolean back, Scalar x, Scalar y) {
        BigInteger sum = back ? x.bits().subtract(y.bits()) : x.bits().add(y.bits());
        if (x.base() != null && y.isKnown()) {
            return Scalar.address(x.width(), x.base(), sum);
        }
        if (!back && y.base() != null && x.isKnown()) {
            return Scalar.address(x.width(), y.base(), sum);
        }
        return back && x.base() != null && x.base() == y.base() ? Scalar.of(x.width(), sum) : null;
    }

    private static Scalar logical(Kind kind, Scalar left, Scalar right) {
        Region base = left.base();
        if (base != null && right.isKnown()) {
            // A change of only the bits below the alignment keeps the base.
            BigInteger touched = kind == Kind.AND ? Scalar.mask(left.width()).andNot(right.bits()) : right.bits();
            if (touched.compareTo(BigInteger.valueOf(base.alignment())) < 0) {
                return Scalar.address(
                        left.width(),
                        base,
                        logical(kind, Scalar.of(left.width(), left.bits()), right)
                                .bits());
            }
        }
        Scalar x = left.numeric();
        Scalar y = right.numeric();
        BigInteger either = x.unknown().or(y.unknown());
        return switch (kind) {
            case AND ->
                Scalar.partly(
                        x.width(),
                        x.bits().and(y.bits()),
                        either.and(x.bits().or(x.unknown())).and(y.bits().or(y.unknown())));
            case OR ->
                Scalar.partly(
                        x.width(), x.bits().or(y.bits()), either.andNot(x.bits().or(y.bits())));
            default -> Scalar.partly(x.width(), x.bits().xor(y.bits()), either);
        };
    }

    private static Scalar shift(Kind kind, Scalar x, Scalar by) {
        int width = x.width();
        Scalar amount = by.numeric();
        if (amount.bits().or(amount.unknown()).compareTo(BigInteger.valueOf(width)) >= 0) {
            return Scalar.poison(width);
        }
        int right = kind == Kind.SHL ? -amount.bits().intValue() : amount.bits().intValue();
        boolean signed = kind == Kind.ASHR;
        return amount.isKnown()
                ? Scalar.partly(
                        width,
                        x.number(signed).shiftRight(right),
                        Scalar.of(width, x.unknown()).number(signed).shiftRight(right))
                : Scalar.anything(width);
    }

    static Scalar compare(Condition condition, Scalar x, Scalar y) {
        if (x.poison() || y.poison()) {
            return Scalar.poison(1);
        }
        boolean signed = condition.isSigned();
        int order;
        if (x.isKnown() && y.isKnown()) {
            order = x.number(signed).compareTo(y.number(signed));
        } else if (x.base() != null
                && x.base() == y.base()
                && (condition.isEquality() || (!signed && isWithin(x, 1) && isWithin(y, 1)))) {
            order = x.bits().compareTo(y.bits());
        } else if (condition.isEquality() && areApart(x, y)) {
            order = 1;
        } else {
            return Scalar.anything(1);
        }
        return Scalar.of(
                switch (condition) {
                    case EQ -> order == 0;
                    case NE -> order != 0;
                    case UGT, SGT -> order > 0;
                    case UGE, SGE -> order >= 0;
                    case ULT, SLT -> order < 0;
                    default -> order <= 0;
                });
    }

    /** Whether an address lies in its region, or less than {@code beyond} past its last byte. Code has one byte. */
    static boolean isWithin(Scalar address, int beyond) {
        Region base = address.base();
        return base != null && address.bits().compareTo(BigInteger.valueOf((long) base.size() + beyond)) < 0;
    }

    private static boolean areApart(Scalar x, Scalar y) {
        if (x.base() != null && y.base() != null) {
            return hasOwnAddress(x) && hasOwnAddress(y);
        }
        if ((isZero(y) && isWithin(x, 1)) || (isZero(x) && isWithin(y, 1))) {
            return true;
        }
        Scalar one = x.numeric();
        Scalar other = y.numeric();
        return one.bits()
                        .xor(other.bits())
                        .andNot(one.unknown().or(other.unknown()))
                        .signum()
                != 0;
    }

    /** A dead object may share its place with another, and a linker may merge constants whose address means nothing. */
    private static boolean hasOwnAddress(Scalar address) {
        Region base = Objects.requireNonNull(address.base());
        return isWithin(address, 0)
                && base.isAlive()
                && !(base.origin() instanceof Constant.BlockAddress)
                && !(base.origin() instanceof GlobalVariable variable
                        && variable.isConstant()
                        && variable.header().unnamedAddress());
    }

    static Datum select(Scalar condition, Datum ifTrue, Datum ifFalse) {
        if (condition.isKnown()) {
            return condition.bits().signum() != 0 ? ifTrue : ifFalse;
        }
        if (ifTrue instanceof Scalar one) {
            return condition.poison() ? Scalar.poison(one.width()) : one.or((Scalar) ifFalse);
        }
        return new Datum.Group(IntStream.range(0, ifTrue.members().size())
                .mapToObj(i -> select(
                        condition, ifTrue.members().get(i), ifFalse.members().get(i)))
                .toList());
    }

    /** The first if it compares so with the second, and else that. */
    static Scalar extreme(Condition condition, Scalar x, Scalar y) {
        return (Scalar) select(compare(condition, x, y), x, y);
    }

    static BigInteger clamp(BigInteger number, int width, boolean signed) {
        BigInteger most = Scalar.mask(signed ? width - 1 : width);
        return number.min(most).max(signed ? most.not() : BigInteger.ZERO);
    }
}
