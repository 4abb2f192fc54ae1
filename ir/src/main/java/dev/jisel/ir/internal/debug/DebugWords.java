package dev.jisel.ir.internal.debug;

import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The words that stand for numbers in debug metadata: DWARF's constants, and LLVM's own. */
public final class DebugWords {
    /** The bits of {@link DebugField#FLAGS}. The lowest two say private, protected or public. */
    public static final int ACCESS = 3;

    public static final int DECLARATION = 1 << 2;
    public static final int VIRTUAL = 1 << 5;
    public static final int ARTIFICIAL = 1 << 6;
    public static final int EXPLICIT = 1 << 7;
    public static final int PROTOTYPED = 1 << 8;
    public static final int OBJECT_POINTER = 1 << 10;
    public static final int VECTOR = 1 << 11;
    public static final int STATIC_MEMBER = 1 << 12;
    public static final int LVALUE_REFERENCE = 1 << 13;
    public static final int RVALUE_REFERENCE = 1 << 14;
    public static final int EXPORTS_SYMBOLS = 1 << 15;
    public static final int BIT_FIELD = 1 << 19;
    public static final int NO_RETURN = 1 << 20;
    public static final int PASSED_BY_VALUE = 1 << 22;
    public static final int PASSED_BY_REFERENCE = 1 << 23;
    public static final int ENUM_CLASS = 1 << 24;

    /** The bits of {@link DebugField#SUBPROGRAM_FLAGS}. The lowest two are DWARF's virtuality. */
    public static final int VIRTUALITY = 3;

    public static final int LOCAL_TO_UNIT = 1 << 2;
    public static final int DEFINITION = 1 << 3;
    public static final int MAIN = 1 << 8;
    public static final int DELETED = 1 << 9;

    /** Values of {@link DebugField#EMISSION_KIND} and {@link DebugField#NAME_TABLE_KIND}. */
    public static final long NO_DEBUG = 0;

    public static final long FULL_DEBUG = 1;
    public static final long NO_NAME_TABLE = 2;

    private static final long VENDORS_CONVENTION = 0xff;

    private DebugWords() {}

    /** Null for a word that is not known. */
    public static @Nullable Long number(String word) {
        Long number = Table.NUMBERS.get(word);
        // A debugger can do no more with a vendor's calling convention than to see that it is one.
        return number == null && word.startsWith("DW_CC_") ? Long.valueOf(VENDORS_CONVENTION) : number;
    }

    /** The word of a family, such as {@code DW_TAG_}, for a number; or else the digits. */
    public static String word(String family, long number) {
        return Table.WORDS.getOrDefault(family + number, Long.toUnsignedString(number));
    }

    /** Only text needs this. */
    private static final class Table {
        static final Map<String, Long> NUMBERS = new HashMap<>();
        static final Map<String, String> WORDS = new HashMap<>();

        static {
            count(
                    "DW_TAG_",
                    "1=array_type class_type entry_point enumeration_type formal_parameter 8=imported_declaration "
                            + "a=label lexical_block d=member f=pointer_type reference_type compile_unit string_type "
                            + "structure_type 15=subroutine_type typedef union_type unspecified_parameters variant common_block "
                            + "common_inclusion inheritance inlined_subroutine module ptr_to_member_type set_type subrange_type "
                            + "with_stmt access_declaration base_type catch_block const_type constant enumerator file_type "
                            + "friend namelist namelist_item packed_type subprogram template_type_parameter "
                            + "template_value_parameter thrown_type try_block variant_part variable volatile_type "
                            + "dwarf_procedure restrict_type interface_type namespace imported_module unspecified_type "
                            + "partial_unit imported_unit 3f=condition shared_type type_unit rvalue_reference_type "
                            + "template_alias coarray_type generic_subrange dynamic_type atomic_type call_site "
                            + "call_site_parameter skeleton_unit immutable_type 4106=GNU_template_template_param "
                            + "GNU_template_parameter_pack GNU_formal_parameter_pack");
            count(
                    "DW_OP_",
                    "3=addr 6=deref 8=const1u const1s const2u const2s const4u const4s const8u const8s constu consts "
                            + "dup drop over pick swap rot xderef abs and div minus mod mul neg not or plus plus_uconst shl shr "
                            + "shra xor bra eq ge gt le lt ne skip 90=regx fbreg bregx piece deref_size xderef_size nop "
                            + "push_object_address call2 call4 call_ref form_tls_address call_frame_cfa bit_piece "
                            + "implicit_value stack_value implicit_pointer addrx constx entry_value const_type regval_type "
                            + "deref_type xderef_type convert reinterpret 1000=LLVM_fragment LLVM_convert LLVM_tag_offset "
                            + "LLVM_entry_value LLVM_implicit_pointer LLVM_arg LLVM_extract_bits_sext LLVM_extract_bits_zext");
            for (long i = 0; i < 32; i++) {
                NUMBERS.put("DW_OP_lit" + i, 0x30 + i);
            }
            count(
                    "DW_ATE_",
                    "1=address boolean complex_float float signed signed_char unsigned unsigned_char imaginary_float "
                            + "packed_decimal numeric_string edited signed_fixed unsigned_fixed decimal_float UTF UCS ASCII");
            count(
                    "DW_LANG_",
                    "1=C89 C Ada83 C_plus_plus Cobol74 Cobol85 Fortran77 Fortran90 Pascal83 Modula2 Java C99 Ada95 "
                            + "Fortran95 PLI ObjC ObjC_plus_plus UPC D Python OpenCL Go Modula3 Haskell C_plus_plus_03 "
                            + "C_plus_plus_11 OCaml Rust C11 Swift Julia Dylan C_plus_plus_14 Fortran03 Fortran08 RenderScript "
                            + "BLISS Kotlin Zig Crystal 2a=C_plus_plus_17 C_plus_plus_20 C17 Fortran18 Ada2005 Ada2012 HIP "
                            + "Assembly C_sharp Mojo GLSL GLSL_ES HLSL OpenCL_CPP CPP_for_OpenCL SYCL 3d=Metal 40=Ruby Move "
                            + "Hylo 8001=Mips_Assembler 8e57=GOOGLE_RenderScript b000=BORLAND_Delphi");
            count("DW_CC_", "1=normal program nocall pass_by_reference pass_by_value");
            count("CSK_", "1=MD5 SHA1 SHA256");
            count("", "0=NoDebug FullDebug LineTablesOnly DebugDirectivesOnly 0=Default GNU None Apple 0=false true");
            count("DIFlag", "0=Zero Private Protected Public 24=IndirectVirtualBase 30000=VirtualInheritance");
            bits(
                    "DIFlag",
                    "- - FwdDecl AppleBlock ReservedBit4 Virtual Artificial Explicit Prototyped ObjcClassComplete "
                            + "ObjectPointer Vector StaticMember LValueReference RValueReference ExportSymbols SingleInheritance "
                            + "MultipleInheritance IntroducedVirtual BitField NoReturn - TypePassByValue TypePassByReference "
                            + "EnumClass Thunk NonTrivial BigEndian LittleEndian AllCallsDescribed NameIsSimplified");
            count("DISPFlag", "0=Zero");
            bits(
                    "DISPFlag",
                    "Virtual PureVirtual LocalToUnit Definition Optimized Pure Elemental Recursive MainSubprogram "
                            + "Deleted - ObjCDirect");
        }

        /** A word has the hexadecimal number in front of it, or else one more than the word before. */
        private static void count(String family, String words) {
            long number = 0;
            for (String word : words.split(" ", -1)) {
                int equals = word.indexOf('=');
                number = equals < 0 ? number + 1 : Long.parseLong(word, 0, equals, 16);
                NUMBERS.put(family + word.substring(equals + 1), number);
                WORDS.put(family + number, family + word.substring(equals + 1));
            }
        }

        private static void bits(String family, String words) {
            long bit = 1;
            for (String word : words.split(" ", -1)) {
                if (!word.equals("-")) {
                    NUMBERS.put(family + word, bit);
                }
                bit <<= 1;
            }
        }
    }
}
