package dev.jisel.compare.internal;

import com.fasterxml.jackson.databind.JsonNode;
import dev.jisel.testkit.internal.check.CompareError;
import java.io.IOException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;

/** An earlier report, of one file or of many, against which a new one may be no worse. */
public final class Baseline {
    private final JsonNode old;

    public Baseline(byte[] json) throws CompareError {
        try {
            this.old = Json.MAPPER.readTree(json);
        } catch (IOException error) {
            throw new CompareError("the baseline is no JSON");
        }
        if (old.path("version").asInt() != JsonReport.VERSION || !old.has("totals")) {
            throw new CompareError("the baseline is no report of compare in version " + JsonReport.VERSION);
        }
    }

    /**
     * A line for each thing that has become worse: a function that a side no longer compiles, or a sum over the functions of both reports that has grown.
     *
     * @param percent how much a sum may grow
     * @throws CompareError if the reports have no function in common
     */
    public List<String> regressions(byte[] json, double percent) throws CompareError, IOException {
        JsonNode now = Json.MAPPER.readTree(json);

        Map<String, JsonNode> before = functions(old);
        Map<String, JsonNode> after = functions(now);
        before.keySet().retainAll(after.keySet());
        if (before.isEmpty()) {
            throw new CompareError("the baseline has none of these functions; name the files as it does");
        }
        List<String> worse = new ArrayList<>();
        for (String side : Corpus.SIDES) {
            String name = now.get(side).asText();
            Map<String, long[]> sums = new LinkedHashMap<>();
            before.forEach((function, row) -> {
                JsonNode was = row.path(side);
                JsonNode is = Objects.requireNonNull(after.get(function)).path(side);
                if (is.has("error") && !was.has("error")) {
                    worse.add(name + " no longer compiles " + function);
                }
                for (String measure :
                        is.has("error") || was.has("error") ? List.<String>of() : List.of("instructions", "bytes")) {
                    long[] sum = sums.computeIfAbsent(measure, key -> new long[2]);
                    sum[0] += was.path(measure).asLong();
                    sum[1] += is.path(measure).asLong();
                }
            });
            sums.forEach((measure, sum) -> {
                if (sum[1] > sum[0] * (1 + percent / 100)) {
                    worse.add(String.format(
                            Locale.ROOT,
                            "%s has %d %s, and had %d: %+.1f%%",
                            name,
                            sum[1],
                            measure,
                            sum[0],
                            100.0 * sum[1] / sum[0] - 100));
                }
            });
        }
        return worse.stream().map(TextReport::printable).toList();
    }

    private static Map<String, JsonNode> functions(JsonNode report) {
        Map<String, JsonNode> functions = new LinkedHashMap<>();
        for (JsonNode file : report.has("files") ? report.get("files") : List.of(report)) {
            file.path("functions")
                    .forEach(function -> functions.put(
                            "@" + function.path("name").asText() + " in "
                                    + file.path("file").asText(),
                            function));
        }
        return functions;
    }
}
