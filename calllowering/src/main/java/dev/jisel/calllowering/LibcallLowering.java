package dev.jisel.calllowering;

import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.VReg;
import org.jspecify.annotations.Nullable;

/** Calls to the C library and the compiler's runtime, which any pass up to the legalizer may make. */
public interface LibcallLowering {
    /**
     * Emits a call in the C convention, with its result demoted to memory if need be.
     *
     * @param result the type of the result, or null for none
     * @param signed whether integers are of signed C types, where the convention extends them by that
     * @return the result, or null if there is none
     */
    @Nullable
    VReg lowerLibcall(CodeBuilder builder, String name, @Nullable LLT result, boolean signed, VReg... arguments);

    /** The type of C's {@code int}. */
    default LLT intType() {
        return LLT.S32;
    }

    /** The type of C's {@code long double}, whose libm functions end in {@code l}. */
    LLT longDouble();
}
