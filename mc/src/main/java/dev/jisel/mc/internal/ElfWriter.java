package dev.jisel.mc.internal;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Names;
import dev.jisel.mir.Symbol;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A relocatable little-endian ELF file, of either class. */
final class ElfWriter {
    private static final int OSABI_GNU = 3;
    private static final int INFO_LINK = 0x40;
    private static final int STT_SECTION = 3;
    private static final int STT_FILE = 4;
    private static final int STRINGS_INDEX = 1;
    private static final int SYMBOLS_INDEX = 2;

    /** The contents of a section. */
    static final class Chunk {
        final Section section;
        final CodeBuffer data = new CodeBuffer();
        long reserved;
        long alignment = 1;
        private int index;
        private int symbol;

        private Chunk(Section section) {
            this.section = section;
        }

        long size() {
            return reserved + data.size();
        }
    }

    /** A symbol. */
    static final class Entry {
        final String name;
        SymbolInfo info = SymbolInfo.LABEL;

        @Nullable
        Chunk chunk;

        boolean common;
        long value;
        long size;
        private int index;
        /** Set for a temporary label that a section and an offset cannot replace. */
        private boolean kept;

        private Entry(String name) {
            this.name = name;
        }
    }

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

    private final Encoder.Format format;
    private final int word;
    private final String sourceFileName;
    private final Map<String, Chunk> chunks = new LinkedHashMap<>();
    private final Map<String, Entry> symbols = new LinkedHashMap<>();
    private final CodeBuffer strings = new CodeBuffer();
    private final CodeBuffer symbolTable = new CodeBuffer();
    private final CodeBuffer symbolSections = new CodeBuffer();
    private final List<Header> headers = new ArrayList<>();

    /** The word size is 4 for ELF32 and 8 for ELF64. */
    ElfWriter(Encoder.Format format, int word, String sourceFileName) {
        this.format = format;
        this.word = word;
        this.sourceFileName = sourceFileName;
        strings.put(0);
    }

    Chunk chunk(Section section) {
        return chunks.computeIfAbsent(section.key(), key -> new Chunk(section));
    }

    Entry symbol(String name) {
        return symbols.computeIfAbsent(name, Entry::new);
    }

    byte[] toBytes() {
        Map<String, List<Integer>> groups = new LinkedHashMap<>();
        for (Chunk chunk : chunks.values()) {
            chunk.data.relocations().replaceAll(relocation -> named(chunk, relocation));
            String group = chunk.section.group();
            if (group != null) {
                groups.put(group, new ArrayList<>());
            }
        }
        // The order of sections: none, strings, symbols, groups, and each chunk followed by its relocations.
        int next = SYMBOLS_INDEX + 1 + groups.size();
        for (Chunk chunk : chunks.values()) {
            chunk.index = next;
            next += chunk.data.relocations().isEmpty() ? 1 : 2;
            List<Integer> members = groups.get(chunk.section.group());
            for (int i = chunk.index; members != null && i < next; i++) {
                members.add(i);
            }
        }
        int locals = writeSymbols(groups.keySet());
        add("", 0, 0, new CodeBuffer(), 0, 0, 0, 0);
        add(".strtab", Elf.STRTAB, 0, strings, 0, 0, 1, 0);
        add(".symtab", Elf.SYMTAB, 0, symbolTable, STRINGS_INDEX, locals, word, 8 + 2 * word);
        groups.forEach((name, members) -> {
            CodeBuffer data = new CodeBuffer();
            data.put(1, 4); // GRP_COMDAT
            members.forEach(member -> data.put(member, 4));
            add(".group", Elf.GROUP, 0, data, SYMBOLS_INDEX, symbol(name).index, 4, 4);
        });
        chunks.values().forEach(this::add);
        if (next >= Elf.SHN_LORESERVE) {
            add(".symtab_shndx", Elf.SYMTAB_SHNDX, 0, symbolSections, SYMBOLS_INDEX, 0, 4, 4);
        }
        return writeFile();
    }

    /** Enters a relocation's symbol in the table, and makes the label that it may stand for. */
    private CodeBuffer.Relocation named(Chunk chunk, CodeBuffer.Relocation relocation) {
        if (relocation.symbol() != CodeBuffer.NEARBY_LABEL) {
            symbol(relocation.symbol().name());
            return relocation;
        }
        Entry label = symbol(".Lplace " + symbols.size());
        label.chunk = chunk;
        label.value = relocation.offset() + relocation.addend();
        label.kept = true;
        return new CodeBuffer.Relocation(
                relocation.offset(), relocation.type(), new Symbol(label.name, Symbol.Reach.LOCAL), 0);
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
    private int writeSymbols(Set<String> groups) {
        int count = 2;
        writeSymbol("", 0, 0, 0, null, 0, 0);
        writeSymbol(sourceFileName, STT_FILE, 0, Elf.SHN_ABS, null, 0, 0);
        for (Chunk chunk : chunks.values()) {
            chunk.symbol = count++;
            writeSymbol("", STT_SECTION, 0, 0, chunk, 0, 0);
        }
        for (Chunk chunk : chunks.values()) {
            String group = chunk.section.group();
            if (group != null && !symbols.containsKey(group)) {
                symbol(group).chunk = chunk;
            }
        }
        int locals = 0;
        for (boolean local : new boolean[] {true, false}) {
            locals = count;
            for (Entry symbol : symbols.values()) {
                SymbolInfo info = symbol.info;
                if (isLocal(symbol) == local
                        && (!local
                                || !symbol.name.startsWith(".L")
                                || symbol.kept
                                || info.kind() == SymbolInfo.Kind.THREAD_LOCAL
                                || info.kind() == SymbolInfo.Kind.IFUNC
                                || groups.contains(symbol.name))) {
                    int binding = local ? 0 : Math.max(1, info.binding().ordinal());
                    int visibility = info.visibility() == GlobalValue.Visibility.DEFAULT
                            ? 0
                            : info.visibility() == GlobalValue.Visibility.HIDDEN ? 2 : 3;
                    symbol.index = count++;
                    writeSymbol(
                            symbol.name,
                            binding << 4 | info.kind().number,
                            visibility,
                            symbol.common ? Elf.SHN_COMMON : 0,
                            symbol.chunk,
                            symbol.value,
                            symbol.size);
                }
            }
        }
        return locals;
    }

    private static boolean isLocal(Entry symbol) {
        return symbol.chunk != null && symbol.info.binding() == SymbolInfo.Binding.LOCAL;
    }

    private void writeSymbol(
            String name, int info, int other, int specialSection, @Nullable Chunk chunk, long value, long size) {
        boolean extended = chunk != null && chunk.index >= Elf.SHN_LORESERVE;
        long middle = info
                | other << 8
                | (long) (chunk == null ? specialSection : extended ? Elf.SHN_XINDEX : chunk.index) << 16;
        symbolTable.put(string(name), 4);
        symbolTable.put(middle, word == 8 ? 4 : 0);
        symbolTable.put(value, word);
        symbolTable.put(size, word);
        symbolTable.put(middle, word == 8 ? 0 : 4);
        symbolSections.put(chunk != null && extended ? chunk.index : 0, 4);
    }

    private void add(
            String name, int type, int flags, CodeBuffer data, int link, int info, long alignment, int entrySize) {
        headers.add(new Header(string(name), type, flags, data, 0, link, info, alignment, entrySize));
    }

    private void add(Chunk chunk) {
        Section section = chunk.section;
        int grouped = section.group() != null ? Section.GROUP : 0;
        headers.add(new Header(
                string(section.name()),
                section.type(),
                section.flags() | grouped,
                chunk.data,
                chunk.reserved,
                0,
                0,
                chunk.alignment,
                0));
        if (!chunk.data.relocations().isEmpty()) {
            CodeBuffer table = new CodeBuffer();
            for (CodeBuffer.Relocation relocation : chunk.data.relocations()) {
                Entry symbol = symbol(relocation.symbol().name());
                Chunk base = symbol.index == 0 ? symbol.chunk : null;
                table.put(relocation.offset(), word);
                table.put(
                        (long) (base != null ? base.symbol : symbol.index) << (word == 8 ? 32 : 8) | relocation.type(),
                        word);
                table.put(relocation.addend() + (base != null ? symbol.value : 0), word);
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

    private byte[] writeFile() {
        int headerSize = 40 + 3 * word;
        boolean manySections = headers.size() >= Elf.SHN_LORESERVE;
        CodeBuffer out = new CodeBuffer();
        out.put(new byte[] {0x7f, 'E', 'L', 'F', (byte) (word / 4), 1, 1});
        // The flag that retains a section means that only under GNU's ABI.
        out.put(headers.stream().anyMatch(header -> (header.flags & Section.RETAIN) != 0) ? OSABI_GNU : 0);
        out.align(16);
        out.put(Elf.ET_REL, 2);
        out.put(format.machine(), 2);
        out.put(1, 4);
        out.putZeros(3L * word);
        out.put(format.flags(), 4);
        out.put(headerSize, 6);
        out.put(16 + 6 * word, 2);
        out.put(manySections ? 0 : headers.size(), 2);
        out.put(STRINGS_INDEX, 2);
        CodeBuffer table = new CodeBuffer();
        for (Header header : headers) {
            out.align(word);
            table.put(header.name, 4);
            table.put(header.type, 4);
            table.put(header.flags, word);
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
