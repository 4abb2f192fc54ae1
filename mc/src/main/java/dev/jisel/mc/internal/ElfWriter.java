package dev.jisel.mc.internal;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Names;
import dev.jisel.mir.Symbol;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A relocatable little-endian ELF file, of either class. */
final class ElfWriter {
    private static final int OSABI_GNU = 3;
    private static final int INFO_LINK = 0x40;
    private static final int STT_SECTION = 3;
    private static final int STT_FILE = 4;
    private static final int STRINGS_INDEX = 1;
    private static final int SYMBOLS_INDEX = 2;

    private record Header(
            int name,
            int type,
            int flags,
            CodeBuffer data,
            long size,
            int link,
            int info,
            long alignment,
            int entrySize) {}

    private final int machine;
    private final boolean relaxable;
    final int word;
    private final String sourceFileName;
    private final Map<String, Chunk> chunks = new LinkedHashMap<>();
    private final Map<String, ObjectSymbol> symbols = new LinkedHashMap<>();
    private final CodeBuffer strings = new CodeBuffer();
    private final CodeBuffer symbolTable = new CodeBuffer();
    private final CodeBuffer symbolSections = new CodeBuffer();
    private final List<Header> headers = new ArrayList<>();

    /**
     * Starts a file with no sections.
     *
     * @param word 4 for ELF32 and 8 for ELF64
     * @param relaxable whether the linker may delete bytes from code. It then moves symbols, and no addends.
     */
    ElfWriter(int machine, int word, boolean relaxable, String sourceFileName) {
        this.machine = machine;
        this.relaxable = relaxable;
        this.word = word;
        this.sourceFileName = sourceFileName;
        strings.put(0);
    }

    /** Assembly may ask for a name with other flags than the compiler does. It then names two sections, which the linker joins. */
    Chunk chunk(Section section) {
        Chunk chunk = chunks.computeIfAbsent(section.key(), key -> new Chunk(section));
        Section first = chunk.section;
        return (section.flags() & ~first.flags()) == 0
                        && section.type() == first.type()
                        && section.entrySize() == first.entrySize()
                ? chunk
                : chunks.computeIfAbsent(
                        section.key() + "\0" + section.flags() + " " + section.type() + " " + section.entrySize(),
                        key -> new Chunk(section));
    }

    /** The first section with this name and group, whatever its flags. */
    @Nullable
    Chunk findChunk(Section section) {
        return chunks.get(section.key());
    }

    @Nullable
    ObjectSymbol find(String name) {
        return symbols.get(name);
    }

    ObjectSymbol symbol(String name) {
        return symbols.computeIfAbsent(name, ObjectSymbol::new);
    }

    byte[] toBytes(int flags) {
        Map<String, CodeBuffer> groups = new LinkedHashMap<>();
        for (Chunk chunk : chunks.values()) {
            keepTargets(chunk);
            Section.Group group = chunk.section.group();
            if (group != null && !groups.containsKey(group.name())) {
                CodeBuffer contents = new CodeBuffer();
                contents.put(group.comdat() ? 1 : 0, 4);
                groups.put(group.name(), contents);
                if (!symbols.containsKey(group.name())) {
                    symbol(group.name()).chunk = chunk;
                }
                symbol(group.name()).kept = true;
            }
        }
        // The order of sections: none, strings, symbols, groups, and each chunk followed by its relocations.
        int next = SYMBOLS_INDEX + 1 + groups.size();
        for (Chunk chunk : chunks.values()) {
            chunk.index = next;
            next += chunk.fixups.isEmpty() ? 1 : 2;
            Section.Group group = chunk.section.group();
            for (int i = chunk.index; group != null && i < next; i++) {
                Objects.requireNonNull(groups.get(group.name())).put(i, 4);
            }
        }
        symbols.values().removeIf(symbol -> symbol.replacement != null);
        int locals = writeSymbols();
        add("", 0, 0, new CodeBuffer(), 0, 0, 0, 0);
        add(".strtab", Elf.STRTAB, 0, strings, 0, 0, 1, 0);
        add(".symtab", Elf.SYMTAB, 0, symbolTable, STRINGS_INDEX, locals, word, 8 + 2 * word);
        groups.forEach(
                (name, contents) -> add(".group", Elf.GROUP, 0, contents, SYMBOLS_INDEX, symbol(name).index, 4, 4));
        chunks.values().forEach(this::add);
        if (next >= Elf.SHN_LORESERVE) {
            add(".symtab_shndx", Elf.SYMTAB_SHNDX, 0, symbolSections, SYMBOLS_INDEX, 0, 4, 4);
        }
        return writeFile(flags);
    }

    /** Keeps the labels that a chunk refers to, if they lie where the linker moves things within a section. */
    private void keepTargets(Chunk chunk) {
        for (Chunk.Fixup fixup : chunk.fixups) {
            while (fixup.symbol != null && fixup.symbol.replacement != null) {
                fixup.symbol = fixup.symbol.replacement;
            }
            ObjectSymbol symbol = fixup.symbol;
            Chunk home = symbol == null ? null : symbol.chunk;
            if (symbol == null || home == null || symbol.kept || !symbol.isTemporary()) {
                continue;
            }
            if (relaxable && home.section.has(Section.EXECUTE)) {
                fixup.symbol = home.labelAt(symbol.value);
                fixup.symbol.kept = true;
            } else {

                // The linker finds a merged string by the offset in its section too, if nothing is added to that.
                symbol.kept =
                        home.section.has(Section.MERGE) && (chunk.section.has(Section.ALLOC) || fixup.addend != 0);
            }
        }
    }

    private int string(String text) {
        if (text.indexOf(0) >= 0) {
            throw new InputError("the name " + Names.quoted(text) + " holds a zero byte");
        }
        int offset = strings.size();
        strings.put(text.getBytes(StandardCharsets.ISO_8859_1));
        strings.put(0);
        return text.isEmpty() ? 0 : offset;
    }

    /** Returns the number of local symbols, which come first. */
    private int writeSymbols() {
        writeSymbol(0, 0, 0, 0, null, 0, 0);
        writeSymbol(string(sourceFileName), STT_FILE, 0, Elf.SHN_ABS, null, 0, 0);
        for (Chunk chunk : chunks.values()) {
            chunk.symbolIndex = writeSymbol(0, STT_SECTION, 0, 0, chunk, 0, 0);
        }
        int anonymous = string(ObjectSymbol.ANONYMOUS);
        for (Chunk chunk : chunks.values()) {
            for (ObjectSymbol label : chunk.labels.values()) {
                if (label.kept) {
                    label.index = writeSymbol(anonymous, 0, 0, 0, chunk, label.value, 0);
                }
            }
        }
        for (ObjectSymbol symbol : symbols.values()) {
            if (symbol.isLocal() && (symbol.kept || !symbol.isTemporary())) {
                writeSymbol(symbol, 0);
            }
        }
        int locals = symbolCount();
        for (ObjectSymbol symbol : symbols.values()) {
            if (!symbol.isLocal()) {
                writeSymbol(symbol, Math.max(1, symbol.info.binding().ordinal()));
            }
        }
        return locals;
    }

    private int symbolCount() {
        return symbolSections.size() / 4;
    }

    private void writeSymbol(ObjectSymbol symbol, int binding) {
        int visibility = switch (symbol.info.visibility()) {
            case DEFAULT -> 0;
            case HIDDEN -> 2;
            case PROTECTED -> 3;
        };
        symbol.index = writeSymbol(
                string(symbol.name.startsWith(Symbol.VERBATIM) ? symbol.name.substring(1) : symbol.name),
                binding << 4 | symbol.info.kind().number,
                visibility,
                symbol.common ? Elf.SHN_COMMON : symbol.absolute ? Elf.SHN_ABS : 0,
                symbol.chunk,
                symbol.value,
                symbol.size);
    }

    /** Returns the symbol's index. */
    private int writeSymbol(
            int name, int info, int other, int specialSection, @Nullable Chunk chunk, long value, long size) {
        boolean extended = chunk != null && chunk.index >= Elf.SHN_LORESERVE;
        long middle = info
                | other << 8
                | (long) (chunk == null ? specialSection : extended ? Elf.SHN_XINDEX : chunk.index) << 16;
        symbolTable.put(name, 4);
        symbolTable.put(middle, word == 8 ? 4 : 0);
        symbolTable.put(value, word);
        symbolTable.put(size, word);
        symbolTable.put(middle, word == 8 ? 0 : 4);
        symbolSections.put(chunk != null && extended ? chunk.index : 0, 4);
        return symbolCount() - 1;
    }

    private void add(
            String name, int type, int flags, CodeBuffer data, int link, int info, long alignment, int entrySize) {
        headers.add(new Header(string(name), type, flags, data, 0, link, info, alignment, entrySize));
    }

    private void add(Chunk chunk) {
        Section section = chunk.section;
        Chunk linked = section.linkedTo() == null ? null : symbol(section.linkedTo()).chunk;
        int grouped = section.group() != null ? Section.GROUP : 0;
        headers.add(new Header(
                string(section.name()),
                section.type(),
                section.flags() | grouped,
                chunk.data,
                chunk.reserved,
                linked == null ? 0 : linked.index,
                0,
                chunk.alignment,
                section.entrySize()));
        if (!chunk.fixups.isEmpty()) {
            CodeBuffer table = new CodeBuffer();
            // Linkers read the relocations of code and of unwind tables in one pass. Those of one place keep their
            // order.
            chunk.fixups.sort(null);
            for (Chunk.Fixup fixup : chunk.fixups) {
                ObjectSymbol symbol = fixup.symbol;
                long index = symbol == null ? 0 : symbol.index;
                long addend = fixup.addend;
                if (symbol != null && index == 0) {
                    index = Objects.requireNonNull(symbol.chunk).symbolIndex;
                    addend += symbol.value;
                }
                table.put(fixup.offset, word);
                table.put(index << (word == 8 ? 32 : 8) | fixup.type, word);
                table.put(addend, word);
            }
            add(
                    ".rela" + section.name(),
                    Elf.RELA,
                    INFO_LINK | grouped,
                    table,
                    SYMBOLS_INDEX,
                    chunk.index,
                    word,
                    3 * word);
        }
    }

    private byte[] writeFile(int flags) {
        int headerSize = 40 + 3 * word;
        boolean manySections = headers.size() >= Elf.SHN_LORESERVE;
        CodeBuffer out = new CodeBuffer();
        out.put(new byte[] {0x7f, 'E', 'L', 'F', (byte) (word / 4), 1, 1});
        // The flag that retains a section means that only under GNU's ABI.
        int allFlags = 0;
        for (Header header : headers) {
            allFlags |= header.flags;
        }
        out.put((allFlags & Section.RETAIN) != 0 ? OSABI_GNU : 0);
        out.align(16);
        out.put(Elf.ET_REL, 2);
        out.put(machine, 2);
        out.put(1, 4);
        out.putZeros(3L * word);
        out.put(flags, 4);
        out.put(headerSize, 6);
        out.put(16 + 6 * word, 2);
        out.put(manySections ? 0 : headers.size(), 2);
        out.put(STRINGS_INDEX, 2);
        CodeBuffer table = new CodeBuffer();
        for (Header header : headers) {
            out.align(word);
            table.put(header.name, 4);
            table.put(header.type, 4);
            table.put(Integer.toUnsignedLong(header.flags), word);
            table.putZeros(word);
            table.put(header.type == 0 ? 0 : out.size(), word);
            table.put(header.type == 0 && manySections ? headers.size() : header.size + header.data.size(), word);
            table.put(header.link, 4);
            table.put(header.info, 4);
            table.put(header.alignment, word);
            table.put(header.entrySize, word);
            out.put(header.data, 0, header.data.size());
        }
        out.align(word);
        out.set(24 + 2 * word, out.size(), word);
        out.put(table);
        return out.toBytes();
    }
}
