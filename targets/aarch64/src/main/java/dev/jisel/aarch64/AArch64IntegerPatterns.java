package dev.jisel.aarch64;

import static dev.jisel.aarch64.AArch64Instructions.*;
import static dev.jisel.aarch64.AArch64LegalizerInfo.P0;
import static dev.jisel.aarch64.AArch64LegalizerInfo.WORDS;
import static dev.jisel.aarch64.AArch64Registers.ZR;
import static dev.jisel.aarch64.AArch64Shapes.*;
import static dev.jisel.isel.Shapes.*;
import static dev.jisel.mir.LLT.S32;
import static dev.jisel.mir.LLT.S64;
import static dev.jisel.mir.Opcode.*;

import dev.jisel.isel.OperationShape;
import dev.jisel.isel.PatternTable;
import dev.jisel.isel.Shape;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import java.util.function.BiFunction;

/** The patterns for arithmetic on integers and pointers. */
record AArch64IntegerPatterns(PatternTable table, LLT type) {
    static void add(PatternTable table) {
        BitField.addPatterns(table);
        table.select(op(G_ANYEXT, any(A))).asCopyOf(A);
        table.select(op(G_TRUNC, any(A))).asCopyOf(A);
        table.select(op(G_ZEXT, WRITTEN_AS_WORD)).asCopyOf(A);
        table.select(op(G_ZEXT, any(A))).as(MOV.at(S32), A);
        table.select(op(G_SEXT, any(A))).as(AArch64Instructions.SXTW, A);
        table.select(op(G_SMULH, S64, any(A), any(B))).as(SMULH, A, B);
        table.select(op(G_UMULH, S64, any(A), any(B))).as(UMULH, A, B);
        table.select(op(G_BSWAP, S32, any(A))).as(REV_W, A);
        table.select(op(G_BSWAP, S64, any(A))).as(REV_X, A);
        longProducts(table, UXTW, UMADDL);
        longProducts(table, AArch64Shapes.SXTW, SMADDL);
        new AArch64IntegerPatterns(table, P0).sums(G_PTR_ADD);
        for (LLT type : WORDS) {
            AArch64IntegerPatterns patterns = new AArch64IntegerPatterns(table, type);
            patterns.sums(G_ADD);
            patterns.arithmetic();
            patterns.logic();
            patterns.shifts();
        }
    }

    private static void longProducts(PatternTable table, int extension, AArch64Row row) {
        OperationShape product =
                op(G_MUL, S64, new AArch64Shapes.Factor(extension, A), new AArch64Shapes.Factor(extension, B));
        table.select(product).by(s -> s.emit(row, s.result(), s.get(A), s.get(B), ZR));
        table.select(op(G_ADD, S64, any(C), product)).as(row, A, B, C);
        table.select(op(G_PTR_ADD, P0, any(C), product)).as(row, A, B, C);
    }

    /** The patterns for each form of an instruction. The root is made of the shapes of its two operands. */
    static void forms(PatternTable table, Binary forms, LLT type, BiFunction<Shape, Shape, OperationShape> root) {
        table.select(root.apply(any(A), forms.extended() == null ? LOGICAL : ARITHMETIC))
                .as(forms.immediate().at(type), A, K);
        if (forms.extended() != null) {
            table.select(root.apply(any(A), EXTENDED)).as(forms.extended().at(type), A, B);
        }
        table.select(root.apply(source(A), SHIFTED)).as(forms.shifted().at(type), A, B);
        table.select(root.apply(source(A), any(B))).as(forms.register().at(type), A, B);
    }

    private void forms(Opcode opcode, Binary forms) {
        forms(table, forms, type, (left, right) -> op(opcode, type, left, right));
    }

    private void sums(Opcode opcode) {
        table.select(op(opcode, type, any(A), NEGATED)).as(SUB.immediate().at(type), A, K);
        table.select(op(opcode, type, any(C), op(G_MUL, any(A), any(B)))).as(MADD.at(type), A, B, C);
        table.select(op(opcode, type, any(A), op(G_SUB, constant(0), any(B))))
                .as(SUB.register().at(type), A, B);
        forms(opcode, ADD);
    }

    private void arithmetic() {
        table.select(op(G_SUB, type, source(C), op(G_MUL, any(A), any(B)))).as(MSUB.at(type), A, B, C);
        forms(G_SUB, SUB);
        table.select(op(G_MUL, type, any(A), any(B))).as(MUL.at(type), A, B);
        table.select(op(G_SDIV, type, any(A), any(B))).as(SDIV.at(type), A, B);
        table.select(op(G_UDIV, type, any(A), any(B))).as(UDIV.at(type), A, B);
    }

    private void logic() {
        Shape inverted = op(G_XOR, any(B), constant(-1));
        table.select(op(G_AND, type, any(A), inverted)).as(BIC.at(type), A, B);
        table.select(op(G_OR, type, any(A), inverted)).as(ORN.at(type), A, B);
        table.select(op(G_XOR, type, any(A), inverted)).as(EON.at(type), A, B);
        table.select(op(G_XOR, type, any(B), constant(-1))).as(MVN.at(type), B);
        Shape rest = (amount, s) -> is(s, amount, type.bits() - s.imm(K)) || s.decline(amount, "does not complete", K);
        table.select(op(G_OR, type, op(G_LSHR, any(B), constant(1, type.bits() - 1, K)), op(G_SHL, any(A), rest)))
                .as(EXTR.at(type), A, B, K);
        forms(G_AND, AND);
        forms(G_OR, ORR);
        forms(G_XOR, EOR);
        table.select(op(G_CTLZ, type, any(A))).as(CLZ.at(type), A);
        table.select(op(G_CTTZ, type, any(A)))
                .by(s -> s.emit(CLZ.at(type), s.result(), s.compute(RBIT.at(type), s.get(A))));
        table.select(op(G_BITREVERSE, type, any(A))).as(RBIT.at(type), A);
        table.select(op(G_SEXT_INREG, type, any(A), any(K)))
                .by(s -> s.emit(SBFX.at(type), s.result(), s.get(A), Imm.of(0), s.get(K)));
    }

    private void shifts() {
        shift(G_SHL, LSL_IMMEDIATE, LSL);
        shift(G_LSHR, LSR_IMMEDIATE, LSR);
        shift(G_ASHR, ASR_IMMEDIATE, ASR);
        int last = type.bits() - 1;
        table.select(op(G_ROTR, type, any(A), constant(0, last, K))).as(EXTR.at(type), A, A, K);
        table.select(op(G_ROTR, type, any(A), new AArch64Shapes.Amount(type.bits())))
                .as(ROR.at(type), A, B);
        table.select(op(G_ROTL, type, any(A), constant(0, last, K)))
                .by(s -> s.emit(EXTR.at(type), s.result(), s.get(A), s.get(A), Imm.of(-s.imm(K) & last)));
        table.select(op(G_ROTL, type, any(A), new AArch64Shapes.Amount(type.bits())))
                .by(s -> s.emit(
                        ROR.at(type),
                        s.result(),
                        s.get(A),
                        s.compute(SUB.register().at(type), ZR, s.get(B))));
    }

    private void shift(Opcode opcode, Family byConstant, Family byRegister) {
        table.select(op(opcode, type, any(A), constant(0, type.bits() - 1, K))).as(byConstant.at(type), A, K);
        table.select(op(opcode, type, any(A), new AArch64Shapes.Amount(type.bits())))
                .as(byRegister.at(type), A, B);
    }
}
