package dev.jisel.jit.internal;

import dev.jisel.mc.internal.Section;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;

/**
 * The shared object that holds the two symbols of gdb's interface, since gdb looks for them only in files. Its first page
 * has the headers, the symbols and the function. Its second has the descriptor, and then the dynamic section.
 */
final class DebuggerLibrary {
    static final int CODE = 0x300;

    private static final int SYMBOLS = 0x200;
    private static final int STRINGS = 0x280;
    private static final int SECTIONS = 0x400;
    private static final int DESCRIPTOR_BYTES = 24;
    private static final String FUNCTION = "__jit_debug_register_code";
    private static final String DESCRIPTOR = "__jit_debug_descriptor";
    private static final String NAMES =
            String.join("\0", "", FUNCTION, DESCRIPTOR, ".dynsym", ".dynstr", ".text", ".data", ".dynamic", "");

    private final ByteBuffer out;

    private DebuggerLibrary(int size) {
        out = ByteBuffer.allocate(size).order(ByteOrder.LITTLE_ENDIAN);
    }

    static byte[] build(int machine, byte[] code, int page) {
        // The tags are DT_STRTAB, DT_SYMTAB, DT_STRSZ, DT_SYMENT and DT_NULL.
        long[] dynamic = {5, STRINGS, 6, SYMBOLS, 10, NAMES.length(), 11, 24, 0, 0};
        int dynamicAt = page + DESCRIPTOR_BYTES;
        int dynamicSize = 8 * dynamic.length;
        DebuggerLibrary file = new DebuggerLibrary(dynamicAt + dynamicSize);
        file.header(machine);
        file.segment(Segment.LOAD, Segment.READ | Segment.EXECUTE, 0, page, page);
        file.segment(Segment.LOAD, Segment.READ | Segment.WRITE, page, DESCRIPTOR_BYTES + dynamicSize, page);
        file.segment(Segment.DYNAMIC, Segment.READ | Segment.WRITE, dynamicAt, dynamicSize, 8);
        file.segment(Segment.GNU_STACK, Segment.READ | Segment.WRITE, 0, 0, 16);

        file.out.position(SYMBOLS + 24);
        file.symbol(FUNCTION, /* type= */ 2, /* section= */ 3, CODE, code.length);
        file.symbol(DESCRIPTOR, /* type= */ 1, /* section= */ 4, page, DESCRIPTOR_BYTES);
        file.out.put(STRINGS, NAMES.getBytes(StandardCharsets.US_ASCII)).put(CODE, code);

        file.out.position(SECTIONS + 64);
        file.section(".dynsym", /* type= */ 11, 0, SYMBOLS, 3 * 24, 24);
        file.section(".dynstr", /* type= */ 3, 0, STRINGS, NAMES.length(), 0);
        file.section(".text", Section.PROGBITS, Section.EXECUTE, CODE, code.length, 0);
        file.section(".data", Section.PROGBITS, Section.WRITE, page, DESCRIPTOR_BYTES, 0);
        file.section(".dynamic", /* type= */ 6, Section.WRITE, dynamicAt, dynamicSize, 16);

        // The descriptor starts with the version of the interface.
        file.out.putInt(page, 1).position(dynamicAt).asLongBuffer().put(dynamic);
        return file.out.array();
    }

    /** The numbers of a program header. */
    private static final class Segment {
        static final int LOAD = 1;
        static final int DYNAMIC = 2;
        static final int GNU_STACK = 0x6474E551;
        static final int EXECUTE = 1;
        static final int WRITE = 2;
        static final int READ = 4;
    }

    /** A little-endian ET_DYN of 64 bits, with four segments and six sections. One table has all names. */
    private void header(int machine) {
        out.put(new byte[] {0x7F, 'E', 'L', 'F', 2, 1, 1}).position(16);
        out.putChar((char) 3).putChar((char) machine).putInt(1);
        out.putLong(0).putLong(64).putLong(SECTIONS).putInt(0);
        for (int field : new int[] {64, 56, 4, 64, 6, 2}) {
            out.putChar((char) field);
        }
    }

    private void segment(int type, int flags, long at, long size, long alignment) {
        out.putInt(type).putInt(flags).putLong(at).putLong(at).putLong(at);
        out.putLong(size).putLong(size).putLong(alignment);
    }

    /** It is global. */
    private void symbol(String name, int type, int section, long at, long size) {
        out.putInt(NAMES.indexOf(name)).putChar((char) (0x10 | type)).putChar((char) section);
        out.putLong(at).putLong(size);
    }

    /** The two tables link to the names, and only the first symbol is local. */
    private void section(String name, int type, int flags, long at, long size, long entrySize) {
        out.putInt(NAMES.indexOf(name)).putInt(type).putLong(Section.ALLOC | flags);
        out.putLong(at).putLong(at).putLong(size);
        out.putInt(entrySize == 0 ? 0 : 2).putInt(name.equals(".dynsym") ? 1 : 0);
        out.putLong(8).putLong(entrySize);
    }
}
