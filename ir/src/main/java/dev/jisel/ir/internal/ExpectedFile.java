package dev.jisel.ir.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;

/** A text that the tests keep in a file. It lies in the lowest module so that the tests of every module can use it. */
public final class ExpectedFile {
    private ExpectedFile() {}

    /** Fails unless the file holds this text. With {@code -Djisel.regenerate=true}, it first writes the file. */
    public static void check(Path file, String text) throws IOException {
        if (Boolean.getBoolean("jisel.regenerate")) {
            Files.writeString(file, text);
        }
        int line = Arrays.mismatch(Files.readString(file).split("\n", -1), text.split("\n", -1));
        if (line >= 0) {
            throw new AssertionError(file + ":" + (line + 1)
                    + ": differs from this text, which -Djisel.regenerate=true writes there:\n" + text);
        }
    }
}
