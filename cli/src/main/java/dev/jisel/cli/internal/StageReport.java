package dev.jisel.cli.internal;

import dev.jisel.codegen.Stage;
import dev.jisel.codegen.StageListener;
import dev.jisel.dag.DagPhase;
import dev.jisel.dag.DagView;
import java.io.PrintStream;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Shows MIR and DAGs as stages finish, and adds up their times. */
final class StageReport implements StageListener {
    private final Set<Stage> printed;
    private final @Nullable DagFiles dags;
    private final PrintStream err;
    private final Map<String, Long> times = new LinkedHashMap<>();

    StageReport(Set<Stage> printed, @Nullable DagFiles dags, PrintStream err) {
        this.dags = dags;
        this.printed = printed;
        this.err = err;
    }

    @Override
    public synchronized void timed(String step, long nanoseconds) {
        times.merge(step, nanoseconds, Long::sum);
    }

    @Override
    public void finished(Stage stage, Supplier<String> mir) {
        if (printed.contains(stage)) {
            err.print("# *** MIR after " + stage + " ***\n" + mir.get());
        }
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
        times.forEach((step, time) ->
                err.printf(Locale.ROOT, "%10.1f ms %5.1f%%  %s%n", time / 1e6, 100.0 * time / total, step));
        err.printf(Locale.ROOT, "%10.1f ms         total%n", total / 1e6);
    }
}
