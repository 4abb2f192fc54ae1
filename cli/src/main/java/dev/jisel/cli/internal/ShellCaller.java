package dev.jisel.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import java.io.BufferedReader;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.InterruptedIOException;
import java.io.PrintStream;
import java.io.RandomAccessFile;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermission;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * The shell of {@code lib/resident.sh}, as the resident sees it. The shell runs the programs, so that they have its folder,
 * streams, limits and signals.
 *
 * <p>It has left its {@code request} in a scratch folder. Each step for it is a script in that folder, whose name goes
 * through the pipe {@code steps}, and the status comes back through the pipe {@code statuses}. Messages go with the next step.
 */
final class ShellCaller implements Caller {
    /** What the shell reports for a program that it cannot find. */
    private static final String MISSING = "missing";

    private final Scratch scratch;
    private final BiFunction<List<Object>, CompileOptions, Jisel> compilers;
    private final Map<String, String> variables = new HashMap<>();
    private final List<String> arguments;
    private final ByteArrayOutputStream out = new ByteArrayOutputStream();
    private final ByteArrayOutputStream err = new ByteArrayOutputStream();
    private final Terminal terminal =
            new Terminal(InputStream.nullInputStream(), out, new PrintStream(err, true, UTF_8));
    private final BlockingQueue<String> statuses = new LinkedBlockingQueue<>();
    private final StringBuilder script = new StringBuilder();
    private int files;

    /** The request's words end in a zero byte each: {@code NAME=VALUE} up to an empty one, and then the arguments. */
    ShellCaller(Path folder, BiFunction<List<Object>, CompileOptions, Jisel> compilers) throws IOException {
        this.scratch = new Scratch(folder);
        this.compilers = compilers;
        List<String> words = List.of(new String(Files.readAllBytes(folder.resolve("request")), UTF_8).split("\0", -1));
        for (String setting : words.subList(0, words.indexOf(""))) {
            variables.put(setting.substring(0, setting.indexOf('=')), setting.substring(setting.indexOf('=') + 1));
        }
        this.arguments = words.subList(words.indexOf("") + 1, words.size() - 1);
    }

    /** Carries the command out and ends the shell, or leaves a {@code compile} to a plain process. */
    void serve() throws IOException {
        Integer status;
        try {
            Command command = Command.of(arguments);
            List<String> words = arguments.subList(1, arguments.size());
            status = command.wrapsClang()
                    ? Integer.valueOf(CcCommand.run(command, words, this))
                    : CompileCommand.runFor(this, words);
        } catch (UsageError | RuntimeException bug) {
            status = Main.reportBug("jisel", bug, false, terminal);
        }
        send(status == null ? "declined=true" : "finish " + status);
    }

    /** Hands the statuses on, and returns when the shell has gone. */
    void listen() throws IOException {
        try (BufferedReader lines = openPipe(scratch.folder.resolve("statuses"))) {
            lines.lines().forEach(statuses::add);
        }
    }

    /** Opening a pipe to read waits for a writer, so this process is one meanwhile. */
    private static BufferedReader openPipe(Path pipe) throws IOException {
        try (RandomAccessFile unused = new RandomAccessFile(pipe.toFile(), "rw")) {
            return Files.newBufferedReader(pipe);
        }
    }

    @Override
    public Terminal terminal() {
        return terminal;
    }

    @Override
    public Scratch scratch() {
        return scratch;
    }

    @Override
    public String variable(String name) {
        return variables.getOrDefault(name, "");
    }

    @Override
    public boolean showsColors() {
        return !variable("colors").isEmpty();
    }

    @Override
    public Path locate(Path file) {
        return Path.of(variable("folder")).resolve(file);
    }

    @Override
    public Jisel compiler(List<Object> key, CompileOptions options) {
        return compilers.apply(key, options);
    }

    @Override
    public int run(List<String> words, Map<String, String> added, @Nullable String errors) throws IOException {
        StringBuilder setup =
                new StringBuilder(errors == null ? "" : "exec </dev/null >/dev/null 2>" + quoted(errors) + ";");
        added.forEach((name, value) -> setup.append("export " + name + "=" + quoted(value) + ";"));
        StringBuilder command = new StringBuilder("job " + quoted(setup.toString()));
        words.forEach(word -> command.append(' ').append(quoted(word)));
        send(command.toString());
        try {
            return status(statuses.take(), words);
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted");
        }
    }

    static int status(String reported, List<String> words) throws Missing {
        if (reported.equals(MISSING)) {
            throw new Missing(words.get(0));
        }
        return Integer.parseInt(reported);
    }

    /** Only the shell can write to its own descriptors. */
    @Override
    public void write(String name, byte[] bytes) throws IOException {
        Path file = locate(OutputFile.named(name));
        if (OutputFile.isReplaced(file)) {
            OutputFile.write(file, bytes, permissions());
        } else {
            copy(bytes, ">>" + quoted(name) + " || finish 1");
        }
    }

    private Set<PosixFilePermission> permissions() {
        int mode = 0b110_110_110 & ~Integer.parseInt(variable("umask"), 8);
        Set<PosixFilePermission> permissions = EnumSet.allOf(PosixFilePermission.class);
        permissions.removeIf(permission -> (mode << permission.ordinal() & 0b100_000_000) == 0);
        return permissions;
    }

    private void copy(byte[] bytes, String destination) throws IOException {
        if (bytes.length > 0) {
            script.append("cat ")
                    .append(quoted(leave(bytes).toString()))
                    .append(' ')
                    .append(destination)
                    .append('\n');
        }
    }

    /** These names are apart from those of {@link Scratch}, which must be the same in a process that takes over. */
    private Path leave(byte[] bytes) throws IOException {
        return Files.write(scratch.folder.resolve("step-" + files++), bytes);
    }

    private void send(String command) throws IOException {
        copy(err.toByteArray(), ">&2");
        copy(out.toByteArray(), "|| finish 1");
        err.reset();
        out.reset();
        Path step = leave(script.append(command).append('\n').toString().getBytes(UTF_8));
        script.setLength(0);
        try (RandomAccessFile steps =
                new RandomAccessFile(scratch.folder.resolve("steps").toFile(), "rw")) {
            steps.write((step.getFileName() + "\n").getBytes(UTF_8));
        }
    }

    private static String quoted(String word) {
        return "'" + word.replace("'", "'\\''") + "'";
    }
}
