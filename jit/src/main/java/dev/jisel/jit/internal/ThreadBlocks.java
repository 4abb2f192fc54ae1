package dev.jisel.jit.internal;

import dev.jisel.jit.LinkException;
import java.lang.foreign.Arena;

/**
 * Describes a module's thread-local variables to the {@code __tls_get_addr} of {@code threads.ll}, in six words: the key
 * under which a thread keeps its block, the block's size and alignment, the address and size of its first contents, and
 * the list of all blocks.
 */
final class ThreadBlocks {
    static final int BYTES = 48;
    private static final int LIST = 40;

    /** In place of a key: the next two words are a library and a name, for {@code dlsym}. */
    private static final long IN_LIBRARY = -1;

    private ThreadBlocks() {}

    static void describe(long at, long size, long alignment, long contents, long contentsSize) {
        if ((int) Libc.PTHREAD_KEY_CREATE.call(at, 0) != 0) {
            throw new LinkException("too many modules with thread-local variables are open");
        }
        Libc.write(at + 8, size, alignment, contents, contentsSize);
    }

    static Place inLibrary(long library, String name) {
        long at = Arena.global().allocate(BYTES, 8).address();
        Libc.write(at, IN_LIBRARY, library, Libc.string(Arena.global(), name));
        return new Place(0, at);
    }

    /** Each allocation starts with the address of the one before. */
    static void free(long at) {
        Libc.PTHREAD_KEY_DELETE.call(Libc.read(at));
        for (long block = Libc.read(at + LIST); block != 0; ) {
            long next = Libc.read(block);
            Libc.FREE.call(block);
            block = next;
        }
    }
}
