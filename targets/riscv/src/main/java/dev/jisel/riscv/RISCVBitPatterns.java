package dev.jisel.riscv;

import static dev.jisel.isel.Shapes.*;
import static dev.jisel.mir.LLT.S32;
import static dev.jisel.mir.Opcode.*;
import static dev.jisel.riscv.RISCVRegisters.ZERO;
import static dev.jisel.riscv.RISCVShapes.SIMM12;
import static dev.jisel.riscv.RISCVShapes.SMALL;
import static dev.jisel.riscv.RISCVShapes.source;

import dev.jisel.isel.OperationShape;
import dev.jisel.isel.PatternTable;
import dev.jisel.isel.Selection;
import dev.jisel.isel.Shape;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.riscv.RISCVShapes.Amount;
import dev.jisel.riscv.RISCVShapes.Low;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The patterns of Zba, Zbb and Zbs. They outrank those of the base set. */
record RISCVBitPatterns(PatternTable table, RISCVSubtarget subtarget, RISCVInstructions rows) {
    /** The operand beside a folded one. With a small constant there, the base set does as well. */
    private static final Shape OTHER = new NoImmediate();

    void add() {
        if (subtarget.has("zba")) {
            addressGeneration();
        }
        if (subtarget.has("zbs")) {
            singleBits();
        }
        if (subtarget.has("zbb")) {
            logic();
            for (LLT type : subtarget.integers()) {
                countsAndRotations(type, type == subtarget.word() ? "" : "w");
            }
            byteSwaps();
        }
    }

    private PatternTable.Pattern select(OperationShape root) {
        return table.select(root, 1);
    }

    private static Shape not(Shape value) {
        return op(G_XOR, value, constant(-1));
    }

    private void addressGeneration() {
        for (boolean unsigned : subtarget.is64() ? List.of(true, false) : List.of(false)) {
            for (int shift = 3; shift >= (unsigned ? 0 : 1); shift--) {
                RISCVRow row = rows.get((shift == 0 ? "" : "sh" + shift) + "add" + (unsigned ? ".uw" : ""));
                select(op(G_ADD, subtarget.word(), new Index(shift, unsigned), OTHER))
                        .as(row, A, B);
                select(op(G_PTR_ADD, any(B), new Index(shift, unsigned))).as(row, A, B);
            }
        }
    }

    /** To change bit 31 of an {@code s32} on RV64 would spoil its sign extension, so there a variable bit is only read. */
    private void singleBits() {
        LLT word = subtarget.word();
        int xlen = subtarget.xlen();
        Shape position = new Amount(B, xlen);
        Shape bit = op(G_SHL, constant(1), position);
        select(op(G_OR, word, bit, any(A))).as(rows.get("bset"), A, B);
        select(op(G_XOR, word, bit, any(A))).as(rows.get("binv"), A, B);
        select(op(G_AND, word, not(bit), any(A))).as(rows.get("bclr"), A, B);
        select(op(G_SHL, word, constant(1), position)).by(s -> s.emit(rows.get("bset"), s.result(), ZERO, s.get(B)));
        select(op(G_OR, any(A), new OneBit(xlen, false))).as(rows.get("bseti"), A, K);
        select(op(G_XOR, any(A), new OneBit(xlen, false))).as(rows.get("binvi"), A, K);
        select(op(G_AND, any(A), new OneBit(xlen, true))).as(rows.get("bclri"), A, K);
        select(op(G_AND, op(G_LSHR, any(A), constant(0, xlen - 1, K)), constant(1)))
                .as(rows.get("bexti"), A, K);
        select(op(G_AND, op(G_LSHR, any(A), position), constant(1))).as(rows.get("bext"), A, B);
    }

    /** Each of these leaves sign-extended operands so, and serves both widths. */
    private void logic() {
        select(op(G_AND, not(any(A)), OTHER)).as(rows.get("andn"), B, A);
        select(op(G_OR, not(any(A)), OTHER)).as(rows.get("orn"), B, A);
        select(op(G_XOR, not(any(A)), OTHER)).as(rows.get("xnor"), B, A);
        select(op(G_XOR, op(G_XOR, any(A), OTHER), constant(-1))).as(rows.get("xnor"), A, B);
        select(op(G_SMIN, source(A), source(B))).as(rows.get("min"), A, B);
        select(op(G_SMAX, source(A), source(B))).as(rows.get("max"), A, B);
        select(op(G_UMIN, source(A), source(B))).as(rows.get("minu"), A, B);
        select(op(G_UMAX, source(A), source(B))).as(rows.get("maxu"), A, B);
        select(op(G_SEXT_INREG, new Low(A), constant(8))).as(rows.get("sext.b"), A);
        select(op(G_SEXT_INREG, new Low(A), constant(16))).as(rows.get("sext.h"), A);
        select(op(G_AND, new Low(A), constant(0xFFFF))).as(rows.get("zext.h"), A);
    }

    private void countsAndRotations(LLT type, String w) {
        Shape value = new Low(A);
        Shape known = constant(Long.MIN_VALUE, Long.MAX_VALUE, K);
        Shape amount = new Amount(B, type.bits());
        RISCVRow rori = rows.get("rori" + w);
        int last = type.bits() - 1;
        select(op(G_CTLZ, type, value)).as(rows.get("clz" + w), A);
        // qemu 7.2 lets ctzw count into the high half, so the operand keeps its truncation.
        select(op(G_CTTZ, type, any(A))).as(rows.get("ctz" + w), A);
        select(op(G_CTPOP, type, value)).as(rows.get("cpop" + w), A);
        select(op(G_ROTL, type, value, known)).by(s -> s.emit(rori, s.result(), s.get(A), Imm.of(-s.imm(K) & last)));
        select(op(G_ROTR, type, value, known)).by(s -> s.emit(rori, s.result(), s.get(A), Imm.of(s.imm(K) & last)));
        select(op(G_ROTL, type, value, amount)).as(rows.get("rol" + w), A, B);
        select(op(G_ROTR, type, value, amount)).as(rows.get("ror" + w), A, B);
    }

    /** On RV64, the bytes of an {@code s32} end up in the high half. */
    private void byteSwaps() {
        select(op(G_BSWAP, subtarget.word(), any(A))).as(rows.get("rev8"), A);
        if (subtarget.is64()) {
            select(op(G_BSWAP, S32, new Low(A))).by(s -> swapAndShift(s, "srai", 32));
            select(op(G_LSHR, S32, op(G_BSWAP, new Low(A)), constant(1, 31, K)))
                    .by(s -> swapAndShift(s, "srli", 32 + s.imm(K)));
        }
    }

    private void swapAndShift(Selection s, String shift, long amount) {
        s.emit(rows.get(shift), s.result(), s.compute(rows.get("rev8"), s.get(A)), Imm.of(amount));
    }

    /** The register {@code a}, or its low 32 bits if unsigned, shifted left. Folding costs nothing, so it may have other uses. */
    private record Index(int shift, boolean unsigned) implements Shape {
        private static final long LOW_WORD = 0xFFFF_FFFFL;

        @Override
        public boolean matches(MachineOperand operand, Selection s) {
            MachineOperand index = unsigned ? lowWord(operand, s) : unshifted(operand, s);
            return index != null ? s.capture(A, index) : s.decline(operand, "is not an", this);
        }

        /** The mask may come before the shift or after it. */
        private @Nullable MachineOperand lowWord(MachineOperand operand, Selection s) {
            MachineOperand masked = input(operand, G_AND, LOW_WORD << shift, s);
            MachineOperand inner = unshifted(masked != null ? masked : operand, s);
            if (masked != null || inner == null) {
                return inner;
            }
            Operation extension = s.definition(inner, G_ZEXT);
            if (extension == null || !s.isNear(extension)) {
                return input(inner, G_AND, LOW_WORD, s);
            }
            // Where the extension is free or stays, a plain addition is as good, and may be compressed.
            if (shift == 0 && (!s.canFold(extension) || SMALL.matches(extension.operand(1), s))) {
                return null;
            }
            return new Low(A).matches(extension.operand(1), s) ? s.get(A) : null;
        }

        private @Nullable MachineOperand unshifted(MachineOperand operand, Selection s) {
            return shift == 0 ? operand : input(operand, G_SHL, shift, s);
        }

        /** The left operand of a nearby operation with this constant. */
        private static @Nullable MachineOperand input(
                MachineOperand result, Opcode opcode, long constant, Selection s) {
            Operation operation = s.definition(result, opcode);
            Imm right = operation == null ? null : s.constant(operation.operand(2));
            return operation != null && right != null && right.value() == constant && s.isNear(operation)
                    ? operation.operand(1)
                    : null;
        }

        @Override
        public String toString() {
            return (unsigned ? "unsigned index << " : "index << ") + shift;
        }
    }

    /** A constant in which one bit of the register differs from the others, beyond an immediate. Its position is {@code k}. */
    private record OneBit(int xlen, boolean clear) implements Shape {
        @Override
        public boolean matches(MachineOperand operand, Selection s) {
            Imm value = s.constant(operand);
            long bit = value == null ? 0 : (clear ? ~value.value() : value.value()) & (-1L >>> -xlen);
            return (Long.bitCount(bit) == 1 && bit >>> 11 != 0)
                    ? s.capture(K, Imm.of(Long.numberOfTrailingZeros(bit)))
                    : s.decline(operand, "is not", this);
        }

        @Override
        public String toString() {
            return clear ? "all bits but one" : "one bit";
        }
    }

    private record NoImmediate() implements Shape {
        @Override
        public boolean matches(MachineOperand operand, Selection s) {
            return SIMM12.matches(operand, s) ? s.decline(operand, "is", "an immediate") : s.capture(B, operand);
        }

        @Override
        public String toString() {
            return B.toString();
        }
    }
}
