package dev.jisel.riscv;

import static dev.jisel.ir.Condition.*;
import static dev.jisel.isel.Shapes.*;
import static dev.jisel.mir.Opcode.*;
import static dev.jisel.riscv.RISCVPatterns.SIMM12;
import static dev.jisel.riscv.RISCVPatterns.source;
import static dev.jisel.riscv.RISCVRegisters.ZERO;

import dev.jisel.ir.Condition;
import dev.jisel.isel.Capture;
import dev.jisel.isel.PatternTable;
import dev.jisel.isel.Selection;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.VReg;

/** The patterns for integer comparisons, and for the branches and selects that use them. */
record RISCVComparePatterns(RISCVInstructions rows) {
    void add(PatternTable table) {
        RISCVRow slt = rows.get("slt");
        RISCVRow sltu = rows.get("sltu");
        table.select(op(G_ICMP, condition(SLT), any(A), SIMM12)).as(rows.get("slti"), A, K);
        table.select(op(G_ICMP, condition(ULT), any(A), SIMM12)).as(rows.get("sltiu"), A, K);
        table.select(op(G_ICMP, condition(SLT), source(A), source(B))).as(slt, A, B);
        table.select(op(G_ICMP, condition(SGT), source(A), source(B))).as(slt, B, A);
        table.select(op(G_ICMP, condition(ULT), source(A), source(B))).as(sltu, A, B);
        table.select(op(G_ICMP, condition(UGT), source(A), source(B))).as(sltu, B, A);
        table.select(op(G_ICMP, condition(SGE), source(A), source(B))).by(s -> not(s, slt, A, B));
        table.select(op(G_ICMP, condition(SLE), source(A), source(B))).by(s -> not(s, slt, B, A));
        table.select(op(G_ICMP, condition(UGE), source(A), source(B))).by(s -> not(s, sltu, A, B));
        table.select(op(G_ICMP, condition(ULE), source(A), source(B))).by(s -> not(s, sltu, B, A));
        table.select(op(G_ICMP, condition(EQ), any(A), source(B)))
                .by(s -> s.emit(rows.get("sltiu"), s.result(), difference(s), Imm.of(1)));
        table.select(op(G_ICMP, condition(NE), any(A), source(B)))
                .by(s -> s.emit(sltu, s.result(), ZERO, difference(s)));
        branch(table, EQ, "beq");
        branch(table, NE, "bne");
        branch(table, SLT, "blt");
        branch(table, SGE, "bge");
        branch(table, ULT, "bltu");
        branch(table, UGE, "bgeu");
        table.select(op(G_BRCOND, any(A), any(C))).by(s -> s.emit(rows.get("bne"), s.get(A), ZERO, s.get(C)));
        table.select(op(G_SELECT, any(C), any(A), constant(0)))
                .by(s -> s.emit(rows.get("and"), s.result(), s.get(A), mask(s)));
        table.select(op(G_SELECT, any(C), source(A), any(B)))
                .by(s -> s.emit(
                        rows.get("xor"), s.result(), s.get(B), s.compute(rows.get("and"), difference(s), mask(s))));
    }

    private void branch(PatternTable table, Condition condition, String name) {
        table.select(op(G_BRCOND, op(G_ICMP, condition(condition), source(A), source(B)), any(C)))
                .as(rows.get(name), A, B, C);
        if (!condition.isEquality()) {
            table.select(op(G_BRCOND, op(G_ICMP, condition(condition.swapped()), source(A), source(B)), any(C)))
                    .as(rows.get(name), B, A, C);
        }
    }

    private void not(Selection s, RISCVRow less, Capture left, Capture right) {
        s.emit(rows.get("xori"), s.result(), s.compute(less, s.get(left), s.get(right)), Imm.of(1));
    }

    private MachineOperand difference(Selection s) {
        return s.get(B) == ZERO ? s.get(A) : s.compute(rows.get("xor"), s.get(A), s.get(B));
    }

    private VReg mask(Selection s) {
        return s.compute(rows.get("sub"), ZERO, s.get(C));
    }
}
