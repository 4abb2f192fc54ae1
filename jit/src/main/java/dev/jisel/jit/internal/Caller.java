package dev.jisel.jit.internal;

import java.lang.foreign.Arena;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.util.Arrays;
import java.util.Collections;
import java.util.Set;
import java.util.WeakHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The modules that one thread is in. A call notes its module here and then checks that it is open; closing marks the
 * module and then looks here. Each side must see the other's write, and the closing side pays for that with a
 * {@link #barrier}, so that a call needs no atomic instruction and shares no cache line.
 */
final class Caller {
    private static final VarHandle ENTRY = MethodHandles.arrayElementVarHandle(long[].class);
    private static final Set<Caller> ALL = Collections.newSetFromMap(new WeakHashMap<>());
    private static final ThreadLocal<Caller> OWN = ThreadLocal.withInitial(Caller::register);

    /** The numbers of the modules, outermost first, and then zeros. */
    private volatile long[] modules = new long[16];

    private int depth;

    /** What a Java method has thrown that compiled code called, and the depth of the call that is to throw it on. */
    private @Nullable Throwable thrown;

    private int thrownAt;

    private Caller() {}

    private static Caller register() {
        Caller caller = new Caller();
        synchronized (ALL) {
            ALL.add(caller);
        }
        return caller;
    }

    static Caller current() {
        return OWN.get();
    }

    static Caller enter(Lifetime module) {
        Caller caller = OWN.get();
        long[] entries = caller.modules;
        if (caller.depth == entries.length) {
            entries = Arrays.copyOf(entries, 2 * entries.length);
            caller.modules = entries;
        }
        ENTRY.setOpaque(entries, caller.depth++, module.number);
        if (!module.admits(caller)) {
            leave(caller, module);
            throw new IllegalStateException("the module is closed");
        }
        return caller;
    }

    static void leave(Caller caller, Lifetime module) {
        ENTRY.setOpaque(caller.modules, --caller.depth, 0L);
        if (module.isClosed() || caller.thrown != null) {
            caller.finish(module);
        }
    }

    private void finish(Lifetime module) {
        Throwable failure = thrownAt > depth ? thrown : null;
        if (failure != null) {
            thrown = null;
        }
        if (module.isClosed()) {
            module.freeIfIdle();
        }
        if (failure != null) {
            Caller.<RuntimeException>rethrow(failure);
        }
    }

    /** A method handle may throw anything. */
    @SuppressWarnings("unchecked")
    private static <T extends Throwable> void rethrow(Throwable failure) throws T {
        throw (T) failure;
    }

    /** Keeps the first failure for the call that has entered the code. A thread that the code has started has none. */
    static void fail(Throwable failure) {
        Caller caller = OWN.get();
        if (caller.depth == 0) {
            Thread thread = Thread.currentThread();
            thread.getUncaughtExceptionHandler().uncaughtException(thread, failure);
        } else if (caller.thrown == null) {
            caller.thrown = failure;
            caller.thrownAt = caller.depth;
        }
    }

    boolean isIn(Lifetime module) {
        long[] entries = modules;
        for (int i = 0; i < entries.length; i++) {
            if ((long) ENTRY.getOpaque(entries, i) == module.number) {
                return true;
            }
        }
        return false;
    }

    static boolean anyIsIn(Lifetime module) {
        synchronized (ALL) {
            return ALL.stream().anyMatch(caller -> caller.isIn(module));
        }
    }

    /** Makes each thread pass a fence. Closing a shared arena has the same problem, and shakes hands with all threads. */
    static void barrier() {
        Arena.ofShared().close();
    }
}
