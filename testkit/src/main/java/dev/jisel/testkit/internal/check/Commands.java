package dev.jisel.testkit.internal.check;

import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.Toolchain;
import dev.jisel.ir.Names;
import dev.jisel.testkit.Tools;
import dev.jisel.testkit.Workspace;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/** Runs outside tools and the programs that they build. */
public final class Commands {
    public static final Duration TOOL_LIMIT = Duration.ofMinutes(30);
    /** No input, no core dump, and no file over 1 GiB from a program that prints for ever. */
    private static final String WRAPPER = "ulimit -c 0; ulimit -f 2097152; exec \"$@\" </dev/null >printed 2>&1";

    private Commands() {}

    /** The outcome's output has one character for each byte, so that no difference is lost in decoding. */
    public static Workspace.Outcome run(Workspace workspace, List<String> command, Duration limit) {
        List<String> words = new ArrayList<>(List.of("sh", "-c", WRAPPER, "sh"));
        words.addAll(command);
        Workspace.Outcome outcome = workspace.attempt(words, limit);
        return new Workspace.Outcome(
                outcome.finished(),
                outcome.status(),
                new String(workspace.read("printed"), StandardCharsets.ISO_8859_1));
    }

    public static Toolchain toolchain(TargetMachine machine) throws CompareError {
        Toolchain toolchain = machine.toolchain();
        if (toolchain == null) {
            throw new CompareError("the target does not say how to use llc or to run programs");
        }
        return toolchain;
    }

    public static List<String> installed(Toolchain.Tool tool) throws CompareError {
        if (!Tools.isInstalled(tool.command().get(0))) {
            throw new CompareError(
                    "found no " + tool.command().get(0) + " on the PATH; Debian has it in " + tool.debianPackage());
        }
        return tool.command();
    }

    /** The object that a C compiler makes of a file of C or of assembly. */
    static byte[] compile(List<String> compiler, String name, byte[] text) throws CompareError {
        try (Workspace workspace = new Workspace()) {
            List<String> command = new ArrayList<>(compiler);
            Collections.addAll(command, "-c", workspace.write(name, text), "-o", "part.o");
            Workspace.Outcome outcome = run(workspace, command, TOOL_LIMIT);
            if (!outcome.succeeded()) {
                throw new CompareError(compiler.get(0) + " cannot compile " + name + ":\n"
                        + Names.display(outcome.output()).strip());
            }
            return workspace.read("part.o");
        }
    }

    /** The object that the target's C compiler makes of assembly. */
    public static byte[] assemble(TargetMachine machine, byte[] assembly) throws CompareError {
        return compile(installed(toolchain(machine).gcc()), "module.s", assembly);
    }
}
