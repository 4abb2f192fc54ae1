package dev.jisel.ir.internal.debug;

import dev.jisel.ir.Instruction;
import dev.jisel.ir.IntType;
import dev.jisel.ir.PointerType;

/** Says which results a debugger can work out from their operands, where the code keeps them nowhere. */
public final class Recomputation {
    /** Each step may double the length of an expression. */
    public static final int MOST_STEPS = 3;

    private Recomputation() {}

    public static boolean isPossible(Instruction instruction) {
        return switch (instruction.kind()) {
            case ADD, SUB, MUL, SHL, LSHR, ASHR, AND, OR, XOR, TRUNC, ZEXT, SEXT, PTRTOINT, INTTOPTR, GETELEMENTPTR ->
                instruction.type() instanceof IntType || instruction.type() instanceof PointerType;
            default -> false;
        };
    }
}
