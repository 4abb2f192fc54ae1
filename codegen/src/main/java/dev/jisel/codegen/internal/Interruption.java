package dev.jisel.codegen.internal;

import java.util.concurrent.CancellationException;

/** Lets an interrupt end a compilation. */
final class Interruption {
    private Interruption() {}

    /** Throws if the current thread has been interrupted, and leaves its status set. */
    static void check() {
        if (Thread.currentThread().isInterrupted()) {
            throw new CancellationException("the compilation was interrupted");
        }
    }
}
