package dev.jisel.jit.internal;

import static java.lang.foreign.ValueLayout.JAVA_BYTE;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.jisel.codegen.internal.InProcess;
import dev.jisel.mc.internal.ElfReader;
import java.lang.foreign.Arena;

/**
 * gdb's interface for generated code: a doubly linked list of objects in memory, and a function that is called after each
 * change, in which gdb has a breakpoint. An entry is four words: next, previous, the object's address and its size.
 */
final class Debuggers {
    private static final int REGISTER = 1;
    private static final int UNREGISTER = 2;
    private static final int ENTRY_BYTES = 32;

    // The fields of the descriptor, after its version.
    private static final int ACTION = 4;
    private static final int RELEVANT = 8;
    private static final int FIRST = 16;

    private static final int SECTION_ADDRESS = 16;
    private static final int LINK_MAP = 2;
    private static final int CLOSE_ON_EXEC = 1;

    /** Where the {@link DebuggerLibrary} is: -1 until it is needed, and 0 on a system that does not let it load. */
    private static long library = -1;

    private Debuggers() {}

    /** Shows an object, whose sections have their addresses, until the result is run. */
    static synchronized Runnable announce(byte[] object, Image image, InProcess host) {
        if (library < 0) {
            library = load(DebuggerLibrary.build(image.file.machine(), host.emptyFunction(), Pages.PAGE));
        }
        long entry = library == 0 ? 0 : Libc.MALLOC.call((long) ENTRY_BYTES + object.length);
        if (entry == 0) {
            return () -> {};
        }
        long copy = entry + ENTRY_BYTES;
        Libc.write(copy, object);
        for (ElfReader.Header section : image.sections()) {
            Libc.MEMORY.set(JAVA_LONG_UNALIGNED, copy + section.position() + SECTION_ADDRESS, image.address(section));
        }
        long next = Libc.read(descriptor() + FIRST);
        Libc.write(entry, next, 0, copy, object.length);
        if (next != 0) {
            Libc.write(next + 8, entry);
        }
        Libc.write(descriptor() + FIRST, entry);
        tell(REGISTER, entry);
        return () -> withdraw(entry);
    }

    private static synchronized void withdraw(long entry) {
        long next = Libc.read(entry);
        long previous = Libc.read(entry + 8);
        Libc.write(previous == 0 ? descriptor() + FIRST : previous, next);
        if (next != 0) {
            Libc.write(next + 8, previous);
        }
        tell(UNREGISTER, entry);
        Libc.FREE.call(entry);
    }

    private static long descriptor() {
        return library + Pages.PAGE;
    }

    private static void tell(int action, long entry) {
        Libc.MEMORY.set(JAVA_INT, descriptor() + ACTION, action);
        Libc.write(descriptor() + RELEVANT, entry);
        Libc.callAt(library + DebuggerLibrary.CODE);
    }

    /** The file is in memory and stays open, under a path that also gdb's process can follow. */
    private static long load(byte[] file) {
        try (Arena arena = Arena.ofConfined()) {
            int descriptor = (int) Libc.MEMFD_CREATE.call(Libc.string(arena, "jisel"), CLOSE_ON_EXEC);
            if (descriptor < 0
                    || Libc.WRITE.call(
                                    descriptor,
                                    arena.allocateFrom(JAVA_BYTE, file).address(),
                                    file.length)
                            != file.length) {
                return 0;
            }
            long handle = Libraries.tryOpen("/proc/" + ProcessHandle.current().pid() + "/fd/" + descriptor);
            long map = arena.allocate(8, 8).address();
            // A link map starts with the address of its library.
            return handle == 0 || (int) Libc.DLINFO.call(handle, LINK_MAP, map) != 0 ? 0 : Libc.read(Libc.read(map));
        }
    }
}
