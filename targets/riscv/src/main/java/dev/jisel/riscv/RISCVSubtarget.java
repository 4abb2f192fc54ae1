package dev.jisel.riscv;

import dev.jisel.codegen.spi.TargetOptions;
import dev.jisel.ir.InputError;
import dev.jisel.mir.LLT;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * One configuration.
 *
 * @param flen the width of the float registers, or 0 if there are none
 * @param abiFlen the widest float that the ABI passes in them
 */
record RISCVSubtarget(
        int xlen,
        boolean multiply,
        boolean atomics,
        int flen,
        boolean compressed,
        int abiFlen,
        boolean positionIndependent,
        Set<String> features) {
    static RISCVSubtarget of(TargetOptions options) {
        int xlen = options.triple().startsWith("riscv64") ? 64 : 32;
        Set<String> enabled = RISCVProcessors.TABLE.enabled(options);
        if (enabled.contains(xlen == 64 ? "32bit" : "64bit")) {
            throw new InputError(
                    "the processor or the features are for RV" + (96 - xlen) + ", and the triple is for RV" + xlen);
        }
        int flen = enabled.contains("d") ? 64 : enabled.contains("f") ? 32 : 0;
        String base = xlen == 64 ? "lp64" : "ilp32";
        int abi = options.abi().isEmpty()
                ? flen / 32
                : List.of(base, base + "f", base + "d").indexOf(options.abi());
        if (abi < 0) {
            throw new InputError("RV" + xlen + " has no ABI '" + options.abi() + "'; it has " + base + ", " + base
                    + "f and " + base + "d");
        }
        if (32 * abi > flen) {
            throw new InputError("the ABI '" + options.abi() + "' needs the " + (abi == 2 ? "D" : "F") + " extension");
        }
        return new RISCVSubtarget(
                xlen,
                enabled.contains("m"),
                enabled.contains("a"),
                flen,
                enabled.contains("c"),
                32 * abi,
                options.positionIndependent(),
                enabled);
    }

    boolean has(String feature) {
        return features.contains(feature);
    }

    /** The same, but for what assembly may change in how it is encoded. */
    RISCVSubtarget with(boolean compresses, boolean relaxes) {
        Set<String> all = new HashSet<>(features);
        all.remove("relax");
        all.addAll(relaxes ? Set.of("relax") : Set.of());
        return new RISCVSubtarget(xlen, multiply, atomics, flen, compresses, abiFlen, positionIndependent, all);
    }

    boolean is64() {
        return xlen == 64;
    }

    String abi() {
        return (is64() ? "lp64" : "ilp32") + List.of("", "f", "d").get(abiFlen / 32);
    }

    LLT word() {
        return LLT.scalar(xlen);
    }

    LLT pointer() {
        return LLT.pointer(0, xlen);
    }

    /**
     * The integer types of a register. On RV64, an {@code s32} is always kept sign-extended, as the W forms leave it.
     */
    List<LLT> integers() {
        return is64() ? List.of(LLT.S32, LLT.S64) : List.of(LLT.S32);
    }

    List<LLT> integersAndPointer() {
        return is64() ? List.of(LLT.S32, LLT.S64, pointer()) : List.of(LLT.S32, pointer());
    }

    /** The float types of a register. */
    List<LLT> floats() {
        return has("zfhmin") ? List.of(LLT.F16, LLT.F32, LLT.F64).subList(0, 1 + flen / 32) : wideFloats();
    }

    /** Those with arithmetic. Zfhmin only moves and converts a {@code half}. */
    List<LLT> computedFloats() {
        return has("zfh") ? floats() : wideFloats();
    }

    private List<LLT> wideFloats() {
        return List.of(LLT.F32, LLT.F64).subList(0, flen / 32);
    }

    /** Whether any extension for bit manipulation is there. */
    boolean manipulatesBits() {
        return has("zba") || has("zbb") || has("zbs");
    }
}
