package dev.jisel.ir.internal;

/** The kinds of thing that the {@link SupportTable} has rows for. */
public enum Subject {
    /** An attribute that is about the body of a function. */
    FUNCTION("function attribute"),
    /** An attribute that is about the calls of a function. It may stand at the function or at a call. */
    CALL("call attribute"),
    PARAMETER("attribute"),
    /** An attribute of a parameter or of a result. */
    VALUE("attribute"),
    /** As {@link #FUNCTION}, in quotes. */
    STRING("function attribute"),
    /** As {@link #CALL}, in quotes. */
    CALL_STRING("call attribute"),
    VARIABLE_STRING("variable attribute"),
    LINKAGE("linkage"),
    PROPERTY("property"),
    MODULE_FLAG("module flag"),
    NAMED_METADATA("named metadata"),
    ATTACHMENT("attachment"),
    BUNDLE("operand bundle");

    private final String words;

    Subject(String words) {
        this.words = words;
    }

    @Override
    public String toString() {
        return words;
    }
}
