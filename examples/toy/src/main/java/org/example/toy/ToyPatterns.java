package org.example.toy;

import static dev.jisel.isel.Shapes.*;
import static dev.jisel.mir.LLT.S32;
import static dev.jisel.mir.Opcode.*;
import static org.example.toy.ToyInstructions.*;
import static org.example.toy.ToyLegalizerInfo.POINTER;
import static org.example.toy.ToyRegisters.SP;
import static org.example.toy.ToyRegisters.ZERO;

import dev.jisel.ir.Condition;
import dev.jisel.isel.Capture;
import dev.jisel.isel.OperationShape;
import dev.jisel.isel.PatternTable;
import dev.jisel.isel.Selection;
import dev.jisel.isel.Shape;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.VReg;

/** The instructions for each legal operation. The first pattern that matches wins, with either selector. */
final class ToyPatterns {
    private static final Shape SMALL = constant(-2048, 2047, K);
    private static final Shape ADDRESS = address(-2048, 2047, M);

    private ToyPatterns() {}

    static PatternTable create() {
        PatternTable table = new PatternTable();
        values(table);
        arithmetic(table);
        comparisons(table);
        memory(table);
        control(table);
        return table;
    }

    private static void values(PatternTable table) {
        table.select(op(G_CONSTANT, SMALL)).by(s -> s.emit(ADDI, s.result(), ZERO, s.get(K)));
        table.select(op(G_CONSTANT, any(K))).as(LI, K);
        table.select(op(G_GLOBAL_VALUE, any(A))).as(LI, A);
        table.select(op(G_FRAME_INDEX, any(A))).by(s -> s.emit(ADDI, s.result(), s.get(A), Imm.of(0)));
        table.select(op(G_PTRTOINT, any(A))).asCopyOf(A);
        table.select(op(G_INTTOPTR, any(A))).asCopyOf(A);
        table.select(op(G_STACKSAVE)).by(s -> s.emit(ADDI, s.result(), SP, Imm.of(0)));
        table.select(op(G_STACKRESTORE, any(A))).by(s -> s.emit(ADDI, SP, s.get(A), Imm.of(0)));
    }

    private static void arithmetic(PatternTable table) {
        table.select(op(G_ADD, any(A), SMALL)).as(ADDI, A, K);
        table.select(op(G_ADD, any(A), any(B))).as(ADD, A, B);
        table.select(op(G_PTR_ADD, any(A), any(B))).as(ADD, A, B);
        table.select(op(G_SUB, any(A), any(B))).as(SUB, A, B);
        table.select(op(G_AND, any(A), any(B))).as(AND, A, B);
        table.select(op(G_OR, any(A), any(B))).as(OR, A, B);
        table.select(op(G_XOR, any(A), any(B))).as(XOR, A, B);
        table.select(op(G_SHL, any(A), any(B))).as(SLL, A, B);
        table.select(op(G_LSHR, any(A), any(B))).as(SRL, A, B);
        table.select(op(G_ASHR, any(A), any(B))).as(SRA, A, B);
    }

    /** The processor has no flags. A comparison leaves 0 or 1 in a register. */
    private static void comparisons(PatternTable table) {
        table.select(compare(Condition.EQ)).by(s -> s.emit(SLTIU, s.result(), difference(s), Imm.of(1)));
        table.select(compare(Condition.NE)).by(s -> s.emit(SLTU, s.result(), ZERO, difference(s)));
        order(table, Condition.SLT, SLT, A, B);
        order(table, Condition.SGT, SLT, B, A);
        order(table, Condition.ULT, SLTU, A, B);
        order(table, Condition.UGT, SLTU, B, A);
    }

    private static OperationShape compare(Condition test) {
        return op(G_ICMP, condition(test), any(A), any(B));
    }

    private static VReg difference(Selection s) {
        return s.compute(XOR, s.get(A), s.get(B));
    }

    /** Adds a test that holds if one operand is less than the other, and its inverse. */
    private static void order(PatternTable table, Condition test, InstrDesc less, Capture low, Capture high) {
        table.select(compare(test)).as(less, low, high);
        table.select(compare(test.inverse()))
                .by(s -> s.emit(XORI, s.result(), s.compute(less, s.get(low), s.get(high)), Imm.of(1)));
    }

    private static void memory(PatternTable table) {
        accesses(table, S32, 1, LBU, LB, SB);
        accesses(table, S32, 2, LHU, LH, SH);
        accesses(table, S32, 4, LW, LW, SW);
        accesses(table, POINTER, 4, LW, LW, SW);
        table.select(op(G_FENCE)).as(FENCE);
    }

    private static void accesses(
            PatternTable table, LLT type, int bytes, InstrDesc unsigned, InstrDesc signed, InstrDesc store) {
        table.select(access(G_LOAD, type, bytes, ADDRESS)).as(unsigned, M);
        table.select(access(G_ZEXTLOAD, type, bytes, ADDRESS)).as(unsigned, M);
        table.select(access(G_SEXTLOAD, type, bytes, ADDRESS)).as(signed, M);
        table.select(access(G_STORE, type, bytes, any(A), ADDRESS)).as(store, A, M);
    }

    private static void control(PatternTable table) {
        table.select(op(G_BR, any(A))).as(J, A);
        table.select(op(G_BRCOND, any(A), any(B))).by(s -> s.emit(BNE, s.get(A), ZERO, s.get(B)));
        table.select(op(G_BRINDIRECT, any(A))).as(JR, A);
        table.select(op(G_CALL)).by(s -> s.emitCall(CALL, CALLR, ""));
        table.select(op(G_TAIL_CALL)).by(s -> s.emitCall(TAIL, TAILR, ""));
        table.select(op(G_RETURN)).by(s -> s.emit(RET, s.root().operands()));
        table.select(op(G_TRAP)).as(EBREAK);
        table.select(op(G_DEBUGTRAP)).as(EBREAK);
    }
}
