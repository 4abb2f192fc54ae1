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
import org.jspecify.annotations.Nullable;

/** A private folder and the processes that work in it. Both end when it is closed, or when a signal ends jisel first. */
final class Scratch implements AutoCloseable, Runnable {
    final Path folder;

    private @Nullable Thread hook;
    private final List<Process> processes = new ArrayList<>();
    private int files;
    private boolean ended;

    /** Takes over a folder that exists. */
    Scratch(Path folder) {
        this.folder = folder;
    }

    /** Not {@code createTempDirectory}, whose random source is slow to start. */
    static Scratch create() throws IOException {
        String parent = System.getenv().getOrDefault("TMPDIR", "");
        Scratch scratch = new Scratch(Path.of(
                parent.isEmpty() ? System.getProperty("java.io.tmpdir") : parent,
                "jisel-" + ProcessHandle.current().pid() + "-" + Long.toHexString(System.nanoTime())));
        scratch.endWithProcess().makeFolder();
        return scratch;
    }

    Scratch endWithProcess() {
        hook = new Thread(this);
        Runtime.getRuntime().addShutdownHook(hook);
        return this;
    }

    private synchronized void makeFolder() throws IOException {
        requireOpen();
        Files.createDirectory(
                folder, PosixFilePermissions.asFileAttribute(PosixFilePermissions.fromString("rwx------")));
    }

    private void requireOpen() throws InterruptedIOException {
        if (ended) {
            throw new InterruptedIOException("Interrupted");
        }
    }

    /** The name for a new file, which ends in the given one for the sake of messages. */
    synchronized String name(String ending) {
        return folder.resolve(files++ + "-" + ending.substring(Math.max(0, ending.length() - 60)))
                .toString();
    }

    synchronized String write(String ending, byte[] bytes) throws IOException {
        requireOpen();
        return Files.write(Path.of(name(ending)), bytes).toString();
    }

    synchronized Process start(ProcessBuilder command) throws IOException {
        requireOpen();
        Process process = command.start();
        processes.add(process);
        return process;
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
            if (hook != null) {
                Runtime.getRuntime().removeShutdownHook(hook);
            }
        } catch (IllegalStateException ending) { // The hook is running, and finds nothing to do.
        }
    }
}
