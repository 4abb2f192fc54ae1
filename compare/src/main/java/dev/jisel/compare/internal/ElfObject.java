package dev.jisel.compare.internal;

import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** A little-endian ELF object that a back end has just written: its symbols, and the edits that mixing two needs. */
final class ElfObject {
    private static final int SYMTAB = 2;
    private static final int INIT_ARRAY = 14;
    private static final int FINI_ARRAY = 15;
    private static final int EXCLUDE = 0x80000000;
    private static final int FUNC = 2;
    private static final int GLOBAL = 1;
    private static final int WEAK = 2;

    /** A defined function. {@code info} is the offset in the file of its binding and type. */
    private record Entry(int section, int value, int size, int info) {}

    private final ByteBuffer file;
    private final int word;
    private final List<Integer> headers = new ArrayList<>();
    private final Map<String, Entry> functions = new HashMap<>();

    ElfObject(byte[] object) {
        file = ByteBuffer.wrap(object.clone()).order(ByteOrder.LITTLE_ENDIAN);
        word = file.get(4) == 2 ? 8 : 4;
        // Of a 64-bit field, the low half is enough for a file that fits an array.
        int table = file.getInt(24 + 2 * word);
        int count = file.getChar(36 + 3 * word);
        for (int i = 0; i < (count != 0 ? count : size(table)); i++) {
            headers.add(table + i * (16 + 6 * word));
        }
        for (int header : headers) {
            if (type(header) == SYMTAB) {
                readSymbols(header);
            }
        }
    }

    private int type(int header) {
        return file.getInt(header + 4);
    }

    private int offset(int header) {
        return file.getInt(header + 8 + 2 * word);
    }

    private int size(int header) {
        return file.getInt(header + 8 + 3 * word);
    }

    private void readSymbols(int header) {
        int names = offset(headers.get(file.getInt(header + 8 + 4 * word)));
        for (int at = offset(header); at < offset(header) + size(header); at += 8 + 2 * word) {
            int info = at + (word == 8 ? 4 : 12);
            if ((file.get(info) & 15) == FUNC && file.getChar(info + 2) != 0) {
                functions.put(
                        string(names + file.getInt(at)),
                        new Entry(file.getChar(info + 2), file.getInt(at + word), file.getInt(at + 2 * word), info));
            }
        }
    }

    private String string(int start) {
        int end = start;
        while (file.get(end) != 0) {
            end++;
        }
        return new String(file.array(), start, end - start, StandardCharsets.ISO_8859_1);
    }

    byte[] bytes() {
        return file.array();
    }

    int functionSize(String symbol) {
        Entry entry = functions.get(symbol);
        return entry == null ? 0 : entry.size();
    }

    /**
     * A copy to link behind another build of the same module. It overrides these weak functions and their aliases, and
     * leaves constructors and destructors to the other.
     */
    byte[] overriding(List<String> symbols) {
        ByteBuffer copy = ByteBuffer.wrap(file.array().clone()).order(ByteOrder.LITTLE_ENDIAN);
        Set<List<Integer>> places = new HashSet<>();
        symbols.stream()
                .map(functions::get)
                .filter(Objects::nonNull)
                .forEach(entry -> places.add(List.of(entry.section(), entry.value())));
        for (Entry entry : functions.values()) {
            if (file.get(entry.info()) >> 4 == WEAK && places.contains(List.of(entry.section(), entry.value()))) {
                copy.put(entry.info(), (byte) (GLOBAL << 4 | FUNC));
            }
        }
        for (int header : headers) {
            if (type(header) == INIT_ARRAY || type(header) == FINI_ARRAY) {
                copy.putInt(header + 8, copy.getInt(header + 8) | EXCLUDE);
            }
        }
        return copy.array();
    }
}
