package dev.jisel.codegen.internal.emit;

import org.jspecify.annotations.Nullable;

/** An ELF section, by its header's type and flags, and the comdat group that it belongs to, if any. */
record Section(String name, int type, int flags, @Nullable String group) {
    static final int PROGBITS = 1;
    static final int NOTE = 7;
    static final int NOBITS = 8;
    static final int INIT_ARRAY = 14;
    static final int FINI_ARRAY = 15;
    static final int PREINIT_ARRAY = 16;

    static final int WRITE = 1;
    static final int ALLOC = 2;
    static final int EXECUTE = 4;
    static final int GROUP = 0x200;
    static final int THREAD = 0x400;
    static final int RETAIN = 0x200000;

    /** A section whose type follows from its name, as assemblers and linkers expect. */
    static Section named(String name, int flags, @Nullable String group) {
        int type = is(name, ".bss") || is(name, ".tbss")
                ? NOBITS
                : is(name, ".init_array")
                        ? INIT_ARRAY
                        : is(name, ".fini_array")
                                ? FINI_ARRAY
                                : is(name, ".preinit_array")
                                        ? PREINIT_ARRAY
                                        : is(name, ".note") && flags != 0 ? NOTE : PROGBITS;
        boolean writable = type == NOBITS || type >= INIT_ARRAY || is(name, ".data");
        return new Section(name, type, flags | (writable ? WRITE : 0) | (is(name, ".text") ? EXECUTE : 0), group);
    }

    private static boolean is(String name, String family) {
        return name.equals(family) || name.startsWith(family + ".");
    }

    /** What tells this section from others. */
    String key() {
        String key = group == null ? name : name + "\0" + group;
        return (flags & RETAIN) == 0 ? key : "\0" + key;
    }
}
