package dev.jisel.mc.internal;

/** The numbers of ELF that its writer and its reader share. Those of sections with contents are {@link Section}'s. */
final class Elf {
    static final int ET_REL = 1;
    static final int SYMTAB = 2;
    static final int STRTAB = 3;
    static final int RELA = 4;
    static final int GROUP = 17;
    static final int SYMTAB_SHNDX = 18;
    static final int SHN_LORESERVE = 0xff00;
    static final int SHN_ABS = 0xfff1;
    static final int SHN_COMMON = 0xfff2;
    static final int SHN_XINDEX = 0xffff;

    private Elf() {}
}
