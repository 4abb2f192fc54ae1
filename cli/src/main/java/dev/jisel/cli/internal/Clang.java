package dev.jisel.cli.internal;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.jisel.ir.InputError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Runs clang and its jobs, on the caller's standard streams. */
record Clang(String program, boolean verbose, Caller caller) {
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

    Scratch scratch() {
        return caller.scratch();
    }

    Terminal terminal() {
        return caller.terminal();
    }

    Plan ask(List<String> arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(program, "-###"));
        if (caller.showsColors()) {
            command.add("-fcolor-diagnostics");
        }
        command.addAll(arguments);
        String answer = scratch().name("jobs");
        int status = run(command, forDriver(), answer);
        List<String> messages = new ArrayList<>();
        List<ClangJob> jobs = ClangJob.parse(new String(Files.readAllBytes(Path.of(answer)), UTF_8), messages::add);
        messages.removeIf(
                line -> !verbose
                        && line.matches(
                                ".*clang version .*|(Target|Thread model|InstalledDir|Build config|.*onfiguration file.*?): .*| \\(in-process\\)"));
        return new Plan(jobs, messages, status);
    }

    /** Leaves a command line to the driver. */
    int drive(List<String> arguments) throws IOException {
        List<String> command = new ArrayList<>(List.of(program));
        command.addAll(arguments);
        return run(command, forDriver(), null);
    }

    /** Has the driver write bitcode for a command that asks for an object, and tells which jobs it has run. */
    Plan writeBitcode(List<String> arguments, String file) throws IOException {
        List<String> command = new ArrayList<>(List.of(program));
        command.addAll(arguments);
        Collections.addAll(command, "-emit-llvm", "-Xclang", "-no-emit-llvm-uselists", "-o", file);
        Path log = Path.of(scratch().name("jobs"));
        int status = run(command, Map.of("CC_PRINT_OPTIONS", "1", "CC_PRINT_OPTIONS_FILE", log.toString()), null);
        String jobs = Files.exists(log) ? new String(Files.readAllBytes(log), UTF_8) : "";
        return new Plan(ClangJob.parse(jobs, line -> {}), List.of(), status);
    }

    private Map<String, String> forDriver() {
        return Map.of("TMPDIR", scratch().folder.toString());
    }

    void run(ClangJob job) throws IOException {
        if (verbose) {
            note(job.toString());
        }
        int status = run(job.words(), Map.of(), null);
        if (status != 0) {
            throw new Failure(status);
        }
    }

    void note(String line) {
        if (verbose) {
            terminal().err().println(line);
        }
    }

    private int run(List<String> words, Map<String, String> variables, @Nullable String errors) throws IOException {
        try {
            return caller.run(words, variables, errors);
        } catch (Caller.Missing missing) {
            throw new InputError(missing.getMessage()
                    + (words.get(0).equals(program)
                            ? "; install the package clang-22, or set JISEL_CLANG to the path of clang 22"
                            : ""));
        }
    }
}
