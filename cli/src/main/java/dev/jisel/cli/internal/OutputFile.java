package dev.jisel.cli.internal;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Writes a file whole or not at all, by renaming a finished temporary file over it. */
final class OutputFile {
    private static final int MOST_LINKS = 40;

    private OutputFile() {}

    /** Writes to a name from the command line, whose last slash a {@link Path} would drop. */
    static void write(String name, byte[] bytes) throws IOException {
        if (name.endsWith("/")) {
            throw new IOException("Is a directory");
        }
        write(Path.of(name), bytes);
    }

    static void write(Path path, byte[] bytes) throws IOException {
        boolean exists = Files.exists(path);
        Path file = followLinks(path);
        if (exists && (!Files.isRegularFile(file) || isDescriptor(file))) {
            // A device, a pipe or an open descriptor must not be replaced.
            Files.write(file, bytes, StandardOpenOption.APPEND);
            return;
        }
        if (exists && !Files.isWritable(file)) {
            throw new AccessDeniedException(file.toString());
        }
        try (TemporaryFile temporary = new TemporaryFile(file)) {
            Path finished = temporary.write(bytes);
            if (exists) {
                Files.setPosixFilePermissions(finished, Files.getPosixFilePermissions(file));
            }
            Files.move(finished, file, StandardCopyOption.ATOMIC_MOVE);
        }
    }

    /** Whether this is where a name such as {@code /dev/stdout} leads. */
    private static boolean isDescriptor(Path file) throws IOException {
        return file.resolveSibling(".").toRealPath().startsWith("/proc");
    }

    private static Path followLinks(Path path) throws IOException {
        Path file = path.toAbsolutePath();
        for (int links = 0; Files.isSymbolicLink(file) && !isDescriptor(file); links++) {
            if (links == MOST_LINKS) {
                throw new IOException("Too many levels of symbolic links");
            }
            file = file.resolveSibling(Files.readSymbolicLink(file));
        }
        return file;
    }

    /** Whether an input lies in a folder, so that its output can go beside it. A device or an open descriptor does not. */
    static boolean fitsBeside(String input) {
        try {
            Path file = followLinks(Path.of(input));
            return !isDescriptor(file) && !Path.of("/dev").equals(file.getParent());
        } catch (IOException | InvalidPathException unreadable) { // Reading the input will say why.
            return true;
        }
    }
}
