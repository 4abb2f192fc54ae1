package dev.jisel.dwarf.internal.function;

import dev.jisel.ir.Constant;
import dev.jisel.ir.LocalValue;
import dev.jisel.ir.Value;
import dev.jisel.ir.internal.debug.DebugRecord;
import dev.jisel.ir.internal.debug.Operations;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a record says of some bits of its variable: their value, or where they lie in memory.
 *
 * @param operations those of the record's expression, without a fragment and without what makes it a value or an address
 * @param displacement what is still to be added to an address
 * @param offset the first bit of the variable that the value, or the address, is for
 */
@SuppressWarnings("ArrayRecordComponent") // Only isSame compares it.
record Meaning(List<Value> operands, long[] operations, boolean inMemory, long displacement, long offset) {
    private static final long[] NONE = {};

    /** Null if the record says that the value is lost. */
    static @Nullable Meaning of(DebugRecord record, long offset) {
        long[] all = record.expression().operations();
        for (Value operand : record.operands()) {
            if (operand instanceof Constant.Undefined) {
                return null;
            }
        }
        int end = 0;
        int last = -1;
        for (; end < all.length && all[end] != Operations.FRAGMENT; end += Operations.length(all[end])) {
            last = end;
        }
        if (end > all.length || (record.operands().isEmpty() && end == 0)) {
            return null;
        }
        boolean declares = record.kind() == DebugRecord.Kind.DECLARE;
        boolean isValue = last < 0 ? !declares : all[last] == Operations.STACK_VALUE;
        // The record of a value loads it at the end, which a debugger does itself with an address.
        end = last >= 0 && (isValue || (!declares && all[last] == Operations.DEREF)) ? last : end;
        return new Meaning(record.operands(), end == 0 ? NONE : Arrays.copyOf(all, end), !isValue, 0, offset);
    }

    /** Where an assignment says that its whole variable lies, or null unless that is at a fixed place in an allocation. */
    static @Nullable Meaning home(DebugRecord.Store store, long offset, Writes writes) {
        long[] operations = store.expression().operations();
        boolean adds = operations.length == 2 && operations[0] == Operations.PLUS_UCONST;
        Writes.Target target = writes.target(store.address());
        if (target == null || !target.exact() || (!adds && operations.length > 0) || offset % Byte.SIZE != 0) {
            return null;
        }
        return new Meaning(
                List.of(target.base()),
                NONE,
                true,
                target.offset() + (adds ? operations[1] : 0) - offset / Byte.SIZE,
                0);
    }

    static boolean isSame(@Nullable Meaning one, @Nullable Meaning other) {
        if (one == other || one == null || other == null) {
            return one == other;
        }
        for (int i = 0; i < Math.min(one.operands.size(), other.operands.size()); i++) {
            Value value = one.operands.get(i);
            if (value != other.operands.get(i)
                    && (value instanceof LocalValue || !value.equals(other.operands.get(i)))) {
                return false;
            }
        }
        return one.inMemory == other.inMemory
                && one.displacement == other.displacement
                && one.offset == other.offset
                && Arrays.equals(one.operations, other.operations)
                && one.operands.size() == other.operands.size();
    }
}
