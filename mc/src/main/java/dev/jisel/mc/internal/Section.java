package dev.jisel.mc.internal;

import org.jspecify.annotations.Nullable;

/** An ELF section, by its header's type and flags, and the comdat group that it belongs to, if any. */
public record Section(
        String name, int type, int flags, @Nullable String group) {
    public static final int PROGBITS = 1;
    public static final int NOTE = 7;
    public static final int NOBITS = 8;
    public static final int INIT_ARRAY = 14;
    public static final int FINI_ARRAY = 15;
    public static final int PREINIT_ARRAY = 16;

    public static final int WRITE = 1;
    public static final int ALLOC = 2;
    public static final int EXECUTE = 4;
    public static final int GROUP = 0x200;
    public static final int THREAD = 0x400;
    public static final int RETAIN = 0x200000;

    /** A section whose type follows from its name, as assemblers and linkers expect. */
    public static Section named(String name, int flags, @Nullable String group) {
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
    public String key() {
        String key = group == null ? name : name + "\0" + group;
        return (flags & RETAIN) == 0 ? key : "\0" + key;
    }
}
