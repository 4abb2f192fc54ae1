package dev.jisel.ir.internal;

import dev.jisel.ir.ArrayType;
import dev.jisel.ir.Constant;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.FunctionType;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Instruction.Kind;
import dev.jisel.ir.IntType;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.StructType;
import dev.jisel.ir.Type;
import dev.jisel.ir.Value;
import dev.jisel.ir.VectorType;
import java.util.Collections;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The operand and result types of pure operations, for instructions and constant expressions alike. */
public final class TypeRules {
    private TypeRules() {}

    public static void requireType(Type found, Type expected, int position) {
        if (found != expected && !found.equals(expected)) {
            throw new InputError(position, "expected the type " + expected + ", found " + found);
        }
    }

    public static void require(boolean holds, Kind kind, String what, Type found, int position) {
        if (!holds) {
            throw new InputError(position, kind + " needs " + what + ", not " + found);
        }
    }

    /** The type, if a vector can hold it. */
    static Type lane(Type type, int position) {
        if (!(type instanceof IntType || type instanceof FloatType || type instanceof PointerType)) {
            throw new InputError(position, "a vector cannot hold " + type);
        }
        return type;
    }

    /** The type, if a struct or an array can hold it. */
    static Type element(Type type, int position) {
        if (type instanceof SpecialType || type instanceof FunctionType) {
            throw new InputError(position, "an aggregate cannot hold " + type);
        }
        return type;
    }

    /** The type, if a parameter can have it. */
    static Type parameter(Type type, int position) {
        if (type == SpecialType.VOID || type == SpecialType.LABEL || type instanceof FunctionType) {
            throw new InputError(position, "a parameter cannot have the type " + type);
        }
        return type;
    }

    static void requireResult(Type type, int position) {
        if (type == SpecialType.LABEL || type == SpecialType.METADATA || type instanceof FunctionType) {
            throw new InputError(position, "a function cannot return " + type);
        }
    }

    public static boolean isCast(Kind kind) {
        return kind.ordinal() >= Kind.TRUNC.ordinal() && kind.ordinal() <= Kind.ADDRSPACECAST.ordinal();
    }

    public static boolean isBinary(Kind kind) {
        return kind.ordinal() >= Kind.ADD.ordinal() && kind.ordinal() <= Kind.FREM.ordinal();
    }

    public static void requireKind(boolean holds, Kind kind, String what) {
        if (!holds) {
            throw new InputError(kind + " is no " + what);
        }
    }

    public static boolean takes(Kind kind, Instruction.Flag flag) {
        boolean wraps =
                kind == Kind.ADD || kind == Kind.SUB || kind == Kind.MUL || kind == Kind.SHL || kind == Kind.TRUNC;
        return switch (flag) {
            case NUW -> wraps || kind == Kind.GETELEMENTPTR;
            case NSW -> wraps;
            case EXACT -> kind == Kind.UDIV || kind == Kind.SDIV || kind == Kind.LSHR || kind == Kind.ASHR;
            case DISJOINT -> kind == Kind.OR;
            case NNEG -> kind == Kind.ZEXT || kind == Kind.UITOFP;
            case INBOUNDS -> kind == Kind.GETELEMENTPTR;
        };
    }

    /** The least number of operands in a constant expression of the kind, or 0 if there is no such expression. */
    static int constantOperandCount(Kind kind) {
        return switch (kind) {
            case FNEG, GETELEMENTPTR -> 1;
            case ICMP, FCMP, EXTRACTELEMENT -> 2;
            case SELECT, INSERTELEMENT, SHUFFLEVECTOR -> 3;
            default -> isCast(kind) ? 1 : isBinary(kind) ? 2 : 0;
        };
    }

    /** The type of a member of a struct, array or vector. */
    static Type member(Type type, int index) {
        if (type instanceof StructType struct) {
            return struct.members().get(index);
        }
        return type instanceof ArrayType array ? array.element() : type.scalar();
    }

    /** The length of a vector, and 0 for any other type. */
    static int lanes(Type type) {
        return type instanceof VectorType vector ? vector.length() : 0;
    }

    static Type withLanes(int lanes, Type scalar) {
        return lanes == 0 ? scalar : new VectorType(lanes, scalar);
    }

    /** Checks the operands of anything but a cast, and returns the type of the result. */
    public static Type result(Kind kind, Value[] operands, Instruction.@Nullable Detail detail, int position) {
        Type first = operands[0].type();
        Type scalar = first.scalar();
        switch (kind) {
            case GETELEMENTPTR -> {
                return address(
                        ((Instruction.Indexing) Objects.requireNonNull(detail)).sourceType(), operands, position);
            }
            case ICMP, FCMP -> {
                if (kind == Kind.ICMP) {
                    require(
                            scalar instanceof IntType || scalar instanceof PointerType,
                            kind,
                            "integers or pointers",
                            first,
                            position);
                } else {
                    require(scalar instanceof FloatType, kind, "floating-point operands", first, position);
                }
                requireType(operands[1].type(), first, position);
                return withLanes(lanes(first), IntType.I1);
            }
            case SELECT -> {
                Type type = operands[1].type();
                require(
                        IntType.I1.equals(scalar) && (first == scalar || lanes(first) == lanes(type)),
                        kind,
                        "a condition of i1, or of one i1 for each element",
                        first,
                        position);
                require(type != SpecialType.TOKEN, kind, "ordinary values", type, position);
                requireType(operands[2].type(), type, position);
                return type;
            }
            case FREEZE -> {
                return first;
            }
            case EXTRACTELEMENT, INSERTELEMENT -> {
                Type index = operands[operands.length - 1].type();
                require(first instanceof VectorType, kind, "a vector", first, position);
                require(index instanceof IntType, kind, "an integer index", index, position);
                if (kind == Kind.EXTRACTELEMENT) {
                    return scalar;
                }
                requireType(operands[1].type(), scalar, position);
                return first;
            }
            case SHUFFLEVECTOR -> {
                return shuffle(operands, position);
            }
            case FNEG, FADD, FSUB, FMUL, FDIV, FREM ->
                require(scalar instanceof FloatType, kind, "floating-point operands", first, position);
            default -> require(scalar instanceof IntType, kind, "integer operands", first, position);
        }
        requireType(operands[operands.length - 1].type(), first, position);
        return first;
    }

    private static Type address(Type source, Value[] operands, int position) {
        Kind kind = Kind.GETELEMENTPTR;
        Type base = operands[0].type();
        require(base.scalar() instanceof PointerType, kind, "a pointer", base, position);
        int lanes = lanes(base);
        Type current = source;
        for (int i = 1; i < operands.length; i++) {
            Type index = operands[i].type();
            require(index.scalar() instanceof IntType, kind, "integer indices", index, position);
            if (index instanceof VectorType vector) {
                require(lanes == 0 || lanes == vector.length(), kind, "vectors of one length", index, position);
                lanes = vector.length();
            }
            if (i == 1) {
                continue;
            }
            if (current instanceof StructType struct) {
                operands[i] = structIndex(struct, operands[i], position);
                current = struct.members().get((int) ((Constant.Int) operands[i]).value());
            } else if (current instanceof ArrayType || current instanceof VectorType) {
                current = member(current, 0);
            } else {
                throw new InputError(position, "getelementptr cannot index into " + current);
            }
        }
        if (lanes > 0 && !hasVector(operands)) {
            throw new InputError(position, "a getelementptr whose only vector indexes a struct is not supported");
        }
        return withLanes(lanes, base.scalar());
    }

    private static boolean hasVector(Value[] operands) {
        for (Value operand : operands) {
            if (operand.type() instanceof VectorType) {
                return true;
            }
        }
        return false;
    }

    /** The index as a plain constant: a vector of equal numbers means the same as the number. */
    private static Constant.Int structIndex(StructType struct, Value index, int position) {
        Value scalar =
                index instanceof Constant.Zero ? Literals.zero(index.type().scalar()) : index;
        if (index instanceof Constant.Aggregate vector
                && Collections.frequency(vector.elements(), vector.elements().get(0))
                        == vector.elements().size()) {
            scalar = vector.elements().get(0);
        }
        if (!(scalar instanceof Constant.Int constant) || constant.type().bits() != 32) {
            throw new InputError(position, "an index into a struct must be a constant i32");
        }
        if (constant.value() < 0 || constant.value() >= struct.members().size()) {
            throw noMember(struct, constant.value(), position);
        }
        return constant;
    }

    private static InputError noMember(Type type, long index, int position) {
        return new InputError(position, "the type " + type + " has no member " + index);
    }

    /** One step on the path of an {@code extractvalue} or {@code insertvalue}. */
    public static Type step(Type type, int index, int position) {
        long count = type instanceof StructType struct
                ? struct.members().size()
                : type instanceof ArrayType array ? array.length() : 0;
        if (index < 0 || index >= count) {
            throw noMember(type, index, position);
        }
        return member(type, index);
    }

    private static Type shuffle(Value[] operands, int position) {
        Type source = operands[0].type();
        Value mask = operands[2];
        require(source instanceof VectorType, Kind.SHUFFLEVECTOR, "vectors", source, position);
        requireType(operands[1].type(), source, position);
        boolean valid = mask instanceof Constant.Zero || mask instanceof Constant.Undefined;
        if (mask instanceof Constant.Aggregate aggregate) {
            valid = true;
            for (Constant element : aggregate.elements()) {
                valid &= element instanceof Constant.Undefined
                        || (element instanceof Constant.Int index
                                && index.value() >= 0
                                && index.value() < 2L * lanes(source));
            }
        }
        if (!valid || lanes(mask.type()) == 0 || !IntType.I32.equals(mask.type().scalar())) {
            throw new InputError(
                    position,
                    "the mask of a shufflevector must be a constant vector of i32 below " + 2 * lanes(source));
        }
        return new VectorType(lanes(mask.type()), source.scalar());
    }

    /** Checks a cast, and returns its destination type. */
    public static Type cast(Kind kind, Type from, Type to, int position) {
        Type a = from.scalar();
        Type b = to.scalar();
        boolean valid = switch (kind) {
            case TRUNC -> a instanceof IntType && b instanceof IntType && bits(a) > bits(b);
            case ZEXT, SEXT -> a instanceof IntType && b instanceof IntType && bits(a) < bits(b);
            case FPTRUNC -> a instanceof FloatType && b instanceof FloatType && bits(a) > bits(b);
            case FPEXT -> a instanceof FloatType && b instanceof FloatType && bits(a) < bits(b);
            case FPTOUI, FPTOSI -> a instanceof FloatType && b instanceof IntType;
            case UITOFP, SITOFP -> a instanceof IntType && b instanceof FloatType;
            case PTRTOINT, PTRTOADDR -> a instanceof PointerType && b instanceof IntType;
            case INTTOPTR -> a instanceof IntType && b instanceof PointerType;
            case ADDRSPACECAST -> a instanceof PointerType && b instanceof PointerType && !a.equals(b);
            default ->
                a instanceof PointerType
                        ? a.equals(b) && Math.max(1, lanes(from)) == Math.max(1, lanes(to))
                        : bits(from) > 0 && bits(from) == bits(to);
        };
        if (!valid || (kind != Kind.BITCAST && lanes(from) != lanes(to))) {
            throw new InputError(position, kind + " cannot convert " + from + " to " + to);
        }
        return to;
    }

    /** The width of a number or a vector of numbers, and 0 for any other type. */
    static long bits(Type type) {
        Type scalar = type.scalar();
        long bits =
                scalar instanceof IntType integer ? integer.bits() : scalar instanceof FloatType real ? real.bits() : 0;
        return bits * Math.max(1, lanes(type));
    }
}
