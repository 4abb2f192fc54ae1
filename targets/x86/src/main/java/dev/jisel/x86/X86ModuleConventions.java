package dev.jisel.x86;

import dev.jisel.codegen.spi.ModuleConventions;
import dev.jisel.mir.InstrDesc;
import java.util.Map;

/** What the psABI adds to System V for an object as a whole. */
record X86ModuleConventions(X86Subtarget subtarget) implements ModuleConventions {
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
}
