package dev.jisel.compare.internal;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jisel.ir.Names;
import dev.jisel.testkit.internal.check.Behaviour;
import dev.jisel.testkit.internal.check.Finding;
import dev.jisel.testkit.internal.check.Verdict;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Writes a comparison for scripts. Within a version, fields are only added. */
public final class JsonReport {
    static final int VERSION = 1;

    private JsonReport() {}

    public static byte[] write(Comparison comparison, @Nullable Trial trial, @Nullable Verdict verdict) {
        return (tree(comparison, trial, verdict).toPrettyString() + "\n").getBytes(StandardCharsets.UTF_8);
    }

    static void check(ObjectNode node, Verdict verdict) {
        node.put("checked", verdict.checked()).put("calls", verdict.calls());
        ObjectNode unchecked = node.putObject("unchecked");
        verdict.unchecked().forEach((name, why) -> unchecked.put(Names.display(name), why));
        ArrayNode findings = node.putArray("findings");
        for (Finding finding : verdict.faults()) {
            findings.addObject()
                    .put("function", Names.display(finding.function()))
                    .put("side", finding.side().name())
                    .put("kind", finding.kind().name().toLowerCase(Locale.ROOT))
                    .put("text", finding.text());
        }
    }

    static ObjectNode tree(Comparison comparison, @Nullable Trial trial, @Nullable Verdict verdict) {
        ObjectNode report = Json.MAPPER
                .createObjectNode()
                .put("version", VERSION)
                .put("file", comparison.input.source().name())
                .put("left", comparison.left.toString())
                .put("right", comparison.right.toString());
        ArrayNode functions = report.putArray("functions");
        for (Comparison.Row row : comparison.rows) {
            ObjectNode function = functions
                    .addObject()
                    .put("name", Names.display(row.function().name()));
            outcome(function.putObject("left"), row.left());
            outcome(function.putObject("right"), row.right());
            if (row.isComplete()) {
                function.put("changedLines", row.diff().changedLines());
            }
        }
        ObjectNode totals = report.putObject("totals")
                .put("functions", comparison.complete().size());
        figures(totals.putObject("left"), comparison.leftTotal());
        figures(totals.putObject("right"), comparison.rightTotal());
        totals.put("changedLines", comparison.changedLines());
        ObjectNode opcodes = report.putObject("opcodes");
        opcodes.set("left", opcodes(comparison.complete().stream().map(Comparison.Row::left)));
        opcodes.set("right", opcodes(comparison.complete().stream().map(Comparison.Row::right)));
        if (trial != null) {
            ObjectNode run = report.putObject("run").put("match", trial.matches());
            behaviour(run.putObject("left"), trial.left());
            behaviour(run.putObject("right"), trial.right());
            if (!trial.matches()) {
                run.put("function", trial.culprit());
            }
            trial.wrong()
                    .forEach(run.put("finding", trial.finding())
                            .put("interpreted", trial.interpreted())
                            .putArray("wrong")::add);
        }
        if (verdict != null) {
            check(report.putObject("check"), verdict);
        }
        return report;
    }

    private static JsonNode opcodes(Stream<Outcome> outcomes) {
        return Json.MAPPER.valueToTree(outcomes.flatMap(outcome -> outcome.assembly().stream())
                .filter(line -> !line.isLabel())
                .collect(Collectors.groupingBy(
                        line -> line.text()
                                .strip()
                                .replaceFirst("^\\d+:\\s+", "")
                                .split("\\s", 2)[0],
                        TreeMap::new,
                        Collectors.counting())));
    }

    private static void outcome(ObjectNode node, Outcome outcome) {
        Figures figures = outcome.figures();
        if (figures == null) {
            node.put("error", outcome.reason());
        } else {
            figures(node, figures);
        }
    }

    private static void figures(ObjectNode node, Figures figures) {
        node.put("instructions", figures.instructions())
                .put("bytes", figures.bytes())
                .put("spills", figures.spills())
                .put("frameSize", figures.frameSize())
                .put("compileNanos", figures.compileNanos());
    }

    private static void behaviour(ObjectNode node, Behaviour behaviour) {
        node.put("status", behaviour.status()).put("output", Names.display(behaviour.output()));
    }
}
