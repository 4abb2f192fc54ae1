package dev.jisel.ir;

import java.util.List;

/** The arguments and blocks of a function. The first block is the entry. */
public record FunctionBody(Function function, List<Argument> arguments, List<BasicBlock> blocks, int valueCount) {}
