package dev.jisel.ir;

/** The bounds on input, set above what front ends write. Input past one of them is refused by name. */
public final class Limits {
    /** How deeply types (also through named structs) and constants may nest. */
    public static final int NESTING = 512;
    /** The width of an integer type. */
    public static final int INTEGER_BITS = 65_536;
    /** The number of elements in a vector. */
    public static final int VECTOR_LENGTH = 65_536;
    /** The number of scalars in a first-class value. Globals and stack objects are not bound by it. */
    public static final int VALUE_SCALARS = 65_536;
    /** The size of any type, in bytes. */
    public static final long TYPE_BYTES = 1L << 61;
    /** An alignment, in bytes. */
    public static final long ALIGNMENT = 1L << 32;

    /** The parts of a type or a constant in bitcode, with each shared part counted as often as it is used. */
    public static final int WRITTEN_OUT = 1 << 24;

    private Limits() {}
}
