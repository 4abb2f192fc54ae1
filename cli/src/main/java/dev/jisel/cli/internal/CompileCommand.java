package dev.jisel.cli.internal;

import static dev.jisel.cli.internal.Terminal.STANDARD_STREAM;

import dev.jisel.codegen.Compilation;
import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.ir.InputError;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** {@code jisel compile}: finds each input's output, and compiles one file after the other. */
final class CompileCommand {
    /** The options that make up a compiler which commands can share. */
    private static final Set<Flag> SHARED = EnumSet.range(Flag.FILETYPE, Flag.RUN_PASS);

    private final Arguments given;
    private final Workplace place;
    private final Terminal terminal;
    private final CompileOptions options;
    private final StageReport report;
    private final @Nullable DagFiles dags;
    private final boolean stackTrace;
    private final boolean discard;

    CompileCommand(Arguments given, Workplace place) throws UsageError {
        this.given = given;
        this.place = place;
        this.terminal = place.terminal();
        this.stackTrace = given.isSet(Flag.STACK_TRACE);
        this.discard = given.value(Flag.FILETYPE, "").equals("null");
        boolean printsAll = given.isSet(Flag.PRINT_AFTER_ALL);
        Set<String> printed = given.passes(Flag.PRINT_AFTER);
        boolean prints = printsAll || !printed.isEmpty();
        Set<String> traced = given.loggers(Flag.DEBUG_ONLY);
        this.dags = DagFiles.of(given);
        this.report = new StageReport(printsAll ? null : printed, dags, terminal.err());
        CompileOptions chosen = Settings.of(given);
        if (prints || given.isSet(Flag.TIME_PASSES) || dags != null) {
            chosen = chosen.withListener(report);
        }
        if (!traced.isEmpty()) {
            chosen = chosen.withLoggers(Traces.start(traced, terminal.err()));
        }
        // One thread keeps what is shown in the order of the module.
        this.options = !prints && traced.isEmpty() ? chosen : chosen.withThreads(1);
    }

    /**
     * Runs the words that follow {@code compile} for another process, and returns the status. Null, with nothing done, unless they
     * are right, name one regular file, and ask for no more than its output.
     */
    static @Nullable Integer runFor(Workplace place, List<String> words) {
        Set<Flag> known = EnumSet.of(Flag.OUTPUT, Flag.STACK_TRACE);
        known.addAll(SHARED);
        try {
            Arguments given = new Arguments(words, known);
            CompileCommand command = new CompileCommand(given, place);
            return given.files().size() == 1
                            && !given.asksForProcessors()
                            && command.input(given.files().get(0)).hasNeighbours()
                            && Files.isRegularFile(
                                    place.locate(Path.of(given.files().get(0))))
                    ? command.run()
                    : null;
        } catch (UsageError | InputError wrong) {
            return null;
        }
    }

    private InputFile input(String path) {
        return new InputFile(path, place.locate(Path.of("")));
    }

    int run() throws UsageError {
        List<String> inputs = given.files();
        List<String> outputs = outputs(inputs);

        List<Object> key = new ArrayList<>();
        for (Flag flag : SHARED) {
            key.add(given.values(flag));
        }
        Jisel jisel = place.compiler(key, options);
        int status = Main.SUCCESS;
        for (int i = 0; i < inputs.size(); i++) {
            status = Math.max(status, compile(jisel, input(inputs.get(i)), outputs.get(i)));
        }
        if (given.isSet(Flag.TIME_PASSES)) {
            report.printTimes();
        }
        return status;
    }

    private List<String> outputs(List<String> inputs) throws UsageError {
        String folder = given.path(Flag.OUT_DIR, "");
        if (inputs.isEmpty()) {
            throw new UsageError("no input file; give - for standard input");
        }
        if (inputs.contains("")) {
            throw new UsageError("a file name is empty");
        }
        if (folder.isEmpty() && inputs.size() > 1) {
            throw new UsageError("several input files need --out-dir");
        }
        if (!folder.isEmpty() && (given.has(Flag.OUTPUT) || inputs.contains(STANDARD_STREAM))) {
            throw new UsageError("--out-dir cannot be combined with -o or with standard input");
        }
        List<String> outputs = new ArrayList<>();
        Map<String, String> writers = new HashMap<>();
        for (String input : inputs) {
            String output = given.path(Flag.OUTPUT, defaultOutput(input, folder));
            String other = writers.put(output, input);
            if (!discard && other != null) {
                throw new UsageError(other + " and " + input + " would both be written to " + output);
            }
            if (!discard && input(input).isOverwrittenBy(output)) {
                throw new UsageError("the output " + output + " would overwrite the input");
            }
            outputs.add(output);
        }
        return outputs;
    }

    private String defaultOutput(String input, String folder) {
        if (input.equals(STANDARD_STREAM) || (folder.isEmpty() && !input(input).hasNeighbours())) {
            return STANDARD_STREAM;
        }
        int name = input.lastIndexOf('/') + 1;
        int dot = input.lastIndexOf('.');
        String stem = input.substring(folder.isEmpty() ? 0 : name, dot > name ? dot : input.length());
        String extension =
                options.stop() != null ? ".mir" : options.fileType() == CompileOptions.FileType.OBJECT ? ".o" : ".s";
        return folder + (folder.isEmpty() || folder.endsWith("/") ? "" : "/") + stem + extension;
    }

    private int compile(Jisel jisel, InputFile input, String output) {
        String name = input.name();
        String task = "read the file";
        try {
            if (dags != null) {
                dags.start(input.isStandardInput() ? "stdin" : input.path());
            }
            Compilation result = jisel.compile(name, input.read(terminal));
            if (dags != null) {
                task = "write into " + given.value(Flag.VIEW_DAGS, "");
                dags.finish();
            }
            result.warnings().forEach(terminal.err()::println);
            task = output.equals(STANDARD_STREAM) ? "write to standard output" : "write " + output;
            if (!discard) {
                write(output, result.bytes());
            }
            return Main.SUCCESS;
        } catch (CompileException error) {
            terminal.err().println(error.getMessage());
        } catch (IOException | InvalidPathException error) {
            terminal.cannot(name, task, error);
        } catch (OutOfMemoryError error) {
            terminal.error(name, "out of memory; allow more with JISEL_JAVA_OPTS=-Xmx16g, or use fewer threads");
        } catch (RuntimeException | Error bug) {
            return Main.reportBug(name, bug, stackTrace, terminal);
        }
        return Main.BAD_INPUT;
    }

    private void write(String output, byte[] bytes) throws IOException {
        if (output.equals(STANDARD_STREAM)) {
            terminal.out().write(bytes);
            return;
        }
        Path folder = Path.of(given.value(Flag.OUT_DIR, "."));
        if (!Files.isDirectory(folder)) {
            Files.createDirectories(folder);
        }
        place.write(output, bytes);
    }
}
