package dev.jisel.compare.internal;

import dev.jisel.testkit.internal.check.Behaviour;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How both builds ran.
 *
 * @param culprit after a mismatch, the function at fault if bisection has found it
 * @param finding what bisection and the {@link Arbiter} have found, or why they have found nothing
 * @param interpreted whether the interpreter has run the program to its end
 * @param wrong the sides that are shown to be wrong
 */
public record Trial(
        Behaviour left,
        Behaviour right,
        @Nullable String culprit,
        String finding,
        boolean interpreted,
        List<String> wrong) {

    Trial(Behaviour left, Behaviour right, @Nullable String culprit, String finding) {
        this(left, right, culprit, finding, false, List.of());
    }

    Trial judged(String more, boolean interpreted, List<String> wrong) {
        return new Trial(left, right, culprit, (finding + "\n" + more).strip(), interpreted, wrong);
    }

    public boolean matches() {
        return left.equals(right);
    }

    boolean passed() {
        return matches() && wrong.isEmpty();
    }
}
