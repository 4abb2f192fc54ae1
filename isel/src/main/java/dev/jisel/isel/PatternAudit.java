package dev.jisel.isel;

import dev.jisel.isel.PatternTable.Pattern;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.OperandInfo;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Finds the faults that a pattern shows without being run. Of a target's own shapes, it knows only which are equal. */
final class PatternAudit {
    private PatternAudit() {}

    /** Whether the first shape matches all that the second does. */
    static boolean covers(Shape first, Shape second) {
        if (first.matchesAll()) {
            return true;
        }
        if (first instanceof Shapes.Any any) {
            return any.type()
                    == (second instanceof Shapes.Any other
                            ? other.type()
                            : second instanceof OperationShape operation ? operation.type() : null);
        }
        if (first instanceof Shapes.InRange wide && second instanceof Shapes.InRange narrow) {
            return wide.least() <= narrow.least() && narrow.most() <= wide.most();
        }
        if (first instanceof Shapes.OneOf many && second instanceof Shapes.OneOf few) {
            return many.conditions().containsAll(few.conditions());
        }
        if (first instanceof OperationShape outer && second instanceof OperationShape inner) {
            return outer.desc() == inner.desc()
                    && outer.banks().equals(inner.banks())
                    && (outer.type() == null || outer.type() == inner.type())
                    && (outer.accessBytes() == 0 || outer.accessBytes() == inner.accessBytes())
                    && (coversUses(outer, inner, 0)
                            || (outer.desc().is(InstrDesc.Trait.COMMUTATIVE) && coversUses(outer, inner, 1)));
        }
        return !(first instanceof Shapes.Same) && first.equals(second);
    }

    private static boolean coversUses(OperationShape first, OperationShape second, int exchange) {
        for (int i = 0; i < first.uses().size(); i++) {
            Shape use = first.uses().get(i);
            if (!((i ^ exchange) < second.uses().size()
                    ? covers(use, second.uses().get(i ^ exchange))
                    : use.matchesAll())) {
                return false;
            }
        }
        return true;
    }

    /** Why the operands that a pattern gives to its one instruction do not fit the row; null if they do, or may. */
    static @Nullable String misfit(Pattern pattern) {
        InstrDesc row = pattern.instruction;
        if (row == null) {
            return pattern.emitter == null && pattern.uses.length == 0
                    ? "it emits nothing; complete it with as, asCopyOf or by"
                    : null;
        }
        InstrDesc root = pattern.root.desc();
        if (row.defCount() > root.defCount() && !root.is(InstrDesc.Trait.VARIADIC_DEFS)) {
            return Selection.surplusResult(row, root, root.defCount());
        }
        Map<Capture, OperandInfo.Kind> kinds = new HashMap<>();
        if (!bind(pattern.root, kinds)) {
            return null;
        }
        int declared = row.operandCount() - row.defCount();
        if (row.defCount() < root.defCount() && !row.is(InstrDesc.Trait.VARIADIC_DEFS)) {
            return row + " has " + row.defCount() + " results, but " + root + " has " + root.defCount()
                    + "; declare a result for each";
        }
        if (pattern.uses.length < declared
                || (pattern.uses.length > declared && !row.is(InstrDesc.Trait.VARIADIC_USES))) {
            return row + " is declared with " + declared + " uses, but is given " + pattern.uses.length
                    + "; give one capture for each";
        }
        for (int i = 0; i < pattern.uses.length; i++) {
            OperandInfo.Kind given = kinds.get(pattern.uses[i]);
            OperandInfo.Kind wanted =
                    row.operand(row.defCount() + i, row.defCount()).kind();
            if (given == null) {
                return "nothing captures " + pattern.uses[i] + "; add it to the shape";
            }
            if (!wanted.includes(given)) {
                return "operand " + (row.defCount() + i) + " of " + row + " is declared as " + wanted + ", but "
                        + pattern.uses[i] + " captures " + given + "; change the row or the shape";
            }
        }
        return null;
    }

    /** Notes what kind of operand each capture gets; false if a shape of the target's may capture more. */
    private static boolean bind(OperationShape operation, Map<Capture, OperandInfo.Kind> kinds) {
        int defs = operation.desc().defCount();
        for (int i = 0; i < operation.uses().size(); i++) {
            Shape use = operation.uses().get(i);
            if (use instanceof Shapes.Any any) {
                kinds.put(
                        any.capture(), operation.desc().operand(defs + i, defs).kind());
            } else if (use instanceof Shapes.InRange range) {
                kinds.put(range.capture(), OperandInfo.Kind.IMMEDIATE);
            } else if (!(use instanceof OperationShape inner
                    ? bind(inner, kinds)
                    : use instanceof Shapes.OneOf || use instanceof Shapes.Same)) {
                return false;
            }
        }
        return true;
    }
}
