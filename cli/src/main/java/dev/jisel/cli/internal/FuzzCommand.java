package dev.jisel.cli.internal;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.compare.internal.Side;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.IRParser;
import dev.jisel.ir.Source;
import dev.jisel.testkit.internal.check.CompareError;
import dev.jisel.testkit.internal.check.Contestant;
import dev.jisel.testkit.internal.check.Finding;
import dev.jisel.testkit.internal.check.Fuzzer;
import dev.jisel.testkit.internal.check.Verdict;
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

    private final ProgressBar progress;
    private int announced;
    private boolean writable = true;

    FuzzCommand(Arguments given, Terminal terminal) throws UsageError {
        if (!given.files().isEmpty()) {
            throw new UsageError(
                    "fuzz takes only options, not '" + given.files().get(0) + "'");
        }
        this.given = given;
        this.terminal = terminal;
        this.options = Settings.of(given);
        this.count = given.count(Flag.COUNT, given.has(Flag.SECONDS) ? 999_999_999 : 1000, 999_999_999);
        this.limit = Duration.ofSeconds(given.count(Flag.SECONDS, 999_999_999, 999_999_999));
        this.folder = Path.of(given.path(Flag.REPRODUCERS, "fuzz-findings"));
        this.seed = given.seed();
        this.progress = new ProgressBar(terminal);
    }

    int run() throws UsageError, IOException {
        TargetMachine machine = new Jisel(options).machine();
        try {
            List<Contestant> sides = sides();
            Fuzzer fuzzer = new Fuzzer(machine, options, sides, seed);
            terminal.print("Seed " + seed + ": "
                    + sides.stream().map(Contestant::name).collect(Collectors.joining(", ")) + "\n");
            Verdict verdict = fuzzer.run(count, limit, sofar -> progress(fuzzer, sofar));
            progress.clear();
            terminal.print(verdict.summary()
                    + String.format(
                            Locale.ROOT,
                            "Findings: %d, in %.1f s at %.0f functions a second.\n",
                            verdict.faults().size(),
                            seconds(),
                            verdict.functions() / seconds()));
            report(fuzzer, verdict.findings());
            return writable && verdict.faults().isEmpty() && verdict.checked() > 0 ? Main.SUCCESS : Main.BAD_INPUT;
        } catch (CompareError error) {
            terminal.error("jisel", String.valueOf(error.getMessage()));
            return Main.BAD_INPUT;
        }
    }

    /** The sides that are named, or else both selectors; at the level that is named, or else at both. */
    private List<Contestant> sides() throws UsageError, CompareError {
        Set<SideChoice> named = new LinkedHashSet<>();
        boolean both = !given.has(Flag.LEFT) && !given.has(Flag.RIGHT);
        if (both || given.has(Flag.LEFT)) {
            named.add(SideChoice.of(given, Flag.LEFT, Side.GISEL));
        }
        if (both || given.has(Flag.RIGHT)) {
            named.add(SideChoice.of(given, Flag.RIGHT, Side.DAG));
        }
        Set<SideChoice> leveled = new LinkedHashSet<>();
        for (SideChoice side : named) {
            for (String level : given.has(Flag.LEVEL) ? List.of(options.optimize() ? "2" : "0") : List.of("0", "2")) {
                leveled.add(side.at(level));
            }
        }
        List<Contestant> sides = new ArrayList<>();
        IRModule noModule = IRParser.parse(new Source("", new byte[0]));
        for (SideChoice side : leveled) {
            sides.add(new Contestant(
                    side.label(), side.contender(given).backend(options.withThreads(1), Jisel.targets(), noModule)));
        }
        return sides;
    }

    private double seconds() {
        return (System.nanoTime() - start) / 1e9;
    }

    /** Each fault gets its reproducer at once, since a long run may be cut short. */
    private void progress(Fuzzer fuzzer, Verdict verdict) {
        List<Finding> faults = verdict.faults();
        for (; announced < Math.min(faults.size(), MOST_WRITTEN); announced++) {
            Finding fault = faults.get(announced);
            progress.clear();
            terminal.err()
                    .println("found: @" + fault.function() + " in "
                            + fault.side().name());
            write(fault, fuzzer.reproducer(fault));
        }
        progress.log((int) seconds() + " s: " + verdict.functions() + " functions, " + faults.size() + " findings");
    }

    /** Wrong code comes first, then crashes, then refusals. */
    private void report(Fuzzer fuzzer, List<Finding> findings) throws IOException {
        Set<String> functions = new HashSet<>();
        for (Finding finding : findings.stream()
                .filter(finding -> finding.kind() != Finding.Kind.TOO_LARGE)
                .sorted(Comparator.comparing(Finding::kind).thenComparing(Finding::function))
                .limit(MOST_WRITTEN)
                .toList()) {
            terminal.print("\n" + finding.text());
            if (functions.add(finding.function())
                    && write(
                            finding,
                            functions.size() <= MOST_REDUCED ? reduced(fuzzer, finding) : fuzzer.reproducer(finding))) {
                terminal.print("reproducer: " + file(finding) + "\n");
            }
        }
    }

    private Path file(Finding finding) {
        return folder.resolve(seed + "-" + finding.function() + ".ll");
    }

    /** After one failure it tries no more. */
    private boolean write(Finding finding, byte[] module) {
        try {
            if (writable) {
                Files.createDirectories(folder);
                OutputFile.write(file(finding), module);
            }
        } catch (IOException error) {
            terminal.cannot("jisel", "write " + file(finding), error);
            writable = false;
        }
        return writable;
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
