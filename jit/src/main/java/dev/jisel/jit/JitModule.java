package dev.jisel.jit;

import dev.jisel.ir.Diagnostic;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.List;

/**
 * A module whose code is in memory. Any thread may use it. Once it is closed, its methods and its handles throw
 * {@link IllegalStateException}. Only {@link Jit} implements this interface, and it may gain methods.
 */
public interface JitModule extends AutoCloseable {
    /**
     * A handle that calls a function. {@code i1}, {@code i8}, {@code i16}, {@code i32}, {@code i64}, {@code float},
     * {@code double} and {@code ptr} are {@code boolean}, {@code byte}, {@code short}, {@code int}, {@code long},
     * {@code float}, {@code double} and {@link MemorySegment}.
     *
     * @throws IllegalArgumentException if the module has no such function, or if that is variadic, has other types or is
     *     not in the C convention
     */
    MethodHandle function(String name);

    /**
     * The bytes of a variable, or the address of a function as a segment of no length. A constant is read-only. The segment
     * is alive until the module's memory is freed.
     *
     * @throws IllegalArgumentException if the module defines no such symbol, or if that is thread-local
     */
    MemorySegment address(String name);

    List<Diagnostic> warnings();

    /**
     * From now on, runs a handler at the stack maps and patch points with an id, and at the statepoints with that id that
     * deoptimize, call {@code jisel_safepoint} or have no-operations for a call. Other threads may be running the code.
     *
     * @return the number of sites with that id; those in dead code are gone
     * @throws IllegalArgumentException if one has a result that {@link #function} could not return
     */
    int onStackMap(long id, Frame.Handler handler);

    /**
     * From now on, lets the patch points with an id call an address, in their own calling convention. Other threads may be
     * running the code. If the address lies in another module, that stays in memory as long as this one.
     *
     * @return the number of patch points with that id
     */
    int redirect(long id, MemorySegment target);

    /**
     * Runs the destructors and frees the memory. While a call is in progress or another module is linked to this one, that
     * is put off until they have ended. Closing again does nothing.
     */
    @Override
    void close();
}
