package dev.jisel.ir.internal.debug;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** A kind of {@link DebugNode}: its name in text, its code in bitcode, and the fields that are kept. */
@SuppressWarnings("ImmutableEnumChecker") // Only the constructor writes the arrays.
public enum DebugKind {
    /** Has elements in place of fields, as has an argument list. */
    TUPLE("", 3, ""),
    ARGUMENT_LIST("DIArgList", 46, ""),
    /** Has operations in place of fields. */
    EXPRESSION("DIExpression", 29, ""),
    /** Ties a store to the record of its assignment. */
    ASSIGNMENT("DIAssignID", 47, ""),
    LOCATION("DILocation", 7, "LINE COLUMN SCOPE INLINED_AT - ATOM_GROUP ATOM_RANK"),
    SUBRANGE("DISubrange", 13, "COUNT LOWER_BOUND UPPER_BOUND"),
    ENUMERATOR("DIEnumerator", 14, "IS_UNSIGNED NAME VALUE"),
    BASIC_TYPE("DIBasicType", 15, "TAG NAME SIZE ALIGN ENCODING FLAGS"),
    FILE("DIFile", 16, "FILE_NAME DIRECTORY CHECKSUM_KIND CHECKSUM"),
    DERIVED_TYPE("DIDerivedType", 17, "TAG NAME FILE LINE SCOPE BASE_TYPE SIZE ALIGN OFFSET FLAGS EXTRA_DATA"),
    COMPOSITE_TYPE(
            "DICompositeType",
            18,
            "TAG NAME FILE LINE SCOPE BASE_TYPE SIZE ALIGN OFFSET FLAGS ELEMENTS - VTABLE_HOLDER TEMPLATE_PARAMETERS "
                    + "IDENTIFIER DISCRIMINANT"),
    FUNCTION_TYPE("DISubroutineType", 19, "FLAGS TYPES CONVENTION"),
    UNIT(
            "DICompileUnit",
            20,
            "LANGUAGE FILE PRODUCER IS_OPTIMIZED COMMAND_LINE - SPLIT_FILE_NAME EMISSION_KIND ENUMS RETAINED_TYPES - "
                    + "GLOBALS IMPORTS - MACROS - - NAME_TABLE_KIND"),
    SUBPROGRAM(
            "DISubprogram",
            21,
            "SCOPE NAME LINKAGE_NAME FILE LINE TYPE SCOPE_LINE CONTAINING_TYPE SUBPROGRAM_FLAGS VIRTUAL_INDEX FLAGS UNIT "
                    + "TEMPLATE_PARAMETERS DECLARATION RETAINED_NODES - - - - KEY_INSTRUCTIONS"),
    BLOCK("DILexicalBlock", 22, "SCOPE FILE LINE COLUMN"),
    /** A part of its scope that lies in another file, or that a profile tells apart. */
    BLOCK_FILE("DILexicalBlockFile", 23, "SCOPE FILE DISCRIMINATOR"),
    NAMESPACE("DINamespace", 24, "SCOPE NAME EXPORTS_SYMBOLS"),
    TYPE_PARAMETER("DITemplateTypeParameter", 25, "NAME TYPE DEFAULTED"),
    VALUE_PARAMETER("DITemplateValueParameter", 26, "TAG NAME TYPE DEFAULTED VALUE"),
    GLOBAL(
            "DIGlobalVariable",
            27,
            "SCOPE NAME LINKAGE_NAME FILE LINE TYPE IS_LOCAL IS_DEFINITION DECLARATION TEMPLATE_PARAMETERS ALIGN"),
    LOCAL("DILocalVariable", 28, "SCOPE NAME FILE LINE TYPE ARGUMENT FLAGS ALIGN"),
    IMPORT("DIImportedEntity", 31, "TAG SCOPE ENTITY LINE NAME FILE"),
    MODULE("DIModule", 32, "FILE SCOPE NAME"),
    GLOBAL_EXPRESSION("DIGlobalVariableExpression", 37, "VARIABLE EXPRESSION"),
    LABEL("DILabel", 40, "SCOPE NAME FILE LINE"),
    /** Any other, such as a macro or a string type of Fortran. Its name says what it is. */
    OTHER("GenericDINode", -1, "NAME");

    private final String spelling;
    private final int code;
    private final @Nullable DebugField[] layout;
    private final byte[] slots = new byte[DebugField.values().length];

    /** The fields are in the order of a record of bitcode, with a dash for one that is not kept. */
    DebugKind(String spelling, int code, String fields) {
        this.spelling = spelling;
        this.code = code;
        String[] names = fields.isEmpty() ? new String[0] : fields.split(" ", -1);
        this.layout = new DebugField[names.length];
        Arrays.fill(slots, (byte) -1);
        for (int i = 0; i < names.length; i++) {
            if (!names[i].equals("-")) {
                DebugField field = DebugField.valueOf(names[i]);
                layout[i] = field;
                slots[field.ordinal()] = (byte) i;
            }
        }
    }

    public int code() {
        return code;
    }

    public int slotCount() {
        return layout.length;
    }

    public @Nullable DebugField field(int slot) {
        return layout[slot];
    }

    /** The place of a field among the slots, or -1 if this kind has none such. */
    public int slot(DebugField field) {
        return slots[field.ordinal()];
    }

    @Override
    public String toString() {
        return spelling;
    }
}
