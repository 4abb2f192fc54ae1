package dev.jisel.cli.internal;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.testkit.abi.Mismatch;
import dev.jisel.testkit.abi.Party;
import dev.jisel.testkit.abi.Report;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Locale;

/**
 * The outcome of {@code jisel abi test}, for people and for scripts. Within a version of the JSON, fields are only
 * added.
 */
record AbiReport(
        Report report,
        CompileOptions options,
        Party caller,
        Party callee,
        boolean bothWays,
        long seed,
        double seconds,
        Path reproducers) {
    private static final int JSON_VERSION = 1;

    void writeReproducers() throws IOException {
        for (int i = 0; i < report.mismatches().size(); i++) {
            report.mismatches().get(i).writeReproducer(folder(i));
        }
    }

    private Path folder(int index) {
        return reproducers.resolve(caller + "-" + callee + "-" + seed + "-" + (index + 1));
    }

    String text() {
        StringBuilder text = new StringBuilder();
        int failed = 0;
        for (int i = 0; i < report.mismatches().size(); i++) {
            Mismatch mismatch = report.mismatches().get(i);
            failed += mismatch.count();
            text.append("mismatch " + (i + 1) + ": " + mismatch + "\n  seed " + seed + ", "
                    + plural(mismatch.count(), "signature") + "; to reproduce: "
                    + folder(i).resolve("run.sh") + "\n\n");
        }
        for (Report.Aside aside : report.aside()) {
            String signatures = plural(aside.count(), "signature");
            text.append(
                            switch (aside.cause()) {
                                case NOT_COMPILED -> aside.party() + " cannot compile " + signatures;
                                case WRONG_AGAINST_ITSELF ->
                                    aside.party() + " gets " + signatures + " wrong against itself";
                                case KNOWN_DIFFERENCE -> "known difference of " + aside.party() + " in " + signatures;
                            })
                    .append(", such as " + aside.example() + "\n  " + aside.reason() + "\n");
        }
        return text
                + String.format(
                        Locale.ROOT,
                        "%s, seed %d: %d tested in %.1f s, %d agree, %d counted apart, %s\n",
                        bothWays ? "jisel against " + callee : caller + " calling " + callee,
                        seed,
                        report.tested(),
                        seconds,
                        report.agreed(),
                        report.tested() - report.agreed() - failed,
                        failed == 0
                                ? "no mismatch"
                                : failed + " mismatch with "
                                        + plural(report.mismatches().size(), "distinct fault"));
    }

    static String plural(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    String json() {
        ObjectNode root = new ObjectMapper()
                .createObjectNode()
                .put("version", JSON_VERSION)
                .put("triple", options.triple())
                .put("cpu", options.cpu())
                .put("features", options.features())
                .put("abi", options.abi())
                .put("caller", caller.toString())
                .put("callee", callee.toString())
                .put("bothWays", bothWays)
                .put("seed", seed)
                .put("tested", report.tested())
                .put("agreed", report.agreed())
                .put("seconds", seconds);
        ArrayNode apart = root.putArray("apart");
        for (Report.Aside aside : report.aside()) {
            apart.addObject()
                    .put("cause", word(aside.cause()))
                    .put("peer", aside.party().toString())
                    .put("count", aside.count())
                    .put("reason", aside.reason())
                    .put("example", aside.example());
        }
        ArrayNode mismatches = root.putArray("mismatches");
        for (Mismatch mismatch : report.mismatches()) {
            String folder = folder(mismatches.size()).toString();
            ObjectNode placements = mismatches
                    .addObject()
                    .put("kind", word(mismatch.kind()))
                    .put("signature", mismatch.signature().toString())
                    .put("arguments", mismatch.signature().arguments().size())
                    .put("caller", mismatch.callingParty().toString())
                    .put("callee", mismatch.calledParty().toString())
                    .put("message", mismatch.message())
                    .put("count", mismatch.count())
                    .put("reproducer", folder)
                    .put("knownDifference", mismatch.knownDifference())
                    .putObject("placements");
            mismatch.places().forEach((peer, place) -> placements.put(peer.toString(), place));
        }
        return root.toPrettyString() + "\n";
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
