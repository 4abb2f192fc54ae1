package dev.jisel.benchmark;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/** Runs and times commands in a temporary folder. Closing it deletes the folder. */
final class Commands implements AutoCloseable {
    static final int LIMIT_SECONDS = 30;
    private static final int ROUNDS = Integer.parseInt(System.getenv().getOrDefault("ROUNDS", "3"));
    /** A command has ended with another status than 0. */
    static final class Failure extends IOException {
        private static final long serialVersionUID = 1;

        Failure(String message) {
            super(message);
        }
    }

    private final Path folder;

    Commands() throws IOException {
        folder = Files.createTempDirectory("jisel-benchmark");
    }

    Path path(String name) {
        return folder.resolve(name);
    }

    static List<String> with(List<String> command, Object... more) {
        return Stream.concat(command.stream(), Stream.of(more).map(Object::toString))
                .toList();
    }

    /** What a command prints. */
    String output(List<String> command) throws IOException, InterruptedException {
        if (Double.isInfinite(once(command))) {
            throw new IOException(String.join(" ", command) + " did not end in " + LIMIT_SECONDS + " s");
        }
        return Files.readString(path("output"), StandardCharsets.ISO_8859_1);
    }

    /** The least wall time of some runs, in seconds; infinite if one passes the limit. */
    double seconds(List<String> command) throws IOException, InterruptedException {
        double least = once(command);
        for (int round = 1; round < ROUNDS && Double.isFinite(least); round++) {
            least = Math.min(least, once(command));
        }
        return least;
    }

    /**
     * The peak resident size of one run in megabytes; infinite if it passes the limit of time. A JVM starts with a small heap, so
     * that the size follows what it keeps and not what it may waste.
     */
    double megabytes(List<String> command) throws IOException, InterruptedException {
        List<String> measured = new ArrayList<>(
                List.of("env", "JISEL_JAVA_OPTS=-Xms8m -Xmn4m", "time", "--format=%M", "--output=kilobytes"));
        measured.addAll(command);
        double seconds = once(measured);
        return Double.isInfinite(seconds)
                ? seconds
                : Long.parseLong(Files.readString(path("kilobytes")).strip()) / 1024.0;
    }

    private double once(List<String> command) throws IOException, InterruptedException {
        long start = System.nanoTime();
        Process process = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(path("output").toFile())
                .start();
        if (!process.waitFor(LIMIT_SECONDS, TimeUnit.SECONDS)) {
            process.descendants().forEach(ProcessHandle::destroyForcibly);
            process.destroyForcibly().waitFor();
            return Double.POSITIVE_INFINITY;
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        if (process.exitValue() != 0) {
            throw new Failure(String.join(" ", command) + " failed:\n"
                    + Files.readString(path("output"), StandardCharsets.ISO_8859_1));
        }
        return seconds;
    }

    @Override
    public void close() throws IOException {
        try (Stream<Path> files = Files.walk(folder)) {
            for (Path file : files.sorted(Comparator.reverseOrder()).toList()) {
                Files.delete(file);
            }
        }
    }
}
