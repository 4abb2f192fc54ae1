package dev.jisel.x86;

import dev.jisel.codegen.spi.ModuleConventions;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.ModuleFlag;
import dev.jisel.mir.InstrDesc;
import java.util.Map;

/** What the psABI adds to System V for an object as a whole. */
record X86ModuleConventions(X86Subtarget subtarget) implements ModuleConventions {
    private static final int GNU_PROPERTY_X86_FEATURE_1_AND = 0xc0000002;
    private static final int FEATURE_IBT = 1;
    private static final int FEATURE_SHSTK = 2;

    @Override
    public Map<String, InstrDesc> routines() {
        return subtarget.hasThunk(X86Subtarget.RETPOLINE)
                ? Map.of(X86Subtarget.RETPOLINE, Sequences.RETPOLINE)
                : Map.of();
    }

    @Override
    public boolean hasLargeSections() {
        return true;
    }

    /** The linker lets a program have each protection only if all of its objects claim it. */
    @Override
    public Map<Integer, Integer> gnuProperties(IRModule module) {
        int features = (module.has(ModuleFlag.CF_PROTECTION_BRANCH) ? FEATURE_IBT : 0)
                | (module.has(ModuleFlag.CF_PROTECTION_RETURN) ? FEATURE_SHSTK : 0);
        return features == 0 ? Map.of() : Map.of(GNU_PROPERTY_X86_FEATURE_1_AND, features);
    }
}
