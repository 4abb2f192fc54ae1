package dev.jisel.compare.internal;

import org.jspecify.annotations.Nullable;

/**
 * How both builds ran.
 *
 * @param culprit after a mismatch, the function at fault if bisection has found it
 * @param finding what bisection has found, or why it has found nothing; empty if the runs agree
 */
public record Trial(
        Behaviour left, Behaviour right, @Nullable String culprit, String finding) {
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

    public boolean matches() {
        return left.equals(right);
    }
}
