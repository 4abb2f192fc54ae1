package dev.jisel.ir;

/** The callee of an inline assembly call. */
public record InlineAsm(String template, String constraints, boolean sideEffects, boolean alignsStack, boolean intel)
        implements Value {
    @Override
    public Type type() {
        return PointerType.PTR;
    }
}
