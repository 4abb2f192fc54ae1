package dev.jisel.ir;

/** An array. */
public record ArrayType(long length, Type element) implements Type {
    @Override
    public String toString() {
        return "[" + length + " x " + element + "]";
    }
}
