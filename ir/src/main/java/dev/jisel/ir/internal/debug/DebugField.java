package dev.jisel.ir.internal.debug;

/** A field of a {@link DebugNode}, with its name in text. */
public enum DebugField {
    ALIGN("align", Form.NUMBER),
    ARGUMENT("arg", Form.NUMBER),
    ATOM_GROUP("atomGroup", Form.NUMBER),
    ATOM_RANK("atomRank", Form.NUMBER),
    BASE_TYPE("baseType", Form.METADATA),
    CHECKSUM("checksum", Form.METADATA),
    CHECKSUM_KIND("checksumkind", Form.NUMBER),
    COLUMN("column", Form.NUMBER),
    COMMAND_LINE("flags", Form.METADATA),
    CONTAINING_TYPE("containingType", Form.METADATA),
    CONVENTION("cc", Form.NUMBER),
    COUNT("count", Form.SIZE),
    DECLARATION("declaration", Form.METADATA),
    DEFAULTED("defaulted", Form.BOOLEAN),
    DIRECTORY("directory", Form.METADATA),
    DISCRIMINANT("discriminator", Form.METADATA),
    DISCRIMINATOR("discriminator", Form.NUMBER),
    ELEMENTS("elements", Form.METADATA),
    EMISSION_KIND("emissionKind", Form.NUMBER),
    ENCODING("encoding", Form.NUMBER),
    ENTITY("entity", Form.METADATA),
    ENUMS("enums", Form.METADATA),
    EXPORTS_SYMBOLS("exportSymbols", Form.BOOLEAN),
    EXPRESSION("expr", Form.METADATA),
    EXTRA_DATA("extraData", Form.METADATA),
    FILE("file", Form.METADATA),
    FILE_NAME("filename", Form.METADATA),
    FLAGS("flags", Form.NUMBER),
    GLOBALS("globals", Form.METADATA),
    IDENTIFIER("identifier", Form.METADATA),
    IMPORTS("imports", Form.METADATA),
    INLINED_AT("inlinedAt", Form.METADATA),
    IS_DEFINITION("isDefinition", Form.BOOLEAN),
    IS_LOCAL("isLocal", Form.BOOLEAN),
    IS_OPTIMIZED("isOptimized", Form.BOOLEAN),
    IS_UNSIGNED("isUnsigned", Form.BOOLEAN),
    KEY_INSTRUCTIONS("keyInstructions", Form.BOOLEAN),
    LANGUAGE("language", Form.NUMBER),
    LINE("line", Form.NUMBER),
    LINKAGE_NAME("linkageName", Form.METADATA),
    LOWER_BOUND("lowerBound", Form.SIZE),
    MACROS("macros", Form.METADATA),
    NAME("name", Form.METADATA),
    NAME_TABLE_KIND("nameTableKind", Form.NUMBER),
    OFFSET("offset", Form.SIZE),
    PRODUCER("producer", Form.METADATA),
    RETAINED_NODES("retainedNodes", Form.METADATA),
    RETAINED_TYPES("retainedTypes", Form.METADATA),
    SCOPE("scope", Form.METADATA),
    SCOPE_LINE("scopeLine", Form.NUMBER),
    SIZE("size", Form.SIZE),
    SPLIT_FILE_NAME("splitDebugFilename", Form.METADATA),
    SUBPROGRAM_FLAGS("spFlags", Form.NUMBER),
    TAG("tag", Form.NUMBER),
    TEMPLATE_PARAMETERS("templateParams", Form.METADATA),
    TYPE("type", Form.METADATA),
    TYPES("types", Form.METADATA),
    UNIT("unit", Form.METADATA),
    UPPER_BOUND("upperBound", Form.SIZE),
    VALUE("value", Form.METADATA),
    VARIABLE("var", Form.METADATA),
    VIRTUAL_INDEX("virtualIndex", Form.NUMBER),
    VTABLE_HOLDER("vtableHolder", Form.METADATA);

    /** What a field holds. */
    public enum Form {
        NUMBER,
        BOOLEAN,
        /** A string, a node, a constant or an enumerator's number. */
        METADATA,
        /** A number, or the node that computes it. */
        SIZE
    }

    public final Form form;
    private final String spelling;

    DebugField(String spelling, Form form) {
        this.spelling = spelling;
        this.form = form;
    }

    @Override
    public String toString() {
        return spelling;
    }
}
