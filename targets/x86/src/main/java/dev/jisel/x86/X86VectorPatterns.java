package dev.jisel.x86;

import static dev.jisel.isel.Shapes.*;
import static dev.jisel.mir.LLT.*;
import static dev.jisel.mir.Opcode.*;
import static dev.jisel.x86.SseInstructions.FROM_XMM;
import static dev.jisel.x86.SseInstructions.MOVUPS_MR;
import static dev.jisel.x86.SseInstructions.MOVUPS_RM;

import dev.jisel.isel.PatternTable;
import dev.jisel.isel.Selection;
import dev.jisel.isel.Shape;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.List;

/** The patterns that move whole vector registers, and that build vectors from their lanes and take them apart. */
final class X86VectorPatterns {
    private X86VectorPatterns() {}

    static void add(PatternTable table, Shape address, X86Subtarget subtarget) {
        List<LLT> types = new ArrayList<>(subtarget.registerVectors(S8, S16, S32, S64, F16, F32, F64, X86Patterns.P0));
        types.add(F128);
        for (LLT type : types) {
            table.select(load(type, address)).as(MOVUPS_RM.at(type.bits()), M);
            table.select(store(type, any(A), address)).as(MOVUPS_MR.at(type.bits()), M, A);
        }
        table.select(op(G_BUILD_VECTOR))
                .by(s -> s.alias(s.result(), new VectorBuilder(new X86Vectors(s, subtarget)).build()));
        table.select(op(G_UNMERGE_VALUES)).by(s -> takeApart(new X86Vectors(s, subtarget, 128)));
    }

    private static void takeApart(X86Vectors v) {
        Operation root = v.s().root();
        VReg vector = (VReg) root.use(0);
        int perHalf = 128 / root.reg(0).type().bits();
        VReg high = null;
        for (int i = 0; i < root.defCount(); i++) {
            if (root.reg(i).useCount() > 0) {
                high = high == null && i >= perHalf ? v.op("vextractf128", vector, Imm.of(1)) : high;
                v.s().alias(
                                root.reg(i),
                                extract(
                                        v,
                                        high == null ? vector : high,
                                        root.reg(i).type(),
                                        i % perHalf));
            }
        }
    }

    private static VReg extract(X86Vectors v, VReg vector, LLT type, int lane) {
        Selection s = v.s();
        if (lane > 0 && !type.isFloat() && (type == S16 || v.has("sse4.1"))) {
            return v.op("pextr" + PackedInstructions.suffix(type), vector, Imm.of(lane));
        }
        if (lane > 0 && type == S8) {
            VReg word = v.op("pextrw", vector, Imm.of(lane / 2));
            return lane % 2 == 0 ? word : s.compute(X86Instructions.SHR.ri().at(32), word, Imm.of(8));
        }
        VReg shifted = lane == 0
                ? vector
                : type == F16
                        ? v.shift("psrldq", vector, 2 * lane)
                        : v.op("pshufd", vector, Imm.of(type.bits() == 64 ? 0xEE : lane));
        return type.isFloat() ? shifted : s.compute(FROM_XMM.at(Math.max(32, type.bits())), shifted);
    }
}
