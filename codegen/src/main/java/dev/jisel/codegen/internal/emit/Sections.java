package dev.jisel.codegen.internal.emit;

import dev.jisel.codegen.spi.ModuleConventions;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Names;
import dev.jisel.mir.Symbol;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The sections of a module so far, and the start-up code that they call for. */
final class Sections {
    private final Streamer out;
    private final ModuleConventions conventions;
    private final Map<String, Section> sections = new HashMap<>();
    private final Set<String> startupRoutines = new LinkedHashSet<>();

    Sections(Streamer out, ModuleConventions conventions) {
        this.out = out;
        this.conventions = conventions;
    }

    static @Nullable String group(GlobalValue global) {
        GlobalValue.Comdat comdat = global.header().comdat();
        return comdat != null && comdat.deduplicate() ? comdat.name() : null;
    }

    /** Enters the stated section, or else the usual one of a kind, which may be the symbol's own. */
    Section enter(GlobalValue global, @Nullable String stated, String usual, int flags, boolean own) {
        String name = stated != null
                ? stated
                : own || group(global) != null ? usual + "." + Symbol.of(global).name() : usual;
        return enter(Section.named(name, Section.ALLOC | flags, group(global)));
    }

    Section enter(Section wanted) {
        Section section = sections.computeIfAbsent(wanted.key(), key -> wanted);
        if ((wanted.flags() & ~section.flags()) != 0) {
            throw new InputError(
                    "the section " + Names.stringLiteral(section.name()) + " already holds another kind of data");
        }
        out.section(section);
        requireStartup(section.name());
        return section;
    }

    void requireStartup(String section) {
        String routine = conventions.startupRoutine(section);
        if (routine != null) {
            startupRoutines.add(routine);
        }
    }

    /** Names the start-up routines, so that the linker brings them in. */
    void finish() {
        for (String routine : startupRoutines) {
            out.declare(
                    routine,
                    new SymbolInfo(SymbolInfo.Binding.GLOBAL, SymbolInfo.Kind.NONE, GlobalValue.Visibility.DEFAULT));
        }
    }
}
