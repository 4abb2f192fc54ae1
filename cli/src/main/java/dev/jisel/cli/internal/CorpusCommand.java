package dev.jisel.cli.internal;

import dev.jisel.compare.internal.Baseline;
import dev.jisel.compare.internal.Corpus;
import dev.jisel.testkit.Workspace;
import dev.jisel.testkit.internal.check.CompareError;
import java.io.ByteArrayOutputStream;
import java.io.File;
import java.io.IOException;
import java.io.OutputStream;
import java.io.PrintStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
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
        try (Workspace work = new Workspace()) {
            List<String> files = files();
            // Each file's command checks the options, and that the outputs overwrite no input.
            for (String file : files) {
                new CompareCommand(given.forFile(file, List.of()), terminal);
            }
            task = "read the baseline";
            Baseline baseline = given.has(Flag.BASELINE)
                    ? new Baseline(new InputFile(given.path(Flag.BASELINE, "")).read(terminal))
                    : null;
            List<Corpus.Entry> entries = IntStream.range(0, files.size())
                    .parallel()
                    .mapToObj(i -> compare(files, i, work))
                    .toList();
            progress.clear();
            entries.stream()
                    .filter(entry -> !entry.errors().isEmpty())
                    .forEach(entry -> terminal.err().println(entry.errors()));
            report(
                    new Corpus(given.value(Flag.LEFT, "gisel"), given.value(Flag.RIGHT, "dag"), entries),
                    baseline,
                    threshold);
            return status.get();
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

    /** A folder stands for all the files of IR in it, at any depth. */
    private List<String> files() throws IOException, UsageError {
        Set<String> files = new LinkedHashSet<>();
        for (String name : given.files()) {
            if (!new File(name).isDirectory()) {
                files.add(name);
                continue;
            }
            try (Stream<Path> paths = Files.walk(Path.of(name), FileVisitOption.FOLLOW_LINKS)) {
                paths.filter(Files::isRegularFile)
                        .map(Path::toString)
                        .filter(path -> path.endsWith(".ll"))
                        .sorted()
                        .forEach(files::add);
            }
        }
        if (files.isEmpty()) {
            throw new UsageError(given.files().isEmpty() ? "no input file" : "found no file that ends in .ll");
        }
        return List.copyOf(files);
    }

    private Corpus.Entry compare(List<String> files, int index, Workspace work) {
        String json = index + ".json";
        String page = index + ".html";
        List<String> outputs = new ArrayList<>(List.of(Flag.JSON + "=" + work.path(json)));
        if (given.has(Flag.HTML)) {
            outputs.add(Flag.HTML + "=" + work.path(page));
        }
        ByteArrayOutputStream errors = new ByteArrayOutputStream();
        Terminal quiet = new Terminal(
                terminal.in(), OutputStream.nullOutputStream(), new PrintStream(errors, true, StandardCharsets.UTF_8));
        int own;
        try {
            own = new CompareCommand(given.forFile(files.get(index), outputs), quiet).run();
        } catch (UsageError | RuntimeException | AssertionError bug) {
            own = Main.reportBug(files.get(index), bug, given.has(Flag.STACK_TRACE), quiet);
        }
        status.accumulateAndGet(own, Math::max);
        progress.show(done.incrementAndGet(), files.size(), "");
        return new Corpus.Entry(
                new InputFile(files.get(index)).name(),
                written(work, json),
                written(work, page),
                errors.toString(StandardCharsets.UTF_8).strip());
    }

    private static @Nullable String written(Workspace work, String name) {
        return Files.exists(work.path(name)) ? new String(work.read(name), StandardCharsets.UTF_8) : null;
    }

    private void report(Corpus corpus, @Nullable Baseline baseline, double threshold) throws IOException, CompareError {
        boolean quiet = Stream.of(Flag.JSON, Flag.HTML)
                .anyMatch(flag -> given.value(flag, "").equals(Terminal.STANDARD_STREAM));
        if (!quiet) {
            write(Terminal.STANDARD_STREAM, corpus.text().getBytes(StandardCharsets.UTF_8));
        }
        if (given.has(Flag.JSON)) {
            write(given.value(Flag.JSON, ""), corpus.json());
        }
        if (given.has(Flag.HTML)) {
            write(given.value(Flag.HTML, ""), corpus.html());
        }
        for (String regression :
                baseline == null ? List.<String>of() : baseline.regressions(corpus.json(), threshold)) {
            terminal.err().println("regression: " + regression);
            status.accumulateAndGet(Main.BAD_INPUT, Math::max);
        }
    }

    private void write(String output, byte[] bytes) throws IOException {
        if (output.equals(Terminal.STANDARD_STREAM)) {
            task = "write to standard output";
            terminal.out().write(bytes);
        } else {
            task = "write " + output;
            OutputFile.write(output, bytes);
        }
    }
}
