package dev.jisel.compare;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.compare.internal.Corpus;
import dev.jisel.compare.internal.FileReport;
import dev.jisel.compare.internal.Request;
import dev.jisel.compare.internal.Request.Extra;
import dev.jisel.ir.Diagnostic;
import dev.jisel.ir.Source;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.EnumSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Builds modules in two ways, as {@code jisel compare} does. It is immutable, and any number of threads may share it.
 *
 * <pre>{@code
 * Report report = new Comparer(CompileOptions.DEFAULT, Candidate.GISEL, Candidate.LLC).checking().compare(Path.of("corpus"));
 * }</pre>
 */
public final class Comparer {
    private final Request request;

    /** Both sides start from these options. */
    public Comparer(CompileOptions options, Candidate left, Candidate right) {
        this(new Request(
                options, Jisel.targets(), left.contender, right.contender, null, Set.of(), List.of(), Duration.ZERO));
    }

    private Comparer(Request request) {
        this.request = request;
    }

    /** Also holds each function of both builds against the interpreter. */
    public Comparer checking() {
        return with(Extra.CHECK, request.linked(), request.timeout());
    }

    /** Also links both builds with these files, and runs each for at most this long. */
    public Comparer running(Duration timeout, Path... linked) {
        return with(Extra.RUN, Stream.of(linked).map(Path::toString).toList(), timeout);
    }

    /** Also keeps each stage of each function, for {@link Report#html}. */
    public Comparer withPages() {
        return with(Extra.PAGE, request.linked(), request.timeout());
    }

    private Comparer with(Extra extra, List<String> linked, Duration timeout) {
        Set<Extra> extras = EnumSet.of(extra);
        extras.addAll(request.extras());
        return new Comparer(new Request(
                request.options(), request.targets(), request.left(), request.right(), null, extras, linked, timeout));
    }

    /** Compares IR text. The name is for the report. */
    public Report compare(String name, String text) {
        return report(List.of(outcome(new Source(name, text.getBytes(StandardCharsets.UTF_8)))));
    }

    /**
     * Compares files, and the {@code .ll} files in folders, on all cores. A file with bad IR does not stop the others.
     *
     * @throws IOException if a file cannot be read
     */
    public Report compare(Path... paths) throws IOException {
        Set<String> files = new LinkedHashSet<>();
        for (Path path : paths) {
            files.addAll(Corpus.files(path.toString()));
        }
        try {
            return report(List.copyOf(files).parallelStream()
                    .map(file -> outcome(read(file)))
                    .toList());
        } catch (UncheckedIOException error) {
            throw new IOException(error.getMessage(), error.getCause());
        }
    }

    private static Source read(String file) {
        try {
            return new Source(file, Files.readAllBytes(Path.of(file)));
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    private record Outcome(Corpus.Entry entry, boolean passed) {}

    private Outcome outcome(Source source) {
        FileReport report = FileReport.of(request, source);
        Stream<String> bug =
                Stream.ofNullable(report.bug()).map(failure -> source.name() + ": error: a bug in jisel: " + failure);
        String errors = Stream.concat(report.errors().stream().map(Diagnostic::toString), bug)
                .collect(Collectors.joining("\n"));
        return new Outcome(Corpus.Entry.of(source.name(), report, errors), report.passed());
    }

    private Report report(List<Outcome> outcomes) {
        return new Report(
                new Corpus(
                        request.left().label(),
                        request.right().label(),
                        outcomes.stream().map(Outcome::entry).toList()),
                outcomes.stream().allMatch(Outcome::passed));
    }
}
