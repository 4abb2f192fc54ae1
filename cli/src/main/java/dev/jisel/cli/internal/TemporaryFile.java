package dev.jisel.cli.internal;

import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/** A file that is removed when it is closed, or when a signal ends the process first. */
final class TemporaryFile implements AutoCloseable, Runnable {
    private final Path path;
    private final Thread hook = new Thread(this);
    private boolean created;

    /** Not {@code createTempFile}: its random source is slow to start, and its files are private. */
    TemporaryFile(Path sibling) {
        path = sibling.resolveSibling(".jisel-" + Long.toHexString(System.nanoTime()) + ".tmp");
    }

    Path write(byte[] bytes) throws IOException {
        create();
        return Files.write(path, bytes, StandardOpenOption.WRITE);
    }

    /** The hook waits for this, so it cannot miss the file. */
    private synchronized void create() throws IOException {
        try {
            Runtime.getRuntime().addShutdownHook(hook);
        } catch (IllegalStateException ending) {
            throw new InterruptedIOException("Interrupted");
        }
        Files.createFile(path);
        created = true;
    }

    /** Removes the file, unless it has been renamed. */
    @Override
    public synchronized void run() {
        if (created) {
            path.toFile().delete();
        }
    }

    @Override
    public void close() {
        run();
        try {
            Runtime.getRuntime().removeShutdownHook(hook);
        } catch (IllegalStateException ending) { // The hook is running, and finds nothing to do.
        }
    }
}
