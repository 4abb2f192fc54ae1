package dev.jisel.compare.internal;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.compare.internal.Request.Extra;
import dev.jisel.ir.Diagnostic;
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
import java.nio.file.InvalidPathException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** All that a comparison finds in one file. What is wrong with the file is part of it, and no exception. */
public final class FileReport {
    private final Request request;
    private final Source source;
    private final List<Diagnostic> errors = new ArrayList<>();
    private boolean mismatch;
    private @Nullable Throwable bug;
    private List<Contestant> sides = List.of();
    private @Nullable Comparison comparison;
    private @Nullable Trial trial;
    private @Nullable Verdict verdict;
    private @Nullable Arbiter arbiter;
    private @Nullable Referee referee;

    private FileReport(Request request, Source source) {
        this.request = request;
        this.source = source;
    }

    public static FileReport of(Request request, Source source) {
        return of(request, source, text -> {});
    }

    /** The screen takes the text of the report piece by piece, as soon as each is known. */
    public static FileReport of(Request request, Source source, Consumer<String> screen) {
        FileReport report = new FileReport(request, source);
        try {
            report.compare(screen);
        } catch (InputError error) {
            report.errors.add(
                    source.diagnose(Diagnostic.Severity.ERROR, error.position(), String.valueOf(error.getMessage())));
        } catch (CompareError | InvalidPathException error) {
            report.fail(String.valueOf(error.getMessage()));
        } catch (OutOfMemoryError error) {
            report.fail("out of memory; allow more with JISEL_JAVA_OPTS=-Xmx16g");
        } catch (RuntimeException | AssertionError | StackOverflowError failure) {
            report.bug = failure;
        }
        return report;
    }

    private void fail(String message) {
        errors.add(new Diagnostic(Diagnostic.Severity.ERROR, source.name(), 0, 0, message, ""));
    }

    private void compare(Consumer<String> screen) throws CompareError {
        if (MirParser.isMir(source)) {
            throw new CompareError("compare takes LLVM IR, and this is MIR");
        }
        Pattern choice = request.choice();
        Input input = new Input(source, IRParser.parse(source), choice == null ? Pattern.compile("") : choice);
        if (choice != null && input.chosen().isEmpty()) {
            throw new CompareError("no function that it defines matches '" + choice + "'");
        }
        CompileOptions options = request.options();
        TargetMachine machine = new Jisel(options, request.targets()).machine(input.module());
        Backend left = request.left().backend(options, request.targets(), input.module());
        Backend right = request.right().backend(options, request.targets(), input.module());
        sides = List.of(
                new Contestant(request.left().label(), left),
                new Contestant(request.right().label(), right));
        Runner runner =
                request.wants(Extra.RUN) ? new Runner(machine, options, request.linked(), request.timeout()) : null;
        Build leftBuild = build(left, request.left(), input);
        Build rightBuild = build(right, request.right(), input);
        comparison = new Comparison(input, leftBuild, rightBuild, new Dialect(machine, input));
        mismatch = comparison.hasHopelessFunction();
        TextReport text = new TextReport(comparison, request.wants(Extra.COLOUR));
        screen.accept(text.table() + (choice == null ? "" : text.diffs()));
        try {
            if (runner != null) {
                arbiter = new Arbiter(machine, options, runner, sides);
                trial = new Bisection(input, runner, left, right).trial(leftBuild, rightBuild);
                // A linked file may replace what the interpreter takes for the C library.
                if (!trial.matches() || request.linked().isEmpty()) {
                    trial = arbiter.judge(input, trial);
                }
                mismatch |= !trial.passed();
                screen.accept(text.trial(trial));
            }
        } catch (CompareError error) {
            fail("cannot run both builds: " + error.getMessage());
        }
        if (request.wants(Extra.CHECK)) {
            referee = new Referee(machine, options);
            verdict = referee.check(input, sides);
            mismatch |= !verdict.faults().isEmpty();
            screen.accept(verdict.text());
        }
    }

    private Build build(Backend backend, Contender side, Input input) throws CompareError {
        Build build = backend.build(input, request.wants(Extra.PAGE)).named(side.label());
        if (build.bug() != null) {
            bug = build.bug();
        } else if (build.failure() != null) {
            fail(side.label() + " cannot compile the module: " + build.failure());
        }
        return build;
    }

    /** Whether there is no error, no wrong code, no difference between runs, and no function that neither side compiles. */
    public boolean passed() {
        return errors.isEmpty() && !mismatch && bug == null;
    }

    public List<Diagnostic> errors() {
        return errors;
    }

    /** A bug in jisel that the file has met. */
    public @Nullable Throwable bug() {
        return bug;
    }

    /** Null if the file could not be compared. */
    public byte @Nullable [] json() {
        return comparison == null ? null : JsonReport.write(comparison, trial, verdict);
    }

    /** Null if the file could not be compared, or no page was asked for. */
    public byte @Nullable [] html() {
        return comparison == null || !request.wants(Extra.PAGE) ? null : HtmlReport.write(comparison, trial, verdict);
    }

    /** Shrinks wrong code, or else a crash or a refusal. Null if there is none of these. */
    public byte @Nullable [] reduced() throws CompareError {
        if (comparison == null) {
            return null;
        }
        Reducer.Symptom symptom = null;
        if (referee != null && verdict != null && !verdict.faults().isEmpty()) {
            symptom = Reducer.wrong(referee, verdict.faults().get(0));
        } else if (arbiter != null && trial != null && !trial.passed()) {
            symptom = arbiter.symptom(comparison.input);
        }
        for (Contestant side : sides) {
            symptom = symptom != null ? symptom : Reducer.failure(side, comparison.input);
        }
        return symptom == null ? null : new Reducer(Duration.ofMinutes(30)).reduce(source, symptom);
    }
}
