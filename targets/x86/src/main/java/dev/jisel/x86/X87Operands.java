package dev.jisel.x86;

import dev.jisel.irtranslator.AssemblyDialect;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.StackObject;

/** The x87 stack, as a place for the operands of inline assembly. */
record X87Operands(boolean intel) implements AssemblyDialect.RegisterStack {
    @Override
    public int capacity() {
        return 8;
    }

    @Override
    public int depth(String code) {
        return switch (code) {
            case "t", "{st}" -> 0;
            case "u" -> 1;
            case "f" -> ANYWHERE;
            default -> code.matches("\\{st\\([0-7]\\)}") ? code.charAt("{st(".length()) - '0' : NOWHERE;
        };
    }

    @Override
    public boolean holds(LLT type) {
        return type == LLT.F32 || type == LLT.F64 || type == LLT.F80;
    }

    @Override
    public String spell(int depth) {
        return (intel ? "st" : "%st") + (depth == 0 ? "" : "(" + depth + ")");
    }

    @Override
    public void push(CodeBuilder builder, StackObject from, LLT type) {
        builder.emit(X87Instructions.load(type), X86Addresses.inFrame(from, 0));
    }

    @Override
    public void pop(CodeBuilder builder, StackObject to, LLT type) {
        builder.emit(X87Instructions.store(type), X86Addresses.inFrame(to, 0));
    }

    @Override
    public void drop(CodeBuilder builder) {
        builder.emit(X87Instructions.FPOP);
    }
}
