package dev.jisel.ir.internal;

import dev.jisel.ir.ArrayType;
import dev.jisel.ir.Constant;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.FunctionType;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.IntType;
import dev.jisel.ir.Limits;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.StructType;
import dev.jisel.ir.Type;
import dev.jisel.ir.Value;
import dev.jisel.ir.VectorType;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.function.Consumer;

/** Checks types and constants that a program has put together from their records, for what a reader could not produce. */
public final class WellFormed {
    private static final int NOWHERE = InputError.NO_POSITION;

    private WellFormed() {}

    public static <T extends Type> T type(T type) {
        if (type instanceof StructType || type instanceof ArrayType || type instanceof FunctionType) {
            check(type, 0, Collections.newSetFromMap(new IdentityHashMap<>()));
        } else {
            checkSimple(type);
        }
        return type;
    }

    private static void checkSimple(Type type) {
        if (type instanceof IntType integer && (integer.bits() < 1 || integer.bits() > Limits.INTEGER_BITS)) {
            throw new InputError(
                    "the width of " + type + " is outside the limit of 1 to " + Limits.INTEGER_BITS + " bits");
        }
        if (type instanceof PointerType pointer && pointer.addressSpace() >>> 24 != 0) {
            throw new InputError("there is no address space " + pointer.addressSpace());
        }
        if (type instanceof VectorType vector) {
            checkSimple(TypeRules.lane(vector.element(), NOWHERE));
            if (vector.length() < 1 || vector.length() > Limits.VECTOR_LENGTH) {
                throw new InputError("the length of " + type + " is outside the limit of 1 to " + Limits.VECTOR_LENGTH);
            }
        }
    }

    private static void check(Type type, int depth, Set<Type> seen) {
        if (depth > Limits.NESTING) {
            throw TypeShapes.tooDeep(NOWHERE, "types");
        }
        if (type instanceof StructType struct && seen.add(struct)) {
            struct.members().forEach(member -> check(TypeRules.element(member, NOWHERE), depth + 1, seen));
        } else if (type instanceof ArrayType array) {
            check(TypeRules.element(array.element(), NOWHERE), depth + 1, seen);
            if (array.length() < 0) {
                throw new InputError("an array cannot have the length " + array.length());
            }
        } else if (type instanceof FunctionType function) {
            TypeRules.requireResult(function.result(), NOWHERE);
            check(function.result(), depth + 1, seen);
            function.parameters().forEach(parameter -> check(TypeRules.parameter(parameter, NOWHERE), depth + 1, seen));
        } else {
            checkSimple(type);
        }
    }

    /** 0 stands for none. */
    public static long alignment(long alignment) {
        if (alignment < 0 || alignment > Limits.ALIGNMENT || Long.bitCount(alignment) > 1) {
            throw new InputError("the alignment " + alignment + " is not a power of two up to " + Limits.ALIGNMENT);
        }
        return alignment;
    }

    public static Constant constant(Constant constant) {
        constant(constant, global -> {});
        return constant;
    }

    /** Also shows each global that the constant names. */
    static void constant(Constant constant, Consumer<GlobalValue> globals) {
        type(constant.type());
        check(constant, 0, globals);
    }

    private static void check(Value value, int depth, Consumer<GlobalValue> globals) {
        if (depth > Limits.NESTING) {
            throw TypeShapes.tooDeep(NOWHERE, "constants");
        }
        Type type = value.type();
        boolean valid = value instanceof Constant
                && !(type instanceof FunctionType)
                && (!(type instanceof SpecialType) || type == SpecialType.TOKEN);
        if (value instanceof Constant.Int integer) {
            int spare = Long.SIZE - integer.type().bits();
            valid = spare >= 0 && integer.value() << spare >> spare == integer.value();
        } else if (value instanceof Constant.WideInt wide) {
            valid = wide.type().bits() > Long.SIZE
                    && wide.value().bitLength() < wide.type().bits();
        } else if (value instanceof Constant.Real real) {
            valid = real.bits().signum() >= 0
                    && real.bits().bitLength() <= real.type().bits();
        } else if (value instanceof Constant.Zero) {
            valid &= !(type instanceof IntType || type instanceof FloatType);
        } else if (value instanceof Constant.Bytes text) {
            valid = type.equals(new ArrayType(text.bytes().length(), IntType.I8))
                    && text.bytes().chars().allMatch(c -> c < 256);
        } else if (value instanceof Constant.Aggregate aggregate) {
            checkElements(aggregate, depth, globals);
        } else if (value instanceof Constant.Expression expression) {
            checkOperation(expression.operation(), depth, globals);
        } else if (value instanceof Constant.BlockAddress address) {
            globals.accept(address.function());
            valid = address.function().addressTakenBlocks().contains(address.block());
        } else if (value instanceof GlobalValue global) {
            GlobalRules.requireAddress(global, NOWHERE);
            globals.accept(global);
        }
        if (!valid) {
            throw new InputError("this is no constant of type " + type + " in its normal form; Constants makes those");
        }
    }

    private static void checkElements(Constant.Aggregate aggregate, int depth, Consumer<GlobalValue> globals) {
        Type type = aggregate.type();
        long count = type instanceof StructType struct
                ? struct.members().size()
                : type instanceof ArrayType array
                        ? array.length()
                        : type instanceof VectorType vector ? vector.length() : -1;
        if (count != aggregate.elements().size()) {
            throw new InputError("a constant of type " + type + " cannot have "
                    + aggregate.elements().size() + " elements");
        }
        for (int i = 0; i < count; i++) {
            TypeRules.requireType(aggregate.elements().get(i).type(), TypeRules.member(type, i), NOWHERE);
            check(aggregate.elements().get(i), depth + 1, globals);
        }
    }

    private static void checkOperation(Instruction operation, int depth, Consumer<GlobalValue> globals) {
        Instruction.Kind kind = operation.kind();
        Value[] operands = new Value[operation.operandCount()];
        int least = TypeRules.constantOperandCount(kind);
        if (least == 0
                || operands.length < least
                || (operands.length > least && kind != Instruction.Kind.GETELEMENTPTR)) {
            throw new InputError(kind + " of " + operands.length + " operands is no constant expression");
        }
        for (int i = 0; i < operands.length; i++) {
            operands[i] = operation.operand(i);
            type(operands[i].type());
            check(operands[i], depth + 1, globals);
        }
        TypeRules.requireType(
                operation.type(),
                TypeRules.isCast(kind)
                        ? TypeRules.cast(kind, operands[0].type(), operation.type(), NOWHERE)
                        : TypeRules.result(kind, operands, operation.detail(), NOWHERE),
                NOWHERE);
    }

    /** The operands of an instruction that has one and then any number more. */
    public static Value[] prepend(Value first, Value... rest) {
        Value[] operands = new Value[1 + rest.length];
        operands[0] = first;
        System.arraycopy(rest, 0, operands, 1, rest.length);
        return operands;
    }
}
