package dev.jisel.x86;

import static dev.jisel.isel.Shapes.*;
import static dev.jisel.mir.LLT.*;
import static dev.jisel.mir.Opcode.*;
import static dev.jisel.x86.SseInstructions.*;

import dev.jisel.isel.PatternTable;
import dev.jisel.isel.Selection;
import dev.jisel.isel.Shape;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The patterns that move 128-bit values, and that build vectors from their lanes and take them apart. */
final class X86VectorPatterns {
    private X86VectorPatterns() {}

    static void add(PatternTable table, Shape address) {
        for (LLT lane : List.of(S8, S16, S32, S64, F16, F32, F64, F128, X86Patterns.P0)) {
            LLT type = vector(128 / lane.bits(), lane);
            table.select(load(type, address)).as(MOVUPS_RM, M);
            table.select(store(type, any(A), address)).as(MOVUPS_MR, M, A);
        }
        table.select(op(G_BUILD_VECTOR)).by(X86VectorPatterns::build);
        table.select(op(G_UNMERGE_VALUES)).by(X86VectorPatterns::takeApart);
    }

    private static void build(Selection s) {
        LLT lane = s.result().type().element();
        BigInteger constant = constantLanes(s, lane.bits());
        if (constant != null) {
            X86FloatPatterns.loadConstant(s, s.result(), constant, 128);
            return;
        }
        VReg[] pieces = new VReg[s.root().useCount()];
        for (int i = 0; i < pieces.length; i++) {
            VReg value = s.root().reg(1 + i);
            pieces[i] = lane.isFloat() ? value : s.compute(TO_XMM.at(Math.max(32, lane.bits())), value);
        }
        for (int bits = lane.bits(); bits < 64; bits *= 2) {
            for (int i = 0; i < 64 / bits; i++) {
                pieces[i] = s.compute(PUNPCKL.at(bits), pieces[2 * i], pieces[2 * i + 1]);
            }
        }
        s.emit(PUNPCKL.at(64), s.result(), pieces[0], pieces[1]);
    }

    private static @Nullable BigInteger constantLanes(Selection s, int bits) {
        BigInteger all = BigInteger.ZERO;
        for (int i = s.root().useCount(); i > 0; i--) {
            Operation lane = s.definition(s.root().reg(i));
            if (lane == null
                    || (lane.opcode() != G_CONSTANT
                            && lane.opcode() != G_FCONSTANT
                            && lane.opcode() != G_IMPLICIT_DEF)) {
                return null;
            }
            all = all.shiftLeft(bits)
                    .or(
                            lane.opcode() == G_IMPLICIT_DEF
                                    ? BigInteger.ZERO
                                    : lane.wideImm(1).mod(BigInteger.ONE.shiftLeft(bits)));
        }
        return all;
    }

    private static void takeApart(Selection s) {
        MachineOperand vector = s.root().use(0);
        for (int i = 0; i < s.root().defCount(); i++) {
            VReg lane = s.root().reg(i);
            if (lane.useCount() > 0) {
                VReg shifted = i == 0
                        ? (VReg) vector
                        : s.compute(
                                PSRLDQ,
                                vector,
                                MachineOperand.Imm.of((long) i * lane.type().bytes()));
                if (lane.type().isFloat()) {
                    s.alias(lane, shifted);
                } else {
                    s.emit(FROM_XMM.at(Math.max(32, lane.type().bits())), lane, shifted);
                }
            }
        }
    }
}
