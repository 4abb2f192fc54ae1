package dev.jisel.jit.internal;

/**
 * Where a symbol is.
 *
 * @param address for a thread-local variable, its offset in the block that each thread has
 * @param block the address of the {@linkplain ThreadBlocks description} of that block; else 0
 */
record Place(long address, long block) {
    Place(long address) {
        this(address, 0);
    }
}
