package dev.jisel.riscv;

import static dev.jisel.isel.Shapes.*;
import static dev.jisel.mir.LLT.S32;
import static dev.jisel.mir.LLT.S64;
import static dev.jisel.mir.Opcode.*;
import static dev.jisel.riscv.RISCVRegisters.SP;
import static dev.jisel.riscv.RISCVShapes.*;

import dev.jisel.ir.AtomicOrdering;
import dev.jisel.isel.PatternTable;
import dev.jisel.isel.Selection;
import dev.jisel.isel.Shape;
import dev.jisel.isel.Shapes;
import dev.jisel.mir.JumpTable;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.SymbolRef;
import dev.jisel.mir.VReg;
import java.util.List;

/** The patterns for integers, memory and control. */
record RISCVPatterns(PatternTable table, RISCVSubtarget subtarget, RISCVInstructions rows) {
    /** A constant that takes more instructions is loaded instead. */
    private static final int LONGEST_CONSTANT = 4;

    static PatternTable create(RISCVSubtarget subtarget, RISCVInstructions rows, RISCVRegisters registers) {
        RISCVPatterns patterns = new RISCVPatterns(new PatternTable(), subtarget, rows);
        patterns.values();
        for (LLT type : subtarget.integers()) {
            patterns.arithmetic(type, type.bits() < subtarget.xlen() ? "w" : "");
        }
        if (subtarget.is64()) {
            patterns.extensions();
        }
        patterns.memory();
        patterns.control();
        patterns.atomics();
        new RISCVComparePatterns(subtarget, rows).add(patterns.table, registers.gpr.bank());
        for (LLT type : subtarget.floats()) {
            new RISCVFloatPatterns(subtarget, rows, type).add(patterns.table, registers);
        }
        if (subtarget.manipulatesBits()) {
            new RISCVBitPatterns(patterns.table, subtarget, rows).add();
        }
        return patterns.table;
    }

    private void values() {
        table.select(op(G_CONSTANT, constant(Integer.MIN_VALUE, Integer.MAX_VALUE, K)))
                .as(rows.get("li"), K);
        table.select(op(G_CONSTANT, any(K))).by(s -> {
            boolean pooled = RISCVConstants.steps(s.imm(K), true).size() > LONGEST_CONSTANT;
            s.emit(
                    rows.get(pooled ? "load.pool" : "li"),
                    s.result(),
                    pooled ? new SymbolRef(s.function().poolConstant(s.root().wideImm(1), 8)) : s.get(K));
        });
        table.select(op(G_PTRTOINT, any(A))).asCopyOf(A);
        table.select(op(G_INTTOPTR, any(A))).asCopyOf(A);
        table.select(op(G_FRAME_INDEX, any(A)))
                .by(s -> s.emit(rows.get("addi.frame"), s.result(), s.get(A), Imm.of(0)));
        table.select(op(G_PTR_ADD, op(G_FRAME_INDEX, any(A)), SIMM12)).as(rows.get("addi.frame"), A, K);
        table.select(op(G_PTR_ADD, any(A), SIMM12)).as(rows.get("addi"), A, K);
        table.select(op(G_PTR_ADD, any(A), any(B))).as(rows.get("add"), A, B);
        table.select(op(G_GLOBAL_VALUE, any(A)))
                .by(s -> s.emit(
                        rows.get(
                                ((SymbolRef) s.get(A)).symbol().isDirect(subtarget.positionIndependent())
                                        ? "lla"
                                        : "lga"),
                        s.result(),
                        s.get(A)));
        table.select(op(G_STACKSAVE)).by(s -> s.emit(rows.get("addi"), s.result(), SP, Imm.of(0)));
        table.select(op(G_STACKRESTORE, any(A))).by(s -> s.emit(rows.get("addi"), SP, s.get(A), Imm.of(0)));
    }

    private void arithmetic(LLT type, String w) {
        if (type == S64) {
            table.select(op(G_SHL, S64, op(G_ZEXT, SMALL), constant(0, 63, K))).as(rows.get("slli"), A, K);
            table.select(op(G_SHL, S64, op(G_ZEXT, new RISCVShapes.Low(A)), constant(0, 31, K)))
                    .by(s -> keepLow(s, 32, s.imm(K)));
            table.select(op(G_SHL, S64, op(G_AND, any(A), constant(0xFFFF_FFFFL)), constant(0, 31, K)))
                    .by(s -> keepLow(s, 32, s.imm(K)));
        }

        binary(G_ADD, type, SIMM12, "add", w);
        table.select(op(G_AND, type, any(A), FIELD)).by(this::mask);
        binary(G_AND, type, SIMM12, "and", "");
        binary(G_OR, type, SIMM12, "or", "");
        binary(G_XOR, type, SIMM12, "xor", "");
        shift(G_SHL, type, "sll", w);
        shift(G_LSHR, type, "srl", w);
        shift(G_ASHR, type, "sra", w);
        binary(G_SUB, type, "sub" + w);
        if (subtarget.multiply()) {
            binary(G_MUL, type, "mul" + w);
            binary(G_SDIV, type, "div" + w);
            binary(G_UDIV, type, "divu" + w);
            binary(G_SREM, type, "rem" + w);
            binary(G_UREM, type, "remu" + w);
            if (w.isEmpty()) {
                binary(G_SMULH, type, "mulh");
                binary(G_UMULH, type, "mulhu");
            }
        }
    }

    /** Two shifts keep a field in the low bits; any other needs its mask. */
    private void mask(Selection s) {
        long mask = s.imm(K);
        if ((mask & 1) == 0) {
            s.emit(rows.get("and"), s.result(), s.get(A), s.compute(rows.get("li"), s.get(K)));
        } else {
            keepLow(s, Long.bitCount(mask), 0);
        }
    }

    /** Emits the low bits of {@code a}, shifted left. */
    private void keepLow(Selection s, int bits, long shift) {
        if (bits == 32 && subtarget.has("zba")) {
            s.emit(
                    rows.get(shift == 0 ? "add.uw" : "slli.uw"),
                    s.result(),
                    s.get(A),
                    shift == 0 ? RISCVRegisters.ZERO : Imm.of(shift));
            return;
        }
        long above = (long) subtarget.xlen() - bits;
        s.emit(
                rows.get("srli"),
                s.result(),
                s.compute(rows.get("slli"), s.get(A), Imm.of(above)),
                Imm.of(above - shift));
    }

    private void binary(Opcode opcode, LLT type, Shape immediate, String name, String w) {
        table.select(op(opcode, type, w.isEmpty() ? any(A) : new RISCVShapes.Low(A), immediate))
                .as(rows.get(name + "i" + w), A, K);
        binary(opcode, type, name + w);
    }

    private void shift(Opcode opcode, LLT type, String name, String w) {
        Shape value = w.isEmpty() ? source(A) : new RISCVShapes.Low(A);
        table.select(op(opcode, type, value, constant(0, type.bits() - 1, K))).as(rows.get(name + "i" + w), A, K);
        table.select(op(opcode, type, value, new RISCVShapes.Amount(B, type.bits())))
                .as(rows.get(name + w), A, B);
    }

    private void binary(Opcode opcode, LLT type, String name) {
        boolean low = name.endsWith("w") && type == S32;
        table.select(op(
                        opcode,
                        type,
                        low ? new RISCVShapes.Low(A) : source(A),
                        low ? new RISCVShapes.Low(B) : source(B)))
                .as(rows.get(name), A, B);
    }

    /** An {@code s32} is always sign-extended, even an undefined one: so truncating costs, and extending is free. */
    private void extensions() {
        table.select(op(G_IMPLICIT_DEF, S32)).by(s -> s.emit(rows.get("li"), s.result(), Imm.of(0)));
        table.select(op(G_SEXT, any(A))).asCopyOf(A);
        table.select(op(G_ANYEXT, any(A))).asCopyOf(A);
        table.select(op(G_TRUNC, SMALL)).asCopyOf(A);
        table.select(op(G_ZEXT, SMALL)).asCopyOf(A);
        table.select(op(G_TRUNC, any(A))).by(s -> s.emit(rows.get("addiw"), s.result(), s.get(A), Imm.of(0)));
        table.select(op(G_SEXT_INREG, S64, any(A))).by(s -> s.emit(rows.get("addiw"), s.result(), s.get(A), Imm.of(0)));
        table.select(op(G_ZEXT, load(S32, ADDRESS))).as(rows.get("lwu"), M);
        table.select(op(G_ZEXT, new RISCVShapes.Low(A))).by(s -> keepLow(s, 32, 0));
    }

    private void memory() {
        for (LLT type : subtarget.integersAndPointer()) {
            for (int bytes = type.bytes(); bytes >= 1; bytes /= 2) {
                table.select(access(G_LOAD, type, bytes, ADDRESS)).as(rows.load(false, bytes), M);
                table.select(access(G_STORE, type, bytes, new RISCVShapes.Low(A), ADDRESS))
                        .as(rows.store(false, bytes), A, M);
                table.select(access(G_SEXTLOAD, type, bytes, ADDRESS)).as(rows.load(false, bytes), M);
                table.select(access(G_ZEXTLOAD, type, bytes, ADDRESS))
                        .as(rows.get("l" + RISCVInstructions.width(bytes) + (bytes < type.bytes() ? "u" : "")), M);
            }
        }
        for (LLT type : subtarget.floats()) {
            table.select(load(type, ADDRESS)).as(rows.load(true, type.bytes()), M);
            table.select(store(type, any(A), ADDRESS)).as(rows.store(true, type.bytes()), A, M);
        }
    }

    private void atomics() {
        table.select(op(G_FENCE, constant(AtomicOrdering.ACQUIRE.ordinal()))).as(rows.get("fence.acquire"));
        table.select(op(G_FENCE, constant(AtomicOrdering.RELEASE.ordinal()))).as(rows.get("fence.release"));
        table.select(op(G_FENCE)).as(rows.get("fence"));
        for (LLT type : subtarget.atomics() ? subtarget.integers() : List.<LLT>of()) {
            String w = "." + RISCVInstructions.width(type.bytes());
            table.select(op(G_ATOMIC_CMPXCHG, type, any(A), any(B), source(Shapes.C)))
                    .as(rows.get("cmpxchg" + w), A, B, Shapes.C);
            binary(G_ATOMICRMW_XCHG, type, "amoswap" + w);
            binary(G_ATOMICRMW_ADD, type, "amoadd" + w);
            binary(G_ATOMICRMW_AND, type, "amoand" + w);
            binary(G_ATOMICRMW_OR, type, "amoor" + w);
            binary(G_ATOMICRMW_XOR, type, "amoxor" + w);
        }
    }

    private void control() {
        table.select(op(G_BR, any(A))).as(rows.get("j"), A);
        table.select(op(G_BRINDIRECT, any(A))).as(rows.get("jr"), A);
        table.select(op(G_BRJT, any(A), any(B))).by(s -> {
            Operation extension = s.definition(s.get(A), G_ZEXT);
            MachineOperand index = extension != null ? extension.operand(1) : s.get(A);
            VReg start = s.compute(rows.get("lla"), new SymbolRef(((JumpTable) s.get(B)).symbol()));
            VReg entry = subtarget.has("zba")
                    ? s.compute(rows.get("sh2add"), index, start)
                    : s.compute(rows.get("add"), start, s.compute(rows.get("slli"), index, Imm.of(2)));
            s.emit(
                    rows.get("jr.table"),
                    s.compute(rows.get("add"), start, s.compute(rows.get("lw"), entry, Imm.of(0))),
                    s.get(B));
        });
        table.select(op(G_CALL)).by(s -> s.emitCall(rows.get("call"), rows.get("call.indirect"), ""));
        table.select(op(G_TAIL_CALL)).by(s -> s.emitCall(rows.get("tail"), rows.get("tail.indirect"), ""));
        table.select(op(G_RETURN)).by(s -> s.emit(rows.get("ret"), s.root().operands()));
        table.select(op(G_TRAP)).as(rows.get("unimp"));
        table.select(op(G_DEBUGTRAP)).as(rows.get("ebreak"));
    }
}
