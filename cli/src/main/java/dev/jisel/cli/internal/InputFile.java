package dev.jisel.cli.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;

/** A file that the command line names, where {@code -} is standard input. A relative path starts in the folder. */
record InputFile(String path, Path folder) {
    /** Far more than any front end writes, and less than an array can hold. */
    private static final int MOST_BYTES = 2_000_000_000;

    InputFile(String path) {
        this(path, Path.of(""));
    }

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
        if (Files.size(folder.resolve(path)) > MOST_BYTES) {
            throw new IOException("it is larger than 2 GB");
        }
        return Files.readAllBytes(folder.resolve(path));
    }

    /** Whether this lies in a folder, so that its output can go beside it. */
    boolean hasNeighbours() {
        return !isStandardInput()
                && OutputFile.fitsBeside(path.startsWith("/") ? path : folder.toAbsolutePath() + "/" + path);
    }

    boolean isOverwrittenBy(String output) {
        try {
            return !isStandardInput()
                    && !output.equals(Terminal.STANDARD_STREAM)
                    && Files.isRegularFile(folder.resolve(output))
                    && Files.isSameFile(folder.resolve(path), folder.resolve(output));
        } catch (IOException | InvalidPathException unreadable) {
            // Reading the input will say why.
            return false;
        }
    }
}
