package dev.jisel.compare.internal;

import dev.jisel.ir.Function;
import dev.jisel.testkit.internal.check.Input;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/** The chosen functions as two builds made them, biggest differences first. */
public final class Comparison {
    /** A function. Its diff is all differences if a side cannot compile it. */
    record Row(Function function, Outcome left, Outcome right, Diff diff) {
        boolean isComplete() {
            return left.figures() != null && right.figures() != null;
        }

        private long distance(ToLongFunction<Figures> measure) {
            Figures l = left.figures();
            Figures r = right.figures();
            return l == null || r == null ? Long.MAX_VALUE : Math.abs(measure.applyAsLong(l) - measure.applyAsLong(r));
        }
    }

    final Input input;
    final String left;
    final String right;
    final List<Row> rows;

    public Comparison(Input input, Build left, Build right, Dialect dialect) {
        this.input = input;
        this.left = left.side();
        this.right = right.side();
        this.rows = input.chosen().parallelStream()
                .map(function -> row(function, left.outcome(function), right.outcome(function), dialect))
                .sorted(Comparator.<Row>comparingLong(row -> row.distance(Figures::instructions))
                        .thenComparingLong(row -> row.distance(Figures::bytes))
                        .thenComparingLong(row -> row.diff().changedLines())
                        .reversed())
                .toList();
    }

    private static Row row(Function function, Outcome left, Outcome right, Dialect dialect) {
        return new Row(function, left, right, Diff.of(left.assembly(), right.assembly(), dialect));
    }

    /** Whether there is a function that neither side can compile. */
    public boolean hasHopelessFunction() {
        return rows.stream()
                .anyMatch(row -> row.left().figures() == null && row.right().figures() == null);
    }

    /** The functions that both sides compile. Only they count in totals. */
    List<Row> complete() {
        return rows.stream().filter(Row::isComplete).toList();
    }

    Figures leftTotal() {
        return total(complete().stream().map(Row::left));
    }

    Figures rightTotal() {
        return total(complete().stream().map(Row::right));
    }

    private static Figures total(Stream<Outcome> outcomes) {
        return outcomes.map(outcome -> Objects.requireNonNull(outcome.figures()))
                .reduce(Figures.ZERO, Figures::plus);
    }

    long changedLines() {
        return complete().stream().mapToLong(row -> row.diff().changedLines()).sum();
    }
}
