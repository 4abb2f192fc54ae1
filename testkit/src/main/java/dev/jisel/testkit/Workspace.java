package dev.jisel.testkit;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** A temporary folder in which a test writes files, links them and runs the result. Closing it deletes the files. */
public final class Workspace implements AutoCloseable {
    /** How a command ended, if it did in time, and all that it printed. */
    public record Outcome(boolean finished, int status, String output) {
        public boolean succeeded() {
            return finished && status == 0;
        }
    }

    /** A process that starts while a program is being written holds that file open, and then it cannot be run. */
    private static final Object STARTING = new Object();

    private final Duration timeout;
    private final Path directory;

    /** A workspace in which each command may take a minute. */
    public Workspace() {
        this(Duration.ofMinutes(1));
    }

    public Workspace(Duration timeout) {
        this.timeout = timeout;
        this.directory = unchecked(() -> Files.createTempDirectory("jisel"));
    }

    /** Writes a file and returns its name. */
    public String write(String name, byte[] bytes) {
        synchronized (STARTING) {
            unchecked(() -> Files.write(directory.resolve(name), bytes));
        }
        return name;
    }

    /** Writes a file in UTF-8 and returns its name. */
    public String write(String name, String text) {
        return write(name, text.getBytes(UTF_8));
    }

    public Path path(String name) {
        return directory.resolve(name);
    }

    public byte[] read(String name) {
        return unchecked(() -> Files.readAllBytes(directory.resolve(name)));
    }

    /**
     * Runs a tool, after {@link Tools#require(String)}, and returns all that it printed.
     *
     * @throws AssertionError if it fails or takes too long
     */
    public String run(String tool, String... arguments) {
        Tools.require(tool);
        List<String> command = new ArrayList<>(List.of(tool));
        Collections.addAll(command, arguments);
        return execute(command);
    }

    /**
     * Gives files and options to gcc, runs the program that it links, and returns all that the program printed.
     *
     * @throws AssertionError if the linker warns, or either step fails or takes too long
     */
    public String linkAndRun(List<String> arguments) {
        Tools.require("gcc");
        List<String> command = new ArrayList<>(List.of("gcc", "-Wl,--fatal-warnings", "-o", "program"));
        command.addAll(arguments);
        command.add("-lm");
        execute(command);
        return execute(List.of(directory.resolve("program").toString()));
    }

    private String execute(List<String> command) {
        Outcome outcome = attempt(command, timeout);
        if (!outcome.succeeded()) {
            throw new AssertionError(String.join(" ", command)
                    + (outcome.finished
                            ? " ended with status " + outcome.status
                            : " did not end in " + timeout.toMillis() + " ms")
                    + "\n" + outcome.output);
        }
        return outcome.output;
    }

    /** Runs a command that may fail, and stops it at the limit. */
    public Outcome attempt(List<String> command, Duration limit) {
        Process process;
        synchronized (STARTING) {
            process = unchecked(() -> new ProcessBuilder(command)
                    .directory(directory.toFile())
                    .redirectErrorStream(true)
                    .redirectOutput(directory.resolve(".output").toFile())
                    .start());
        }
        try {
            boolean finished = process.waitFor(limit.toMillis(), TimeUnit.MILLISECONDS);
            return new Outcome(finished, finished ? process.exitValue() : -1, new String(read(".output"), UTF_8));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new AssertionError("interrupted while waiting for " + command.get(0), e);
        } finally {
            if (process.isAlive()) {
                process.descendants().forEach(ProcessHandle::destroyForcibly);
                process.destroyForcibly().onExit().join();
            }
        }
    }

    @Override
    public void close() {
        try (Stream<Path> files = Files.list(directory)) {
            for (Path file : files.toList()) {
                Files.delete(file);
            }
            Files.delete(directory);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private interface FileOperation<T> {
        T run() throws IOException;
    }

    private static <T> T unchecked(FileOperation<T> operation) {
        try {
            return operation.run();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
