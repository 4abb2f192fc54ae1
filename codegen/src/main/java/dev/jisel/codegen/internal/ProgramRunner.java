package dev.jisel.codegen.internal;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.ir.Diagnostic;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Source;
import java.util.List;
import java.util.function.Consumer;

/** Runs a module's {@code main} in this process. It is a service, since its one implementation needs a later JDK. */
public interface ProgramRunner {
    /** What to run. The arguments start with the program's name. */
    record Request(
            Source source, CompileOptions options, List<String> libraries, boolean perfMap, List<String> arguments) {}

    /**
     * Hands the process over to the program, and ends with it.
     *
     * @throws InputError if the program cannot be loaded
     */
    void run(Request request, Consumer<Diagnostic> warnings) throws CompileException;
}
