package dev.jisel.ir;

import org.jspecify.annotations.Nullable;

/** A global variable or constant. */
public final class GlobalVariable extends GlobalValue {
    private final Header header;
    private final Type valueType;
    private final boolean constant;
    private @Nullable Constant initializer;
    private @Nullable String codeModel;

    public GlobalVariable(Header header, Type valueType, boolean constant) {
        this.header = header;
        this.valueType = valueType;
        this.constant = constant;
    }

    @Override
    public Header header() {
        return header;
    }

    public Type valueType() {
        return valueType;
    }

    public boolean isConstant() {
        return constant;
    }

    public @Nullable Constant initializer() {
        return initializer;
    }

    public void setInitializer(Constant initializer) {
        this.initializer = initializer;
    }

    /** The variable's own {@code code_model}, such as {@code small} or {@code large}, if it states one. */
    public @Nullable String codeModel() {
        return codeModel;
    }

    public void setCodeModel(@Nullable String codeModel) {
        this.codeModel = codeModel;
    }

    @Override
    public boolean isDeclaration() {
        return initializer == null || header.linkage() == Linkage.AVAILABLE_EXTERNALLY;
    }
}
