package dev.jisel.cli.internal;

import dev.jisel.codegen.CompileException;
import dev.jisel.ir.InputError;
import java.io.IOException;
import java.io.InterruptedIOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** {@code jisel cc} and {@code jisel c++}: asks clang for the jobs of a command line, and runs them with jisel as the back end. */
final class CcCommand {
    private final Clang clang;
    private final Units units;
    private final Terminal terminal;

    private CcCommand(Clang clang) {
        this.clang = clang;
        this.units = new Units(clang);
        this.terminal = clang.terminal();
    }

    static int run(Command command, List<String> given, Terminal terminal) {
        try (LocalCaller caller = new LocalCaller(terminal)) {
            return run(command, given, caller);
        } catch (IOException error) {
            return reportScratch(error, terminal);
        }
    }

    static int run(Command command, List<String> given, Caller caller) {
        List<String> arguments = new ArrayList<>(command == Command.CXX ? List.of("--driver-mode=g++") : List.of());
        arguments.addAll(given);
        String program = caller.variable("JISEL_CLANG");
        boolean verbose = given.contains("-v") || given.contains("--verbose");
        try {
            return new CcCommand(new Clang(program.isEmpty() ? "clang-22" : program, verbose, caller)).run(arguments);
        } catch (IOException error) {
            return reportScratch(error, caller.terminal());
        } catch (InputError error) {
            caller.terminal().error("jisel", String.valueOf(error.getMessage()));
            return Main.BAD_INPUT;
        }
    }

    private static int reportScratch(IOException error, Terminal terminal) {
        if (!(error instanceof InterruptedIOException)) {
            terminal.cannot("jisel", "use the folder for temporary files", error);
        }
        return Main.BAD_INPUT;
    }

    /** As in clang, a job that fails stops only those that need its output. */
    private int run(List<String> arguments) throws IOException {
        PlainCompile plain = units.keepsIr() ? null : PlainCompile.of(arguments);
        if (plain != null) {
            String output = plain.output();
            if (output == null) {
                return clang.drive(arguments);
            }
            Clang.Plan done =
                    clang.writeBitcode(plain.arguments(), clang.scratch().name("unit"));
            if (done.status() != 0) {
                if (!done.jobs().isEmpty()) {
                    remove(output);
                }
                return done.status();
            }
            // A configuration file of clang's may have asked for something else.
            ClangJob job = done.jobs().size() == 1 ? done.jobs().get(0) : null;
            if (job != null && job.words().stream().noneMatch(word -> word.startsWith("-flto"))) {
                return succeeds(job, output, () -> units.compileOutput(job, output)) ? Main.SUCCESS : Main.BAD_INPUT;
            }
        }
        Clang.Plan plan = clang.ask(arguments);
        if (arguments.contains("-###") || plan.jobs().stream().noneMatch(job -> job.action() >= 0 || job.mayLink())) {
            return clang.drive(arguments);
        }
        plan.messages().forEach(terminal.err()::println);
        if (plan.status() != 0) {
            return plan.status();
        }
        // Unlike the other options that are refused, this one is also the driver's own choice for targets that have no
        // such array.
        if (arguments.contains("-fno-use-init-array")) {
            throw new InputError("clang's option '-fno-use-init-array' is not supported");
        }
        Set<String> missing = new HashSet<>();
        for (ClangJob job : plan.jobs()) {
            if (!Collections.disjoint(missing, job.words()) || !succeeds(job, job.value("-o"), () -> run(job))) {
                missing.add(job.value("-o"));
            }
        }
        return missing.isEmpty() ? Main.SUCCESS : Main.BAD_INPUT;
    }

    private void run(ClangJob job) throws IOException, CompileException, UsageError {
        if (job.action() >= 0) {
            units.compile(job);
        } else {
            clang.run(job.mayLink() ? new LinkJob(job, clang.caller(), units).compileInputs() : job);
        }
    }

    private void remove(String output) throws IOException {
        Path stale = clang.caller().locate(Path.of(output));
        if (!clang.caller().isCatchingUp()
                && Files.isRegularFile(stale, LinkOption.NOFOLLOW_LINKS)
                && Files.isWritable(stale)) {
            Files.delete(stale);
        }
    }

    private interface Work {
        void run() throws IOException, CompileException, UsageError;
    }

    /** Work that fails says why, and leaves no output. */
    private boolean succeeds(ClangJob job, String output, Work work) throws IOException {
        try {
            work.run();
            return true;
        } catch (InterruptedIOException interrupted) {
            throw interrupted;
        } catch (Clang.Failure failure) {
            if (job.mayLink() || failure.status != 1) {
                terminal.error(
                        "jisel",
                        (job.mayLink() ? "linker" : "clang's") + " command failed with exit code " + failure.status
                                + " (use -v to see invocation)");
            }
        } catch (CompileException error) {
            terminal.err().println(error.getMessage());
        } catch (InputError error) {
            terminal.error("jisel", String.valueOf(error.getMessage()));
        } catch (UsageError error) {
            terminal.error("jisel", "in JISEL_FLAGS: " + error.getMessage());
        } catch (IOException error) {
            terminal.cannot("jisel", "make " + output, error);
        }
        remove(output);
        return false;
    }
}
