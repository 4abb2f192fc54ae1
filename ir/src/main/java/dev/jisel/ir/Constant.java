package dev.jisel.ir;

import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A value that is known before the program runs, at the latest when it is linked. */
public sealed interface Constant extends Value
        permits GlobalValue,
                Constant.Int,
                Constant.WideInt,
                Constant.Real,
                Constant.Zero,
                Constant.Undefined,
                Constant.Aggregate,
                Constant.Bytes,
                Constant.Expression,
                Constant.BlockAddress {
    /** An integer of up to 64 bits, sign-extended from its width: {@code true} is -1. */
    record Int(IntType type, long value) implements Constant {
        // Spelled out, because a cold JVM is slow to link the methods of a record.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Int that && value == that.value && type.equals(that.type);
        }

        @Override
        public int hashCode() {
            return Long.hashCode(value);
        }
    }

    /** An integer of more than 64 bits, as a signed number. */
    record WideInt(IntType type, BigInteger value) implements Constant {}

    /** A floating-point number, as the unsigned bit pattern of its own format. */
    record Real(FloatType type, BigInteger bits) implements Constant {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Real that && type == that.type && bits.equals(that.bits);
        }

        @Override
        public int hashCode() {
            return bits.hashCode();
        }
    }

    /** {@code null}, {@code zeroinitializer} or {@code none}. A zero integer or float is an Int, WideInt or Real. */
    record Zero(Type type) implements Constant {}

    /** {@code undef} or {@code poison}. */
    record Undefined(Type type, boolean poison) implements Constant {}

    /** A struct, array or vector with one constant for each member; {@code splat} is spelled out. */
    record Aggregate(Type type, List<Constant> elements) implements Constant {}

    /** An array of {@code i8} written as {@code c"..."}, with one character for each byte. */
    record Bytes(ArrayType type, String bytes) implements Constant {}

    /** A cast, {@code getelementptr} or arithmetic on constants, as an instruction that is in no block. */
    record Expression(Instruction operation) implements Constant {
        @Override
        public Type type() {
            return operation.type();
        }
    }

    /** The address of the block with the given {@linkplain BasicBlock#name() name}. */
    record BlockAddress(Function function, String block) implements Constant {
        @Override
        public Type type() {
            return function.type();
        }
    }
}
