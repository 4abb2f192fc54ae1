package dev.jisel.cli.internal;

import dev.jisel.compare.internal.FileReport;
import dev.jisel.testkit.internal.check.CompareError;
import java.util.ArrayList;
import java.util.List;

/** {@code jisel compare} on one file. */
final class CompareCommand {
    private final Arguments given;
    private final Terminal terminal;
    private final InputFile file;
    private final CompareOptions options;

    /** With {@code --link}, the files that are no IR are those to link. */
    CompareCommand(Arguments given, Terminal terminal) throws UsageError {
        this.given = given;
        this.terminal = terminal;
        List<String> inputs = new ArrayList<>();
        List<String> linked = new ArrayList<>(given.values(Flag.LINK));
        for (String name : given.files()) {
            boolean isInput =
                    !given.has(Flag.LINK) || given.files().size() == 1 || name.endsWith(".ll") || name.equals("-");
            (isInput ? inputs : linked).add(name);
        }
        this.options = new CompareOptions(given, terminal, inputs, linked);
        if (inputs.size() != 1) {
            throw new UsageError(
                    inputs.isEmpty() ? "no input file; give - for standard input" : "compare takes one file of IR");
        }
        if (given.has(Flag.LINK) && !given.isSet(Flag.RUN)) {
            throw new UsageError(Flag.LINK + " needs " + Flag.RUN);
        }
        this.file = new InputFile(inputs.get(0));
    }

    int run() {
        FileReport report = options.compare(file, terminal, text -> options.show(file.name(), text));
        int status = CompareOptions.status(report);
        if (report != null) {
            options.write(file.name(), Flag.JSON, report::json);
            options.write(file.name(), Flag.HTML, report::html);
            try {
                if (given.has(Flag.REDUCE) && report.json() != null) {
                    reduce(report);
                }
            } catch (CompareError error) {
                terminal.error(file.name(), String.valueOf(error.getMessage()));
                status = Math.max(status, Main.BAD_INPUT);
            }
        }
        return Math.max(status, options.written());
    }

    private void reduce(FileReport report) throws CompareError {
        byte[] reduced = report.reduced();
        options.write(file.name(), Flag.REDUCE, () -> reduced);
        options.show(
                file.name(),
                reduced == null
                        ? "There is no crash or refusal to reduce, and no mismatch that the interpreter can judge.\n"
                        : "The reduced module is in " + given.value(Flag.REDUCE, "") + ".\n");
    }
}
