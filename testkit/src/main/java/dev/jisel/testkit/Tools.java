package dev.jisel.testkit;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import org.opentest4j.TestAbortedException;

/** What a test needs of its machine. Where that is missing the test is skipped, or fails if {@code CI=true}. */
public final class Tools {
    private Tools() {}

    /** Whether a program is on the {@code PATH}. */
    public static boolean isInstalled(String program) {
        boolean found = false;
        for (String directory : System.getenv().getOrDefault("PATH", "").split(File.pathSeparator, -1)) {
            Path file = Path.of(directory, program);
            found |= Files.isRegularFile(file) && Files.isExecutable(file);
        }
        return found;
    }

    /** Needs a program on the {@code PATH}. */
    public static void require(String program) {
        require(isInstalled(program), program + " is not on the PATH");
    }

    /** Needs a condition to hold; the reason says what is wrong if it does not. */
    public static void require(boolean condition, String reason) {
        if (condition) {
            return;
        }
        if ("true".equals(System.getenv("CI"))) {
            throw new AssertionError(reason + ", and CI=true allows no skipping");
        }
        System.err.println("skipped: " + reason);
        throw Skip.because(reason);
    }

    /** Loaded only in a test, since the command runs without a test library. */
    private static final class Skip {
        static RuntimeException because(String reason) {
            return new TestAbortedException(reason);
        }
    }
}
