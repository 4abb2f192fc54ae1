package dev.jisel.ir;

import org.jspecify.annotations.Nullable;

/** An array. */
public record ArrayType(long length, Type element) implements Type {
    // Written out, since a record's own equals and hashCode are slow to link in a cold JVM.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof ArrayType that && length == that.length && element.equals(that.element);
    }

    @Override
    public int hashCode() {
        return 31 * Long.hashCode(length) + element.hashCode();
    }

    @Override
    public String toString() {
        return "[" + length + " x " + element + "]";
    }
}
