package dev.jisel.cli.internal;

import dev.jisel.ir.InputError;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Objects;
import java.util.Set;

/** Picks the command, and turns its outcome into an exit status. */
public final class Main {
    static final int SUCCESS = 0;
    static final int BAD_INPUT = 1;
    static final int USAGE = 2;
    static final int BUG = 70;

    private static final String HELP = """
        jisel compiles LLVM IR to assembly or ELF objects.

        usage: jisel compile [options] FILE.ll|FILE.mir|- [-o OUT|-]
               jisel compile [options] --out-dir DIR FILE...
               jisel compare [options] FILE.ll
               jisel abi explain [options] SIGNATURE
               jisel abi test [options]                (jisel abi --help lists them)
               jisel stackmaps FILE.o
               jisel targets [--check [TRIPLE...]]
               jisel --version

        Every command takes --plugin JAR, which adds the targets in a jar.

        Options of compile, with one dash or two:
        """;

    private Main() {}

    public static void main(String[] arguments) {
        PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8);
        System.exit(run(List.of(arguments), new Terminal(System.in, new FileOutputStream(FileDescriptor.out), err)));
    }

    static int run(List<String> arguments, Terminal terminal) {
        try {
            List<String> words = new ArrayList<>(arguments);
            List<String> jars = Plugins.extract(words);
            return jars.isEmpty() ? dispatch(words, terminal) : dispatchWith(jars, words, terminal);
        } catch (UsageError error) {
            terminal.error("jisel", error.getMessage() + "\nTry 'jisel --help'.");
            return USAGE;
        } catch (IOException error) {
            terminal.error("jisel", "cannot write to standard output: " + error.getMessage());
            return BAD_INPUT;
        } catch (RuntimeException | Error bug) {
            return reportBug("jisel", bug, arguments.contains("--stack-trace"), terminal);
        }
    }

    private static int dispatchWith(List<String> jars, List<String> arguments, Terminal terminal)
            throws UsageError, IOException {
        try (Plugins unused = new Plugins(jars)) {
            return dispatch(arguments, terminal);
        } catch (InputError error) {
            terminal.error("jisel", String.valueOf(error.getMessage()));
            return BAD_INPUT;
        }
    }

    private static int dispatch(List<String> arguments, Terminal terminal) throws UsageError, IOException {
        if (arguments.isEmpty()) {
            throw new UsageError("no command given; the commands are compile, compare, abi, stackmaps and targets");
        }
        List<String> rest = arguments.subList(1, arguments.size());
        switch (arguments.get(0)) {
            case "compile" -> {
                Arguments given = new Arguments(rest, Flag.ofCompile());
                if (given.isSet(Flag.HELP) || given.isSet(Flag.VERSION)) {
                    terminal.print(given.isSet(Flag.HELP) ? help() : version());
                } else {
                    return new CompileCommand(given, terminal).run();
                }
            }
            case "abi" -> {
                return AbiCommand.run(rest, terminal);
            }
            case "compare" -> {
                Arguments given = new Arguments(rest, Flag.ofCompare());
                if (!given.isSet(Flag.HELP)) {
                    return new CompareCommand(given, terminal).run();
                }
                terminal.print(help());
            }
            case "stackmaps" -> {
                return StackMapsCommand.run(rest, terminal);
            }
            case "targets" -> {
                Arguments given = new Arguments(rest, Flag.ofTargets());
                if (!given.isSet(Flag.HELP)) {
                    return TargetsCommand.run(given, terminal);
                }
                terminal.print(help());
            }
            case "help", "--help", "-help", "-h" -> terminal.print(help());
            case "--version", "-version" -> terminal.print(version());
            default ->
                throw new UsageError("unknown command '" + arguments.get(0)
                        + "'; the commands are compile, compare, abi, stackmaps and targets");
        }
        return SUCCESS;
    }

    static int reportBug(String file, Throwable bug, boolean stackTrace, Terminal terminal) {
        String message =
                Objects.requireNonNullElse(bug.getMessage(), bug.getClass().getSimpleName());
        terminal.error(file, "a bug in jisel: " + message + (stackTrace ? "" : " (--stack-trace shows where)"));
        if (stackTrace) {
            bug.printStackTrace(terminal.err());
        }
        return BUG;
    }

    private static String help() {
        StringBuilder text = new StringBuilder(HELP);
        describe(Flag.ofCompile(), text);
        text.append("\nOptions of compare, besides those from -O to -data-sections and -verify-machineinstrs:\n");
        describe(EnumSet.range(Flag.LEFT, Flag.COLOR), text);
        text.append("\nOptions of targets, besides those from -mcpu to -relocation-model:\n");
        describe(EnumSet.of(Flag.CHECK), text);
        return text + "\nStages: " + String.join(", ", Arguments.stageNames())
                + "\nExit status: 0 success, 1 bad or unsupported input, 2 wrong usage, 70 a bug in jisel\n";
    }

    private static void describe(Set<Flag> flags, StringBuilder text) {
        for (Flag flag : flags) {
            text.append(String.format("  %-34s %s\n", flag.usage(), flag.help));
        }
    }

    private static String version() throws IOException {
        try (InputStream in = Objects.requireNonNull(Main.class.getResourceAsStream("version.txt"))) {
            return new String(in.readAllBytes(), StandardCharsets.UTF_8);
        }
    }
}
