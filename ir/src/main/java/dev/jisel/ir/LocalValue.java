package dev.jisel.ir;

/** An argument or the result of an instruction. */
public sealed interface LocalValue extends Value permits Argument, Instruction {
    /** A dense number below {@link FunctionBody#valueCount()}: arguments first, then all instructions in order. */
    int id();
}
