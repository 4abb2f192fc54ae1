package dev.jisel.cli.internal;

import java.io.File;
import java.io.FilterOutputStream;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import org.jspecify.annotations.Nullable;

/**
 * A {@code jisel cc} that does its own work. Where it takes over from a resident that has died, it goes through the
 * command from the start, but repeats no program and no message that the shell has had.
 */
final class LocalCaller implements Caller, AutoCloseable {
    private final Scratch scratch;
    private final Terminal terminal;

    /** The statuses of the programs that the shell has run, and that this process has not come to yet. */
    private final Queue<String> done = new ArrayDeque<>();

    LocalCaller(Terminal own) throws IOException {
        String resumed = System.getProperty("jisel.resume");
        if (resumed != null) {
            done.addAll(Files.readAllLines(Path.of(resumed, "done")));
        }
        this.scratch = resumed == null ? Scratch.create() : new Scratch(Path.of(resumed)).endWithProcess();
        this.terminal = done.isEmpty()
                ? own
                : new Terminal(
                        own.in(),
                        onlyNew(own.out()),
                        new PrintStream(onlyNew(own.err()), true, StandardCharsets.UTF_8));
    }

    private OutputStream onlyNew(OutputStream stream) {
        return new FilterOutputStream(stream) {
            @Override
            public void write(byte[] bytes, int start, int length) throws IOException {
                out.write(bytes, start, isCatchingUp() ? 0 : length);
            }
        };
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
        return System.getenv().getOrDefault(name, "");
    }

    @Override
    public boolean showsColors() {
        return Boolean.getBoolean("jisel.colors");
    }

    @Override
    public int run(List<String> words, Map<String, String> variables, @Nullable String errors) throws IOException {
        if (isCatchingUp()) {
            return ShellCaller.status(done.remove(), words);
        }
        ProcessBuilder builder = new ProcessBuilder(words).inheritIO();
        builder.environment().putAll(variables);
        if (errors != null) {
            builder.redirectInput(new File("/dev/null"))
                    .redirectOutput(ProcessBuilder.Redirect.DISCARD)
                    .redirectError(new File(errors));
        }
        try {
            return scratch.start(builder).waitFor();
        } catch (InterruptedException interrupted) {
            Thread.currentThread().interrupt();
            throw new InterruptedIOException("Interrupted");
        } catch (InterruptedIOException interrupted) {
            throw interrupted;
        } catch (IOException missing) {
            throw new Missing(words.get(0));
        }
    }

    @Override
    public void write(String name, byte[] bytes) throws IOException {
        if (!isCatchingUp()) {
            OutputFile.write(name, bytes);
        }
    }

    @Override
    public boolean isCatchingUp() {
        return !done.isEmpty();
    }

    @Override
    public void close() {
        scratch.close();
    }
}
