package dev.jisel.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jisel.ir.InputError;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.util.ArrayList;
import java.util.List;

/** Runs clang and its jobs, on jisel's own standard streams. */
record Clang(String program, boolean verbose, Scratch scratch, Terminal terminal) {
    /** A job has failed, and has said why. */
    static final class Failure extends IOException {
        private static final long serialVersionUID = 1;

        final int status;

        Failure(int status) {
            this.status = status;
        }
    }

    /** What the driver has said of a command line, without carrying it out. */
    record Plan(List<ClangJob> jobs, List<String> messages, int status) {}

    Plan ask(List<String> arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(program, "-###"));
        if (Boolean.getBoolean("jisel.colors")) {
            command.add("-fcolor-diagnostics");
        }
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command).redirectOutput(ProcessBuilder.Redirect.DISCARD);
        builder.environment().put("TMPDIR", scratch.folder.toString());
        Process process = start(builder);
        List<String> messages = new ArrayList<>();
        List<ClangJob> jobs = ClangJob.parse(new String(process.getErrorStream().readAllBytes(), UTF_8), messages::add);
        messages.removeIf(
                line -> !verbose
                        && line.matches(
                                ".*clang version .*|(Target|Thread model|InstalledDir|Build config|.*onfiguration file.*?): .*| \\(in-process\\)"));
        return new Plan(jobs, messages, Scratch.await(process));
    }

    /** Leaves a command line to the driver. */
    int drive(List<String> arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(program));
        command.addAll(arguments);
        ProcessBuilder builder = new ProcessBuilder(command).inheritIO();
        builder.environment().put("TMPDIR", scratch.folder.toString());
        return Scratch.await(start(builder));
    }

    void run(ClangJob job) throws IOException {
        note(job.toString());
        int status = Scratch.await(start(new ProcessBuilder(job.words()).inheritIO()));
        if (status != 0) {
            throw new Failure(status);
        }
    }

    void note(String line) {
        if (verbose) {
            terminal.err().println(line);
        }
    }

    private Process start(ProcessBuilder builder) throws InterruptedIOException {
        try {
            return scratch.start(builder);
        } catch (InterruptedIOException interrupted) {
            throw interrupted;
        } catch (IOException missing) {
            String name = builder.command().get(0);
            throw new InputError(
                    name.equals(program)
                            ? "cannot run " + name
                                    + "; install the package clang-22, or set JISEL_CLANG to the path of clang 22"
                            : String.valueOf(missing.getMessage()));
        }
    }
}
