package dev.jisel.cli.internal;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The process that was given a {@code jisel cc} command: this one, or a shell that the {@link Resident} serves. */
interface Caller extends Workplace {
    Scratch scratch();

    /** The value of an environment variable, or an empty text. */
    String variable(String name);

    boolean showsColors();

    /**
     * Runs a program in the caller's folder and on its streams, and returns the status.
     *
     * @param variables those that it gets besides the caller's
     * @param errors if given, the file for its standard error; it then has no input, and its output is dropped
     * @throws Missing if there is no such program
     */
    int run(List<String> words, Map<String, String> variables, @Nullable String errors) throws IOException;

    /** Whether a resident has got further than this with the same command, so that the files are as they should be. */
    default boolean isCatchingUp() {
        return false;
    }

    /** A program could not be started. */
    final class Missing extends IOException {
        private static final long serialVersionUID = 1;

        Missing(String program) {
            super("cannot run " + program);
        }
    }
}
