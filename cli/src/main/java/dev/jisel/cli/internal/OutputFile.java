package dev.jisel.cli.internal;

import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;

/** Writes a file whole or not at all, by renaming a finished temporary file over it. */
final class OutputFile {
    private static final int MOST_LINKS = 40;

    private OutputFile() {}

    static void write(Path path, byte[] bytes) throws IOException {
        Path file = path.toAbsolutePath();
        boolean exists = Files.exists(file);
        for (int links = 0; Files.isSymbolicLink(file) && !isDescriptor(file); links++) {
            if (links == MOST_LINKS) {
                throw new IOException("Too many levels of symbolic links");
            }
            file = file.resolveSibling(Files.readSymbolicLink(file));
        }
        if (exists && (!Files.isRegularFile(file) || isDescriptor(file))) {
            // A device, a pipe or an open descriptor must not be replaced.
            Files.write(file, bytes, StandardOpenOption.APPEND);
            return;
        }
        if (exists && !Files.isWritable(file)) {
            throw new AccessDeniedException(file.toString());
        }
        // Not createTempFile: its random source is slow to start, and its files are private.
        Path temporary =
                Files.createFile(file.resolveSibling(".jisel-" + Long.toHexString(System.nanoTime()) + ".tmp"));
        try {
            Files.write(temporary, bytes);
            if (exists) {
                Files.setPosixFilePermissions(temporary, Files.getPosixFilePermissions(file));
            }
            Files.move(temporary, file, StandardCopyOption.ATOMIC_MOVE);
        } finally {
            Files.deleteIfExists(temporary);
        }
    }

    /** Whether this is where a name such as {@code /dev/stdout} leads. */
    private static boolean isDescriptor(Path file) throws IOException {
        return file.resolveSibling(".").toRealPath().startsWith("/proc");
    }
}
