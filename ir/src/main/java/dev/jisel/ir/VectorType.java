package dev.jisel.ir;

/** A vector of fixed length. */
public record VectorType(int length, Type element) implements Type {
    @Override
    public Type scalar() {
        return element;
    }

    @Override
    public String toString() {
        return "<" + length + " x " + element + ">";
    }
}
