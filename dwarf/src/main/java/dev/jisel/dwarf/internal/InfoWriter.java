package dev.jisel.dwarf.internal;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.ir.internal.IntList;
import dev.jisel.mc.internal.Relocatable;
import dev.jisel.mc.internal.Streamer;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Writes trees of entries to {@code .debug_info}, with the abbreviations and the strings that they need (DWARF 5, 7.5). */
final class InfoWriter {
    private static final int FULL_UNIT = 1;

    private final int version;
    private final int addressBytes;
    private final DebugSection info = new DebugSection("info");
    private final DebugSection abbreviations = new DebugSection("abbrev");

    /** The number of each abbreviation, by its tag, attributes and forms, each as one character. */
    private final Map<String, Integer> codes = new HashMap<>();

    private final StringBuilder shape = new StringBuilder();
    private final Strings strings = new Strings("str");

    /** The references of the current unit, and their places. */
    private final List<Die> referred = new ArrayList<>();

    private final IntList references = new IntList();

    InfoWriter(int version, int addressBytes) {
        this.version = version;
        this.addressBytes = addressBytes;
    }

    void addUnit(Die root) {
        CodeBuffer out = info.data.bytes;
        int start = info.data.openLength();
        out.put(version, 2);
        out.put(FULL_UNIT | addressBytes << 8, version >= 5 ? 2 : 0);
        info.data.put(abbreviations.at(0), 4);
        out.put(addressBytes, version >= 5 ? 0 : 1);
        // Null stands for the end of a list of children.
        List<@Nullable Die> pending = new ArrayList<>();
        pending.add(root);
        while (!pending.isEmpty()) {
            Die die = pending.remove(pending.size() - 1);
            if (die == null) {
                out.put(0);
                continue;
            }
            die.offset = out.size() - start;
            out.putUnsigned(abbreviation(die));
            for (int i = 0; i < die.fields.size(); i++) {
                write(die.fields.get(i), out);
            }
            if (!die.children.isEmpty()) {
                die.children.sort((one, other) -> Integer.compare(one.rank, other.rank));
                pending.add(null);
                for (int i = die.children.size() - 1; i >= 0; i--) {
                    pending.add(die.children.get(i));
                }
            }
        }
        for (int i = 0; i < references.size; i++) {
            out.set(references.get(i), referred.get(i).offset, 4);
        }
        references.size = 0;
        referred.clear();
        info.data.closeLength(start);
    }

    private int abbreviation(Die die) {
        shape.setLength(0);
        shape.append((char) die.tag).append(die.children.isEmpty() ? '\0' : '\1');
        for (int i = 0; i < die.fields.size(); i++) {
            shape.append((char) die.fields.get(i).attribute().code)
                    .append((char) die.fields.get(i).form().code);
        }
        Integer known = codes.putIfAbsent(shape.toString(), codes.size() + 1);
        if (known != null) {
            return known;
        }
        CodeBuffer out = abbreviations.data.bytes;
        out.putUnsigned(codes.size());
        shape.chars().forEach(out::putUnsigned);
        out.putZeros(2);
        return codes.size();
    }

    private void write(Die.Field field, CodeBuffer out) {
        Object content = field.content() instanceof Die.Later later ? later.write() : field.content();
        if (content instanceof String text) {
            info.data.put(strings.place(text), 4);
        } else if (content instanceof Die other) {
            references.add(out.size());
            referred.add(other);
            out.putZeros(4);
        } else if (content instanceof Relocatable value) {
            info.data.put(value, field.form() == Die.Form.ADDRESS ? addressBytes : 4);
        } else if (content instanceof Data block) {
            out.putUnsigned(block.size());
            info.data.put(block);
        } else if (content instanceof Long address) {
            out.put(address, addressBytes);
        } else if (field.form() == Die.Form.SIGNED) {
            out.putSigned(field.number());
        } else if (field.form() == Die.Form.UNSIGNED) {
            out.putUnsigned(field.number());
        }
    }

    void writeTo(Streamer out) {
        abbreviations.data.bytes.put(0);
        abbreviations.writeTo(out);
        info.writeTo(out);
        strings.writeTo(out);
    }
}
