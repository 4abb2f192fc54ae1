package dev.jisel.cli.internal;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.PosixFilePermission;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Writes a file whole or not at all, by renaming a finished temporary file over it. */
final class OutputFile {
    private static final int MOST_LINKS = 40;

    private OutputFile() {}

    /** The file for a name from the command line, whose last slash a {@link Path} would drop. */
    static Path named(String name) throws IOException {
        if (name.endsWith("/")) {
            throw new IOException("Is a directory");
        }
        return Path.of(name);
    }

    static void write(String name, byte[] bytes) throws IOException {
        write(named(name), bytes);
    }

    static void write(Path path, byte[] bytes) throws IOException {
        write(path, bytes, null);
    }

    /** A device, a pipe or an open descriptor must not be. */
    static boolean isReplaced(Path path) throws IOException {
        Path file = followLinks(path);
        return !isDescriptor(file) && (!Files.exists(file) || Files.isRegularFile(file));
    }

    /** A new file gets the given permissions, or else those that the process's mask leaves. */
    static void write(Path path, byte[] bytes, @Nullable Set<PosixFilePermission> permissions) throws IOException {
        boolean exists = Files.exists(path);
        Path file = followLinks(path);
        if (exists && !isReplaced(path)) {

            Files.write(file, bytes, StandardOpenOption.APPEND);
            return;
        }
        if (exists && !Files.isWritable(file)) {
            throw new AccessDeniedException(file.toString());
        }
        try (TemporaryFile temporary = new TemporaryFile(file)) {
            Path finished = temporary.write(bytes);
            if (exists || permissions != null) {
                Files.setPosixFilePermissions(finished, exists ? Files.getPosixFilePermissions(file) : permissions);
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
