package dev.jisel.cli.internal;

import dev.jisel.compare.internal.Baseline;
import dev.jisel.compare.internal.Corpus;
import dev.jisel.compare.internal.FileReport;
import dev.jisel.testkit.internal.check.CompareError;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.InvalidPathException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** {@code jisel compare} on many files, or against a baseline: compares each file as if it were alone, and sums up. */
final class CorpusCommand {
    private final Arguments given;
    private final Terminal terminal;
    private final AtomicInteger status = new AtomicInteger(Main.SUCCESS);
    private final AtomicInteger done = new AtomicInteger();
    private final ProgressBar progress;
    private String task = "read the files";

    CorpusCommand(Arguments given, Terminal terminal) {
        this.given = given;
        this.terminal = terminal;
        this.progress = new ProgressBar(terminal);
    }

    static boolean applies(Arguments given) {
        return given.has(Flag.BASELINE)
                || given.has(Flag.THRESHOLD)
                || (!given.has(Flag.LINK)
                        && (given.files().size() > 1
                                || given.files().stream().anyMatch(name -> new File(name).isDirectory())));
    }

    int run() throws UsageError {
        double threshold = checkOptions();
        try {
            List<String> files = files();
            CompareOptions options = new CompareOptions(given, terminal, files, List.of());
            task = "read the baseline";
            Baseline baseline = given.has(Flag.BASELINE)
                    ? new Baseline(new InputFile(given.path(Flag.BASELINE, "")).read(terminal))
                    : null;
            List<Corpus.Entry> entries = files.parallelStream()
                    .map(file -> compare(options, new InputFile(file), files.size()))
                    .toList();
            progress.clear();
            entries.stream()
                    .filter(entry -> !entry.errors().isEmpty())
                    .forEach(entry -> terminal.err().println(entry.errors()));
            report(
                    options,
                    new Corpus(
                            options.request.left().label(),
                            options.request.right().label(),
                            entries),
                    baseline,
                    threshold);
            return Math.max(status.get(), options.written());
        } catch (CompareError error) {
            terminal.error("jisel", String.valueOf(error.getMessage()));
        } catch (IOException | UncheckedIOException | InvalidPathException error) {
            terminal.cannot("jisel", task, error);
        }
        return Math.max(status.get(), Main.BAD_INPUT);
    }

    /** Returns the threshold. */
    private double checkOptions() throws UsageError {
        for (Flag flag : List.of(Flag.FUNCTION, Flag.LINK, Flag.REDUCE)) {
            if (given.has(flag)) {
                throw new UsageError(flag + " is for one file, with no baseline");
            }
        }
        if (given.has(Flag.THRESHOLD) && !given.has(Flag.BASELINE)) {
            throw new UsageError(Flag.THRESHOLD + " needs " + Flag.BASELINE);
        }
        String percent = given.value(Flag.THRESHOLD, "0");
        if (!percent.matches("\\d{1,6}(\\.\\d+)?%?")) {
            throw new UsageError(Flag.THRESHOLD + " takes a percentage, not '" + percent + "'");
        }
        return Double.parseDouble(percent.replace("%", ""));
    }

    private List<String> files() throws IOException, UsageError {
        Set<String> files = new LinkedHashSet<>();
        for (String name : given.files()) {
            files.addAll(Corpus.files(name));
        }
        if (files.isEmpty()) {
            throw new UsageError(given.files().isEmpty() ? "no input file" : "found no file that ends in .ll");
        }
        return List.copyOf(files);
    }

    private Corpus.Entry compare(CompareOptions options, InputFile file, int count) {
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        FileReport report = options.compare(
                file,
                new Terminal(terminal.in(), terminal.out(), new PrintStream(errors, true, StandardCharsets.UTF_8)),
                text -> {});
        status.accumulateAndGet(CompareOptions.status(report), Math::max);
        progress.show(done.incrementAndGet(), count, "");
        String messages = errors.toString(StandardCharsets.UTF_8).strip();
        return report == null
                ? new Corpus.Entry(file.name(), null, null, messages)
                : Corpus.Entry.of(file.name(), report, messages);
    }

    private void report(CompareOptions options, Corpus corpus, @Nullable Baseline baseline, double threshold)
            throws IOException, CompareError {
        options.show("jisel", corpus.text());
        options.write("jisel", Flag.JSON, corpus::json);
        options.write("jisel", Flag.HTML, corpus::html);
        for (String regression :
                baseline == null ? List.<String>of() : baseline.regressions(corpus.json(), threshold)) {
            terminal.err().println("regression: " + regression);
            status.accumulateAndGet(Main.BAD_INPUT, Math::max);
        }
    }
}
