package dev.jisel.jit.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Locale;

/** The functions of the C library that loading needs, and all of memory. */
enum Libc {
    MMAP,
    MPROTECT,
    MREMAP,
    MUNMAP,
    MALLOC,
    FREE,
    GETPAGESIZE,
    DLOPEN,
    DLSYM,
    DLINFO,
    DLERROR,
    MEMFD_CREATE,
    WRITE,
    SETENV,
    UNSETENV,
    PTHREAD_KEY_CREATE,
    PTHREAD_KEY_DELETE,
    __CXA_ATEXIT,
    __CXA_FINALIZE;

    /** Indexed by address. */
    static final MemorySegment MEMORY = MemorySegment.NULL.reinterpret(Long.MAX_VALUE);

    /** One handle serves all, since a function ignores the registers that it has no parameters for. */
    private static final MethodHandle CALL = Linker.nativeLinker()
            .downcallHandle(
                    FunctionDescriptor.of(JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG, JAVA_LONG));

    private final long address = Linker.nativeLinker()
            .defaultLookup()
            .find(name().toLowerCase(Locale.ROOT))
            .orElseThrow()
            .address();

    long call(long... arguments) {
        return callAt(address, arguments);
    }

    /** Calls a function of up to six integers or pointers. Of a narrower result, only the low bits count. */
    static long callAt(long function, long... arguments) {
        long[] a = Arrays.copyOf(arguments, 6);
        try {
            return (long) CALL.invokeExact(MemorySegment.ofAddress(function), a[0], a[1], a[2], a[3], a[4], a[5]);
        } catch (RuntimeException | Error failure) {
            throw failure;
        } catch (Throwable impossible) {
            throw new AssertionError(impossible);
        }
    }

    static long read(long address) {
        return MEMORY.get(JAVA_LONG, address);
    }

    static void write(long address, long... words) {
        MemorySegment.copy(words, 0, MEMORY, JAVA_LONG, address, words.length);
    }

    static void write(long address, byte[] bytes) {
        MemorySegment.copy(bytes, 0, MEMORY, JAVA_BYTE, address, bytes.length);
    }

    /** A C string of a name that has one character for each byte. */
    static long string(Arena arena, String name) {
        return arena.allocateFrom(name, StandardCharsets.ISO_8859_1).address();
    }
}
