package dev.jisel.interp.internal;

import dev.jisel.ir.Condition;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Type;
import dev.jisel.ir.VectorType;
import java.math.BigInteger;
import java.util.List;

/** Changes of width and of shape. */
final class Casts {
    private Casts() {}

    static Scalar resize(Scalar value, int width, boolean signed) {
        if (value.poison() || width == value.width()) {
            return value.poison() ? Scalar.poison(width) : value;
        }
        Scalar number = value.numeric();
        return Scalar.partly(
                width,
                number.number(signed),
                Scalar.of(number.width(), number.unknown()).number(signed));
    }

    /** The bits of a scalar or a vector as one integer, with the first lane lowest. */
    static Scalar join(Datum value) {
        if (value.members().size() == 1) {
            return value.lane(0);
        }
        int step = value.lane(0).width();
        int width = step * value.members().size();
        BigInteger bits = BigInteger.ZERO;
        BigInteger unknown = BigInteger.ZERO;
        for (int i = value.members().size() - 1; i >= 0; i--) {
            Scalar lane = value.lane(i).numeric();
            if (lane.poison()) {
                return Scalar.poison(width);
            }
            bits = bits.shiftLeft(step).or(lane.bits());
            unknown = unknown.shiftLeft(step).or(lane.unknown());
        }
        return Scalar.partly(width, bits, unknown);
    }

    /** The reverse of {@link #join}. */
    static Datum split(Scalar whole, Type type) {
        int width = whole.width() / (type instanceof VectorType vector ? vector.length() : 1);
        return Datum.ofLanes(type, lane -> part(whole, lane * width, width));
    }

    static Scalar part(Scalar whole, int lowest, int width) {
        if (whole.poison() || width == whole.width()) {
            return resize(whole, width, false);
        }
        Scalar number = whole.numeric();
        return Scalar.partly(
                width, number.bits().shiftRight(lowest), number.unknown().shiftRight(lowest));
    }

    /** A poison lane spoils only the lanes of the result that it overlaps. */
    static Datum reinterpret(Datum value, Type type) {
        int from = value.lane(0).width();
        int width = from * value.members().size() / (type instanceof VectorType vector ? vector.length() : 1);
        return Datum.ofLanes(type, lane -> {
            int first = lane * width / from;
            List<Datum> overlapped = value.members().subList(first, ((lane + 1) * width - 1) / from + 1);
            return part(join(new Datum.Group(overlapped)), lane * width - first * from, width);
        });
    }

    static Scalar convert(Instruction cast, Scalar value, int width) {
        Type from = cast.operand(0).type().scalar();
        Type to = cast.type().scalar();
        if (cast.has(Instruction.Flag.NNEG)
                && !Integers.compare(Condition.SGE, value, Scalar.of(value.width(), 0))
                        .equals(Scalar.of(true))) {
            return Scalar.poison(width);
        }
        return switch (cast.kind()) {
            case TRUNC -> {
                Scalar cut = resize(value, width, false);
                boolean lost = (cast.has(Instruction.Flag.NUW) && !isSame(resize(cut, value.width(), false), value))
                        || (cast.has(Instruction.Flag.NSW) && !isSame(resize(cut, value.width(), true), value));
                yield lost ? Scalar.poison(width) : cut;
            }
            case ZEXT, SEXT, PTRTOINT, PTRTOADDR, INTTOPTR ->
                resize(value, width, cast.kind() == Instruction.Kind.SEXT);
            case FPTRUNC, FPEXT -> Floats.convert((FloatType) from, value, (FloatType) to);
            case UITOFP, SITOFP -> Floats.fromInteger(value, cast.kind() == Instruction.Kind.SITOFP, (FloatType) to);
            case FPTOUI, FPTOSI ->
                Floats.toInteger((FloatType) from, value, width, cast.kind() == Instruction.Kind.FPTOSI, false);
            default -> throw Inconclusive.unsupported(cast.kind().toString());
        };
    }

    private static boolean isSame(Scalar one, Scalar other) {
        return one.isKnown() && one.equals(other);
    }
}
