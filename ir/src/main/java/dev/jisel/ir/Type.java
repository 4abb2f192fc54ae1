package dev.jisel.ir;

/** An IR type. Types are immutable and compare by structure; {@code toString} gives the IR spelling. */
public sealed interface Type
        permits IntType, FloatType, PointerType, VectorType, ArrayType, StructType, FunctionType, SpecialType {
    /** The element type of a vector, and any other type itself. */
    default Type scalar() {
        return this;
    }

    default boolean isAggregate() {
        return this instanceof StructType || this instanceof ArrayType;
    }
}
