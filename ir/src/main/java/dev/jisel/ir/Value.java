package dev.jisel.ir;

/** Anything that an instruction can have as an operand. */
public sealed interface Value permits LocalValue, BasicBlock, Constant, InlineAsm, Metadata {
    Type type();
}
