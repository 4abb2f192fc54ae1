package dev.jisel.jit.internal;

import dev.jisel.ir.DataLayout;
import dev.jisel.jit.LinkException;
import java.lang.foreign.MemorySegment;

/** Memory from the system. It starts out writable and zero, and is never writable and executable at once. */
record Pages(long start, long size) {
    static final int PAGE = (int) Libc.GETPAGESIZE.call();

    private static final int READ_WRITE = 1 | 2;
    private static final int READ_EXECUTE = 1 | 4;
    private static final int PRIVATE_ANONYMOUS = 0x02 | 0x20;
    private static final int MAY_MOVE_TO_FIXED = 1 | 2;

    static Pages map(long size) {
        long start = Libc.MMAP.call(0, size, READ_WRITE, PRIVATE_ANONYMOUS, -1, 0);
        if (start == -1) {
            throw new LinkException("the system has no " + size + " bytes to map");
        }
        return new Pages(start, size);
    }

    void makeExecutable() {
        if ((int) Libc.MPROTECT.call(start, size, READ_EXECUTE) != 0) {
            throw new LinkException("the system refuses to make memory executable");
        }
    }

    void unmap() {
        Libc.MUNMAP.call(start, size);
    }

    /**
     * Replaces one instruction by another of the same size. A changed copy takes the place of its pages in one step, so a
     * thread that is running there sees the old instruction or the new one.
     */
    static void patch(long address, byte[] instruction) {
        long first = address & -PAGE;
        Pages copy = map(DataLayout.alignTo(address + instruction.length, PAGE) - first);
        try {
            MemorySegment.copy(Libc.MEMORY, first, Libc.MEMORY, copy.start, copy.size);
            Libc.write(copy.start + address - first, instruction);
            copy.makeExecutable();
            if (Libc.MREMAP.call(copy.start, copy.size, copy.size, MAY_MOVE_TO_FIXED, first) != first) {
                throw new LinkException("the system refuses to replace a page of code");
            }
        } catch (LinkException refused) {
            copy.unmap();
            throw refused;
        }
    }
}
