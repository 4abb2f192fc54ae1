package dev.jisel.cli.internal;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.compare.internal.CompareError;
import dev.jisel.compare.internal.JiselBackend;
import dev.jisel.compare.internal.LlcBackend;
import dev.jisel.compare.internal.Side;
import dev.jisel.compare.internal.check.Contestant;
import dev.jisel.compare.internal.check.Finding;
import dev.jisel.compare.internal.check.Fuzzer;
import dev.jisel.compare.internal.check.Verdict;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.stream.Collectors;

/** {@code jisel fuzz}: runs a {@link Fuzzer}, and writes the reproducers. */
final class FuzzCommand {
    /** Further findings mostly repeat a cause. */
    private static final int MOST_REDUCED = 3;

    private static final int MOST_WRITTEN = 50;

    private final Arguments given;
    private final Terminal terminal;
    private final CompileOptions options;
    private final long seed;
    private final int count;
    private final Duration limit;
    private final Path folder;
    private final long start = System.nanoTime();

    @SuppressWarnings("SystemConsoleNull") // Its replacement needs Java 22.
    private final boolean interactive = System.console() != null;

    private double reported;

    FuzzCommand(Arguments given, Terminal terminal) throws UsageError {
        if (!given.files().isEmpty()) {
            throw new UsageError(
                    "fuzz takes only options, not '" + given.files().get(0) + "'");
        }
        this.given = given;
        this.terminal = terminal;
        this.options = Settings.of(given).withThreads(1);
        this.count = given.count(Flag.COUNT, given.has(Flag.SECONDS) ? 999_999_999 : 1000, 999_999_999);
        this.limit = Duration.ofSeconds(given.count(Flag.SECONDS, 999_999_999, 999_999_999));
        this.folder = Path.of(given.path(Flag.REPRODUCERS, "fuzz-findings"));
        String chosen = given.value(Flag.SEED, Integer.toString(new Random().nextInt(1_000_000_000)));
        try {
            this.seed = Long.parseLong(chosen);
        } catch (NumberFormatException error) {
            throw new UsageError(Flag.SEED + " takes a whole number of at most 64 bits, not '" + chosen + "'");
        }
    }

    int run() throws UsageError, IOException {
        TargetMachine machine = new Jisel(options).machine();
        try {
            List<Contestant> sides = sides(machine);
            Fuzzer fuzzer = new Fuzzer(machine, options, sides, seed);
            terminal.print("Seed " + seed + ": "
                    + sides.stream().map(Contestant::name).collect(Collectors.joining(", ")) + "\n");
            Verdict verdict = fuzzer.run(count, limit, this::progress);
            terminal.err().print(interactive ? "\r\033[K" : "");
            terminal.print(verdict.summary()
                    + String.format(
                            Locale.ROOT,
                            "Findings: %d, in %.1f s at %.0f functions a second.\n",
                            verdict.faults().size(),
                            seconds(),
                            verdict.functions() / seconds()));
            return report(fuzzer, verdict.findings()) && verdict.faults().isEmpty() && verdict.checked() > 0
                    ? Main.SUCCESS
                    : Main.BAD_INPUT;
        } catch (CompareError error) {
            terminal.error("jisel", String.valueOf(error.getMessage()));
            return Main.BAD_INPUT;
        }
    }

    /** The sides that are named, or else both selectors; at the level that is named, or else at both. */
    private List<Contestant> sides(TargetMachine machine) throws UsageError, CompareError {
        Set<Side> named = new LinkedHashSet<>();
        for (Flag flag : List.of(Flag.LEFT, Flag.RIGHT)) {
            if (given.has(flag)) {
                named.add(given.constant(flag, Side.GISEL));
            }
        }
        List<Contestant> sides = new ArrayList<>();
        for (Side side : named.isEmpty() ? List.of(Side.GISEL, Side.DAG) : named) {
            for (boolean optimize : given.has(Flag.LEVEL) ? List.of(options.optimize()) : List.of(false, true)) {
                CompileOptions level = options.withOptimize(optimize);
                sides.add(new Contestant(
                        side + (optimize ? " -O2" : " -O0"),
                        side.isLlc()
                                ? new LlcBackend(side, given.value(Flag.LLC, ""), machine, level)
                                : new JiselBackend(side, level)));
            }
        }
        return sides;
    }

    private double seconds() {
        return (System.nanoTime() - start) / 1e9;
    }

    /** One line that is rewritten on a terminal, and else a line every ten seconds. */
    private void progress(Verdict verdict) {
        if (interactive || seconds() >= reported + 10) {
            reported = seconds();
            String line = (int) reported + " s: " + verdict.functions() + " functions, "
                    + verdict.faults().size() + " findings";
            terminal.err().print(interactive ? "\r\033[K" + line : line + "\n");
        }
    }

    /** Wrong code comes first, then crashes, then refusals. */
    private boolean report(Fuzzer fuzzer, List<Finding> findings) throws IOException {
        Set<String> functions = new HashSet<>();
        for (Finding finding : findings.stream()
                .sorted(Comparator.comparing(Finding::kind).thenComparing(Finding::function))
                .limit(MOST_WRITTEN)
                .toList()) {
            terminal.print("\n" + finding.text());
            Path file = folder.resolve(seed + "-" + finding.function() + ".ll");
            if (functions.add(finding.function())) {
                byte[] module =
                        functions.size() <= MOST_REDUCED ? reduced(fuzzer, finding) : fuzzer.reproducer(finding);
                try {
                    Files.createDirectories(folder);
                    OutputFile.write(file, module);
                } catch (IOException error) {
                    terminal.cannot("jisel", "write " + file, error);
                    return false;
                }
                terminal.print("reproducer: " + file + "\n");
            }
        }
        return true;
    }

    private byte[] reduced(Fuzzer fuzzer, Finding finding) throws IOException {
        try {
            return fuzzer.reduced(finding);
        } catch (CompareError error) {
            terminal.print("not reduced: " + error.getMessage() + "\n");
            return fuzzer.reproducer(finding);
        }
    }
}
