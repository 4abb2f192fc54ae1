package dev.jisel.ir.internal;

/** The kinds of token, each with the words that a message uses for it. */
public enum Token {
    END("the end of the file"),
    WORD("a keyword"),
    LABEL("a label"),
    LOCAL("a local name"),
    GLOBAL("a global name"),
    COMDAT("a comdat name"),
    METADATA("a metadata name"),
    GROUP("an attribute group"),
    SUMMARY("a summary entry"),
    INTEGER("an integer"),
    FLOAT("a floating-point number"),
    STRING("a string"),
    BANG("'!'"),
    COMMA("','"),
    EQUALS("'='"),
    STAR("'*'"),
    BAR("'|'"),
    OPEN_PAREN("'('"),
    CLOSE_PAREN("')'"),
    OPEN_BRACKET("'['"),
    CLOSE_BRACKET("']'"),
    OPEN_BRACE("'{'"),
    CLOSE_BRACE("'}'"),
    LESS("'<'"),
    GREATER("'>'");

    final String description;

    Token(String description) {
        this.description = description;
    }
}
