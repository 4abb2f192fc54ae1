package dev.jisel.ir;

import dev.jisel.ir.Instruction.Kind;
import dev.jisel.ir.internal.Literals;
import dev.jisel.ir.internal.TypeRules;
import dev.jisel.ir.internal.WellFormed;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Makes constants for an {@link IRBuilder}. Operands that do not fit throw {@link InputError}. */
public final class Constants {
    private static final int NOWHERE = InputError.NO_POSITION;

    private Constants() {}

    public static Constant i1(boolean value) {
        return integer(IntType.I1, value ? 1 : 0);
    }

    public static Constant i32(int value) {
        return integer(IntType.I32, value);
    }

    public static Constant i64(long value) {
        return integer(IntType.I64, value);
    }

    /** The number must fit the type, as a signed or an unsigned one. */
    public static Constant integer(IntType type, long value) {
        WellFormed.type(type);
        return type.bits() >= Long.SIZE || value >> (type.bits() - 1) == -1 || value >>> type.bits() == 0
                ? Literals.integer(type, value)
                : integer(type, BigInteger.valueOf(value));
    }

    public static Constant integer(IntType type, BigInteger value) {
        WellFormed.type(type);
        if (value.bitLength() + (value.signum() < 0 ? 1 : 0) > type.bits()) {
            throw new InputError(value + " does not fit " + type);
        }
        return type.bits() <= Long.SIZE
                ? Literals.integer(type, value.longValue())
                : new Constant.WideInt(type, Literals.signExtend(value, type.bits()));
    }

    /** For {@code float} the number is rounded. The other types must hold it exactly. */
    public static Constant real(FloatType type, double value) {
        BigInteger bits =
                Literals.fromDouble(Double.doubleToRawLongBits(type == FloatType.FLOAT ? (float) value : value), type);
        if (bits == null) {
            throw new InputError(type + " cannot hold " + value);
        }
        return new Constant.Real(type, bits);
    }

    /** Zero, null or {@code zeroinitializer}. */
    public static Constant zero(Type type) {
        return WellFormed.constant(Literals.zero(WellFormed.type(type)));
    }

    public static Constant poison(Type type) {
        return WellFormed.constant(new Constant.Undefined(type, true));
    }

    /** A pointer to a fixed address. */
    public static Constant address(long address) {
        return cast(Kind.INTTOPTR, i64(address), PointerType.PTR);
    }

    /** A struct, an array or a vector. */
    public static Constant aggregate(Type type, List<Constant> elements) {
        return WellFormed.constant(new Constant.Aggregate(type, List.copyOf(elements)));
    }

    /** The UTF-8 of a text and a zero after it, as an array of {@code i8}. */
    public static Constant string(String text) {
        String bytes = Names.encode(text) + "\0";
        return new Constant.Bytes(new ArrayType(bytes.length(), IntType.I8), bytes);
    }

    public static Constant cast(Kind kind, Constant value, Type type) {
        return expression(kind, type, null, value);
    }

    /** Arithmetic that the linker finishes, such as the distance between two addresses. */
    public static Constant binary(Kind kind, Constant left, Constant right) {
        return expression(kind, left.type(), null, left, right);
    }

    /** A {@code getelementptr}. */
    public static Constant elementAddress(Type type, Constant base, Constant... indices) {
        Value[] operands = WellFormed.prepend(base, indices);
        Instruction.Indexing indexing = new Instruction.Indexing(WellFormed.type(type));
        return expression(
                Kind.GETELEMENTPTR,
                TypeRules.result(Kind.GETELEMENTPTR, operands, indexing, NOWHERE),
                indexing,
                operands);
    }

    private static Constant expression(Kind kind, Type type, Instruction.@Nullable Detail detail, Value... operands) {
        return WellFormed.constant(
                new Constant.Expression(new Instruction(kind, type, operands, 0, detail, -1, NOWHERE)));
    }
}
