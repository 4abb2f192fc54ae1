package dev.jisel.cli.internal;

import dev.jisel.codegen.Stage;
import dev.jisel.codegen.StageListener;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.dag.DagPhase;
import dev.jisel.dag.DagView;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.text.MirPrinter;
import java.io.PrintStream;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Shows MIR and DAGs as passes finish, and adds up their times. */
final class StageReport implements StageListener {
    /** The passes and stages to show MIR after; null for every pass. */
    private final @Nullable Set<String> printed;

    private final @Nullable DagFiles dags;
    private final PrintStream err;
    private final Map<String, Long> times = new LinkedHashMap<>();
    private final Map<String, Map<String, Long>> passTimes = new HashMap<>();

    StageReport(@Nullable Set<String> printed, @Nullable DagFiles dags, PrintStream err) {
        this.dags = dags;
        this.printed = printed;
        this.err = err;
    }

    @Override
    public synchronized void timed(String step, long nanoseconds) {
        times.merge(step, nanoseconds, Long::sum);
    }

    @Override
    public synchronized void passFinished(
            Stage stage, String pass, long nanoseconds, MachineFunction function, TargetMachine machine) {
        passTimes
                .computeIfAbsent(stage.toString(), key -> new LinkedHashMap<>())
                .merge(pass, nanoseconds, Long::sum);
        // The MIR after the last pass of a stage is shown under the name of the stage.
        if (printed == null ? function.lastPass() != null : printed.contains(pass) && !pass.equals(stage.toString())) {
            print(pass, MirPrinter.print(function, machine));
        }
    }

    @Override
    public void finished(Stage stage, Supplier<String> mir) {
        if (printed == null || printed.contains(stage.toString())) {
            print(stage.toString(), mir.get());
        }
    }

    private void print(String step, String mir) {
        err.print("# *** MIR after " + step + " ***\n" + mir);
    }

    @Override
    public void finished(String function, DagPhase phase, Supplier<List<DagView>> blocks) {
        if (dags != null) {
            dags.write(function, phase, blocks.get());
        }
    }

    synchronized void printTimes() {
        long total = times.values().stream().mapToLong(Long::longValue).sum();
        err.println("Time in each step, summed over threads:");
        times.forEach((step, time) -> {
            printTime(step, time, total);
            Map<String, Long> passes = passTimes.getOrDefault(step, Map.of());
            if (passes.size() > 1) {
                passes.forEach((pass, part) -> printTime("  " + pass, part, total));
            }
        });
        err.printf(Locale.ROOT, "%10.1f ms         total%n", total / 1e6);
    }

    private void printTime(String step, long time, long total) {
        err.printf(Locale.ROOT, "%10.1f ms %5.1f%%  %s%n", time / 1e6, 100.0 * time / total, step);
    }
}
