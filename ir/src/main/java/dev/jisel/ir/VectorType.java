package dev.jisel.ir;

import org.jspecify.annotations.Nullable;

/** A vector of fixed length. */
public record VectorType(int length, Type element) implements Type {
    @Override
    public Type scalar() {
        return element;
    }

    // Written out, since a record's own equals and hashCode are slow to link in a cold JVM.
    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof VectorType that && length == that.length && element.equals(that.element);
    }

    @Override
    public int hashCode() {
        return 37 * length + element.hashCode();
    }

    @Override
    public String toString() {
        return "<" + length + " x " + element + ">";
    }
}
