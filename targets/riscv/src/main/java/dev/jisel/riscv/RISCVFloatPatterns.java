package dev.jisel.riscv;

import static dev.jisel.isel.Shapes.*;
import static dev.jisel.mir.Opcode.*;

import dev.jisel.ir.Condition;
import dev.jisel.isel.PatternTable;
import dev.jisel.isel.Selection;
import dev.jisel.isel.Shapes;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.RegisterBank;
import dev.jisel.mir.VReg;
import dev.jisel.regbank.BankMappings;

/** The patterns for one float type. A {@code float} is NaN-boxed by the instructions that put it in a register. */
record RISCVFloatPatterns(RISCVSubtarget subtarget, RISCVInstructions rows, LLT type) {
    private String precision() {
        return RISCVInstructions.precision(type);
    }

    private RISCVRow row(String name) {
        return rows.get(name + "." + precision());
    }

    /** A float with the size of an integer register type can be loaded, selected and stored in either bank, and so can the integer of its size. */
    static BankMappings mappings(RISCVSubtarget subtarget, RISCVRegisters registers) {
        BankMappings table = new BankMappings();
        for (LLT type : subtarget.floats()) {
            if (subtarget.integers().contains(type.asScalar())) {
                table.share(type.asScalar(), registers.gpr, type, registers.fpr, 2);
                table.forOp(Opcode.G_SELECT, type, 2).or(2, registers.gpr.bank());
            }
        }
        return table;
    }

    void add(PatternTable table, RISCVRegisters registers) {
        if (subtarget.computedFloats().contains(type)) {
            arithmetic(table);
        }
        moves(table, registers);
    }

    private void arithmetic(PatternTable table) {
        table.select(op(G_FADD, type, any(A), any(B))).as(row("fadd"), A, B);
        table.select(op(G_FSUB, type, any(A), any(B))).as(row("fsub"), A, B);
        table.select(op(G_FMUL, type, any(A), any(B))).as(row("fmul"), A, B);
        table.select(op(G_FDIV, type, any(A), any(B))).as(row("fdiv"), A, B);
        table.select(op(G_FMA, type, any(A), any(B), any(C))).as(row("fmadd"), A, B, C);
        table.select(op(G_FSQRT, type, any(A))).as(row("fsqrt"), A);
        table.select(op(G_FNEG, type, any(A))).as(row("fsgnjn"), A, A);
        table.select(op(G_FABS, type, any(A))).as(row("fsgnjx"), A, A);
        table.select(op(G_FCOPYSIGN, type, any(A), any(B))).as(row("fsgnj"), A, B);
        table.select(op(G_FCMP, any(C), reg(type, A), any(B))).by(this::compare);
        for (LLT integer : subtarget.integers()) {
            String width = integer == LLT.S32 ? "w" : "l";
            table.select(op(G_SITOFP, type, reg(integer, A))).as(rows.get("fcvt." + precision() + "." + width), A);
            table.select(op(G_UITOFP, type, reg(integer, A)))
                    .as(rows.get("fcvt." + precision() + "." + width + "u"), A);
            table.select(op(G_FPTOSI, integer, reg(type, A))).as(row("fcvt." + width), A);
            table.select(op(G_FPTOUI, integer, reg(type, A))).as(row("fcvt." + width + "u"), A);
        }
    }

    private void moves(PatternTable table, RISCVRegisters registers) {
        if (subtarget.integers().contains(type.asScalar())) {
            char width = RISCVInstructions.width(type.bytes());
            table.select(op(COPY, type, RISCVShapes.source(A))).as(rows.get("fmv." + width + ".x"), A);
            table.select(op(COPY, type.asScalar(), any(A))).as(rows.get("fmv.x." + width), A);
            addAway(table, type, registers.gpr.bank(), false, rows.get("fmv.x." + width));
            addAway(table, type.asScalar(), registers.fpr.bank(), true, rows.get("fmv." + width + ".x"));
        }
        for (LLT from : subtarget.floats()) {
            if (from != type) {
                table.select(op(from.bits() < type.bits() ? G_FPEXT : G_FPTRUNC, type, reg(from, A)))
                        .as(rows.get("fcvt." + precision() + "." + RISCVInstructions.precision(from)), A);
            }
        }
    }

    private void addAway(PatternTable table, LLT guest, RegisterBank bank, boolean floating, RISCVRow arrival) {
        table.select(op(COPY, guest, RISCVShapes.source(A)).on(bank)).as(arrival, A);
        table.select(Shapes.load(guest, RISCVShapes.ADDRESS).on(bank)).as(rows.load(floating, guest.bytes()), Shapes.M);
        table.select(Shapes.store(guest, any(A), RISCVShapes.ADDRESS).on(bank))
                .as(rows.store(floating, guest.bytes()), A, Shapes.M);
    }

    /** The instructions are false for a NaN, so a condition that is true for one is the inverse of one that is not. */
    private void compare(Selection s) {
        Condition wanted = s.root().condition(1);
        boolean unordered = (wanted.outcomes() & Condition.F_UNO.outcomes()) != 0;
        MachineOperand left = s.get(A);
        MachineOperand right = s.get(B);
        VReg ordered = switch (unordered ? wanted.inverse() : wanted) {
            case F_OEQ -> s.compute(row("feq"), left, right);
            case F_OLT -> s.compute(row("flt"), left, right);
            case F_OLE -> s.compute(row("fle"), left, right);
            case F_OGT -> s.compute(row("flt"), right, left);
            case F_OGE -> s.compute(row("fle"), right, left);
            case F_ONE ->
                s.compute(rows.get("or"), s.compute(row("flt"), left, right), s.compute(row("flt"), right, left));
            default ->
                s.compute(rows.get("and"), s.compute(row("feq"), left, left), s.compute(row("feq"), right, right));
        };
        if (unordered) {
            s.emit(rows.get("xori"), s.result(), ordered, MachineOperand.Imm.of(1));
        } else {
            s.alias(s.result(), ordered);
        }
    }
}
