package dev.jisel.cli.internal;

import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.testkit.abi.CrossCheck;
import dev.jisel.testkit.abi.Mismatch;
import dev.jisel.testkit.abi.Peer;
import dev.jisel.testkit.abi.Report;
import dev.jisel.testkit.abi.ToolException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.stream.Stream;

/** {@code jisel abi test}: runs a {@link CrossCheck}, and reports on it. */
final class AbiTestCommand implements CrossCheck.Progress {
    private static final int JSON_VERSION = 1;
    private static final int BAR = 30;

    private final AbiCommand given;
    private final Terminal terminal;
    private final Peer caller;
    private final Peer callee;
    private final int count;
    private final long seed;

    @SuppressWarnings("SystemConsoleNull") // Its replacement needs Java 22.
    private final boolean interactive = System.console() != null;

    AbiTestCommand(AbiCommand given, Terminal terminal) throws UsageError {
        this.given = given;
        this.terminal = terminal;
        if (given.has("against") == (given.has("caller") || given.has("callee"))) {
            throw new UsageError("abi test takes either --against PEER, or --caller PEER and --callee PEER");
        }
        caller = peer("caller");
        callee = peer(given.has("against") ? "against" : "callee");
        if (!given.value("count", "1").matches("[1-9][0-9]{0,8}")) {
            throw new UsageError("--count takes a number from 1 to 999999999, not '" + given.value("count", "") + "'");
        }
        count = Integer.parseInt(given.value("count", "1000"));
        try {
            seed = given.has("seed") ? Long.parseLong(given.value("seed", "")) : new Random().nextInt(1_000_000_000);
        } catch (NumberFormatException error) {
            throw new UsageError(
                    "--seed takes a whole number of at most 64 bits, not '" + given.value("seed", "") + "'");
        }
    }

    private Peer peer(String option) throws UsageError {
        String name = given.value(option, "jisel");
        List<String> names = Stream.of(Peer.values()).map(Peer::toString).toList();
        if (!names.contains(name)) {
            throw new UsageError("--" + option + " takes one of " + String.join(", ", names) + ", not '" + name + "'");
        }
        return Peer.values()[names.indexOf(name)];
    }

    int run() throws UsageError, IOException {
        CompileOptions options = given.options();
        long start = System.nanoTime();
        Report report;
        try {
            report = new CrossCheck(options, Jisel.targets(), caller, callee, given.has("against"))
                    .run(count, seed, this);
        } catch (ToolException | UncheckedIOException error) {
            terminal.error("jisel", String.valueOf(error.getMessage()));
            return Main.BAD_INPUT;
        } finally {
            show("");
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        String json = given.value("json", "");
        if (json.equals("-")) {
            terminal.err().print(text(report, seconds));
            terminal.print(json(report, options, seconds));
        } else {
            terminal.print(text(report, seconds));
        }
        try {
            for (int i = 0; i < report.mismatches().size(); i++) {
                report.mismatches().get(i).writeReproducer(folder(i));
            }
            if (!json.isEmpty() && !json.equals("-")) {
                OutputFile.write(Path.of(json), json(report, options, seconds).getBytes(StandardCharsets.UTF_8));
            }
        } catch (IOException error) {
            terminal.error("jisel", "cannot write the results: " + error);
            return Main.BAD_INPUT;
        }
        return report.mismatches().isEmpty() ? Main.SUCCESS : Main.BAD_INPUT;
    }

    private Path folder(int index) {
        return Path.of(given.value("out", "abi-mismatches"), caller + "-" + callee + "-" + seed + "-" + (index + 1));
    }

    private String text(Report report, double seconds) {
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
                                case NOT_COMPILED -> aside.peer() + " cannot compile " + signatures;
                                case WRONG_AGAINST_ITSELF ->
                                    aside.peer() + " gets " + signatures + " wrong against itself";
                                case KNOWN_DIFFERENCE -> "known difference of " + aside.peer() + " in " + signatures;
                            })
                    .append(", such as " + aside.example() + "\n  " + aside.reason() + "\n");
        }
        return text
                + String.format(
                        Locale.ROOT,
                        "%s, seed %d: %d tested in %.1f s, %d agree, %d counted apart, %s\n",
                        given.has("against") ? "jisel against " + callee : caller + " calling " + callee,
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

    private static String plural(int number, String noun) {
        return number + " " + noun + (number == 1 ? "" : "s");
    }

    private String json(Report report, CompileOptions options, double seconds) {
        ObjectNode root = new ObjectMapper()
                .createObjectNode()
                .put("version", JSON_VERSION)
                .put("triple", options.triple())
                .put("cpu", options.cpu())
                .put("features", options.features())
                .put("abi", options.abi())
                .put("caller", caller.toString())
                .put("callee", callee.toString())
                .put("bothWays", given.has("against"))
                .put("seed", seed)
                .put("tested", report.tested())
                .put("agreed", report.agreed())
                .put("seconds", seconds);
        ArrayNode apart = root.putArray("apart");
        for (Report.Aside aside : report.aside()) {
            apart.addObject()
                    .put("cause", word(aside.cause()))
                    .put("peer", aside.peer().toString())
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
                    .put("caller", mismatch.caller().toString())
                    .put("callee", mismatch.callee().toString())
                    .put("message", mismatch.message())
                    .put("count", mismatch.count())
                    .put("reproducer", folder)
                    .putObject("placements");
            mismatch.placements().forEach((peer, place) -> placements.put(peer.toString(), place));
        }
        return root.toPrettyString() + "\n";
    }

    private static String word(Enum<?> constant) {
        return constant.name().toLowerCase(Locale.ROOT).replace('_', '-');
    }

    @Override
    public void tested(int signatures) {
        int filled = (int) ((long) BAR * signatures / count);
        show("[" + "#".repeat(filled) + "-".repeat(BAR - filled) + "] " + signatures + "/" + count + ", seed " + seed);
    }

    @Override
    public void shrinking(int failures) {
        show("shrinking " + plural(failures, "failure"));
    }

    /** Replaces the terminal's last line. */
    private void show(String line) {
        if (interactive) {
            terminal.err().print("\r\033[K" + line);
        }
    }
}
