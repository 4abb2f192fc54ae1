package dev.jisel.compare.internal;

import dev.jisel.testkit.internal.check.Behaviour;
import org.jspecify.annotations.Nullable;

/**
 * How both builds ran.
 *
 * @param culprit after a mismatch, the function at fault if bisection has found it
 * @param finding what bisection has found, or why it has found nothing; empty if the runs agree
 */
public record Trial(
        Behaviour left, Behaviour right, @Nullable String culprit, String finding) {

    public boolean matches() {
        return left.equals(right);
    }
}
