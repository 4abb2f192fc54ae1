package dev.jisel.isel;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** A target's patterns, indexed by root opcode. The first one that matches wins. Read-only once it is filled. */
public final class PatternTable {
    private final Candidates[] byOpcode = new Candidates[Opcode.values().length];

    /** The patterns of one opcode, in order: all of them, and those that each type leaves. */
    private static final class Candidates {
        final List<Pattern> all = new ArrayList<>();

        /** By the id of a type plus one, made when first needed. Threads may race to add one. */
        private volatile @Nullable OfType[] byType = {};

        private static final class OfType {
            final Pattern[] patterns;

            OfType(List<Pattern> patterns) {
                this.patterns = patterns.toArray(new Pattern[0]);
            }
        }

        /** Adds a pattern behind those of its own rank. */
        void add(Pattern pattern) {
            int place = all.size();
            while (place > 0 && all.get(place - 1).rank < pattern.rank) {
                place--;
            }
            all.add(place, pattern);
            byType = new OfType[0];
        }

        Pattern[] of(@Nullable LLT type) {
            int index = type == null ? 0 : type.id() + 1;
            @Nullable OfType[] known = byType;
            OfType found = index < known.length ? known[index] : null;
            if (found == null) {
                List<Pattern> fitting = new ArrayList<>();
                for (Pattern pattern : all) {
                    if (pattern.root.type() == null || pattern.root.type() == type) {
                        fitting.add(pattern);
                    }
                }
                found = new OfType(fitting);
                known = index < known.length ? known : Arrays.copyOf(known, index + 1);
                known[index] = found;
                byType = known;
            }
            return found.patterns;
        }
    }

    /** A shape, and what to emit for it. */
    public static final class Pattern {
        final OperationShape root;
        final int rank;
        private final long signs;

        @Nullable
        InstrDesc instruction;

        Capture[] uses = {};

        @Nullable
        Consumer<Selection> emitter;

        private Pattern(OperationShape root, int rank) {
            this.rank = rank;
            this.root = root;
            this.signs = Signs.neededBy(root);
        }

        /** Emits one instruction, with the root's results and these uses. */
        public void as(InstrDesc instruction, Capture... uses) {
            this.instruction = instruction;
            this.uses = uses;
        }

        /** Emits nothing: the result is the captured register as it is. */
        public void asCopyOf(Capture source) {
            uses = new Capture[] {source};
        }

        /** Emits whatever the code does. */
        public void by(Consumer<Selection> emitter) {
            this.emitter = emitter;
        }

        private void emit(Operation operation, Selection selection) {
            if (emitter != null) {
                emitter.accept(selection);
            } else if (instruction != null) {
                selection.emit(instruction, operation, uses);
            } else {
                selection.alias(operation.reg(0), selection.reg(uses[0]));
            }
        }
    }

    public PatternTable() {
        for (int i = 0; i < byOpcode.length; i++) {
            byOpcode[i] = new Candidates();
        }
    }

    /** Adds a pattern, which {@code as}, {@code asCopyOf} or {@code by} then completes. */
    public Pattern select(OperationShape root) {
        return select(root, 0);
    }

    /** Adds a pattern that is tried before all of a lower rank. The usual rank is 0, so a plug-in outranks its base with 1. */
    public Pattern select(OperationShape root, int rank) {
        Pattern pattern = new Pattern(root, rank);
        byOpcode[root.desc().opcode().ordinal()].add(pattern);
        return pattern;
    }

    /** A message for each pattern that can never win, since an earlier one of its rank matches all that it does. */
    public List<String> shadowed() {
        List<String> faults = new ArrayList<>();
        for (Candidates ofOpcode : byOpcode) {
            List<Pattern> candidates = ofOpcode.all;
            for (int i = 0; i < candidates.size(); i++) {
                OperationShape later = candidates.get(i).root;
                int rank = candidates.get(i).rank;
                candidates.subList(0, i).stream()
                        .filter(earlier -> earlier.rank == rank && PatternAudit.covers(earlier.root, later))
                        .findFirst()
                        .ifPresent(earlier -> faults.add(later + " is shadowed by " + earlier.root
                                + "; put it in front of that one, or remove it"));
            }
        }
        return faults;
    }

    /** A message for each pattern whose captures do not fit the row that it emits {@code as}. */
    public List<String> misfits() {
        List<String> faults = new ArrayList<>();
        for (Candidates candidates : byOpcode) {
            for (Pattern pattern : candidates.all) {
                String fault = PatternAudit.misfit(pattern);
                if (fault != null) {
                    faults.add(pattern.root + ": " + fault);
                }
            }
        }
        return faults;
    }

    /** Emits the first pattern that matches; false if none does. */
    boolean apply(Operation operation, Selection selection) {
        long signs = Signs.ofUses(operation);
        for (Pattern pattern : byOpcode[operation.opcode().ordinal()].of(typeOf(operation))) {
            if ((pattern.signs & ~signs) == 0
                    && pattern.root.desc() == operation.desc()
                    && pattern.root.matchesUses(operation, selection)) {
                pattern.emit(operation, selection);
                return true;
            }
        }
        return false;
    }

    private static @Nullable LLT typeOf(Operation operation) {
        if (operation.opcode().isGeneric()) {
            return operation.typeAt(0);
        }
        return operation.defCount() > 0 && operation.operand(0) instanceof VReg result ? result.type() : null;
    }

    /** Whether any pattern has this row of the target as its root. */
    public boolean selects(InstrDesc node) {
        for (Pattern pattern : byOpcode[Opcode.TARGET.ordinal()].all) {
            if (pattern.root.desc() == node) {
                return true;
            }
        }
        return false;
    }

    /** Lists the candidates for an operation that matches none, and why each failed. */
    String explain(Operation operation, Selection selection) {
        List<Pattern> candidates = byOpcode[operation.opcode().ordinal()].all;
        selection.quiet = false;
        StringBuilder text = new StringBuilder(
                candidates.isEmpty() ? "\n  the target has no pattern for " + operation.opcode() : "");
        for (Pattern pattern : candidates) {
            if (pattern.root.desc() != operation.desc()) {
                continue;
            }
            LLT wanted = pattern.root.type();
            if (wanted != null && wanted != typeOf(operation)) {
                selection.decline("the operation", "is not of type", wanted);
            } else {
                pattern.root.matchesUses(operation, selection);
            }
            text.append("\n  ").append(pattern.root).append(": ").append(selection.lastReason());
        }
        return text.toString();
    }
}
