package dev.jisel.testkit.internal.check;

import org.jspecify.annotations.Nullable;

/**
 * What a program did.
 *
 * @param status null if it did not end in time
 * @param output what it printed, with one character for each byte
 */
public record Behaviour(@Nullable Integer status, String output) {
    public String ending() {
        return status == null ? "does not end in time" : "exits with status " + status;
    }
}
