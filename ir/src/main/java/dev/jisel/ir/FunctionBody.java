package dev.jisel.ir;

import dev.jisel.ir.internal.debug.BodyDebugInfo;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The arguments and blocks of a function. The first block is the entry. The warnings are the module's. */
public record FunctionBody(
        Function function,
        List<Argument> arguments,
        List<BasicBlock> blocks,
        int valueCount,
        Warnings warnings,
        @Nullable BodyDebugInfo debug) {
    public FunctionBody(
            Function function, List<Argument> arguments, List<BasicBlock> blocks, int valueCount, Warnings warnings) {
        this(function, arguments, blocks, valueCount, warnings, null);
    }

    public FunctionBody(Function function, List<Argument> arguments, List<BasicBlock> blocks, int valueCount) {
        this(function, arguments, blocks, valueCount, new Warnings());
    }
}
