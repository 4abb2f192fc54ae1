package dev.jisel.x86;

import static dev.jisel.isel.Shapes.*;
import static dev.jisel.mir.Opcode.*;

import dev.jisel.ir.AtomicOrdering;
import dev.jisel.isel.PatternTable;
import dev.jisel.isel.Shape;
import dev.jisel.mir.LLT;

/** The patterns for atomic operations. Loads and stores keep their order here, except a store with a later load. */
final class X86AtomicPatterns {
    private X86AtomicPatterns() {}

    static void add(PatternTable table, Shape address) {
        for (LLT type : X86Patterns.INTEGERS) {
            table.select(op(G_ATOMICRMW_XCHG, type, address, any(A))).as(SystemInstructions.XCHG.at(type.bits()), M, A);
            table.select(op(G_ATOMICRMW_ADD, type, address, any(A))).as(SystemInstructions.XADD.at(type.bits()), M, A);
            table.select(op(G_ATOMIC_CMPXCHG, type, address, any(A), any(B)))
                    .as(SystemInstructions.CMPXCHG.at(type.bits()), M, B, A);
        }
        table.select(op(G_FENCE, constant(AtomicOrdering.SEQ_CST.ordinal()))).as(SystemInstructions.MFENCE);
        table.select(op(G_FENCE)).as(MEMBARRIER.desc());
    }
}
