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
import java.util.Map;
import java.util.Set;

/** {@code jisel cc} and {@code jisel c++}: asks clang for the jobs of a command line, and runs them with jisel as the back end. */
final class CcCommand {
    private final Clang clang;
    private final Units units;
    private final Terminal terminal;

    private CcCommand(Clang clang, Map<String, String> environment) {
        this.clang = clang;
        this.units = new Units(clang, environment);
        this.terminal = clang.terminal();
    }

    static int run(Command command, List<String> given, Terminal terminal) {
        Map<String, String> environment = System.getenv();
        List<String> arguments = new ArrayList<>(command == Command.CXX ? List.of("--driver-mode=g++") : List.of());
        arguments.addAll(given);
        try (Scratch scratch = new Scratch()) {
            boolean verbose = given.contains("-v") || given.contains("--verbose");
            Clang clang = new Clang(environment.getOrDefault("JISEL_CLANG", "clang-22"), verbose, scratch, terminal);
            return new CcCommand(clang, environment).run(arguments);
        } catch (InterruptedIOException interrupted) {
            return Main.BAD_INPUT;
        } catch (IOException error) {
            terminal.cannot("jisel", "use the folder for temporary files", error);
            return Main.BAD_INPUT;
        }
    }

    /** As in clang, a job that fails stops only those that need its output. */
    private int run(List<String> arguments) throws IOException {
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
            if (!Collections.disjoint(missing, job.words())) {
                missing.add(job.value("-o"));
            } else if (!succeeds(job)) {
                missing.add(job.value("-o"));
                Path stale = Path.of(job.value("-o"));
                if (Files.isRegularFile(stale, LinkOption.NOFOLLOW_LINKS) && Files.isWritable(stale)) {
                    Files.delete(stale);
                }
            }
        }
        return missing.isEmpty() ? Main.SUCCESS : Main.BAD_INPUT;
    }

    private boolean succeeds(ClangJob job) throws InterruptedIOException {
        try {
            if (job.action() >= 0) {
                units.compile(job);
            } else {
                clang.run(job.mayLink() ? new LinkJob(job, clang.scratch(), units).compileInputs() : job);
            }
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
            terminal.cannot("jisel", "make " + job.value("-o"), error);
        }
        return false;
    }
}
