package dev.jisel.regalloc.internal;

import dev.jisel.codegen.spi.InstrInfo;
import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.RegisterInfo;

/**
 * What the allocators need to know of a subtarget.
 *
 * @param plainCall what a call overwrites if it does not say
 * @param files the number of register files
 */
public record AllocationTarget(RegisterInfo registers, InstrInfo instructions, ClobberSet plainCall, int files) {
    public AllocationTarget(RegisterInfo registers, InstrInfo instructions) {
        this(registers, instructions, ClobberSet.ofC(registers), registers.fileCount());
    }
}
