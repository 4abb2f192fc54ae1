package dev.jisel.x86;

import dev.jisel.codegen.spi.TargetOptions;
import dev.jisel.ir.InputError;
import dev.jisel.mir.LLT;
import dev.jisel.mir.RegisterInfo;
import dev.jisel.mir.Symbol;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * What the tables depend on.
 *
 * @param sse whether code may use the XMM registers, for which it needs SSE2
 * @param x87 whether it may use the x87 stack
 * @param softFloat whether floats are passed as integers. With neither this nor {@code sse}, they are refused.
 * @param avx whether it has the YMM registers, and gives each vector instruction a VEX prefix
 * @param callThunk the routine that makes each indirect call, to {@code r11}; null if the code does so itself
 * @param jumpThunk the same for indirect jumps within a function
 */
record X86Subtarget(
        boolean sse,
        boolean x87,
        boolean softFloat,
        boolean avx,
        Set<String> features,
        boolean positionIndependent,
        @Nullable Symbol callThunk,
        @Nullable Symbol jumpThunk) {
    /** The thunk that an object brings along. */
    static final String RETPOLINE = "__llvm_retpoline_r11";

    static X86Subtarget of(TargetOptions options) {
        Set<String> features = X86Processors.TABLE.enabled(options);
        if (!features.contains("64bit")) {
            throw new InputError("the target feature '-64bit' is not supported");
        }
        boolean soft = features.contains("soft-float") || (!features.contains("sse") && !features.contains("x87"));
        boolean sse = !soft && features.contains("sse2");
        Symbol thunk = new Symbol(
                features.contains("retpoline-external-thunk") ? "__x86_indirect_thunk_r11" : RETPOLINE,
                Symbol.Reach.LOCAL);
        return new X86Subtarget(
                sse,
                sse && features.contains("x87"),
                soft,
                sse && features.contains("avx"),
                features,
                options.positionIndependent(),
                features.contains("retpoline-indirect-calls") ? thunk : null,
                features.contains("retpoline-indirect-branches") ? thunk : null);
    }

    boolean hasThunk(String name) {
        return (callThunk != null && callThunk.name().equals(name))
                || (jumpThunk != null && jumpThunk.name().equals(name));
    }

    boolean has(String feature) {
        return features.contains(feature);
    }

    /** As {@link #has}, for a feature whose instructions use the vector registers. */
    boolean hasForVectors(String feature) {
        return sse && has(feature);
    }

    RegisterInfo registers() {
        return avx ? X86Registers.WITH_AVX : X86Registers.INFO;
    }

    /** The vectors with these lanes that fill a register. */
    List<LLT> registerVectors(LLT... lanes) {
        return vectors(true, avx, lanes);
    }

    /** Those of them on which the instructions of a feature work. For integers, the wide ones came with AVX2. */
    List<LLT> vectors(String feature, LLT... lanes) {
        return vectors(has(feature), has(feature) && has(lanes[0].isFloat() ? "avx" : "avx2"), lanes);
    }

    private static List<LLT> vectors(boolean narrow, boolean wide, LLT... lanes) {
        List<LLT> types = new ArrayList<>();
        for (int bits = 128; narrow && bits <= (wide ? 256 : 128); bits *= 2) {
            for (LLT lane : lanes) {
                types.add(LLT.vector(bits / lane.bits(), lane));
            }
        }
        return types;
    }

    /** Refuses a float that no register or library of this subtarget can take. */
    void require(LLT type) {
        if (type == LLT.F80 ? !x87 : !sse && !softFloat) {
            throw new InputError(type + " is not supported without the features "
                    + (type == LLT.F80 ? "'x87' and 'sse2'" : "'sse2' or 'soft-float'"));
        }
    }
}
