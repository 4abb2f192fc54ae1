package dev.jisel.mir;

/** What a load or store knows of the memory that it touches. */
public record MemoryAccess(int bytes, int alignment, boolean isVolatile) {
    public MemoryAccess(int bytes, int alignment) {
        this(bytes, alignment, false);
    }

    /** The access to some of these bytes. */
    public MemoryAccess part(long offset, int size) {
        return new MemoryAccess(size, alignmentAt(alignment, offset), isVolatile);
    }

    /** The alignment of an address that lies {@code offset} bytes after one with the given alignment. */
    public static int alignmentAt(long alignment, long offset) {
        return (int) Long.lowestOneBit(alignment | offset | 1L << 30);
    }
}
