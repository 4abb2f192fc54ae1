package dev.jisel.codegen.internal.emit;

import dev.jisel.mc.internal.Section;
import dev.jisel.mc.internal.Streamer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** Writes the sections that tell the linker something about the object as a whole. */
final class Notes {
    private static final int NT_GNU_PROPERTY_TYPE_0 = 5;

    private Notes() {}

    /** The entries are sorted by their types, and each is padded to the size of a word. */
    static void writeProperties(Map<Integer, Integer> properties, int word, Streamer out) {
        if (properties.isEmpty()) {
            return;
        }
        List<Integer> types = new ArrayList<>(properties.keySet());
        types.sort(Integer::compareUnsigned);
        out.section(Section.named(".note.gnu.property", Section.ALLOC, null));
        out.align(word);
        out.number(4, 4);
        out.number(types.size() * (8L + word), 4);
        out.number(NT_GNU_PROPERTY_TYPE_0, 4);
        out.bytes("GNU\0");
        for (int type : types) {
            out.number(type, 4);
            out.number(4, 4);
            out.number(Objects.requireNonNull(properties.get(type)), 4);
            out.align(word);
        }
    }

    /** The libraries that the linker is to add by itself. */
    static void writeLibraries(List<String> libraries, Streamer out) {
        if (!libraries.isEmpty()) {
            out.section(new Section(".deplibs", Section.DEPENDENT_LIBRARIES, Section.MERGE | Section.STRINGS, 1));
            out.bytes(String.join("\0", libraries) + "\0");
        }
    }

    /** Says that the code needs no executable stack. */
    static void writeStackNote(Streamer out) {
        out.section(Section.named(".note.GNU-stack", 0, null));
    }
}
