package dev.jisel.ir.internal;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A map from names and numbers. Once it is filled, any number of threads may read it. */
final class SymbolTable<T> {
    private final int denseLimit;
    private @Nullable Object[] dense = new Object[64];
    private @Nullable Name[] keys = new Name[16];
    private @Nullable Object[] values = new Object[16];
    private int hashed;

    /** Numbers below the limit index an array. The length of the text is a limit that keeps memory linear. */
    SymbolTable(int denseLimit) {
        this.denseLimit = denseLimit;
    }

    @SuppressWarnings("unchecked") // Only put stores values.
    @Nullable
    T get(Name name) {
        int number = name.number;
        if (number >= 0 && number < denseLimit) {
            return number < dense.length ? (T) dense[number] : null;
        }
        return (T) values[slot(name)];
    }

    /** Adds a name that is not yet in the table. */
    void put(Name name, T value) {
        int number = name.number;
        if (number >= 0 && number < denseLimit) {
            if (number >= dense.length) {
                dense = Arrays.copyOf(dense, Math.max(number + 1, 2 * dense.length));
            }
            dense[number] = value;
            return;
        }
        if (2 * ++hashed > keys.length) {
            grow();
        }
        int slot = slot(name);
        keys[slot] = name.copy();
        values[slot] = value;
    }

    private int slot(Name name) {
        int mask = keys.length - 1;
        int slot = (name.hash * 0x9E3779B9) >>> Integer.numberOfLeadingZeros(mask);
        for (Name key = keys[slot]; key != null && !key.matches(name); key = keys[slot]) {
            slot = (slot + 1) & mask;
        }
        return slot;
    }

    private void grow() {
        @Nullable Name[] oldKeys = keys;
        @Nullable Object[] oldValues = values;
        keys = new Name[4 * oldKeys.length];
        values = new Object[keys.length];
        for (int i = 0; i < oldKeys.length; i++) {
            Name key = oldKeys[i];
            if (key != null) {
                int slot = slot(key);
                keys[slot] = key;
                values[slot] = oldValues[i];
            }
        }
    }
}
