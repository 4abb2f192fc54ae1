package dev.jisel.x86;

import static dev.jisel.isel.Shapes.*;
import static dev.jisel.mir.LLT.*;
import static dev.jisel.mir.Opcode.*;
import static dev.jisel.mir.Opcode.COPY;
import static dev.jisel.mir.Opcode.G_FCONSTANT;
import static dev.jisel.x86.SseInstructions.*;
import static dev.jisel.x86.X86Addresses.captured;
import static dev.jisel.x86.X86Addresses.inFrame;
import static dev.jisel.x86.X86Addresses.join;
import static dev.jisel.x86.X86Registers.FP80;
import static dev.jisel.x86.X86Registers.GPR;
import static dev.jisel.x86.X86Registers.VECR;
import static dev.jisel.x86.X86Registers.X87;
import static dev.jisel.x86.X87Instructions.FABS;
import static dev.jisel.x86.X87Instructions.FADDP;
import static dev.jisel.x86.X87Instructions.FCHS;
import static dev.jisel.x86.X87Instructions.FDIVP;
import static dev.jisel.x86.X87Instructions.FLDCW;
import static dev.jisel.x86.X87Instructions.FMULP;
import static dev.jisel.x86.X87Instructions.FNSTCW;
import static dev.jisel.x86.X87Instructions.FPOP;
import static dev.jisel.x86.X87Instructions.FSQRT;
import static dev.jisel.x86.X87Instructions.FSUBP;
import static dev.jisel.x86.X87Instructions.FUCOMIP;

import dev.jisel.isel.OperationShape;
import dev.jisel.isel.PatternTable;
import dev.jisel.isel.Selection;
import dev.jisel.isel.Shape;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.VReg;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

/**
 * The patterns for {@code x86_fp80}. At home, a value rests in an XMM register, as its ten bytes, and visits the x87 stack
 * through memory for each operation. In the bank of the x87 registers, it is pushed from one of those.
 */
final class X87Patterns {
    private static final int ROUND_TOWARD_ZERO = 0x0C00;

    private X87Patterns() {}

    static void add(PatternTable table, Shape address) {
        table.select(load(F80, address)).by(s -> {
            MachineOperand[] high = captured(s, 8);
            s.emit(
                    PackedInstructions.get("pinsrw").fromMemory(),
                    s.result(),
                    s.compute(MOVS_RM.at(64), captured(s, 0)),
                    high[0],
                    high[1],
                    high[2],
                    high[3],
                    Imm.of(4));
        });
        table.select(store(F80, any(A), address)).by(s -> {
            s.emit(MOVS_MR.at(64), join(captured(s, 0), s.get(A)));
            s.emit(
                    X86Instructions.MOV_MR.at(16),
                    join(captured(s, 8), s.compute(PackedInstructions.get("pextrw"), s.get(A), Imm.of(4))));
        });
        Map.of(G_FADD, FADDP, G_FSUB, FSUBP, G_FMUL, FMULP, G_FDIV, FDIVP, G_FNEG, FCHS, G_FABS, FABS, G_FSQRT, FSQRT)
                .forEach((opcode, row) -> {
                    Consumer<Selection> onStack = s -> {
                        for (int i = s.root().useCount(); i > 0; i--) {
                            push(s, s.root().reg(i));
                        }
                        s.emit(row);
                        pop(s);
                    };
                    table.select(op(opcode, F80)).by(onStack);
                    if (X87Instructions.growth(row) == 0) {
                        table.select(op(opcode, F80).on(X87)).by(onStack);
                    }
                });
        for (OperationShape conversion : List.of(
                op(G_FPEXT, F80, any(A)),
                op(G_FPEXT, F80, any(A)).on(X87),
                op(G_SITOFP, F80, any(A)),
                op(G_SITOFP, F80, any(A)).on(X87),
                op(G_FPTRUNC, reg(F80, A)),
                op(G_FPTRUNC, reg(F80, A)).on(VECR, X87),
                op(COPY, F80, any(A)),
                op(COPY, F80, any(A)).on(X87))) {
            table.select(conversion).by(s -> {
                push(s, s.reg(A));
                pop(s);
            });
        }
        table.select(op(G_FPTOSI, reg(F80, A))).by(X87Patterns::truncate);
        table.select(op(G_FPTOSI, reg(F80, A)).on(GPR, X87)).by(X87Patterns::truncate);
        addAway(table, address);
    }

    private static void addAway(PatternTable table, Shape address) {
        table.select(load(F80, address).on(X87)).by(s -> {
            s.emit(X87Instructions.load(F80), captured(s, 0));
            pop(s);
        });
        table.select(store(F80, any(A), address).on(X87)).by(s -> {
            push(s, s.reg(A));
            s.emit(X87Instructions.store(F80), captured(s, 0));
        });
        table.select(op(G_FCONSTANT, F80).on(X87)).by(s -> {
            s.emit(
                    X87Instructions.load(F80),
                    X86Addresses.of(s.function().poolConstant(s.root().wideImm(1), 16)));
            pop(s);
        });
        binary(table, G_FADD, X87Instructions.FADD, X87Instructions.FADD);
        binary(table, G_FSUB, X87Instructions.FSUB, X87Instructions.FSUBR);
        binary(table, G_FMUL, X87Instructions.FMUL, X87Instructions.FMUL);
        binary(table, G_FDIV, X87Instructions.FDIV, X87Instructions.FDIVR);
    }

    /** The later operand is pushed, since it may still be on top. */
    private static void binary(PatternTable table, Opcode opcode, X86Row forwards, X86Row backwards) {
        table.select(op(opcode, F80).on(X87)).by(s -> {
            boolean inOrder = s.root().reg(1).id() >= s.root().reg(2).id();
            push(s, s.root().reg(inOrder ? 1 : 2));
            s.emit(inOrder ? forwards : backwards, s.root().reg(inOrder ? 2 : 1));
            pop(s);
        });
    }

    static void compare(Selection s, VReg left, VReg right) {
        if (right.registerClass() == FP80) {
            push(s, left);
            s.emit(X87Instructions.FUCOMIP_R, right);
            return;
        }
        push(s, right);
        push(s, left);
        s.emit(FUCOMIP);
        s.emit(FPOP);
    }

    private static void truncate(Selection s) {
        MachineOperand[] saved = inFrame(s.scratch(1), 0);
        MachineOperand[] changed = inFrame(s.scratch(1), 2);
        s.emit(FNSTCW, saved.clone());
        VReg control = s.compute(
                X86Instructions.OR.ri().at(32),
                s.compute(X86Instructions.MOVZX16.fromMemory(), saved),
                Imm.of(ROUND_TOWARD_ZERO));
        s.emit(X86Instructions.MOV_MR.at(16), join(changed, control));
        push(s, s.reg(A));
        s.emit(FLDCW, changed);
        pop(s);
        s.emit(FLDCW, saved);
    }

    private static void push(Selection s, VReg value) {
        if (value.registerClass() == FP80) {
            s.emit(X87Instructions.FLD, value);
            return;
        }
        LLT type = value.type();
        s.emit(
                type == F80 ? MOVUPS_MR : (type.isFloat() ? MOVS_MR : X86Instructions.MOV_MR).at(type.bits()),
                join(inFrame(s.scratch(0), 0), value));
        s.emit(X87Instructions.load(type), inFrame(s.scratch(0), 0));
    }

    private static void pop(Selection s) {
        if (s.result().registerClass() == FP80) {
            s.emit(X87Instructions.FSTP, s.result());
            return;
        }
        LLT type = s.result().type();
        s.emit(X87Instructions.store(type), inFrame(s.scratch(0), 0));
        s.emit(
                type == F80 ? MOVUPS_RM : (type.isFloat() ? MOVS_RM : X86Instructions.MOV_RM).at(type.bits()),
                join(s.result(), inFrame(s.scratch(0), 0)));
    }
}
