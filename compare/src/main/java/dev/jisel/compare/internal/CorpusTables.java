package dev.jisel.compare.internal;

import com.fasterxml.jackson.databind.JsonNode;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The report of a {@link Corpus} as tables, for the terminal and for the page. */
final class CorpusTables {
    /** The first {@code numbers} columns hold figures. */
    record Table(String title, int numbers, List<String> headings, List<Row> rows) {}

    /** The file is an index into the corpus, or -1. */
    record Row(int file, List<String> cells) {}

    private final JsonNode report;
    private final String left;
    private final String right;
    private final Map<String, Integer> files = new HashMap<>();

    CorpusTables(JsonNode report) {
        this.report = report;
        this.left = report.get("left").asText();
        this.right = report.get("right").asText();
        for (int i = 0; i < report.get("files").size(); i++) {
            files.put(report.get("files").get(i).get("file").asText(), i);
        }
    }

    /** Those that have rows. */
    List<Table> all() {
        return Stream.of(
                        files(),
                        table("What has gone wrong", "problems", 0, "file", "function", "problem"),
                        sums(
                                "Totals of the functions that both sides compile",
                                List.of(row(-1, report.get("totals"), "all", ""))),
                        table(
                                "Where " + left + " has the fewest instructions beside " + right,
                                "wins",
                                2,
                                "left",
                                "right",
                                "file",
                                "function"),
                        table("Where it has the most", "losses", 2, "left", "right", "file", "function"),
                        table(
                                "What a side cannot compile, with an example",
                                "refusals",
                                1,
                                "count",
                                "side",
                                "reason",
                                "file",
                                "function"),
                        table(
                                "What is not checked, with an example",
                                "unchecked",
                                1,
                                "count",
                                "reason",
                                "file",
                                "function"),
                        table("Opcodes that one side uses more", "opcodes", 2, "left", "right", "opcode"))
                .filter(table -> !table.rows.isEmpty())
                .toList();
    }

    private Table table(String title, String list, int numbers, String... fields) {
        List<Row> rows = new ArrayList<>();
        for (JsonNode item : report.get(list)) {
            rows.add(new Row(
                    files.getOrDefault(item.path("file").asText(), -1),
                    Stream.of(fields).map(field -> item.get(field).asText()).toList()));
        }
        return new Table(
                title,
                numbers,
                Stream.of(fields)
                        .map(field ->
                                Corpus.SIDES.contains(field) ? report.get(field).asText() : field)
                        .toList(),
                rows);
    }

    private Table files() {
        List<Row> rows = new ArrayList<>();
        for (JsonNode file : report.get("files")) {
            int refused =
                    file.path("functions").size() - file.at("/totals/functions").asInt();
            StringJoiner notes = new StringJoiner("; ");
            if (file.has("error")) {
                notes.add("failed");
            }
            if (refused > 0) {
                notes.add(refused + " more that a side cannot compile");
            }
            if (file.has("run")) {
                notes.add(ruling(file.get("run")));
            }
            if (file.has("check")) {
                notes.add(file.at("/check/checked").asInt() + " checked");
                file.at("/check/findings").findValuesAsText("side").stream()
                        .distinct()
                        .forEach(side -> notes.add("wrong: " + side));
            }
            rows.add(row(rows.size(), file.path("totals"), file.get("file").asText(), notes.toString()));
        }
        return sums("Each file", rows);
    }

    private static String ruling(JsonNode run) {
        if (!run.get("match").asBoolean()) {
            return "the runs differ";
        }
        return !run.get("wrong").isEmpty()
                ? "the runs agree, wrongly"
                : run.get("interpreted").asBoolean() ? "the runs agree, and so does the interpreter" : "the runs agree";
    }

    private Table sums(String title, List<Row> rows) {

        return new Table(
                title + ": " + left + " / " + right,
                5,
                List.of("functions", "instructions", "bytes", "spills", "time (ms)", "file", ""),
                rows);
    }

    private static Row row(int file, JsonNode totals, String name, String notes) {
        List<String> cells = new ArrayList<>(List.of(totals.path("functions").asText("-")));
        for (String measure : List.of("instructions", "bytes", "spills", "compileNanos")) {
            cells.add(
                    totals.isMissingNode()
                            ? "-"
                            : Corpus.SIDES.stream()
                                    .map(side -> totals.get(side).get(measure).asLong())
                                    .map(figure -> measure.endsWith("Nanos")
                                            ? String.format(Locale.ROOT, "%.1f", figure / 1e6)
                                            : figure.toString())
                                    .collect(Collectors.joining(" / ")));
        }
        Collections.addAll(cells, name, notes);
        return new Row(file, cells);
    }

    String text() {
        StringJoiner text = new StringJoiner("\n");
        for (Table table : all()) {
            List<List<String>> lines = Stream.concat(
                            Stream.of(table.headings), table.rows.stream().map(Row::cells))
                    .toList();
            int[] widths = new int[table.headings.size()];
            lines.forEach(cells ->
                    Arrays.setAll(widths, i -> Math.max(widths[i], cells.get(i).length())));
            StringBuilder body = new StringBuilder(table.title + "\n");
            for (List<String> cells : lines) {
                StringBuilder line = new StringBuilder();
                for (int i = 0; i < widths.length; i++) {
                    String gap = " ".repeat(widths[i] - cells.get(i).length());
                    line.append("  ").append(i < table.numbers ? gap + cells.get(i) : cells.get(i) + gap);
                }
                body.append(TextReport.printable(line.toString().stripTrailing()))
                        .append('\n');
            }
            text.add(body);
        }
        for (JsonNode file : report.get("files")) {
            file.at("/check/findings")
                    .forEach(finding ->
                            text.add(TextReport.printable(file.get("file").asText()) + ":\n"
                                    + finding.get("text").asText().stripTrailing() + "\n"));
        }
        return text.toString();
    }
}
