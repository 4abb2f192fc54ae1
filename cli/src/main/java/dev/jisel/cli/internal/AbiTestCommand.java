package dev.jisel.cli.internal;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.testkit.abi.CrossCheck;
import dev.jisel.testkit.abi.Peer;
import dev.jisel.testkit.abi.Report;
import dev.jisel.testkit.abi.ToolException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.Random;

/** {@code jisel abi test}: runs a {@link CrossCheck}, and reports on it. */
final class AbiTestCommand implements CrossCheck.Progress {

    private static final int BAR = 30;

    private final Arguments given;
    private final Terminal terminal;
    private final Peer caller;
    private final Peer callee;
    private final int count;
    private final long seed;

    @SuppressWarnings("SystemConsoleNull") // Its replacement needs Java 22.
    private final boolean interactive = System.console() != null;

    AbiTestCommand(Arguments given, Terminal terminal) throws UsageError {
        this.given = given;
        this.terminal = terminal;
        if (!given.files().isEmpty()) {
            throw new UsageError(
                    "abi test takes only options, not '" + given.files().get(0) + "'");
        }
        if (given.has(Flag.AGAINST) == (given.has(Flag.CALLER) || given.has(Flag.CALLEE))) {
            throw new UsageError("abi test takes either --against PEER, or --caller PEER and --callee PEER");
        }
        caller = given.constant(Flag.CALLER, Peer.JISEL);
        callee = given.constant(given.has(Flag.AGAINST) ? Flag.AGAINST : Flag.CALLEE, Peer.JISEL);
        count = given.count(Flag.COUNT, 1000, 999_999_999);
        String chosen = given.value(Flag.SEED, Integer.toString(new Random().nextInt(1_000_000_000)));
        try {
            seed = Long.parseLong(chosen);
        } catch (NumberFormatException error) {
            throw new UsageError(Flag.SEED + " takes a whole number of at most 64 bits, not '" + chosen + "'");
        }
    }

    int run() throws UsageError, IOException {
        CompileOptions options = Settings.of(given);
        Path reproducers = Path.of(given.path(Flag.REPRODUCERS, "abi-mismatches"));
        String json = given.path(Flag.JSON, "");
        boolean bothWays = given.has(Flag.AGAINST);
        long start = System.nanoTime();
        Report report;
        try {
            report = new CrossCheck(options, Jisel.targets(), caller, callee, bothWays)
                    .inConvention(given.value(Flag.CONVENTION, "ccc"))
                    .run(count, seed, this);
        } catch (ToolException | UncheckedIOException error) {
            terminal.error("jisel", String.valueOf(error.getMessage()));
            return Main.BAD_INPUT;
        } finally {
            show("");
        }
        double seconds = (System.nanoTime() - start) / 1e9;
        boolean written =
                write(new AbiReport(report, options, caller, callee, bothWays, seed, seconds, reproducers), json);
        return written && report.mismatches().isEmpty() ? Main.SUCCESS : Main.BAD_INPUT;
    }

    private boolean write(AbiReport report, String json) throws IOException {
        boolean toFile = !json.isEmpty() && !json.equals(Terminal.STANDARD_STREAM);
        if (json.equals(Terminal.STANDARD_STREAM)) {
            terminal.err().print(report.text());
            terminal.print(report.json());
        } else {
            terminal.print(report.text());
        }
        String task = "write into " + report.reproducers();
        try {
            report.writeReproducers();
            if (toFile) {
                task = "write " + json;
                OutputFile.write(Path.of(json), report.json().getBytes(StandardCharsets.UTF_8));
            }
            return true;
        } catch (IOException error) {
            terminal.cannot("jisel", task, error);
            return false;
        }
    }

    @Override
    public void tested(int signatures) {
        int filled = (int) ((long) BAR * signatures / count);
        show("[" + "#".repeat(filled) + "-".repeat(BAR - filled) + "] " + signatures + "/" + count + ", seed " + seed);
    }

    @Override
    public void shrinking(int failures) {
        show("shrinking " + AbiReport.plural(failures, "failure"));
    }

    /** Replaces the terminal's last line. */
    private void show(String line) {
        if (interactive) {
            terminal.err().print("\r\033[K" + line);
        }
    }
}
