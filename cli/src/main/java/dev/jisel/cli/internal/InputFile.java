package dev.jisel.cli.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** A file that the command line names, where {@code -} is standard input. */
record InputFile(String path) {
    /** Far more than any front end writes, and less than an array can hold. */
    private static final int MOST_BYTES = 2_000_000_000;

    boolean isStandardInput() {
        return path.equals(Terminal.STANDARD_STREAM);
    }

    /** The name for messages. */
    String name() {
        return isStandardInput() ? "<stdin>" : path;
    }

    byte[] read(Terminal terminal) throws IOException {
        if (isStandardInput()) {
            return terminal.in().readAllBytes();
        }
        if (Files.size(Path.of(path)) > MOST_BYTES) {
            throw new IOException("it is larger than 2 GB");
        }
        return Files.readAllBytes(Path.of(path));
    }

    boolean isOverwrittenBy(String output) {
        try {
            return !isStandardInput()
                    && !output.equals(Terminal.STANDARD_STREAM)
                    && Files.isRegularFile(Path.of(output))
                    && Files.isSameFile(Path.of(path), Path.of(output));
        } catch (IOException | InvalidPathException unreadable) {
            // Reading the input will say why.
            return false;
        }
    }
}
