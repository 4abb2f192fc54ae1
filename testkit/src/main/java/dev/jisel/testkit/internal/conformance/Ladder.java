package dev.jisel.testkit.internal.conformance;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Selector;
import dev.jisel.codegen.spi.Target;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.testkit.TargetCheck.Outcome;
import dev.jisel.testkit.TargetCheck.Rung;
import dev.jisel.testkit.TargetCheck.Status;
import dev.jisel.testkit.internal.check.Behaviour;
import dev.jisel.testkit.internal.check.Commands;
import dev.jisel.testkit.internal.check.CompareError;
import dev.jisel.testkit.internal.check.Contestant;
import dev.jisel.testkit.internal.check.Finding;
import dev.jisel.testkit.internal.check.Fuzzer;
import dev.jisel.testkit.internal.check.JiselCompiler;
import dev.jisel.testkit.internal.check.Resources;
import dev.jisel.testkit.internal.check.Runner;
import dev.jisel.testkit.internal.check.Verdict;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.EnumSet;
import java.util.HexFormat;
import java.util.Iterator;
import java.util.List;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Runs a target's code for ever harder programs, with both selectors at both levels and with the verifier on. The
 * modules of all rungs but the last are compiled one by one, and linked into one program for each side.
 */
public final class Ladder {
    private static final List<List<Integer>> PAIRS = List.of(
            List.of(0, 0),
            List.of(7, 3),
            List.of(1, 2),
            List.of(-1, 1),
            List.of(0x12345689, -0x7654321),
            List.of(Integer.MIN_VALUE + 6, 300),
            List.of(0xFF85, 0xFF85));
    private static final Pattern REFUSAL = Pattern.compile("not support");
    private static final int RANDOM_FUNCTIONS = 24;
    private static final int LONGEST_RUN = 50;

    /** What one side does not get right of the exercise with this index. */
    private record Miss(int index, Contestant side, boolean refused, String what) {}

    private final TargetMachine machine;
    private final CompileOptions options;
    private final List<Contestant> sides = new ArrayList<>();
    private final List<Exercise> exercises = new ArrayList<>();
    private final Runner runner;
    private final List<Miss> misses = new ArrayList<>();

    /** Runs these rungs, but for the last of the ladder.
     *
     * @throws CompareError if a tool of the toolchain is missing
     */
    public Ladder(TargetMachine machine, CompileOptions options, List<Target> targets, Set<Rung> rungs)
            throws CompareError {
        this.machine = machine;
        this.options = options.withVerify(true);
        this.runner = new Runner(
                machine,
                options,
                List.of(),
                Commands.toolchain(machine).patience().multipliedBy(8));
        for (boolean optimize : List.of(false, true)) {
            for (Selector selector : Selector.values()) {
                sides.add(new Contestant(
                        (selector == Selector.DAG ? "SelectionDAG" : "GlobalISel") + (optimize ? " -O2" : " -O0"),
                        new JiselCompiler(this.options.withSelector(selector).withOptimize(optimize), targets)));
            }
        }
        for (Rung rung : EnumSet.complementOf(EnumSet.of(Rung.RANDOM_FUNCTIONS))) {
            exercises.addAll(rungs.contains(rung) ? Exercise.on(rung, machine.dataLayout()) : List.of());
        }
        List<List<Integer>> expected = exercises.stream()
                .map(exercise -> exercise.expected(PAIRS, machine.dataLayout()))
                .toList();
        for (Contestant side : sides) {
            run(side, compile(side), expected);
        }
        misses.sort(Comparator.comparingInt(Miss::index));
    }

    /** The exercises from this one on need not be tried, since the report ends here. */
    private int firstFailure() {
        return misses.stream()
                .filter(miss -> !miss.refused)
                .mapToInt(Miss::index)
                .min()
                .orElse(exercises.size());
    }

    private NavigableMap<Integer, byte[]> compile(Contestant side) {
        NavigableMap<Integer, byte[]> objects = new TreeMap<>();
        for (int i = 0; i < firstFailure(); i++) {
            Exercise exercise = exercises.get(i);
            try {
                byte[] object = side.backend().object(exercise.text().replace("@f(", "@rung" + i + "("));
                String fault =
                        exercise.rung() == Rung.STACK_MAPS ? StackMapRecords.fault(exercise.text(), object) : null;
                if (fault == null) {
                    objects.put(i, object);
                } else {
                    misses.add(new Miss(i, side, false, fault));
                }
            } catch (CompareError error) {
                String message = withoutSide(String.valueOf(error.getMessage()));
                misses.add(new Miss(
                        i,
                        side,
                        !exercise.rung().isEssential()
                                && REFUSAL.matcher(message).find(),
                        message));
            } catch (RuntimeException | AssertionError crash) {
                misses.add(new Miss(
                        i,
                        side,
                        false,
                        "the compiler fails: "
                                + (crash instanceof IllegalStateException
                                                ? String.valueOf(crash.getMessage())
                                                : crash + " at " + crash.getStackTrace()[0])
                                        .replace("@rung" + i, "@f")));
            }
        }
        return objects;
    }

    private static String withoutSide(String message) {
        return message.replaceFirst("^(gisel|dag): ", "");
    }

    private byte[] driver() throws CompareError {
        StringBuilder text = new StringBuilder("#define PAIRS");
        PAIRS.forEach(pair -> text.append(String.format(" {0x%x, 0x%x},", pair.get(0), pair.get(1))));
        text.append("\n#define FUNCTIONS");
        for (int i = 0; i < exercises.size(); i++) {
            text.append(" FUNCTION(rung" + i + ")");
        }
        return runner.compile("driver.c", text + "\n" + Resources.read(Ladder.class, "driver.c"));
    }

    private Behaviour execute(Collection<byte[]> objects) throws CompareError {
        List<byte[]> all = new ArrayList<>(List.of(driver()));
        all.addAll(objects);
        return runner.run(all);
    }

    private void run(Contestant side, NavigableMap<Integer, byte[]> objects, List<List<Integer>> expected) {
        Behaviour behaviour;
        try {
            behaviour = execute(objects.values());
        } catch (CompareError whole) {
            int culprit = firstUnlinkable(objects);
            misses.add(new Miss(culprit, side, false, String.valueOf(whole.getMessage())));
            if (objects.lowerKey(culprit) != null) {
                run(side, objects.headMap(culprit, false), expected);
            }
            return;
        }
        Iterator<String> lines = behaviour.output().lines().iterator();
        for (int index : objects.keySet()) {
            for (int call = 0; call < PAIRS.size(); call++) {
                String right = HexFormat.of().toHexDigits(expected.get(index).get(call));
                String line = lines.hasNext() ? lines.next() : "";
                if (!line.equals(right)) {
                    misses.add(new Miss(
                            index,
                            side,
                            false,
                            "@f(" + PAIRS.get(call).get(0) + ", "
                                    + PAIRS.get(call).get(1) + ") "
                                    + (line.matches("[0-9a-f]{8}")
                                            ? "returns " + HexFormat.fromHexDigits(line) + ", and must return "
                                                    + expected.get(index).get(call)
                                            : "does not return: the program " + behaviour.ending())));
                    return;
                }
            }
        }
    }

    private int firstUnlinkable(NavigableMap<Integer, byte[]> objects) {
        List<Integer> indices = List.copyOf(objects.keySet());
        int low = 0;
        for (int high = indices.size() - 1; low < high; ) {
            int middle = (low + high) / 2;
            try {
                execute(objects.headMap(indices.get(middle), true).values());
                low = middle + 1;
            } catch (CompareError stillFails) {
                high = middle;
            }
        }
        return indices.isEmpty() ? 0 : indices.get(low);
    }

    /** How a rung has gone. The last one is run only now. */
    public Outcome outcome(Rung rung) {
        Miss failure = misses.stream().filter(miss -> !miss.refused).findFirst().orElse(null);
        if (failure != null) {
            Exercise failed = exercises.get(failure.index);
            if (failed.rung() == rung) {
                return new Outcome(
                        Status.FAILED,
                        "with " + failure.side.name() + ", " + failure.what + "\n" + shown(failed.text()));
            }
            if (failed.rung().compareTo(rung) < 0) {
                return new Outcome(Status.NOT_REACHED, "the rung '" + failed.rung() + "' fails");
            }
        }
        if (rung == Rung.RANDOM_FUNCTIONS) {
            return randomFunctions();
        }
        List<Miss> refusals = misses.stream()
                .filter(miss -> exercises.get(miss.index).rung() == rung)
                .toList();
        long count =
                exercises.stream().filter(exercise -> exercise.rung() == rung).count();
        return refusals.isEmpty()
                ? new Outcome(Status.PASSED, count + " functions")
                : refusal(
                        refusals.stream().map(Miss::index).distinct().count(),
                        count,
                        refusals.stream().map(Miss::what));
    }

    private static Outcome refusal(long refused, long count, Stream<String> reasons) {
        return new Outcome(
                Status.REFUSED,
                refused + " of " + count + " functions: " + reasons.distinct().collect(Collectors.joining("; ")));
    }

    private Outcome randomFunctions() {
        try {
            Fuzzer fuzzer = new Fuzzer(machine, options, sides, 1);
            Verdict verdict = fuzzer.run(RANDOM_FUNCTIONS, Duration.ofDays(1), progress -> {});
            List<Finding> refusals = verdict.findings().stream()
                    .filter(finding -> finding.kind() == Finding.Kind.REFUSAL)
                    .toList();
            Finding smallest = Stream.concat(
                            verdict.faults().stream(),
                            refusals.stream()
                                    .filter(finding ->
                                            !REFUSAL.matcher(finding.detail()).find()))
                    .min(Comparator.<Finding>comparingInt(finding -> fuzzer.reproducer(finding).length))
                    .orElse(null);
            if (smallest != null) {
                return new Outcome(
                        Status.FAILED,
                        smallest.text() + shown(new String(reduced(fuzzer, smallest), StandardCharsets.ISO_8859_1)));
            }
            if (!refusals.isEmpty()) {
                return refusal(
                        refusals.stream().map(Finding::function).distinct().count(),
                        verdict.functions(),
                        refusals.stream().map(finding -> withoutSide(finding.detail())));
            }
            return new Outcome(
                    verdict.checked() > 0 ? Status.PASSED : Status.FAILED,
                    verdict.checked() + " functions" + (verdict.checked() > 0 ? "" : verdict.summary()));
        } catch (CompareError error) {
            return new Outcome(Status.FAILED, String.valueOf(error.getMessage()));
        }
    }

    private static byte[] reduced(Fuzzer fuzzer, Finding finding) {
        try {
            return fuzzer.reduced(finding);
        } catch (CompareError noReducer) {
            return ("; not reduced: "
                            + String.valueOf(noReducer.getMessage())
                                    .lines()
                                    .findFirst()
                                    .orElse("") + "\n"
                            + new String(fuzzer.reproducer(finding), StandardCharsets.ISO_8859_1))
                    .getBytes(StandardCharsets.ISO_8859_1);
        }
    }

    /** A run of equal lines is shown once, with its length. */
    private static String shown(String module) {
        List<String> lines = module.lines().toList();
        StringBuilder text = new StringBuilder();
        for (int start = 0, end = 0; start < lines.size(); start = end) {
            while (end < lines.size() && lines.get(end).equals(lines.get(start))) {
                end++;
            }
            int count = end - start;
            text.append(
                    count > LONGEST_RUN
                            ? lines.get(start) + " ; " + count + " times\n"
                            : (lines.get(start) + "\n").repeat(count));
        }
        return text.toString();
    }
}
