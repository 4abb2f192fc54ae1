package dev.jisel.jit.internal;

import dev.jisel.codegen.internal.InProcess;
import dev.jisel.ir.DataLayout;
import dev.jisel.mc.internal.ElfReader;
import dev.jisel.mc.internal.ElfReader.Entry;
import dev.jisel.mc.internal.ElfReader.Header;
import dev.jisel.mc.internal.Section;
import dev.jisel.mc.internal.SymbolInfo;
import java.lang.foreign.MemorySegment;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.IdentityHashMap;
import java.util.List;

/**
 * The sections of an object, laid out in memory. The first pages hold the code, the constants and the <em>stubs</em>, and
 * end up executable. The others hold the variables and the <em>cells</em>, and stay writable. A stub is a jump and two
 * words; a cell is a word that changes later.
 */
final class Image {
    static final int COMMON = 0xFFF2;
    private static final int STUB_BYTES = InProcess.JUMP_BYTES + 16;
    static final String UNWIND_TABLE = ".eh_frame";

    /** In the order of memory. */
    private enum Part {
        CODE,
        CONSTANTS,
        THREAD_CONTENTS,
        THREAD_ZEROS,
        VARIABLES,
        LARGE
    }

    final ElfReader file;
    final long base;
    private final List<Header> sections = new ArrayList<>();
    private final long[] offsets;
    private final IdentityHashMap<Entry, Long> commons = new IdentityHashMap<>(4);
    private final Pages pages;
    private final long stubs;
    private final long cells;
    private final long fixedSize;
    private final long threadStart;
    private long threadBlock;
    private long size;
    private long alignment = 1;

    Image(ElfReader file, int stubCount, int cellCount) {
        this.file = file;
        this.offsets = new long[file.sections().size()];
        for (Header section : file.sections()) {
            if ((section.flags() & Section.ALLOC) != 0) {
                sections.add(section);
            }
        }
        // Those of one name lie together, for __start_NAME and __stop_NAME.
        sections.sort(Comparator.comparing(Image::part).thenComparing(Header::name));
        place(Part.CODE);
        stubs = reserve((long) stubCount * STUB_BYTES, 8);
        place(Part.CONSTANTS);
        long threadAlignment = 0;
        for (Header section : sections) {
            threadAlignment = Math.max(threadAlignment, isThreadLocal(section) ? Math.max(8, section.alignment()) : 0);
        }
        threadStart = reserve(0, threadAlignment);
        place(Part.THREAD_CONTENTS);
        long contentsEnd = size;
        place(Part.THREAD_ZEROS);
        long threadSize = size - threadStart;
        size = Math.max(1, contentsEnd);
        fixedSize = reserve(0, Pages.PAGE);
        cells = reserve(8L * cellCount, 8);
        long description = reserve(threadAlignment == 0 ? 0 : ThreadBlocks.BYTES, 8);
        place(Part.VARIABLES);
        for (Entry symbol : file.symbols()) {
            if (symbol.section() == COMMON && !isInSection(symbol)) {
                commons.put(symbol, reserve(symbol.size(), symbol.value()));
            }
        }
        place(Part.LARGE);

        pages = Pages.map(DataLayout.alignTo(size, Pages.PAGE) + alignment - Pages.PAGE);
        base = DataLayout.alignTo(pages.start(), alignment);
        for (Header section : sections) {
            if (section.type() != Section.NOBITS) {
                MemorySegment.copy(
                        MemorySegment.ofBuffer(file.contents(section)),
                        0,
                        Libc.MEMORY,
                        address(section),
                        section.size());
            }
        }
        if (threadAlignment != 0) {
            try {
                ThreadBlocks.describe(
                        base + description, threadSize, threadAlignment, base + threadStart, contentsEnd - threadStart);
            } catch (RuntimeException refused) {
                pages.unmap();
                throw refused;
            }
            threadBlock = base + description;
        }
    }

    private static boolean isThreadLocal(Header section) {
        return (section.flags() & Section.THREAD) != 0;
    }

    private static Part part(Header section) {
        if (isThreadLocal(section)) {
            return section.type() == Section.NOBITS ? Part.THREAD_ZEROS : Part.THREAD_CONTENTS;
        }
        if ((section.flags() & Section.EXECUTE) != 0) {
            return Part.CODE;
        }
        // These are writable only for the sake of a loader.
        boolean constant = (section.flags() & Section.WRITE) == 0
                || section.name().startsWith(".data.rel.ro")
                || section.name().equals(Sites.SECTION);
        return constant ? Part.CONSTANTS : (section.flags() & Section.LARGE) != 0 ? Part.LARGE : Part.VARIABLES;
    }

    private void place(Part part) {
        for (Header section : sections) {
            if (part(section) == part) {
                // A word of zero ends the unwind table.
                long end = section.name().equals(UNWIND_TABLE) ? 4 : 0;
                offsets[section.index()] = reserve(section.size() + end, section.alignment());
            }
        }
    }

    private long reserve(long bytes, long boundary) {
        alignment = Math.max(alignment, boundary);
        long start = DataLayout.alignTo(size, Math.max(1, boundary));
        size = start + bytes;
        return start;
    }

    /** Those that are in memory. */
    List<Header> sections() {
        return sections;
    }

    long address(Header section) {
        return base + offsets[section.index()];
    }

    /** The address of the first section of a name, or 0. */
    long address(String name) {
        for (Header section : sections) {
            if (section.name().equals(name)) {
                return address(section);
            }
        }
        return 0;
    }

    long unwindTable() {
        return address(UNWIND_TABLE);
    }

    private boolean isInSection(Entry symbol) {
        return symbol.section() < offsets.length;
    }

    /** Of a symbol that the object defines. */
    Place place(Entry symbol) {
        if (!isInSection(symbol)) {
            Long common = commons.get(symbol);
            return new Place(common == null ? symbol.value() : base + common);
        }
        long offset = offsets[symbol.section()] + symbol.value();
        return symbol.type() == SymbolInfo.Kind.THREAD_LOCAL.number
                ? new Place(offset - threadStart, threadBlock)
                : new Place(base + offset);
    }

    long stub(int index) {
        return base + stubs + (long) index * STUB_BYTES;
    }

    long cell(int index) {
        return base + cells + 8L * index;
    }

    boolean contains(long address) {
        return address >= base && address < base + size;
    }

    boolean isFixed(long address) {
        return address >= base && address < base + fixedSize;
    }

    void makeExecutable() {
        new Pages(base, fixedSize).makeExecutable();
    }

    void free() {
        if (threadBlock != 0) {
            ThreadBlocks.free(threadBlock);
        }
        pages.unmap();
    }
}
