package dev.jisel.x86;

import static dev.jisel.isel.Lanes.constantBits;
import static dev.jisel.isel.Lanes.isUndefined;
import static dev.jisel.isel.Shapes.*;
import static dev.jisel.mir.LLT.*;
import static dev.jisel.mir.Opcode.*;
import static dev.jisel.x86.SseInstructions.*;

import dev.jisel.isel.Lanes;
import dev.jisel.isel.PatternTable;
import dev.jisel.isel.Selection;
import dev.jisel.isel.Shape;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntToLongFunction;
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
        table.select(op(
                        G_BUILD_VECTOR,
                        X86PackedPatterns.V2S64,
                        load(S64, address),
                        (high, s) ->
                                Long.valueOf(0).equals(constantBits((VReg) high)) || s.decline(high, "is not", "zero")))
                .as(MOVS_RM.at(64), M);
        table.select(op(G_BUILD_VECTOR)).by(s -> s.alias(s.result(), build(s)));
        table.select(op(G_UNMERGE_VALUES)).by(X86VectorPatterns::takeApart);
    }

    /** Emits a constant with lanes of this width. */
    static VReg constant(Selection s, int bits, IntToLongFunction lane) {
        BigInteger all = BigInteger.ZERO;
        for (int i = 128 / bits - 1; i >= 0; i--) {
            all = all.shiftLeft(bits).or(BigInteger.valueOf(lane.applyAsLong(i)).mod(BigInteger.ONE.shiftLeft(bits)));
        }
        if (all.bitCount() == 128) {
            return s.compute(PackedInstructions.ALL_ONES);
        }
        VReg result = s.function().newVReg(X86Registers.VR128);
        X86FloatPatterns.loadConstant(s, result, all, 128);
        return result;
    }

    private static VReg build(Selection s) {
        int bits = s.result().type().element().bits();
        VReg[] lanes = new VReg[s.root().useCount()];
        Arrays.setAll(lanes, i -> s.root().reg(1 + i));
        if (Arrays.stream(lanes).allMatch(lane -> constantBits(lane) != null)) {
            return constant(s, bits, i -> Objects.requireNonNull(constantBits(lanes[i])));
        }
        VReg shuffled = shuffle(s, bits, lanes);
        if (shuffled != null) {
            return shuffled;
        }
        if (bits == 16 && lanes[0].type().isScalar()) {
            return insertEach(s, lanes);
        }
        return Objects.requireNonNull(interleave(s, lanes, 0, lanes.length));
    }

    /** A register that starts with some of the lanes; null if all of those are undefined. */
    private static @Nullable VReg interleave(Selection s, VReg[] lanes, int start, int count) {
        if (count == 1) {
            return isUndefined(lanes[start]) ? null : inVectorRegister(s, lanes[start]);
        }
        VReg low = interleave(s, lanes, start, count / 2);
        VReg high = interleave(s, lanes, start + count / 2, count / 2);
        return high == null
                ? low
                : s.compute(PUNPCKL.at(count / 2 * lanes[0].type().bits()), low == null ? high : low, high);
    }

    private static VReg inVectorRegister(Selection s, VReg lane) {
        return lane.type().isFloat()
                ? lane
                : s.compute(TO_XMM.at(Math.max(32, lane.type().bits())), lane);
    }

    /** Takes the lanes from at most two sources, each a vector, a scalar or all the constants; else null. */
    private static @Nullable VReg shuffle(Selection s, int bits, VReg[] lanes) {
        Lanes origins = new Lanes(s.root());
        List<MachineOperand> sources = origins.sources();
        int[] from = origins.from();
        Long uniform = origins.onlyConstant();
        if (sources.size() > 2) {
            return null;
        }
        for (int i = 0; uniform != null && i < lanes.length; i++) {
            int partner = from[i ^ 1] % lanes.length;
            // Any lane of a uniform constant will do, so it is taken from where interleaving would find it.
            if (from[i] >= 0
                    && constantBits(lanes[i]) != null
                    && constantBits(lanes[i ^ 1]) == null
                    && partner % (lanes.length / 2) == i / 2) {
                from[i] += partner - i;
            }
        }
        List<VReg> vectors = new ArrayList<>(2);
        for (MachineOperand source : sources) {
            vectors.add(
                    !(source instanceof VReg value)
                            ? constant(
                                    s,
                                    bits,
                                    i -> uniform != null
                                            ? uniform
                                            : Objects.requireNonNullElse(constantBits(lanes[i]), 0L))
                            : value.type().isVector() ? value : inVectorRegister(s, value));
        }
        return new X86Shuffle(s, vectors.get(0), vectors.get(vectors.size() - 1), bits, from).emit();
    }

    /** Starts from the vector that has the first or the last lane in place, if any. */
    private static VReg insertEach(Selection s, VReg[] lanes) {
        Operation base = null;
        for (int i : new int[] {0, lanes.length - 1}) {
            Operation vector = lanes[i].definedBy(G_UNMERGE_VALUES);
            base = vector != null && vector.reg(i) == lanes[i] ? vector : base;
        }
        VReg result = base != null ? (VReg) base.use(0) : s.compute(ZERO);
        for (int i = 0; i < lanes.length; i++) {
            if (!isUndefined(lanes[i]) && (base == null || base.reg(i) != lanes[i])) {
                result = s.compute(PackedInstructions.get("pinsrw"), result, lanes[i], Imm.of(i));
            }
        }
        return result;
    }

    private static void takeApart(Selection s) {
        VReg vector = (VReg) s.root().use(0);
        for (int i = 0; i < s.root().defCount(); i++) {
            VReg lane = s.root().reg(i);
            LLT type = lane.type();
            if (lane.useCount() == 0) {
                continue;
            }
            if (i > 0 && type.isScalar() && type.bits() < 32) {
                VReg word = s.compute(PEXTRW, vector, Imm.of((long) i * type.bits() / 16));
                s.alias(
                        lane,
                        type == S8 && i % 2 == 1
                                ? s.compute(X86Instructions.SHR.ri().at(32), word, Imm.of(8))
                                : word);
                continue;
            }
            VReg shifted = i == 0
                    ? vector
                    : type == F16
                            ? s.compute(PSRLDQ, vector, Imm.of(2L * i))
                            : s.compute(PackedInstructions.get("pshufd"), vector, Imm.of(type.bits() == 64 ? 0xEE : i));
            if (type.isFloat()) {
                s.alias(lane, shifted);
            } else {
                s.emit(FROM_XMM.at(Math.max(32, type.bits())), lane, shifted);
            }
        }
    }
}
