package dev.jisel.jit;

import dev.jisel.ir.Type;
import java.util.List;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A compiled function that has stopped at a stack map, a patch point or a statepoint. */
public interface Frame {
    /** Runs in the thread that has stopped. */
    @FunctionalInterface
    interface Handler {
        /**
         * The code goes on when this returns. An exception is thrown from the Java call that has entered the code, once
         * that returns; until then the code runs on, with a result of zero.
         *
         * @return the result of the patch point or of the call, boxed as in {@link #values}; ignored if there is none
         */
        @Nullable
        Object handle(Frame frame) throws Throwable;
    }

    long id();

    /** The name of the function. */
    String function();

    /** The types of the {@linkplain #values values}. */
    List<Type> types();

    /**
     * The live values of a stack map, or the deopt values of a statepoint. Those of an {@code anyregcc} patch point start
     * with its arguments.
     *
     * <p>Each is a {@code Boolean}, {@code Byte}, {@code Short}, {@code Integer}, {@code Long}, {@code Float},
     * {@code Double} or {@code MemorySegment}; or a {@code List} for a struct, an array or a vector. An integer of another
     * width is a signed {@code BigInteger}, {@code half} and {@code bfloat} are a {@code Float}, and a wider float is the
     * {@code BigInteger} of its bits.
     */
    List<Object> values();

    /**
     * Moves the gc-live pointers of a statepoint. The function maps the address of an object to its new one; derived
     * pointers keep their distance, and null stays null. A gc-live {@code alloca} is taken to hold one base pointer.
     *
     * @throws IllegalStateException if the handler has returned
     */
    void relocate(LongUnaryOperator newAddress);

    /**
     * The frame of the function that has called this one, if that was through a statepoint, and else null.
     *
     * @throws IllegalStateException if the handler has returned, or if either frame has no fixed size
     */
    @Nullable
    Frame caller();
}
