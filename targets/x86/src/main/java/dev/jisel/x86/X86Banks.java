package dev.jisel.x86;

import static dev.jisel.isel.Shapes.A;
import static dev.jisel.isel.Shapes.M;
import static dev.jisel.isel.Shapes.any;
import static dev.jisel.isel.Shapes.load;
import static dev.jisel.isel.Shapes.op;
import static dev.jisel.isel.Shapes.reg;
import static dev.jisel.isel.Shapes.store;
import static dev.jisel.mir.LLT.F32;
import static dev.jisel.mir.LLT.F64;
import static dev.jisel.mir.LLT.F80;
import static dev.jisel.mir.LLT.S32;
import static dev.jisel.mir.Opcode.COPY;
import static dev.jisel.mir.Opcode.G_FABS;
import static dev.jisel.mir.Opcode.G_FADD;
import static dev.jisel.mir.Opcode.G_FCMP;
import static dev.jisel.mir.Opcode.G_FCONSTANT;
import static dev.jisel.mir.Opcode.G_FDIV;
import static dev.jisel.mir.Opcode.G_FMUL;
import static dev.jisel.mir.Opcode.G_FNEG;
import static dev.jisel.mir.Opcode.G_FPEXT;
import static dev.jisel.mir.Opcode.G_FPTOSI;
import static dev.jisel.mir.Opcode.G_FPTRUNC;
import static dev.jisel.mir.Opcode.G_FSQRT;
import static dev.jisel.mir.Opcode.G_FSUB;
import static dev.jisel.mir.Opcode.G_SELECT;
import static dev.jisel.mir.Opcode.G_SITOFP;
import static dev.jisel.x86.X86Registers.GPR;
import static dev.jisel.x86.X86Registers.VECR;
import static dev.jisel.x86.X86Registers.X87;

import dev.jisel.isel.PatternTable;
import dev.jisel.isel.Shape;
import dev.jisel.isel.Shapes;
import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.regbank.BankMappings;
import java.util.List;
import java.util.function.Predicate;

/** Floats in general registers, integers in XMM registers, and {@code x86_fp80} in the x87's: the mappings, and the first two's patterns. */
final class X86Banks {
    /** A move between the banks has the latency of two or three simple instructions. */
    private static final int COPY_COST = 2;

    private static final int THROUGH_MEMORY = 5;

    private X86Banks() {}

    static BankMappings mappings(X86Subtarget subtarget) {
        BankMappings table = new BankMappings();
        if (!subtarget.sse()) {
            return table;
        }
        for (LLT type : List.of(F32, F64)) {
            table.share(type.asScalar(), X86Registers.GR64, type, X86Registers.FR64, COPY_COST);
            table.forOp(G_FCONSTANT, type, 2).or(1, GPR);
            // At home, a comparison of floats gives a mask. Any other condition takes all three values through cmov.
            table.forOp(G_SELECT, type, 4)
                    .when(select -> select.reg(1).definedBy(G_FCMP) != null)
                    .or(2, GPR);
            table.forOp(G_SELECT, type, 2 + 3 * COPY_COST).or(2, GPR);
        }
        // The packed conversion to float could raise an exception for another lane. That to double is always exact.
        table.forOp(G_SITOFP, F64, 1 + COPY_COST)
                .when(conversion -> conversion.reg(1).type() == S32)
                .or(1, VECR, VECR);
        if (subtarget.x87()) {
            addX87(table);
        }
        return table;
    }

    /** At home, each operand and each result passes through memory. */
    private static void addX87(BankMappings table) {
        table.lodge(F80, VECR, X86Registers.FP80, THROUGH_MEMORY);
        table.forOp(G_FCONSTANT, F80, 1).or(1, X87);
        for (Opcode opcode : List.of(G_FADD, G_FSUB, G_FMUL, G_FDIV)) {
            table.forOp(opcode, F80, 1 + 3 * THROUGH_MEMORY).or(1, X87);
        }
        for (Opcode opcode : List.of(G_FNEG, G_FABS, G_FSQRT)) {
            table.forOp(opcode, F80, 1 + 2 * THROUGH_MEMORY).or(1, X87);
        }
        table.forOp(G_FPEXT, F80, 1 + THROUGH_MEMORY).or(1, X87);
        table.forOp(G_SITOFP, F80, 1 + THROUGH_MEMORY).or(1, X87);
        Predicate<Operation> fromX87 = operation -> operation.typeAt(1) == F80;
        table.forOp(G_FCMP, LLT.S1, 1 + 2 * THROUGH_MEMORY).when(fromX87).or(1, GPR, X87);
        for (LLT type : List.of(F32, F64)) {
            table.forOp(G_FPTRUNC, type, 1 + THROUGH_MEMORY).when(fromX87).or(1, VECR, X87);
            table.forOp(G_FPTOSI, type.asScalar(), 1 + THROUGH_MEMORY)
                    .when(fromX87)
                    .or(1, GPR, X87);
        }
    }

    static void addPatterns(PatternTable table, Shape address) {
        for (LLT type : List.of(F32, F64)) {
            LLT integer = type.asScalar();
            int bits = type.bits();
            table.select(op(COPY, type, any(A)).on(GPR)).as(SseInstructions.FROM_XMM.at(bits), A);
            table.select(op(COPY, integer, any(A)).on(VECR)).as(SseInstructions.TO_XMM.at(bits), A);
            table.select(load(type, address).on(GPR)).as(X86Instructions.MOV_RM.at(bits), M);
            table.select(load(integer, address).on(VECR)).as(SseInstructions.MOVS_RM.at(bits), M);
            table.select(store(type, op(G_FCONSTANT, X86Patterns.IMM32).on(GPR), address)
                            .on(GPR))
                    .as(X86Instructions.MOV_MI.at(bits), M, Shapes.K);
            table.select(store(type, any(A), address).on(GPR)).as(X86Instructions.MOV_MR.at(bits), M, A);
            table.select(store(integer, any(A), address).on(VECR)).as(SseInstructions.MOVS_MR.at(bits), M, A);
            table.select(op(G_FCONSTANT, type, any(A)).on(GPR))
                    .by(s -> s.emit(
                            bits == 32 || s.imm(A) == 0 ? X86Instructions.MOV32RI : X86Instructions.MOV64RI,
                            s.result(),
                            s.get(A)));
        }
        table.select(op(G_SITOFP, F64, reg(S32, A)).on(VECR, VECR)).as(PackedInstructions.get("cvtdq2pd"), A);
    }
}
