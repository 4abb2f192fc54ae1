package dev.jisel.cli.internal;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.compare.internal.Arbiter;
import dev.jisel.compare.internal.Backend;
import dev.jisel.compare.internal.Bisection;
import dev.jisel.compare.internal.Build;
import dev.jisel.compare.internal.Comparison;
import dev.jisel.compare.internal.Dialect;
import dev.jisel.compare.internal.HtmlReport;
import dev.jisel.compare.internal.JsonReport;
import dev.jisel.compare.internal.Side;
import dev.jisel.compare.internal.TextReport;
import dev.jisel.compare.internal.Trial;
import dev.jisel.ir.IRParser;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Source;
import dev.jisel.mir.text.MirParser;
import dev.jisel.testkit.internal.check.CompareError;
import dev.jisel.testkit.internal.check.Contestant;
import dev.jisel.testkit.internal.check.Input;
import dev.jisel.testkit.internal.check.Reducer;
import dev.jisel.testkit.internal.check.Referee;
import dev.jisel.testkit.internal.check.Runner;
import dev.jisel.testkit.internal.check.Verdict;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.regex.PatternSyntaxException;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** {@code jisel compare}: reads the options, builds both sides, and writes the reports. */
final class CompareCommand {
    private final Arguments given;
    private final Terminal terminal;
    private final CompileOptions options;
    private final SideChoice left;
    private final SideChoice right;
    private final Pattern choice;
    private final Duration timeout;
    private final InputFile file;
    private final List<String> linked = new ArrayList<>();
    /** What is being done with a file, for the message if that fails. */
    private String task = "read the file";

    CompareCommand(Arguments given, Terminal terminal) throws UsageError {
        this.given = given;
        this.terminal = terminal;
        this.options = Settings.of(given);
        this.left = SideChoice.of(given, Flag.LEFT, Side.GISEL);
        this.right = SideChoice.of(given, Flag.RIGHT, Side.DAG);
        try {
            this.choice = Pattern.compile(given.value(Flag.FUNCTION, ""));
        } catch (PatternSyntaxException error) {
            throw new UsageError(Flag.FUNCTION + " takes a regular expression: " + error.getDescription());
        }
        this.timeout = Duration.ofSeconds(given.count(Flag.TIMEOUT, 60, 999_999));
        this.file = new InputFile(sortFiles());
        checkOutputs();
    }

    /** Returns the input. With {@code --link}, the other files are those to link. */
    private String sortFiles() throws UsageError {
        List<String> inputs = new ArrayList<>();
        linked.addAll(given.values(Flag.LINK));
        for (String name : given.files()) {
            boolean isInput =
                    !given.has(Flag.LINK) || given.files().size() == 1 || name.endsWith(".ll") || name.equals("-");
            (isInput ? inputs : linked).add(name);
        }
        if (inputs.size() != 1) {
            throw new UsageError(
                    inputs.isEmpty() ? "no input file; give - for standard input" : "compare takes one file of IR");
        }
        if (given.has(Flag.LINK) && !given.isSet(Flag.RUN)) {
            throw new UsageError(Flag.LINK + " needs " + Flag.RUN);
        }
        if (given.has(Flag.LLC) && !left.isLlc() && !right.isLlc()) {
            throw new UsageError(Flag.LLC + " needs llc or llc-gisel as " + Flag.LEFT + " or " + Flag.RIGHT);
        }
        return inputs.get(0);
    }

    private void checkOutputs() throws UsageError {
        List<String> outputs = Stream.of(Flag.HTML, Flag.JSON, Flag.REDUCE)
                .filter(given::has)
                .map(flag -> given.value(flag, ""))
                .toList();
        if (file.path().isEmpty() || outputs.contains("") || linked.contains("")) {
            throw new UsageError("a file name is empty");
        }
        if (Set.copyOf(outputs).size() < outputs.size()) {
            throw new UsageError((given.has(Flag.REDUCE) ? "two outputs" : "the page and the JSON")
                    + " would both be written to " + outputs.get(1));
        }
        for (String output : outputs) {
            if (file.isOverwrittenBy(output)
                    || linked.stream().anyMatch(name -> new InputFile(name).isOverwrittenBy(output))) {
                throw new UsageError("the output " + output + " would overwrite an input");
            }
        }
    }

    int run() throws UsageError {
        String name = file.name();
        try {
            Source source = new Source(name, file.read(terminal));
            if (MirParser.isMir(source)) {
                terminal.error(name, "compare takes LLVM IR, and this is MIR");
                return Main.BAD_INPUT;
            }
            try {
                return compare(new Input(source, IRParser.parse(source), choice));
            } catch (InputError error) {
                terminal.error(source, error);
            }
        } catch (CompareError error) {
            terminal.error(name, String.valueOf(error.getMessage()));
        } catch (IOException | InvalidPathException error) {
            terminal.cannot(name, task, error);
        } catch (OutOfMemoryError error) {
            terminal.error(name, "out of memory; allow more with JISEL_JAVA_OPTS=-Xmx16g");
        }
        return Main.BAD_INPUT;
    }

    private int compare(Input input) throws UsageError, CompareError, IOException {
        String name = input.source().name();
        if (given.has(Flag.FUNCTION) && input.chosen().isEmpty()) {
            terminal.error(name, "no function that it defines matches '" + choice + "'");
            return Main.BAD_INPUT;
        }
        TargetMachine machine = new Jisel(options).machine(input.module());
        Backend leftBackend = left.backend(given, machine);
        Backend rightBackend = right.backend(given, machine);
        Runner runner = given.isSet(Flag.RUN) ? new Runner(machine, options, linked, timeout) : null;
        Build leftBuild = leftBackend.build(input, given.has(Flag.HTML)).named(left.label());
        Build rightBuild = rightBackend.build(input, given.has(Flag.HTML)).named(right.label());
        Comparison comparison = new Comparison(input, leftBuild, rightBuild, new Dialect(machine, input));
        TextReport text = new TextReport(comparison, isColoured());
        show(text.table() + (given.has(Flag.FUNCTION) ? text.diffs() : ""));
        int status = Math.max(
                comparison.hasHopelessFunction() ? Main.BAD_INPUT : Main.SUCCESS,
                Math.max(status(name, leftBuild), status(name, rightBuild)));
        List<Contestant> sides =
                List.of(new Contestant(left.toString(), leftBackend), new Contestant(right.toString(), rightBackend));
        Reducer.Symptom symptom = null;
        Trial trial = null;
        try {
            if (runner != null) {
                trial = new Bisection(input, runner, leftBackend, rightBackend).trial(leftBuild, rightBuild);
                Arbiter arbiter = new Arbiter(machine, options, runner, sides);
                trial = arbiter.judge(input, trial);
                symptom = given.has(Flag.REDUCE) && !trial.matches() ? arbiter.symptom(input) : null;
                show(text.trial(trial));
                status = Math.max(status, trial.matches() ? Main.SUCCESS : Main.BAD_INPUT);
            }
        } catch (CompareError error) {
            terminal.error(name, "cannot run both builds: " + error.getMessage());
            status = Math.max(status, Main.BAD_INPUT);
        }

        Verdict verdict = null;

        if (given.isSet(Flag.CHECK)) {
            Referee referee = new Referee(machine, options);
            verdict = referee.check(input, sides);
            show(verdict.text());
            if (!verdict.faults().isEmpty()) {
                status = Math.max(status, Main.BAD_INPUT);
                symptom = Reducer.wrong(referee, verdict.faults().get(0));
            }
        }
        if (given.has(Flag.JSON)) {
            write(given.value(Flag.JSON, ""), JsonReport.write(comparison, trial, verdict));
        }
        if (given.has(Flag.HTML)) {
            write(given.value(Flag.HTML, ""), HtmlReport.write(comparison, trial));
        }
        if (given.has(Flag.REDUCE)) {
            reduce(input, sides, symptom);
        }
        return status;
    }

    /** With no wrong code to shrink, it shrinks a crash or a refusal. */
    private void reduce(Input input, List<Contestant> sides, Reducer.@Nullable Symptom wrong)
            throws CompareError, IOException {
        Reducer.Symptom symptom = wrong;
        for (Contestant side : sides) {
            symptom = symptom != null ? symptom : Reducer.failure(side, input);
        }
        if (symptom == null) {
            show("There is no crash or refusal to reduce, and no mismatch that the interpreter can judge.\n");
            return;
        }
        String output = given.value(Flag.REDUCE, "");
        write(output, new Reducer(Duration.ofMinutes(30)).reduce(input.source(), symptom));
        show("The reduced module is in " + output + ".\n");
    }

    private int status(String name, Build build) throws UsageError {
        Throwable bug = build.bug();
        if (bug != null) {
            return Main.reportBug(name, bug, given.isSet(Flag.STACK_TRACE), terminal);
        }
        if (build.failure() != null) {
            terminal.error(name, build.side() + " cannot compile the module: " + build.failure());
            return Main.BAD_INPUT;
        }
        return Main.SUCCESS;
    }

    /** The launcher says whether standard output is a terminal, which Java 17 cannot tell. */
    private boolean isColoured() throws UsageError {
        return given.has(Flag.COLOR)
                ? given.isSet(Flag.COLOR)
                : Boolean.getBoolean("jisel.terminal")
                        && System.getenv().getOrDefault("NO_COLOR", "").isEmpty();
    }

    /** Prints text, unless a report has standard output to itself. */
    private void show(String text) throws IOException {
        if (Stream.of(Flag.JSON, Flag.HTML, Flag.REDUCE)
                .noneMatch(flag -> given.value(flag, "").equals("-"))) {
            write("-", text.getBytes(StandardCharsets.UTF_8));
        }
    }

    private void write(String output, byte[] bytes) throws IOException {
        if (output.equals("-")) {
            task = "write to standard output";
            terminal.out().write(bytes);
        } else {
            task = "write " + output;
            OutputFile.write(output, bytes);
        }
    }
}
