package dev.jisel.cli.internal;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.internal.ProgramRunner;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Source;
import java.io.IOException;
import java.nio.file.InvalidPathException;
import java.util.ServiceLoader;
import java.util.concurrent.CompletableFuture;

/** {@code jisel run}: compiles a module into memory and becomes its program. It returns only if that fails. */
final class RunCommand {
    private static final int FIRST_JDK = 22;

    /** A thread of the JVM has less than the usual limit of a process, which is 8 MiB. */
    private static final long STACK_BYTES = 256L << 20;

    private RunCommand() {}

    static int run(Arguments given, Terminal terminal) throws UsageError {
        if (given.files().isEmpty() || given.files().get(0).isEmpty()) {
            throw new UsageError("no input file; give - for standard input");
        }
        int jdk = Runtime.version().feature();
        ProgramRunner runner = jdk < FIRST_JDK
                ? null
                : ServiceLoader.load(ProgramRunner.class).findFirst().orElse(null);
        if (runner == null) {
            throw new InputError(
                    jdk < FIRST_JDK
                            ? "run needs JDK " + FIRST_JDK + " or later, and this is " + jdk + "; set JAVA_HOME to one"
                            : "run needs a jisel that was built with JDK " + FIRST_JDK + " or later");
        }
        InputFile file = new InputFile(given.files().get(0));
        Source source;
        try {
            source = new Source(file.name(), file.read(terminal));
        } catch (IOException | InvalidPathException error) {
            terminal.cannot(file.name(), "read the file", error);
            return Main.BAD_INPUT;
        }
        ProgramRunner.Request request = new ProgramRunner.Request(
                source, Settings.of(given), given.values(Flag.LOAD), given.isSet(Flag.PERF_MAP), given.files());
        boolean stackTrace = given.isSet(Flag.STACK_TRACE);
        return CompletableFuture.supplyAsync(
                        () -> start(runner, request, stackTrace, terminal),
                        task -> new Thread(null, task, "main", STACK_BYTES).start())
                .join();
    }

    private static int start(
            ProgramRunner runner, ProgramRunner.Request request, boolean stackTrace, Terminal terminal) {
        String name = request.source().name();
        try {
            runner.run(request, terminal.err()::println);
        } catch (CompileException error) {
            terminal.err().println(error.getMessage());
        } catch (InputError error) {
            terminal.error(name, String.valueOf(error.getMessage()));
        } catch (RuntimeException | Error bug) {
            return Main.reportBug(name, bug, stackTrace, terminal);
        }
        return Main.BAD_INPUT;
    }
}
