package dev.jisel.testkit.internal.check;

/** A compiler whose objects can be checked. */
public interface ObjectCompiler {
    /** Compiles IR text, with one character for each byte, to an object file. */
    byte[] object(String text) throws CompareError;
}
