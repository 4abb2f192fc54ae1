package dev.jisel.x86;

import dev.jisel.codegen.spi.TargetOptions;
import dev.jisel.ir.InputError;
import dev.jisel.mir.LLT;
import java.util.Set;

/**
 * What the tables depend on.
 *
 * @param sse whether code may use the XMM registers, for which it needs SSE2
 * @param x87 whether it may use the x87 stack
 * @param softFloat whether floats are passed as integers. With neither this nor {@code sse}, they are refused.
 * @param avx whether the convention passes wide vectors in AVX registers
 */
record X86Subtarget(boolean sse, boolean x87, boolean softFloat, boolean avx, boolean positionIndependent) {
    static X86Subtarget of(TargetOptions options) {
        Set<String> features = X86Processors.TABLE.enabled(options);
        if (!features.contains("64bit")) {
            throw new InputError("the target feature '-64bit' is not supported");
        }
        boolean soft = features.contains("soft-float") || (!features.contains("sse") && !features.contains("x87"));
        boolean sse = !soft && features.contains("sse2");
        return new X86Subtarget(
                sse,
                sse && features.contains("x87"),
                soft,
                sse && features.contains("avx"),
                options.positionIndependent());
    }

    /** Refuses a float that no register or library of this subtarget can take. */
    void require(LLT type) {
        if (type == LLT.F80 ? !x87 : !sse && !softFloat) {
            throw new InputError(type + " is not supported without the features "
                    + (type == LLT.F80 ? "'x87' and 'sse2'" : "'sse2' or 'soft-float'"));
        }
    }
}
