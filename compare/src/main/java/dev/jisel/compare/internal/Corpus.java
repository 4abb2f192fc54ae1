package dev.jisel.compare.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jisel.testkit.internal.check.Resources;
import java.io.File;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The reports of many files, summed up as one. It reads only their JSON, so the page and the table show what scripts get. */
public final class Corpus {
    static final List<String> SIDES = List.of("left", "right");
    static final List<String> MEASURES = List.of("instructions", "bytes", "spills", "frameSize", "compileNanos");

    private static final int LISTED = 10;
    private static final Pattern FALLBACK =
            Pattern.compile("(unable to [a-z ]+|cannot select)(?:: (?:.*?\\b(G_\\w+)|(\\w+): ))?.*", Pattern.DOTALL);

    /**
     * What became of one file.
     *
     * @param json its report, or null if there is none
     * @param page its page, or null
     * @param errors the messages about it
     */
    public record Entry(
            String file, @Nullable String json, @Nullable String page, String errors) {
        /** Keeps only the text of a report, since a corpus may have many. */
        public static Entry of(String file, FileReport report, String errors) {
            return new Entry(file, text(report.json()), text(report.html()), errors);
        }

        private static @Nullable String text(byte @Nullable [] bytes) {
            return bytes == null ? null : new String(bytes, StandardCharsets.UTF_8);
        }
    }

    /** A function of a file. */
    private record Row(String file, JsonNode function) {
        boolean isComplete() {
            return SIDES.stream().noneMatch(side -> function.get(side).has("error"));
        }

        long instructions(String side) {
            return function.get(side).path("instructions").asLong();
        }

        long lead() {
            return instructions("right") - instructions("left");
        }
    }

    private final ObjectNode report = Json.MAPPER.createObjectNode();
    private final List<Entry> entries;
    private final List<Row> rows = new ArrayList<>();

    public Corpus(String left, String right, List<Entry> entries) {
        this.entries = entries;
        ArrayNode files = report.put("version", JsonReport.VERSION)
                .put("left", left)
                .put("right", right)
                .putArray("files");
        for (Entry entry : entries) {
            ObjectNode file = entry.json == null
                    ? Json.MAPPER.createObjectNode().put("file", entry.file)
                    : (ObjectNode) Json.read(entry.json);
            files.add(entry.errors.isEmpty() ? file : file.put("error", entry.errors));
            file.path("functions").forEach(function -> rows.add(new Row(entry.file, function)));
        }
        List<Row> complete = rows.stream().filter(Row::isComplete).toList();
        ObjectNode totals = report.putObject("totals").put("functions", complete.size());
        for (String side : SIDES) {
            ObjectNode sums = totals.putObject(side);
            MEASURES.forEach(measure -> sums.put(
                    measure,
                    complete.stream()
                            .mapToLong(
                                    row -> row.function.get(side).path(measure).asLong())
                            .sum()));
        }
        extremes(report.putArray("wins"), complete, 1);
        extremes(report.putArray("losses"), complete, -1);
        refusals(report.putArray("refusals"));
        opcodes(report.putArray("opcodes"), files);
        problems(report.putArray("problems"), files);
        unchecked(report.putArray("unchecked"), files);
    }

    private static void extremes(ArrayNode list, List<Row> rows, int sign) {
        rows.stream()
                .filter(row -> sign * row.lead() > 0)
                .sorted(Comparator.comparingLong(row -> -sign * row.lead()))
                .limit(LISTED)
                .forEach(row -> list.addObject()
                        .put("file", row.file)
                        .put("function", row.function.get("name").asText())
                        .put("left", row.instructions("left"))
                        .put("right", row.instructions("right")));
    }

    /** The reason without what is particular to one function. */
    static String kindOf(String reason) {
        Matcher fallback = FALLBACK.matcher(reason);
        if (!fallback.matches()) {
            return reason.replaceFirst("^line \\d+: ", "");
        }
        String operation = fallback.group(2) != null ? fallback.group(2) : fallback.group(3);
        return fallback.group(1) + (operation == null ? "" : ": " + operation);
    }

    /** A function with something that many may have, such as the reason of a refusal. */
    private record Case(Map<String, String> kind, String file, String function) {}

    /** Lists each kind with its count and its first case, the most common one first. */
    private static void rank(ArrayNode list, List<Case> cases) {
        cases.stream()
                .collect(Collectors.groupingBy(Case::kind, LinkedHashMap::new, Collectors.toList()))
                .values()
                .stream()
                .sorted(Comparator.comparingInt(alike -> -alike.size()))
                .forEach(alike -> {
                    ObjectNode item = list.addObject();
                    new TreeMap<>(alike.get(0).kind).forEach(item::put);
                    item.put("count", alike.size())
                            .put("file", alike.get(0).file)
                            .put("function", alike.get(0).function);
                });
    }

    private void refusals(ArrayNode list) {
        List<Case> cases = new ArrayList<>();
        for (Row row : rows) {
            for (String side : SIDES) {
                JsonNode error = row.function.get(side).get("error");
                if (error != null) {
                    cases.add(new Case(
                            Map.of("side", report.get(side).asText(), "reason", kindOf(error.asText())),
                            row.file,
                            row.function.get("name").asText()));
                }
            }
        }
        rank(list, cases);
    }

    private static void unchecked(ArrayNode list, JsonNode files) {
        List<Case> cases = new ArrayList<>();
        for (JsonNode file : files) {
            file.at("/check/unchecked")
                    .forEachEntry((function, reason) -> cases.add(new Case(
                            Map.of("reason", kindOf(reason.asText())),
                            file.get("file").asText(),
                            function)));
        }
        rank(list, cases);
    }

    /** Errors, wrong runs and wrong functions, each in a line. */
    private static void problems(ArrayNode list, JsonNode files) {
        for (JsonNode file : files) {
            BiConsumer<String, String> add = (function, problem) -> list.addObject()
                    .put("file", file.get("file").asText())
                    .put("function", function)
                    .put("problem", problem);
            file.path("error")
                    .asText()
                    .lines()
                    .limit(1)
                    .forEach(line -> add.accept(
                            "",
                            line.replace(file.get("file").asText() + ":", "").strip()));
            JsonNode run = file.path("run");
            if (!run.path("match").asBoolean(true) || !run.path("wrong").isEmpty()) {
                add.accept(
                        run.path("function").asText(""),
                        (run.get("match").asBoolean() ? "The runs agree. " : "The runs differ. ")
                                + run.get("finding").asText().replace('\n', ' '));
            }
            for (JsonNode finding : file.at("/check/findings")) {
                add.accept(
                        finding.get("function").asText(),
                        finding.get("kind").asText() + ": "
                                + finding.get("side").asText());
            }
        }
    }

    private static void opcodes(ArrayNode list, JsonNode files) {
        Map<String, long[]> counts = new TreeMap<>();
        for (JsonNode file : files) {
            for (String side : SIDES) {
                file.path("opcodes")
                        .path(side)
                        .properties()
                        .forEach(count ->
                                counts.computeIfAbsent(count.getKey(), key -> new long[2])[SIDES.indexOf(side)] +=
                                        count.getValue().asLong());
            }
        }
        counts.entrySet().stream()
                .filter(count -> count.getValue()[0] != count.getValue()[1])
                .sorted(Comparator.comparingLong(count -> -Math.abs(count.getValue()[0] - count.getValue()[1])))
                .limit(2 * LISTED)
                .forEach(count -> list.addObject()
                        .put("opcode", count.getKey())
                        .put("left", count.getValue()[0])
                        .put("right", count.getValue()[1]));
    }

    /** The files that a name stands for: itself, or all the files of IR in a folder, at any depth. */
    public static List<String> files(String name) throws IOException {
        if (!new File(name).isDirectory()) {
            return List.of(name);
        }
        try (Stream<Path> paths = Files.walk(Path.of(name), FileVisitOption.FOLLOW_LINKS)) {
            return paths.filter(Files::isRegularFile)
                    .map(Path::toString)
                    .filter(path -> path.endsWith(".ll"))
                    .sorted()
                    .toList();
        }
    }

    public JsonNode tree() {
        return report;
    }

    public byte[] json() {
        return (report.toPrettyString() + "\n").getBytes(StandardCharsets.UTF_8);
    }

    public String text() {
        return new CorpusTables(report).text();
    }

    /** One page, which holds the page of each file packed, and opens it in a frame. */
    public byte[] html() {
        StringBuilder data = new StringBuilder();
        // The long list of files comes first in a terminal, which shows the end, and last on a page.
        List<CorpusTables.Table> tables = new ArrayList<>(new CorpusTables(report).all());
        Collections.rotate(tables, -1);
        HtmlReport.embed(data, "tables", Json.pack(tables));
        for (int i = 0; i < entries.size(); i++) {
            String page = entries.get(i).page;
            HtmlReport.embed(data, "page-" + i, page == null ? "" : Json.pack(page));
        }
        return HtmlReport.assemble(
                "corpus.html",
                Resources.read(Corpus.class, "listing.js") + Resources.read(Corpus.class, "corpus.js"),
                data);
    }
}
