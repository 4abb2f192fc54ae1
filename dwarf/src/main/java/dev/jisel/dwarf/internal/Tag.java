package dev.jisel.dwarf.internal;

/** The kinds of entry that are written or told apart here (DWARF 5, 7.5.3). Metadata may name any other. */
final class Tag {
    static final int ARRAY_TYPE = 0x01;
    static final int ENUMERATION_TYPE = 0x04;
    static final int FORMAL_PARAMETER = 0x05;
    static final int LABEL = 0x0a;
    static final int LEXICAL_BLOCK = 0x0b;
    static final int MEMBER = 0x0d;
    static final int COMPILE_UNIT = 0x11;
    static final int SUBROUTINE_TYPE = 0x15;
    static final int UNSPECIFIED_PARAMETERS = 0x18;
    static final int VARIANT = 0x19;
    static final int INHERITANCE = 0x1c;
    static final int INLINED_SUBROUTINE = 0x1d;
    static final int MODULE = 0x1e;
    static final int POINTER_TO_MEMBER_TYPE = 0x1f;
    static final int SUBRANGE_TYPE = 0x21;
    static final int ENUMERATOR = 0x28;
    static final int FRIEND = 0x2a;
    static final int SUBPROGRAM = 0x2e;
    static final int TEMPLATE_TYPE_PARAMETER = 0x2f;
    static final int VARIANT_PART = 0x33;
    static final int VARIABLE = 0x34;
    static final int NAMESPACE = 0x39;
    static final int UNSPECIFIED_TYPE = 0x3b;
    static final int TEMPLATE_ALIAS = 0x43;
    static final int GNU_TEMPLATE_PARAMETER_PACK = 0x4107;

    private Tag() {}
}
