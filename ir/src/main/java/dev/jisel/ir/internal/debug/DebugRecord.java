package dev.jisel.ir.internal.debug;

import dev.jisel.ir.Value;
import java.util.List;
import java.util.Locale;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What a variable is from some instruction on, or where a label lies.
 *
 * @param before the id of the instruction in front of which it stands
 * @param subject the variable or the label
 * @param operands what the expression starts from; none if the value is lost
 * @param location gives the scope, and the call that this was inlined at
 * @param store what only an {@link Kind#ASSIGN} has
 */
public record DebugRecord(
        Kind kind,
        int before,
        DebugNode subject,
        List<Value> operands,
        DebugNode expression,
        DebugNode location,
        @Nullable Store store) {
    /** What a record says. */
    public enum Kind {
        /** The variable has this value. */
        VALUE,
        /** The variable lies at this address, throughout its scope. */
        DECLARE,
        /** The variable has this value, which its memory holds too unless the store has been removed. */
        ASSIGN,
        LABEL,
        /** The variable has this value, throughout its scope. */
        DECLARE_VALUE;

        @Override
        public String toString() {
            return "dbg_" + name().toLowerCase(Locale.ROOT);
        }
    }

    /** The same record about other values. */
    public DebugRecord withValues(UnaryOperator<Value> replacement) {
        Value address = store == null ? null : store.address;
        return new DebugRecord(
                kind,
                before,
                subject,
                operands.stream().map(replacement).toList(),
                expression,
                location,
                store == null || address == null
                        ? store
                        : new Store(store.id, replacement.apply(address), store.expression));
    }

    /** The id that the store of an assignment bears, and where it writes. The address is null if it is lost. */
    public record Store(DebugNode id, @Nullable Value address, DebugNode expression) {}
}
