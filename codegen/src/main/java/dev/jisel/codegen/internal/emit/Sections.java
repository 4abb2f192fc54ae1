package dev.jisel.codegen.internal.emit;

import dev.jisel.codegen.spi.ModuleConventions;
import dev.jisel.ir.Constant;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.GlobalVariable;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Names;
import dev.jisel.mc.internal.Section;
import dev.jisel.mc.internal.Streamer;
import dev.jisel.mc.internal.SymbolInfo;
import dev.jisel.mir.Symbol;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The sections of a module so far, and the start-up code that they call for. */
final class Sections {
    private static final String CONSTANTS = ".rodata.cst";
    private static final String STRINGS = ".rodata.str";

    private final Streamer out;
    private final ModuleConventions conventions;
    private final Map<String, Section> sections = new HashMap<>();
    private final Set<String> startupRoutines = new LinkedHashSet<>();

    /** The members of {@code llvm.used}, which the linker must keep although nothing refers to them. */
    private final Set<Constant> retained = new HashSet<>();

    /** False if the module names a section as the mergeable ones are named, which an assembler would take for the same. */
    private boolean merges = true;

    Sections(Streamer out, ModuleConventions conventions, IRModule module) {
        this.out = out;
        this.conventions = conventions;
        for (GlobalVariable variable : module.variables()) {
            String stated = variable.header().section();
            merges &= stated == null || !(stated.startsWith(CONSTANTS) || stated.startsWith(STRINGS));
        }

        for (GlobalVariable list : conventions.retainsSections() ? module.variables() : List.<GlobalVariable>of()) {
            if (list.name().equals("llvm.used") && list.initializer() instanceof Constant.Aggregate members) {
                retained.addAll(members.elements());
            }
        }
    }

    static Section.@Nullable Group group(GlobalValue global) {
        GlobalValue.Comdat comdat = global.header().comdat();
        return comdat == null ? null : new Section.Group(comdat.name(), comdat.deduplicate());
    }

    /** Whether the linker may fold a read-only variable with equal ones: nothing depends on its address or its place. */
    boolean isMergeable(GlobalVariable variable) {
        GlobalValue.Header header = variable.header();
        return merges
                && header.unnamedAddress()
                && header.linkage().isLocal()
                && header.section() == null
                && header.comdat() == null
                && variable.associated() == null
                && !retained.contains(variable);
    }

    /** Whether there is a section for mergeable constants of this size. */
    boolean mergesConstantsOf(long size) {
        return merges && (size == 4 || size == 8 || size == 16 || size == 32);
    }

    /** Enters the section for mergeable constants of a size. The suffix gives a variable a section of its own. */
    void enterConstants(int size, String suffix) {
        enter(new Section(CONSTANTS + size + suffix, Section.PROGBITS, Section.ALLOC | Section.MERGE, size));
    }

    /** Enters the section for mergeable strings with characters of a size. */
    void enterStrings(int size, long alignment, String suffix) {
        enter(new Section(
                STRINGS + size + "." + alignment + suffix,
                Section.PROGBITS,
                Section.ALLOC | Section.MERGE | Section.STRINGS,
                size));
    }

    /** Enters the stated section, or else the usual one of a kind, which may be the symbol's own. */
    Section enter(GlobalValue global, @Nullable String stated, String usual, int flags, boolean own) {
        int retain = retained.contains(global) ? Section.RETAIN : 0;
        String name = stated != null
                ? stated
                : own || retain != 0 || global.associated() != null || group(global) != null
                        ? usual + "." + Symbol.of(global).name()
                        : usual;
        Section section = Section.named(name, Section.ALLOC | flags | retain, group(global));
        GlobalValue owner = global.associated();
        boolean linked =
                owner != null && !owner.isDeclaration() && owner.header().linkage() != GlobalValue.Linkage.COMMON;
        return enter(owner != null && linked ? section.linkedTo(Symbol.of(owner).name()) : section);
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
