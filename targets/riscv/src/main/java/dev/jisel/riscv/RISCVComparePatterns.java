package dev.jisel.riscv;

import static dev.jisel.ir.Condition.*;
import static dev.jisel.isel.Shapes.*;
import static dev.jisel.mir.Opcode.*;
import static dev.jisel.riscv.RISCVRegisters.ZERO;
import static dev.jisel.riscv.RISCVShapes.SIMM12;
import static dev.jisel.riscv.RISCVShapes.source;

import dev.jisel.ir.Condition;
import dev.jisel.isel.Capture;
import dev.jisel.isel.PatternTable;
import dev.jisel.isel.Selection;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Operation;
import dev.jisel.mir.RegisterBank;
import dev.jisel.mir.VReg;
import java.util.EnumMap;
import java.util.Map;
import java.util.Objects;

/** The patterns for integer comparisons, and for the branches and selects that use them. */
record RISCVComparePatterns(RISCVSubtarget subtarget, RISCVInstructions rows) {
    private static final Map<Condition, String> BRANCHES =
            new EnumMap<>(Map.of(EQ, "beq", NE, "bne", SLT, "blt", SGE, "bge", ULT, "bltu", UGE, "bgeu"));

    void add(PatternTable table, RegisterBank integers) {
        RISCVRow slt = rows.get("slt");
        RISCVRow sltu = rows.get("sltu");
        table.select(op(G_ICMP, condition(SLT), any(A), SIMM12)).as(rows.get("slti"), A, K);
        table.select(op(G_ICMP, condition(ULT), any(A), SIMM12)).as(rows.get("sltiu"), A, K);
        table.select(op(G_ICMP, condition(SLT), source(A), source(B))).as(slt, A, B);
        table.select(op(G_ICMP, condition(SGT), source(A), source(B))).as(slt, B, A);
        table.select(op(G_ICMP, condition(ULT), source(A), source(B))).as(sltu, A, B);
        table.select(op(G_ICMP, condition(UGT), source(A), source(B))).as(sltu, B, A);
        table.select(op(G_ICMP, condition(SGE), any(A), SIMM12)).by(s -> not(s, rows.get("slti"), A, K));
        table.select(op(G_ICMP, condition(SGE), source(A), source(B))).by(s -> not(s, slt, A, B));
        table.select(op(G_ICMP, condition(SLE), source(A), source(B))).by(s -> not(s, slt, B, A));
        table.select(op(G_ICMP, condition(UGE), source(A), source(B))).by(s -> not(s, sltu, A, B));
        table.select(op(G_ICMP, condition(ULE), source(A), source(B))).by(s -> not(s, sltu, B, A));

        table.select(op(G_ICMP, condition(EQ), any(A), source(B)))
                .by(s -> s.emit(rows.get("sltiu"), s.result(), difference(s, s.get(A), s.get(B)), Imm.of(1)));
        table.select(op(G_ICMP, condition(NE), any(A), source(B)))
                .by(s -> s.emit(sltu, s.result(), ZERO, difference(s, s.get(A), s.get(B))));
        table.select(op(
                        G_BRCOND,
                        op(G_ICMP, condition(EQ, NE), op(G_AND, any(A), RISCVShapes.FIELD), constant(0)),
                        any(C)))
                .by(this::branchOnField);
        BRANCHES.forEach((condition, name) -> branch(table, condition, name));
        table.select(op(G_BRCOND, any(A), any(C))).by(s -> s.emit(rows.get("bne"), s.get(A), ZERO, s.get(C)));
        table.select(op(G_SELECT).on(integers))
                .by(subtarget.has("zicond") ? this::selectByZeroing : s -> select(s, ".mv"));
        table.select(op(G_SELECT)).by(s -> select(s, ".fmv"));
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

    private MachineOperand difference(Selection s, MachineOperand left, MachineOperand right) {
        return right == ZERO ? left : s.compute(rows.get("xor"), left, right);
    }

    /** Starts from one value, and branches over a move of the other. */
    private void select(Selection s, String move) {
        Operation comparison = s.definition(s.root().reg(1), G_ICMP);
        boolean repeats = comparison != null && s.isNear(comparison);
        Condition condition = comparison != null && repeats ? comparison.condition(1) : NE;
        MachineOperand left = comparison != null && repeats
                ? RISCVShapes.orZero(s, comparison.operand(2))
                : s.root().operand(1);
        MachineOperand right = comparison != null && repeats ? RISCVShapes.orZero(s, comparison.operand(3)) : ZERO;
        // The result takes the place of a value that dies here, and zero is moved for free.
        int kept = RISCVShapes.orZero(s, s.root().operand(3)) != ZERO
                        && (RISCVShapes.orZero(s, s.root().operand(2)) == ZERO
                                || s.root().reg(2).useCount() > s.root().reg(3).useCount())
                ? 3
                : 2;
        condition = kept == 2 ? condition : condition.inverse();
        boolean swap = !BRANCHES.containsKey(condition);
        s.emit(
                rows.get(BRANCHES.get(swap ? condition.swapped() : condition) + move),
                s.result(),
                s.root().operand(kept),
                RISCVShapes.orZero(s, s.root().operand(5 - kept)),
                swap ? right : left,
                swap ? left : right);
    }

    /** Zeroes the value that is not chosen. A test for equality needs no boolean, since any value but zero counts as true. */
    private void selectByZeroing(Selection s) {
        MachineOperand test = s.root().operand(1);
        int ifNonzero = 2;
        Operation comparison = s.definition(test, G_ICMP);
        if (comparison != null
                && s.isNear(comparison)
                && comparison.condition(1).isEquality()) {
            test = difference(s, comparison.operand(2), RISCVShapes.orZero(s, comparison.operand(3)));
            ifNonzero = comparison.condition(1) == NE ? 2 : 3;
        }
        MachineOperand first = RISCVShapes.orZero(s, s.root().operand(ifNonzero));
        MachineOperand second = RISCVShapes.orZero(s, s.root().operand(5 - ifNonzero));
        RISCVRow keepIfNonzero = rows.get("czero.eqz");
        RISCVRow keepIfZero = rows.get("czero.nez");
        if (second == ZERO) {
            s.emit(keepIfNonzero, s.result(), first, test);
        } else if (first == ZERO) {
            s.emit(keepIfZero, s.result(), second, test);
        } else {
            s.emit(
                    rows.get("or"),
                    s.result(),
                    s.compute(keepIfNonzero, first, test),
                    s.compute(keepIfZero, second, test));
        }
    }

    /** Shifts out the bits on both sides of a mask that is one run of ones, which is shorter than to build it. */
    private void branchOnField(Selection s) {
        long mask = s.imm(K);
        int xlen = subtarget.xlen();
        int above = Long.numberOfLeadingZeros(mask) - (64 - xlen);
        boolean onZero = Objects.requireNonNull(s.root().reg(0).definition()).condition(1) == EQ;
        VReg top = above == 0 ? s.reg(A) : s.compute(rows.get("slli"), s.get(A), Imm.of(above));
        if (Long.bitCount(mask) == 1) {
            s.emit(rows.get(onZero ? "bge" : "blt"), top, ZERO, s.get(C));
            return;
        }
        s.emit(
                rows.get(onZero ? "beq" : "bne"),
                (mask & 1) != 0 ? top : s.compute(rows.get("srli"), top, Imm.of((long) xlen - Long.bitCount(mask))),
                ZERO,
                s.get(C));
    }
}
