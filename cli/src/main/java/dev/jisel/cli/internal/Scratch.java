package dev.jisel.cli.internal;

import java.io.File;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** A private folder and the processes that work in it. Both end when it is closed, or when a signal ends jisel first. */
final class Scratch implements AutoCloseable, Runnable {
    final Path folder;

    private final Thread hook = new Thread(this);
    private final List<Process> processes = new ArrayList<>();
    private int files;
    private boolean ended;

    /** Not {@code createTempDirectory}, whose random source is slow to start. */
    Scratch() throws IOException {
        String parent = System.getenv().getOrDefault("TMPDIR", "");
        folder = Path.of(
                parent.isEmpty() ? System.getProperty("java.io.tmpdir") : parent,
                "jisel-" + ProcessHandle.current().pid() + "-" + Long.toHexString(System.nanoTime()));
        Runtime.getRuntime().addShutdownHook(hook);
        create();
    }

    private synchronized void create() throws IOException {
        requireOpen();
        Files.createDirectory(
                folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    private void requireOpen() throws InterruptedIOException {
        if (ended) {
            throw new InterruptedIOException("Interrupted");
        }
    }

    /** A new file, whose name ends in the given one for the sake of messages. */
    synchronized String write(String name, byte[] bytes) throws IOException {
        requireOpen();
        return Files.write(folder.resolve(files++ + "-" + name.substring(Math.max(0, name.length() - 60))), bytes)
                .toString();
    }

    synchronized Process start(ProcessBuilder command) throws IOException {
        requireOpen();
        Process process = command.start();
        processes.add(process);
        return process;
    }

    static int await(Process process) throws InterruptedIOException {
        try {
            return process.waitFor();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted");
        }
    }

    @Override
    public synchronized void run() {
        ended = true;
        for (Process process : processes) {
            process.destroy();
            process.onExit().join();
        }
        remove(folder.toFile());
    }

    private static void remove(File file) {
        if (!Files.isSymbolicLink(file.toPath())) {
            for (File inner : Objects.requireNonNullElse(file.listFiles(), new File[0])) {
                remove(inner);
            }
        }
        file.delete();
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
