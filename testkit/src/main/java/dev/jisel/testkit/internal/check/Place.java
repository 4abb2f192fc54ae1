package dev.jisel.testkit.internal.check;

import dev.jisel.interp.internal.Region;

/**
 * An object of a call, as the interpreter has left it.
 *
 * @param size how many of its bytes the harness sets up and reports
 * @param filling which of the {@link Samples#FILLINGS} a buffer starts with, from {@code phase} on
 */
record Place(Region region, int size, int filling, int phase) {
    /** The first bytes of the filling. */
    byte[] filled(int count) {
        byte[] bytes = new byte[count];
        for (int at = 0; at < count; ) {
            int from = (phase + at) % Samples.PERIOD;
            int length = Math.min(count - at, Samples.PERIOD - from);
            System.arraycopy(Samples.FILLINGS[filling], from, bytes, at, length);
            at += length;
        }
        return bytes;
    }

    /** What a compiled call has left in an object. */
    @SuppressWarnings("ArrayRecordComponent") // It is never compared.
    record Seen(long address, byte[] bytes) {}
}
