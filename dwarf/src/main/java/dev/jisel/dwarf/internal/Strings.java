package dev.jisel.dwarf.internal;

import dev.jisel.mc.internal.Relocatable;
import dev.jisel.mc.internal.Section;
import dev.jisel.mc.internal.Streamer;
import java.util.LinkedHashMap;
import java.util.Map;

/** A section of strings. The linker merges them, so each needs a label of its own. */
final class Strings {
    private final String name;
    private final Map<String, Relocatable> labels = new LinkedHashMap<>();

    /** The name is what follows {@code .debug_}. */
    Strings(String name) {
        this.name = name;
    }

    Relocatable place(String text) {
        Relocatable label = labels.get(text);
        if (label == null) {
            label = Relocatable.address(".Ldebug." + name + "." + labels.size());
            labels.put(text, label);
        }
        return label;
    }

    void writeTo(Streamer out) {
        if (!labels.isEmpty()) {
            out.section(new Section(".debug_" + name, Section.PROGBITS, Section.MERGE | Section.STRINGS, 1));
        }
        labels.forEach((text, label) -> {
            out.label(label.plus());
            out.bytes(Data.terminated(text));
        });
    }
}
