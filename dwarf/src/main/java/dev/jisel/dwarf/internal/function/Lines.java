package dev.jisel.dwarf.internal.function;

import dev.jisel.ir.internal.IntList;
import dev.jisel.ir.internal.debug.DebugField;
import dev.jisel.ir.internal.debug.DebugNode;
import dev.jisel.mc.internal.CodeMarks.Row;
import dev.jisel.mc.internal.CodeMarks.SourceFile;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineBasicBlock;
import java.util.BitSet;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Makes the rows of a function's line table. */
final class Lines {
    /** The instructions that together do one step of the source, in one copy of their function. */
    private record Atom(@Nullable DebugNode inlinedAt, long group) {
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Atom atom && atom.inlinedAt == inlinedAt && atom.group == group;
        }

        @Override
        public int hashCode() {
            return 31 * Objects.hashCode(inlinedAt) + (int) group;
        }
    }

    private final Timeline timeline;
    private final Scopes scopes;
    private final SourceFiles files;
    private final DebugNode subprogram;

    /** The location of each instruction that says which line it is on; null where that is as before. */
    private final @Nullable DebugNode[] locations;

    private final int[] lines;

    Lines(DebugNode subprogram, Timeline timeline, Scopes scopes, SourceFiles files) {
        this.subprogram = subprogram;
        this.timeline = timeline;
        this.scopes = scopes;
        this.files = files;
        this.locations = new DebugNode[timeline.size()];
        this.lines = new int[timeline.size()];
        boolean opening = true;
        for (int i = 0; i < lines.length; i++) {
            DebugNode location = timeline.location(i);
            int line = location == null ? 0 : agreedLine(i, location);
            opening &= line == 0;
            locations[i] = opening ? null : location;
            lines[i] = opening
                    ? (int) subprogram.number(
                            subprogram.is(DebugField.SCOPE_LINE) ? DebugField.SCOPE_LINE : DebugField.LINE)
                    : location == null && !timeline.startsBlock(i) ? lines[i - 1] : line;
        }
    }

    /** An instruction that stands for several lines is on none. */
    private int agreedLine(int index, DebugNode location) {
        IntList others = timeline.otherPoints(index);
        for (int i = 0; others != null && i < others.size; i++) {
            DebugNode other = timeline.locationOf(others.get(i));
            if (other == null
                    || other.number(DebugField.LINE) != location.number(DebugField.LINE)
                    || other.node(DebugField.INLINED_AT) != location.node(DebugField.INLINED_AT)) {
                return 0;
            }
        }
        return (int) location.number(DebugField.LINE);
    }

    @Nullable
    Row[] rows() {
        @Nullable Row[] rows = new Row[lines.length];
        BitSet statements = statements();
        Row last = new Row(files.of(subprogram), lines[0], 0, 0, true, false);
        rows[0] = last;
        boolean opening = true;
        for (int i = 0; i < rows.length; i++) {
            DebugNode location = locations[i];
            DebugNode scope = location == null ? null : location.node(DebugField.SCOPE);
            Row row = last;
            if (lines[i] == 0 && last.line() != 0) {
                row = new Row(last.file(), 0, 0, 0, false, false);
            } else if (lines[i] != 0 && location != null && scope != null) {
                SourceFile file = files.of(scope);
                int column = (int) location.number(DebugField.COLUMN);
                int discriminator = (int) scope.number(DebugField.DISCRIMINATOR);
                if (opening
                        || statements.get(i)
                        || lines[i] != last.line()
                        || column != last.column()
                        || file != last.file()
                        || discriminator != last.discriminator()) {
                    row = new Row(file, lines[i], column, discriminator, opening || statements.get(i), opening);
                }
                opening = false;
            }
            rows[i] = row != last ? row : rows[i];
            last = row;
        }
        return rows;
    }

    /**
     * The instructions at which a debugger should stop. Where the front end has marked key instructions, they are the calls
     * and the last of each atom in a block; elsewhere, each arrival on a new line.
     */
    private BitSet statements() {
        Map<Atom, Long> bestRanks = new HashMap<>();
        for (DebugNode location : locations) {
            if (location != null && location.is(DebugField.ATOM_GROUP)) {
                bestRanks.merge(atom(location), location.number(DebugField.ATOM_RANK), Math::min);
            }
        }
        Map<MachineBasicBlock, Integer> lastLines = new HashMap<>();
        for (int i = 0; i < lines.length; i++) {
            if (i + 1 == lines.length || timeline.startsBlock(i + 1)) {
                lastLines.put(timeline.code.get(i).parent(), lines[i]);
            }
        }
        BitSet statements = new BitSet();
        Map<Atom, Integer> latestKeys = new HashMap<>();
        int blockStart = 0;
        int runStart = 0;
        int lastLine = 0;
        for (int i = 0; i < lines.length; i++) {
            DebugNode location = locations[i];
            blockStart = timeline.startsBlock(i) ? i : blockStart;
            runStart = i == blockStart || lines[i] != lines[i - 1] || locations[i - 1] == null ? i : runStart;
            if (location == null || lines[i] == 0) {
                continue;
            }
            if (!hasKeys(scopes.at(i))) {
                statements.set(i, lines[i] != lastLine || (i == blockStart && isEnteredFromElsewhere(i, lastLines)));
            } else if (timeline.code.get(i).is(Trait.CALL)
                    || timeline.code.get(i).is(Trait.RETURN)) {
                statements.set(runStart);
            } else if (location.is(DebugField.ATOM_GROUP)
                    && Objects.equals(bestRanks.get(atom(location)), location.number(DebugField.ATOM_RANK))) {
                Integer earlier = latestKeys.put(atom(location), runStart);
                if (earlier != null && earlier >= blockStart && earlier != runStart && lines[earlier] != lines[i]) {
                    statements.clear(earlier);
                }
                statements.set(runStart);
            }
            lastLine = lines[i];
        }
        return statements;
    }

    private static Atom atom(DebugNode location) {
        return new Atom(location.node(DebugField.INLINED_AT), location.number(DebugField.ATOM_GROUP));
    }

    private static boolean hasKeys(Scope scope) {
        return scope.subprogram.is(DebugField.KEY_INSTRUCTIONS);
    }

    private boolean isEnteredFromElsewhere(int index, Map<MachineBasicBlock, Integer> lastLines) {
        for (MachineBasicBlock predecessor : timeline.code.get(index).parent().predecessors()) {
            if (lastLines.getOrDefault(predecessor, lines[index]) != lines[index]) {
                return true;
            }
        }
        return false;
    }
}
