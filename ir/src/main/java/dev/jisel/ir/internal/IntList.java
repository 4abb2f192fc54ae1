package dev.jisel.ir.internal;

import java.util.Arrays;

/** A growing list of unboxed ints. Hot loops use its fields. */
public final class IntList {
    public int[] items = new int[4];
    public int size;

    public int get(int index) {
        return items[index];
    }

    public int size() {
        return size;
    }

    public void add(int value) {
        if (size == items.length) {
            items = Arrays.copyOf(items, 2 * size);
        }
        items[size++] = value;
    }

    /** Makes room for {@code count} items at an index. */
    public void open(int index, int count) {
        if (size + count > items.length) {
            items = Arrays.copyOf(items, 2 * (size + count));
        }
        System.arraycopy(items, index, items, index + count, size - index);
        size += count;
    }

    /** In a sorted list, the number of items that are at most this value. */
    public int countUpTo(int value) {
        int low = 0;
        for (int high = size; low < high; ) {
            int middle = (low + high) >>> 1;
            if (items[middle] <= value) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    public void reverse() {
        for (int i = 0, j = size - 1; i < j; i++, j--) {
            int kept = items[i];
            items[i] = items[j];
            items[j] = kept;
        }
    }
}
