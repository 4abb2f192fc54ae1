package dev.jisel.ir.internal;

import java.util.Arrays;

/** A growing list of unboxed integers. */
final class IntList {
    private static final int[] EMPTY = {};
    private int[] values = EMPTY;
    private int size;

    void add(int value) {
        if (size == values.length) {
            values = Arrays.copyOf(values, 2 * size + 8);
        }
        values[size++] = value;
    }

    int get(int index) {
        return values[index];
    }

    int size() {
        return size;
    }
}
