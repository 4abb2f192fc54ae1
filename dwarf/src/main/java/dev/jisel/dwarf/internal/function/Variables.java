package dev.jisel.dwarf.internal.function;

import dev.jisel.ir.DataLayout;
import dev.jisel.ir.Function;
import dev.jisel.ir.Names;
import dev.jisel.ir.internal.IntList;
import dev.jisel.ir.internal.debug.DebugField;
import dev.jisel.ir.internal.debug.DebugKind;
import dev.jisel.ir.internal.debug.DebugNode;
import dev.jisel.ir.internal.debug.DebugRecord;
import dev.jisel.mir.internal.debug.MachineDebugInfo;
import dev.jisel.mir.internal.debug.Points;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Gives the variables and the labels of a function's scopes their entries. */
final class Variables {
    private final MachineDebugInfo debug;
    private final Timeline timeline;
    private final Moment moment;
    private final Locator locator;
    private final Budget budget;
    private final Writes writes;

    /** For each point, the first instruction that shows it or a later one of its block. Made for the first label. */
    private int @Nullable [] firstInstructions;

    Variables(MachineDebugInfo debug, Timeline timeline, DataLayout layout, Moment moment, Locator locator) {
        this.debug = debug;
        this.timeline = timeline;
        this.moment = moment;
        this.locator = locator;
        this.budget = new Budget(timeline.size());
        this.writes = new Writes(debug, layout);
    }

    void describe(Scopes scopes) {
        for (Scope scope : scopes.all) {
            for (DebugNode retained : scope.node.nodes(DebugField.RETAINED_NODES)) {
                Scope home = retained.kind() == DebugKind.LOCAL || retained.kind() == DebugKind.LABEL
                        ? scopes.find(retained.node(DebugField.SCOPE), scope.inlinedAt)
                        : null;
                if (home != null) {
                    home.variable(retained);
                }
            }
        }
        for (DebugRecord record : debug.source.records()) {
            DebugNode subject = record.subject();
            Scope home = scopes.find(
                    subject.node(DebugField.SCOPE), record.location().node(DebugField.INLINED_AT));
            if (home != null
                    && subject.kind()
                            == (record.kind() == DebugRecord.Kind.LABEL ? DebugKind.LABEL : DebugKind.LOCAL)) {
                home.variable(subject).records.add(record);
            }
        }
        for (Scope scope : scopes.all) {
            for (Variable variable : scope.variables.values()) {
                if (!variable.records.isEmpty() && variable.node.kind() == DebugKind.LABEL) {
                    placeLabel(variable);
                } else if (!variable.records.isEmpty()) {
                    follow(variable, scope);
                }
                variable.records = List.of();
            }
        }
        if (budget.isSpent()) {
            Function function = debug.body.function();
            debug.body
                    .warnings()
                    .add(
                            function.header().position(),
                            "debug info: @" + Names.display(function.name())
                                    + " has too many variables for its size, and some are left without a location");
        }
    }

    private void placeLabel(Variable label) {
        Points points = debug.points;
        int[] first = firstInstructions;
        if (first == null) {
            first = new int[points.count()];
            Arrays.fill(first, Integer.MAX_VALUE);
            for (int i = timeline.size() - 1; i >= timeline.sourceStart(); i--) {
                if (timeline.point(i) != Timeline.UNKNOWN) {
                    first[timeline.point(i)] = i;
                }
            }
            for (int point = first.length - 2; point >= 0; point--) {
                if (points.block(point) == points.block(point + 1)) {
                    first[point] = Math.min(first[point], first[point + 1]);
                }
            }
            firstInstructions = first;
        }
        int point = points.of(label.records.get(0).before());
        if (point >= 0 && first[point] != Integer.MAX_VALUE) {
            label.entries.add(new Variable.Entry(2 * first[point], 2 * first[point], new byte[0]));
        }
    }

    private void follow(Variable variable, Scope scope) {
        History history = new History(variable, debug.points, writes);
        history.follow(scope.lastPoint, budget);
        boolean signed = Nesting.isSigned(variable.node.node(DebugField.TYPE));
        if (history.isConstant()) {
            moment.moveTo(0, true);
            byte[] location = locator.locate(history.at(0), history.cuts, signed);
            if (moment.until() == Integer.MAX_VALUE) {
                variable.everywhere = location != null;
                add(variable, 0, 2 * timeline.size(), location, false);
                return;
            }
        }
        boolean gapless = true;
        boolean adjoins = false;
        for (int range = 0; range < scope.ranges.size; range += 2) {
            int end = scope.ranges.get(range + 1);
            int time = scope.ranges.get(range);
            if (!budget.spend((end - time) / 2)) {
                return;
            }
            while (time < end) {
                @Nullable Meaning[] state = stateAt(time / 2, history);
                moment.moveTo(time, false);
                byte[] location = locator.locate(state, history.cuts, signed);
                int until = Math.min(end, moment.until());
                int next = time / 2 + 1;
                while (2 * next < until && (showsSamePoint(next) || stateAt(next, history) == state)) {
                    next++;
                }
                until = Math.min(until, 2 * next);
                add(variable, time, until, location, adjoins);
                adjoins = location != null;
                gapless &= adjoins;
                time = until;
            }
        }
        variable.everywhere = gapless && variable.entries.size() == 1;
    }

    private boolean showsSamePoint(int index) {
        return timeline.point(index) == timeline.point(index - 1)
                && timeline.otherPoints(index) == null
                && timeline.otherPoints(index - 1) == null;
    }

    private @Nullable Meaning[] stateAt(int index, History history) {
        @Nullable Meaning[] state = history.at(timeline.point(index));
        IntList others = timeline.otherPoints(index);
        for (int i = 0; others != null && i < others.size; i++) {
            state = history.meet(state, history.at(others.get(i)));
        }
        return state;
    }

    /** An entry may go on across code that is not in the variable's scope, since no debugger asks for it there. */
    private static void add(Variable variable, int from, int to, byte @Nullable [] location, boolean adjoins) {
        List<Variable.Entry> entries = variable.entries;
        if (adjoins && Arrays.equals(entries.get(entries.size() - 1).expression(), location)) {
            Variable.Entry last = entries.get(entries.size() - 1);
            entries.set(entries.size() - 1, new Variable.Entry(last.from(), to, last.expression()));
        } else if (location != null) {
            entries.add(new Variable.Entry(from, to, location));
        }
    }
}
