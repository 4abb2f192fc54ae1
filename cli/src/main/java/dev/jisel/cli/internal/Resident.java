package dev.jisel.cli.internal;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

/**
 * A process that stays between the commands of a build, so that they meet a warm compiler. {@code lib/resident.sh} starts
 * it and is its client. Each line of its input names the scratch folder of a {@link ShellCaller}.
 *
 * <p>Whatever goes wrong here ends the process. The shells see that, and go on without it.
 */
public final class Resident {
    private static final int MOST_COMPILERS = 16;

    private final Path requests;
    private final Path library;
    private final List<Object> version;
    private final Map<List<Object>, Jisel> compilers = new HashMap<>();
    private int shells;
    private long lastBusy = System.nanoTime();

    private Resident(Path requests, Path library) throws IOException {
        this.requests = requests;
        this.library = library;
        this.version = version();
    }

    /** The arguments are the seconds to wait for work, the folder of the jars, the pipe of requests, and the other files to remove at the end. */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        Thread.setDefaultUncaughtExceptionHandler((thread, failure) -> System.exit(Main.BUG));
        for (int i = 2; i < arguments.length; i++) {
            Path.of(arguments[i]).toFile().deleteOnExit();
        }
        Resident resident = new Resident(Path.of(arguments[2]), Path.of(arguments[1]));
        start(resident::accept);
        resident.awaitIdleness(TimeUnit.SECONDS.toNanos(Long.parseLong(arguments[0])));
        System.exit(Main.SUCCESS);
    }

    private interface Task {
        void run() throws IOException;
    }

    private static Thread start(Task task) {
        Thread thread = new Thread(() -> {
            try {
                task.run();
            } catch (IOException failure) {
                throw new UncheckedIOException(failure);
            }
        });
        thread.start();
        return thread;
    }

    /** What tells these jars from others that have taken their place. */
    private List<Object> version() throws IOException {
        List<Object> version = new ArrayList<>();
        try (Stream<Path> files = Files.list(library)) {
            for (Path jar : files.filter(file -> file.toString().endsWith(".jar"))
                    .sorted()
                    .toList()) {
                version.add(Files.readAttributes(jar, "unix:ino,size,ctime"));
            }
        }
        return version;
    }

    private void accept() throws IOException {
        Path home = requests.resolveSibling(".");
        try (BufferedReader lines = Files.newBufferedReader(requests)) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                if (!version.equals(version()) || !isPrivate(home)) {
                    System.exit(Main.SUCCESS);
                }
                Path folder = Path.of(line);
                count(1);
                start(() -> attend(folder));
            }
        }
    }

    private static boolean isPrivate(Path folder) throws IOException {
        return PosixFilePermissions.toString(Files.getPosixFilePermissions(folder, LinkOption.NOFOLLOW_LINKS))
                .equals("rwx------");
    }

    /** Works for a shell until that has gone. A failure is the resident's own only if the shell still waits. */
    private void attend(Path folder) throws IOException {
        try {
            ShellCaller shell = new ShellCaller(folder, this::compiler);
            Thread worker = start(() -> serve(shell, folder));
            shell.listen();
            worker.interrupt();
            worker.join();
            shell.scratch().close();
        } catch (IOException failure) {
            if (isWaiting(folder)) {
                throw failure;
            }
        } catch (InterruptedException interrupted) {
            throw new IllegalStateException(interrupted);
        }
        count(-1);
    }

    private static void serve(ShellCaller shell, Path folder) throws IOException {
        try {
            shell.serve();
        } catch (IOException failure) {
            if (!Thread.currentThread().isInterrupted() && isWaiting(folder)) {
                throw failure;
            }
        }
    }

    private static boolean isWaiting(Path folder) {
        return Files.exists(folder.resolve("request"));
    }

    private synchronized Jisel compiler(List<Object> key, CompileOptions options) {
        if (compilers.size() == MOST_COMPILERS && !compilers.containsKey(key)) {
            compilers.clear();
        }
        return compilers.computeIfAbsent(key, absent -> new Jisel(options));
    }

    private synchronized void count(int more) {
        shells += more;
        lastBusy = System.nanoTime();
    }

    private synchronized void awaitIdleness(long patience) throws InterruptedException {
        for (long left = patience; left > 0; left = shells > 0 ? patience : lastBusy + patience - System.nanoTime()) {
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
    }
}
