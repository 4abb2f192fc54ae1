package dev.jisel.compare;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jisel.compare.internal.Corpus;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/** What a {@link Comparer} has found in one file or in many. */
public final class Report {
    /** The measures of a function's code, or their sums. */
    public record Figures(long instructions, long bytes, long spills, long frameSize, long compileNanos) {}

    /** A function. A side that cannot compile it has no figures. */
    public record Row(
            String file,
            String function,
            @Nullable Figures left,
            @Nullable Figures right) {}

    /** Wrong code or a crash that a check has found. The text gives the call and both values. */
    public record Fault(String file, String function, String side, String text) {}

    private final Corpus corpus;
    private final boolean passed;

    Report(Corpus corpus, boolean passed) {
        this.corpus = corpus;
        this.passed = passed;
    }

    /** Whether the command would end with status 0. Code that only differs passes. */
    public boolean passed() {
        return passed;
    }

    /** File by file, with the largest differences first. */
    public List<Row> rows() {
        return each(
                "/functions",
                (file, row) -> new Row(
                        file, row.path("name").asText(), figures(row.path("left")), figures(row.path("right"))));
    }

    public List<Fault> faults() {
        return each(
                "/check/findings",
                (file, fault) -> new Fault(
                        file,
                        fault.path("function").asText(),
                        fault.path("side").asText(),
                        fault.path("text").asText()));
    }

    /** The messages of each file that could not be compared in full. */
    public List<String> errors() {
        return corpus.tree()
                .path("files")
                .valueStream()
                .filter(file -> file.has("error"))
                .map(file -> file.path("error").asText())
                .toList();
    }

    private <T> List<T> each(String list, BiFunction<String, JsonNode, T> item) {
        return corpus.tree()
                .path("files")
                .valueStream()
                .flatMap(file -> file.at(list)
                        .valueStream()
                        .map(node -> item.apply(file.path("file").asText(), node)))
                .toList();
    }

    private static @Nullable Figures figures(JsonNode side) {
        return side.has("error")
                ? null
                : new Figures(
                        side.path("instructions").asLong(),
                        side.path("bytes").asLong(),
                        side.path("spills").asLong(),
                        side.path("frameSize").asLong(),
                        side.path("compileNanos").asLong());
    }

    /** The tables that the command prints for many files. */
    public String text() {
        return corpus.text();
    }

    /** The JSON that the command writes for many files. */
    public String json() {
        return new String(corpus.json(), StandardCharsets.UTF_8);
    }

    /** The page of the tables. After {@link Comparer#withPages}, each file's name there opens its own page. */
    public String html() {
        return new String(corpus.html(), StandardCharsets.UTF_8);
    }
}
