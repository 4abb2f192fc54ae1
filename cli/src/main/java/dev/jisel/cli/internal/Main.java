package dev.jisel.cli.internal;

import dev.jisel.codegen.Jisel;
import dev.jisel.ir.InputError;
import java.io.FileDescriptor;
import java.io.FileOutputStream;
import java.io.IOException;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

/** Picks the command, and turns its outcome into an exit status. */
public final class Main {
    static final int SUCCESS = 0;
    static final int BAD_INPUT = 1;
    static final int USAGE = 2;
    static final int BUG = 70;

    private Main() {}

    public static void main(String[] arguments) {
        PrintStream err = new PrintStream(new FileOutputStream(FileDescriptor.err), true, StandardCharsets.UTF_8);
        System.exit(run(List.of(arguments), new Terminal(System.in, new FileOutputStream(FileDescriptor.out), err)));
    }

    static int run(List<String> arguments, Terminal terminal) {
        try {
            if (arguments.indexOf("cc") == 0 || arguments.indexOf("c++") == 0) {
                return CcCommand.run(Command.of(arguments), arguments.subList(1, arguments.size()), terminal);
            }
            List<String> words = new ArrayList<>(arguments);
            if (words.indexOf("run") == 0) {
                Arguments.endOptionsAtFile(words.subList(1, words.size()), Command.RUN_PROGRAM.flags);
            }
            List<String> jars = Plugins.extract(words);
            return jars.isEmpty() ? dispatch(words, terminal) : dispatchWith(jars, words, terminal);
        } catch (UsageError error) {
            return reportUsage(error, "jisel", terminal);
        } catch (InputError error) {
            terminal.error("jisel", String.valueOf(error.getMessage()));
            return BAD_INPUT;
        } catch (IOException error) {
            terminal.error("jisel", "cannot write to standard output: " + error.getMessage());
            return BAD_INPUT;
        } catch (RuntimeException | Error bug) {
            return reportBug(
                    "jisel", bug, arguments.contains("--stack-trace") || arguments.contains("-stack-trace"), terminal);
        }
    }

    private static int dispatchWith(List<String> jars, List<String> arguments, Terminal terminal)
            throws UsageError, IOException {
        try (Plugins unused = new Plugins(jars)) {
            return dispatch(arguments, terminal);
        }
    }

    private static int dispatch(List<String> arguments, Terminal terminal) throws UsageError, IOException {
        switch (String.join(" ", arguments)) {
            case "help", "--help", "-help", "-h", "abi --help", "abi -help", "abi -h" ->
                terminal.print(Help.overview());
            case "--version", "-version" -> terminal.print(Help.version());
            default -> {
                boolean help = arguments.indexOf("help") == 0;
                Command command = Command.of(arguments.subList(help ? 1 : 0, arguments.size()));
                if (!help) {
                    return run(command, arguments.subList(command.words().size(), arguments.size()), terminal);
                }
                terminal.print(Help.of(command));
            }
        }
        return SUCCESS;
    }

    private static int run(Command command, List<String> words, Terminal terminal) throws IOException {
        try {
            Arguments given = new Arguments(words, command.flags);
            if (given.isSet(Flag.HELP) || given.isSet(Flag.VERSION)) {
                terminal.print(given.isSet(Flag.HELP) ? Help.of(command) : Help.version());
                return SUCCESS;
            }
            if (given.asksForProcessors()) {
                terminal.print(Help.of(new Jisel(Settings.of(given)).target()));
                return SUCCESS;
            }
            return switch (command) {
                case COMPILE -> new CompileCommand(given, () -> terminal).run();
                case CC, CXX -> throw new UsageError("--plugin does not go with " + command);
                case RUN_PROGRAM -> RunCommand.run(given, terminal);
                case COMPARE ->
                    CorpusCommand.applies(given)
                            ? new CorpusCommand(given, terminal).run()
                            : new CompareCommand(given, terminal).run();
                case FUZZ -> new FuzzCommand(given, terminal).run();
                case ABI_EXPLAIN -> AbiExplanation.run(given, terminal);
                case ABI_TEST -> new AbiTestCommand(given, terminal).run();
                case STACKMAPS -> StackMapsCommand.run(given, terminal);
                case TARGETS -> TargetsCommand.run(given, terminal);
            };
        } catch (UsageError error) {
            return reportUsage(error, "jisel " + command, terminal);
        }
    }

    private static int reportUsage(UsageError error, String command, Terminal terminal) {
        terminal.error("jisel", error.getMessage() + "\nTry '" + command + " --help'.");
        return USAGE;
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
}
