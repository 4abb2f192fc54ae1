package dev.jisel.aarch64;

import dev.jisel.codegen.spi.TargetOptions;
import dev.jisel.ir.InputError;
import java.util.List;
import java.util.Set;

/** One configuration. */
record AArch64Subtarget(Set<String> features) {
    static AArch64Subtarget of(TargetOptions options) {
        for (String system : List.of("apple", "darwin", "windows", "uefi", "ilp32")) {
            if (options.triple().contains(system)) {
                throw new InputError(
                        "the triple '" + options.triple() + "' is not supported: AArch64 is for ELF and AAPCS64");
            }
        }
        if (!options.abi().isEmpty() && !options.abi().equals("aapcs")) {
            throw new InputError("AArch64 has no ABI '" + options.abi() + "'; it has aapcs");
        }
        Set<String> enabled = AArch64Processors.TABLE.enabled(options);
        if (!enabled.contains("neon")) {
            throw new InputError("AArch64 is not supported without the features 'fp-armv8' and 'neon'");
        }
        return new AArch64Subtarget(enabled);
    }

    boolean has(String feature) {
        return features.contains(feature);
    }
}
