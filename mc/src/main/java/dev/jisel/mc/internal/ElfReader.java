package dev.jisel.mc.internal;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads a relocatable little-endian ELF file of either class. Names have one character for each byte. Every method
 * throws {@link IllegalArgumentException} if what it has to read is damaged.
 */
public final class ElfReader {
    /** A section, with the place of its header in the file. */
    public record Header(
            int index, int position, String name, int type, long flags, int link, int info, long alignment, long size) {
        public int flagsPosition() {
            return position + 8;
        }
    }

    /** A symbol, with the place in the file of the byte that holds its binding and type. Section 0 is none. */
    public record Entry(String name, int binding, int type, int section, long value, long size, int infoPosition) {}

    /** A relocation with an addend. */
    public record Relocation(long offset, int type, Entry symbol, long addend) {}

    private final ByteBuffer file;
    private final int word;
    private final List<Header> sections = new ArrayList<>();
    private final Map<Integer, List<Header>> relocationTables = new HashMap<>();
    private @Nullable List<Entry> symbols;

    public ElfReader(byte[] object) {
        file = ByteBuffer.wrap(object).order(ByteOrder.LITTLE_ENDIAN);
        if (object.length < 4 || file.getInt(0) != 0x464C457F) {
            throw new IllegalArgumentException("not an ELF object");
        }
        require(
                object.length >= 52 && (file.get(4) == 1 || (file.get(4) == 2 && object.length >= 64)),
                "its header is cut off or of no known class");
        if (file.get(5) != 1 || file.getShort(16) != Elf.ET_REL) {
            throw new IllegalArgumentException("not a little-endian ELF object");
        }
        word = 4 * file.get(4);
        readSections();
        for (Header section : sections) {
            if (section.type == Elf.RELA) {
                relocationTables
                        .computeIfAbsent(section.info, key -> new ArrayList<>(1))
                        .add(section);
            }
        }
    }

    /** The error for a file that breaks a rule of its format. */
    public static IllegalArgumentException damaged(String why) {
        return new IllegalArgumentException("the object is damaged: " + why);
    }

    private static void require(boolean holds, String otherwise) {
        if (!holds) {
            throw damaged(otherwise);
        }
    }

    private long word(ByteBuffer bytes, int at) {
        return word == 8 ? bytes.getLong(at) : Integer.toUnsignedLong(bytes.getInt(at));
    }

    private boolean holds(long offset, long count, int size) {
        return offset >= 0 && count >= 0 && offset <= file.limit() && count <= (file.limit() - offset) / size;
    }

    /** Where a count or an index is too large for the file's header, the first section's has it. */
    private void readSections() {
        int size = 16 + 6 * word;
        long table = word(file, 24 + 2 * word);
        require(table > 0 && holds(table, 1, size), "its table of sections lies outside the file");
        int first = (int) table;
        long count = file.getChar(36 + 3 * word) != 0 ? file.getChar(36 + 3 * word) : word(file, first + 8 + 3 * word);
        require(holds(table, count, size), "its table of sections is cut off");
        int stated = file.getChar(38 + 3 * word);
        int index = stated == Elf.SHN_XINDEX ? file.getInt(first + 8 + 4 * word) : stated;
        require(index > 0 && index < count, "the names of its sections are missing");
        ByteBuffer names = contents(first + index * size);
        for (int i = 0, at = first; i < count; i++, at += size) {
            sections.add(new Header(
                    i,
                    at,
                    string(names, file.getInt(at)),
                    file.getInt(at + 4),
                    word(file, at + 8),
                    file.getInt(at + 8 + 4 * word),
                    file.getInt(at + 12 + 4 * word),
                    word(file, at + 16 + 4 * word),
                    word(file, at + 8 + 3 * word)));
        }
    }

    private ByteBuffer contents(int header) {
        long offset = word(file, header + 8 + 2 * word);
        long size = word(file, header + 8 + 3 * word);
        require(holds(offset, size, 1), "a section lies outside the file");
        return file.slice((int) offset, (int) size).order(file.order());
    }

    private static String string(ByteBuffer table, int start) {
        int end = start;
        while (end >= 0 && end < table.limit() && table.get(end) != 0) {
            end++;
        }
        require(end >= 0 && end < table.limit(), "a name lies outside its table");
        return new String(table.array(), table.arrayOffset() + start, end - start, StandardCharsets.ISO_8859_1);
    }

    public int machine() {
        return file.getChar(18);
    }

    public int flags() {
        return file.getInt(24 + 3 * word);
    }

    public List<Header> sections() {
        return Collections.unmodifiableList(sections);
    }

    /** A little-endian view of the bytes of a section that has some in the file. */
    public ByteBuffer contents(Header section) {
        return contents(section.position);
    }

    /** The symbols in the order of their table, which starts with one that stands for none. */
    public List<Entry> symbols() {
        if (symbols == null) {
            Header table = first(Elf.SYMTAB);
            symbols = table == null ? List.of() : readSymbols(table);
        }
        return symbols;
    }

    private @Nullable Header first(int type) {
        for (Header section : sections) {
            if (section.type == type) {
                return section;
            }
        }
        return null;
    }

    private List<Entry> readSymbols(Header header) {
        require(header.link > 0 && header.link < sections.size(), "the names of its symbols are missing");
        ByteBuffer table = contents(header);
        ByteBuffer names = contents(sections.get(header.link));
        Header extension = first(Elf.SYMTAB_SHNDX);
        ByteBuffer indices = extension == null ? ByteBuffer.allocate(0) : contents(extension);
        int size = 8 + 2 * word;
        List<Entry> entries = new ArrayList<>();
        for (int at = 0; at <= table.limit() - size; at += size) {
            int info = at + (word == 8 ? 4 : 12);
            int section = table.getChar(info + 2);
            if (section == Elf.SHN_XINDEX) {
                require(entries.size() < indices.limit() / 4, "the section of a symbol is missing");
                section = indices.getInt(4 * entries.size());
            }
            entries.add(new Entry(
                    string(names, table.getInt(at)),
                    (table.get(info) >> 4) & 15,
                    table.get(info) & 15,
                    section,
                    word(table, at + word),
                    word(table, at + 2 * word),
                    table.arrayOffset() + info));
        }
        return List.copyOf(entries);
    }

    /** The relocations that apply to a section, in the order of the file. */
    public List<Relocation> relocations(Header section) {
        List<Relocation> relocations = new ArrayList<>();
        for (Header header : relocationTables.getOrDefault(section.index, List.of())) {
            ByteBuffer table = contents(header);
            for (int at = 0; at <= table.limit() - 3 * word; at += 3 * word) {
                long info = word(table, at + word);
                long symbol = info >>> (word == 8 ? 32 : 8);
                require(symbol < symbols().size(), "a relocation names no symbol");
                relocations.add(new Relocation(
                        word(table, at),
                        word == 8 ? (int) info : (int) info & 0xFF,
                        symbols().get((int) symbol),
                        word == 8 ? table.getLong(at + 16) : table.getInt(at + 8)));
            }
        }
        return relocations;
    }
}
