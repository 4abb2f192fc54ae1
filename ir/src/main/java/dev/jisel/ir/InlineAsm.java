package dev.jisel.ir;

/** The callee of an inline assembly call. */
public record InlineAsm(String template, String constraints, boolean sideEffects) implements Value {
    @Override
    public Type type() {
        return PointerType.PTR;
    }
}
