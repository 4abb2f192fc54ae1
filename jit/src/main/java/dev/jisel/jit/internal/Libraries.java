package dev.jisel.jit.internal;

import dev.jisel.ir.Names;
import dev.jisel.jit.LinkException;
import java.lang.foreign.Arena;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Shared libraries, and among them those that the compilers of C and C++ link with unasked. */
final class Libraries {
    private static final int BIND_NOW = 2;
    private static final List<String> SYSTEM =
            List.of("libc.so.6", "libm.so.6", "libgcc_s.so.1", "libstdc++.so.6", "libatomic.so.1");

    /** The handle of each system library that has been asked for, or 0 if the machine lacks it. */
    private static final Map<String, Long> OPENED = new ConcurrentHashMap<>();

    private static final Map<String, Place> FOUND = new ConcurrentHashMap<>();

    private Libraries() {}

    /** The handle of a library, or 0. */
    static long tryOpen(String name) {
        try (Arena arena = Arena.ofConfined()) {
            return Libc.DLOPEN.call(Libc.string(arena, Names.encode(name)), BIND_NOW);
        }
    }

    static long open(String name) {
        long library = name.isEmpty() ? 0 : tryOpen(name);
        if (library == 0) {
            long reason = Libc.DLERROR.call();
            throw new LinkException("cannot load the library '" + name + "'"
                    + (reason == 0 ? "" : ": " + Libc.MEMORY.getString(reason)));
        }
        return library;
    }

    static @Nullable Place find(long library, String name, boolean threadLocal) {
        try (Arena arena = Arena.ofConfined()) {
            long address = Libc.DLSYM.call(library, Libc.string(arena, name));
            return address == 0 ? null : threadLocal ? ThreadBlocks.inLibrary(library, name) : new Place(address);
        }
    }

    static @Nullable Place findInSystem(String name, boolean threadLocal) {
        return FOUND.computeIfAbsent(threadLocal ? "\0" + name : name, key -> search(name, threadLocal));
    }

    private static @Nullable Place search(String name, boolean threadLocal) {
        for (String library : SYSTEM) {
            long handle = OPENED.computeIfAbsent(library, Libraries::tryOpen);
            Place found = handle == 0 ? null : find(handle, name, threadLocal);
            if (found != null) {
                // The executable or a preloaded library may stand in for a part of the C library, such as malloc.
                return library.equals(SYSTEM.getFirst()) ? find(0, name, threadLocal) : found;
            }
        }
        return null;
    }

    /** The address of a function that the system libraries must have. */
    static long require(String name) {
        Place place = findInSystem(name, false);
        if (place == null) {
            throw new LinkException("undefined symbol '" + name + "'; the libraries " + SYSTEM + " lack it");
        }
        return place.address();
    }
}
