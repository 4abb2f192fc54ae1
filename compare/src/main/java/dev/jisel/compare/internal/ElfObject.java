package dev.jisel.compare.internal;

import dev.jisel.mc.internal.ElfReader;
import dev.jisel.mc.internal.ElfReader.Entry;
import dev.jisel.mc.internal.Section;
import dev.jisel.mc.internal.SymbolInfo;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** A little-endian ELF object that a back end has just written: its symbols, and the edits that mixing two needs. */
final class ElfObject {

    private static final int EXCLUDE = 0x80000000;

    private static final int GLOBAL = 1;
    private static final int WEAK = 2;

    private final byte[] bytes;
    private final ElfReader file;
    private final Map<String, Entry> functions = new HashMap<>();

    ElfObject(byte[] object) {
        bytes = object;
        file = new ElfReader(object);
        for (Entry symbol : file.symbols()) {
            if (symbol.type() == SymbolInfo.Kind.FUNCTION.number && symbol.section() != 0) {
                functions.put(symbol.name(), symbol);
            }
        }
    }

    byte[] bytes() {
        return bytes;
    }

    int functionSize(String symbol) {
        Entry entry = functions.get(symbol);
        return entry == null ? 0 : (int) entry.size();
    }

    /**
     * A copy to link behind another build of the same module. It overrides these weak functions and their aliases, and
     * leaves constructors and destructors to the other.
     */
    byte[] overriding(List<String> symbols) {
        ByteBuffer copy = ByteBuffer.wrap(bytes.clone()).order(ByteOrder.LITTLE_ENDIAN);
        Set<List<Number>> places = new HashSet<>();
        symbols.stream()
                .map(functions::get)
                .filter(Objects::nonNull)
                .forEach(entry -> places.add(List.of(entry.section(), entry.value())));
        for (Entry entry : functions.values()) {
            if (entry.binding() == WEAK && places.contains(List.of(entry.section(), entry.value()))) {
                copy.put(entry.infoPosition(), (byte) (GLOBAL << 4 | entry.type()));
            }
        }
        for (ElfReader.Header section : file.sections()) {
            if (section.type() == Section.INIT_ARRAY || section.type() == Section.FINI_ARRAY) {
                copy.putInt(section.flagsPosition(), (int) section.flags() | EXCLUDE);
            }
        }
        return copy.array();
    }
}
