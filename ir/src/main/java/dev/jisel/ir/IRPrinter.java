package dev.jisel.ir;

import dev.jisel.ir.internal.InstructionPrinter;
import dev.jisel.ir.internal.ModulePrinter;

/** Writes the model as LLVM IR text, in ASCII. Values are named after their ids, and what the model drops is absent. */
public final class IRPrinter {
    private IRPrinter() {}

    /**
     * The whole module. Reading the text and printing it again gives the same text.
     *
     * @throws InputError if a function body is malformed
     */
    public static String print(IRModule module) {
        return new ModulePrinter(module).print();
    }

    /** One instruction, for a message or a trace. */
    public static String print(Instruction instruction) {
        return new InstructionPrinter().print(instruction);
    }
}
