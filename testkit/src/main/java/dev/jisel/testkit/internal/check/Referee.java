package dev.jisel.testkit.internal.check;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.interp.internal.Inconclusive;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.Function;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Calls the functions of a module as each side compiles them, and holds what they do against the interpreter. */
public final class Referee {
    /** How many calls a function gets, of which the interpreter keeps those that prove something. */
    public static final int ROUNDS = 48;

    /** Naming a pass takes a dozen compilations, so only the first findings of a check get one. */
    private static final int MOST_BLAMED = 10;

    private final TargetMachine machine;
    private final Runner runner;
    private final int batchSize;

    /** @throws CompareError if programs for the target cannot be built or run here */
    public Referee(TargetMachine machine, CompileOptions options) throws CompareError {
        this(machine, options, Commands.toolchain(machine).patience().multipliedBy(8));
    }

    /** A call is taken to hang if it needs longer than the limit, with a program to itself. */
    public Referee(TargetMachine machine, CompileOptions options, Duration limit) throws CompareError {
        this.machine = machine;
        this.runner = new Runner(machine, options, List.of(), limit);
        this.batchSize = Commands.toolchain(machine).batchSize();
    }

    /** How many functions one program has room for. */
    int batchSize() {
        return batchSize;
    }

    DataLayout layout() {
        return machine.dataLayout();
    }

    /**
     * Checks the chosen functions. Several threads may do so at once.
     *
     * @throws InputError if a function is malformed
     */
    public Verdict check(Input input, List<Contestant> sides) throws CompareError {
        return check(input, sides, 0, ROUNDS, true);
    }

    /** Makes the calls from round {@code first} up to {@code end}. With {@code blames}, findings name their pass. */
    Verdict check(Input input, List<Contestant> sides, int first, int end, boolean blames) throws CompareError {
        Subject subject = new Subject(input.source(), layout());
        Map<String, String> unchecked = new LinkedHashMap<>();
        List<Finding> findings = new ArrayList<>();
        Map<String, Integer> calls = new HashMap<>();
        Set<String> chosen = input.chosen().stream().map(Function::name).collect(Collectors.toCollection(HashSet::new));
        // A function whose callees fail on made-up memory gets a second chance without them.
        for (int attempt = 0; attempt < 2 && !chosen.isEmpty(); attempt++) {
            subject = attempt == 0 ? subject : subject.apart();
            List<Function> functions = subject.module.functions().stream()
                    .filter(function -> chosen.contains(function.name()))
                    .toList();
            for (int start = 0; start < functions.size(); start += batchSize) {
                List<List<Probe>> batch = new ArrayList<>();
                for (Function function : functions.subList(start, Math.min(start + batchSize, functions.size()))) {
                    try {
                        List<Probe> probes = probes(subject, function, first, end);
                        batch.add(probes);
                        calls.put(function.name(), probes.size());
                        chosen.remove(function.name());
                        unchecked.remove(function.name());
                    } catch (Inconclusive reason) {
                        unchecked.put(function.name(), explain(reason));
                    }
                }
                run(batch, sides, findings, blames);
            }
        }
        for (Finding finding : findings) {
            if (finding.kind() != Finding.Kind.WRONG) {
                unchecked.put(finding.function(), finding.detail().replace('\n', ' '));
                calls.remove(finding.function());
            }
        }
        return new Verdict(
                calls.size(), calls.values().stream().mapToInt(count -> count).sum(), unchecked, findings);
    }

    private void run(List<List<Probe>> batch, List<Contestant> sides, List<Finding> findings, boolean blames)
            throws CompareError {
        byte[] driver = runner.compile("check.c", Resources.read(Referee.class, "check.c"));
        String text = "";
        for (Contestant side : sides) {
            // What fails on one side mostly fails on the next, so it runs alone and the search is not repeated.
            Round round = new Round(side, driver, findings, blames);
            Set<String> failed = findings.stream().map(Finding::function).collect(Collectors.toSet());
            List<List<Probe>> together = batch.stream()
                    .filter(probes -> !failed.contains(probes.get(0).function().name()))
                    .toList();
            if (!together.isEmpty()) {
                text = text.isEmpty() || together.size() < batch.size() ? harness(together) : text;
                round.run(together, text);
            }
            batch.stream().filter(probes -> !together.contains(probes)).forEach(probes -> round.run(List.of(probes)));
        }
    }

    public static String explain(Inconclusive reason) {
        return switch (reason.kind()) {
                    case UNDEFINED -> "undefined behaviour: ";
                    case UNSUPPORTED -> "cannot interpret ";
                    case UNSPECIFIED, LIMIT -> "";
                }
                + reason.getMessage();
    }

    /** The conclusive calls. If there is none, it throws what has ended most of them. */
    static List<Probe> probes(Subject subject, Function function, int first, int end) {
        Attributes attributes = function.attributes().function();
        if (attributes.has(Attributes.Key.INTERRUPT)
                || attributes.has(Attributes.Key.SIGNAL)
                || function.attributes().convention().matches(".*(intr|signal)cc")) {
            throw new Inconclusive(Inconclusive.Kind.UNSUPPORTED, "an interrupt handler");
        }
        List<Probe> probes = new ArrayList<>();
        Map<String, List<Inconclusive>> reasons = new LinkedHashMap<>();
        for (int round = first; round < end; round++) {
            try {
                probes.add(
                        new Probe(subject, function, new Samples(function.name().hashCode(), round)));
            } catch (Inconclusive reason) {
                reasons.computeIfAbsent(explain(reason), key -> new ArrayList<>())
                        .add(reason);
            }
        }
        if (probes.isEmpty()) {
            throw Collections.max(reasons.values(), Comparator.comparingInt(List::size))
                    .get(0);
        }
        return probes;
    }

    private static String harness(List<List<Probe>> batch) {
        return new Harness(batch.stream().flatMap(List::stream).toList()).text();
    }

    /** The runs of one side. A batch has the probes of each of its functions. */
    private final class Round {
        private final Contestant side;
        private final byte[] driver;
        private final List<Finding> findings;
        private final boolean blames;

        Round(Contestant side, byte[] driver, List<Finding> findings, boolean blames) {
            this.blames = blames;
            this.side = side;
            this.driver = driver;
            this.findings = findings;
        }

        private String pass(Probe probe) {
            if (!(side.backend() instanceof JiselCompiler jisel) || findings.size() >= MOST_BLAMED) {
                return "";
            }
            return new Blame(probe, jisel, machine).find(object -> {
                List<Place.Seen> seen = Harness.read(
                        probe, runner.run(List.of(object, driver)).output().strip());
                return seen == null ? "no return" : Difference.of(probe, seen, "");
            });
        }

        private void run(List<List<Probe>> batch) {
            if (!batch.isEmpty()) {
                run(batch, harness(batch));
            }
        }

        void run(List<List<Probe>> batch, String text) {
            Behaviour behaviour;
            try {
                behaviour = runner.run(List.of(side.backend().object(text), driver));
            } catch (CompareError | RuntimeException | AssertionError | StackOverflowError failure) {
                if (batch.size() == 1) {
                    findings.add(Finding.of(side, batch.get(0).get(0).function().name(), failure));
                } else {
                    run(batch.subList(0, batch.size() / 2));
                    run(batch.subList(batch.size() / 2, batch.size()));
                }
                return;
            }
            Iterator<String> lines = behaviour.output().lines().iterator();
            for (int i = 0; i < batch.size(); i++) {
                boolean wrong = false;
                List<Probe> probes = batch.get(i);
                for (Probe probe : probes) {
                    List<Place.Seen> seen = lines.hasNext() ? Harness.read(probe, lines.next()) : null;
                    String difference = seen == null
                            ? Difference.arguments(probe) + "  does not return: the program " + behaviour.ending()
                            : Difference.of(probe, seen, side.name());
                    int done = probes.indexOf(probe);
                    if (seen == null && !wrong && done > 0 && behaviour.status() == null) {
                        // The earlier calls may have used up the time.
                        run(List.of(probes.subList(done, probes.size())));
                    } else if (seen == null && batch.size() > 1 && !wrong) {
                        // The time or the memory may have run out for the batch as a whole.
                        run(batch.subList(i, i + 1));
                    } else if (difference != null && !wrong) {
                        wrong = true;
                        findings.add(new Finding(
                                Finding.Kind.WRONG,
                                side,
                                probe.function().name(),
                                difference,
                                blames ? pass(probe) : ""));
                    }
                    if (seen == null) {
                        run(batch.subList(i + 1, batch.size()));
                        return;
                    }
                }
            }
        }
    }
}
