package dev.jisel.mc.internal;

import dev.jisel.ir.InputError;
import org.jspecify.annotations.Nullable;

/**
 * An ELF section, by its header's type and flags.
 *
 * @param entrySize the size of the constants or characters that the linker may merge, or else 0
 * @param linkedTo the symbol of another section; the linker keeps this one only with that
 */
public record Section(
        String name,
        int type,
        int flags,
        int entrySize,
        @Nullable Group group,
        @Nullable String linkedTo) {
    public static final int PROGBITS = 1;
    public static final int NOTE = 7;
    public static final int NOBITS = 8;
    public static final int INIT_ARRAY = 14;
    public static final int FINI_ARRAY = 15;
    public static final int PREINIT_ARRAY = 16;
    public static final int DEPENDENT_LIBRARIES = 0x6fff4c04;

    public static final int WRITE = 1;
    public static final int ALLOC = 2;
    public static final int EXECUTE = 4;
    public static final int MERGE = 0x10;
    public static final int STRINGS = 0x20;
    public static final int LINK_ORDER = 0x80;
    public static final int GROUP = 0x200;
    public static final int THREAD = 0x400;
    public static final int RETAIN = 0x200000;
    public static final int EXCLUDE = 0x80000000;

    /** The section may lie more than 2 GiB from the code. Only some targets know this flag. */
    public static final int LARGE = 0x10000000;

    /** The flags that have a letter in assembly, in the order of {@link #FLAG_LETTERS}. */
    private static final int[] FLAGS = {
        ALLOC, WRITE, EXECUTE, MERGE, STRINGS, THREAD, RETAIN, LARGE, LINK_ORDER, EXCLUDE
    };

    private static final String FLAG_LETTERS = "awxMSTRloe";

    /** Sections that the linker keeps or drops together. Of a comdat group, it keeps one copy among all objects. */
    public record Group(String name, boolean comdat) {}

    /** A section that stands on its own. */
    public Section(String name, int type, int flags, int entrySize) {
        this(name, type, flags, entrySize, null, null);
    }

    /** A section whose type follows from its name, as assemblers and linkers expect. */
    public static Section named(String name, int flags, @Nullable Group group) {
        int dot = name.indexOf('.', 1);
        String family = dot < 0 ? name : name.substring(0, dot);
        int type = switch (family) {
            case ".bss", ".sbss", ".lbss", ".tbss" -> NOBITS;
            case ".init_array" -> INIT_ARRAY;
            case ".fini_array" -> FINI_ARRAY;
            case ".preinit_array" -> PREINIT_ARRAY;
            case ".note" -> flags != 0 ? NOTE : PROGBITS;
            default -> PROGBITS;
        };
        int implied = switch (family) {
            case ".data", ".sdata", ".ldata" -> WRITE;
            case ".text" -> EXECUTE;
            default -> type == NOBITS || type >= INIT_ARRAY ? WRITE : 0;
        };
        return new Section(name, type, flags | implied, 0, group, null);
    }

    public Section linkedTo(String symbol) {
        return new Section(name, type, flags | LINK_ORDER, entrySize, group, symbol);
    }

    public boolean has(int flag) {
        return (flags & flag) != 0;
    }

    String flagLetters() {
        StringBuilder letters = new StringBuilder();
        for (int i = 0; i < FLAGS.length; i++) {
            letters.append(FLAG_LETTERS, i, has(FLAGS[i]) ? i + 1 : i);
        }
        return letters.toString();
    }

    static int flag(char letter) {
        if (FLAG_LETTERS.indexOf(letter) < 0) {
            throw new InputError("the section flag '" + letter + "' is not supported");
        }
        return FLAGS[FLAG_LETTERS.indexOf(letter)];
    }

    /** The assembler's word for a type. */
    static String typeWord(int type) {
        return switch (type) {
            case PROGBITS -> "progbits";
            case NOBITS -> "nobits";
            case NOTE -> "note";
            case INIT_ARRAY -> "init_array";
            case FINI_ARRAY -> "fini_array";
            case PREINIT_ARRAY -> "preinit_array";
            default -> "0x" + Integer.toHexString(type);
        };
    }

    /** What tells this section from others. */
    public String key() {
        String key = group == null ? name : name + "\0" + group.name;
        return !has(RETAIN | MERGE | LINK_ORDER)
                ? key
                : "\0" + (flags & (RETAIN | MERGE)) + "\0" + linkedTo + "\0" + key;
    }
}
