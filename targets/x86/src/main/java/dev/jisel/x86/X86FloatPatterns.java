package dev.jisel.x86;

import static dev.jisel.isel.Shapes.*;
import static dev.jisel.mir.LLT.*;
import static dev.jisel.mir.Opcode.*;
import static dev.jisel.x86.SseInstructions.*;
import static dev.jisel.x86.X86Addresses.captured;
import static dev.jisel.x86.X86Addresses.join;

import dev.jisel.isel.PatternTable;
import dev.jisel.isel.Selection;
import dev.jisel.isel.Shape;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.VReg;
import dev.jisel.x86.X86Instructions.Sized;
import java.math.BigInteger;
import java.util.List;
import java.util.Objects;

/** The patterns for scalar floats in SSE registers, and for copies between the banks. */
final class X86FloatPatterns {
    private X86FloatPatterns() {}

    static void add(PatternTable table, Shape address) {
        table.select(op(G_FCONSTANT))
                .by(s -> loadConstant(
                        s, s.result(), s.root().wideImm(1), s.result().type().bits()));
        for (LLT type : List.of(F32, F64)) {
            int bits = type.bits();
            BigInteger sign = BigInteger.ONE.shiftLeft(bits - 1);
            BigInteger magnitude = sign.subtract(BigInteger.ONE);
            table.select(op(COPY, type, any(A))).as(TO_XMM.at(bits), A);
            table.select(op(COPY, type.asScalar(), any(A))).as(FROM_XMM.at(bits), A);
            table.select(load(type, address)).as(MOVS_RM.at(bits), M);
            table.select(store(type, any(A), address)).as(MOVS_MR.at(bits), M, A);
            arithmetic(table, G_FADD, ADDS, type, address);
            arithmetic(table, G_FSUB, SUBS, type, address);
            arithmetic(table, G_FMUL, MULS, type, address);
            arithmetic(table, G_FDIV, DIVS, type, address);
            table.select(op(G_FSQRT, type, any(A))).as(SQRTS.at(bits), A);
            table.select(op(G_FNEG, type, any(A)))
                    .by(s -> s.emit(PackedInstructions.get("xorps"), s.result(), s.get(A), mask(s, sign, bits)));
            table.select(op(G_FABS, type, any(A)))
                    .by(s -> s.emit(PackedInstructions.get("andps"), s.result(), s.get(A), mask(s, magnitude, bits)));
            table.select(op(G_FCOPYSIGN, type, any(A), any(B)))
                    .by(s -> s.emit(
                            PackedInstructions.get("orps"),
                            s.result(),
                            s.compute(PackedInstructions.get("andps"), s.get(A), mask(s, magnitude, bits)),
                            s.compute(PackedInstructions.get("andps"), s.get(B), mask(s, sign, bits))));
            for (LLT integer : List.of(S32, S64)) {
                X86Row convert = (type == F32 ? CVTSI2SS : CVTSI2SD).at(integer.bits());
                table.select(op(G_SITOFP, type, load(integer, address))).by(s -> {
                    MachineOperand[] at = captured(s, 0);
                    s.emit(convert.fromMemory(), s.result(), s.compute(ZERO), at[0], at[1], at[2], at[3]);
                });
                table.select(op(G_SITOFP, type, reg(integer, A)))
                        .by(s -> s.emit(convert, s.result(), s.compute(ZERO), s.get(A)));
                table.select(op(G_FPTOSI, integer, reg(type, A)))
                        .as((type == F32 ? CVTTSS2SI : CVTTSD2SI).at(integer.bits()), A);
            }
        }
        table.select(op(G_FPEXT, F64, reg(F32, A))).as(CVTS2S.at(32), A);
        table.select(op(G_FPTRUNC, F32, reg(F64, A))).as(CVTS2S.at(64), A);
        table.select(op(COPY, S16, any(A))).as(FROM_XMM.at(32), A);
        for (LLT type : List.of(F16, BF16)) {
            table.select(op(COPY, type, any(A))).as(TO_XMM.at(32), A);
            table.select(load(type, address))
                    .by(s -> s.emit(
                            TO_XMM.at(32),
                            s.result(),
                            s.compute(X86Instructions.MOVZX16.fromMemory(), captured(s, 0))));
            table.select(store(type, any(A), address))
                    .by(s -> s.emit(
                            X86Instructions.MOV_MR.at(16), join(captured(s, 0), s.compute(FROM_XMM.at(32), s.get(A)))));
        }
    }

    private static void arithmetic(PatternTable table, Opcode opcode, Sized forms, LLT type, Shape address) {
        table.select(op(opcode, type, any(A), load(type, address)))
                .as(forms.at(type.bits()).fromMemory(), A, M);
        table.select(op(opcode, type, any(A), op(G_FCONSTANT))).by(s -> {
            VReg constant = s.root().reg(s.root().operand(1) == s.get(A) ? 2 : 1);
            MachineOperand[] entry = pooled(s, constant);
            s.emit(forms.at(type.bits()).fromMemory(), s.result(), s.get(A), entry[0], entry[1], entry[2], entry[3]);
        });
        table.select(op(opcode, type, any(A), any(B))).as(forms.at(type.bits()), A, B);
    }

    /** The address of a float constant. */
    static MachineOperand[] pooled(Selection s, VReg constant) {
        return X86Addresses.of(s.function()
                .poolConstant(
                        Objects.requireNonNull(constant.definition()).wideImm(1),
                        constant.type().bytes()));
    }

    private static VReg mask(Selection s, BigInteger value, int bits) {
        VReg mask = s.function().newVReg(X86Registers.FR64);
        loadConstant(s, mask, value, bits);
        return mask;
    }

    static void loadConstant(Selection s, VReg result, BigInteger value, int bits) {
        if (value.signum() == 0) {
            s.emit(ZERO, result);
        } else {
            int bytes = bits <= 32 ? 4 : bits == 64 ? 8 : 16;
            s.emit(
                    bytes == 16 ? MOVAPS_POOL : MOVS_POOL.at(8 * bytes),
                    join(result, X86Addresses.of(s.function().poolConstant(value, bytes))));
        }
    }
}
