package dev.jisel.ir;

import java.util.List;

/** The arguments and blocks of a function. The first block is the entry. The warnings are the module's. */
public record FunctionBody(
        Function function, List<Argument> arguments, List<BasicBlock> blocks, int valueCount, Warnings warnings) {
    public FunctionBody(Function function, List<Argument> arguments, List<BasicBlock> blocks, int valueCount) {
        this(function, arguments, blocks, valueCount, new Warnings());
    }
}
