package dev.jisel.compare.internal;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.spi.Target;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * What is to be done with each file of a comparison.
 *
 * @param choice of the functions to show, each with a diff; null for all, with none
 * @param linked what {@link Extra#RUN} links with both builds
 * @param timeout the limit for each of those runs
 */
public record Request(
        CompileOptions options,
        List<Target> targets,
        Contender left,
        Contender right,
        @Nullable Pattern choice,
        Set<Extra> extras,
        List<String> linked,
        Duration timeout) {
    /** What may come on top of the figures. */
    public enum Extra {
        RUN,
        CHECK,
        PAGE,
        COLOUR
    }

    boolean wants(Extra extra) {
        return extras.contains(extra);
    }
}
