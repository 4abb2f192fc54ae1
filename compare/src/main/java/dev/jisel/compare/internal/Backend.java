package dev.jisel.compare.internal;

/** A compiler that stands on one side of a comparison. */
public interface Backend {
    /** Compiles and measures the module. With {@code stages}, keeps each chosen function as every stage leaves it. */
    Build build(Input input, boolean stages) throws CompareError;

    /** Compiles IR text, with one character for each byte, to an object file. */
    byte[] object(String text) throws CompareError;
}
