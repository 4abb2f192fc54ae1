package dev.jisel.dwarf.internal;

import dev.jisel.mc.internal.Relocatable;
import dev.jisel.mc.internal.Section;
import dev.jisel.mc.internal.Streamer;

/** A debug section that is being filled, and that others refer into. */
final class DebugSection {
    final Data data = new Data();
    private final String name;
    private final String label;

    /** The name is what follows {@code .debug_}. */
    DebugSection(String name) {
        this.name = name;
        this.label = ".Ldebug." + name;
    }

    /** The place of what is added next. */
    Relocatable here() {
        return at(data.size());
    }

    Relocatable at(int offset) {
        return new Relocatable(label, null, offset);
    }

    void writeTo(Streamer out) {
        out.section(new Section(".debug_" + name, Section.PROGBITS, 0, 0));
        out.label(label);
        data.writeTo(out);
    }
}
