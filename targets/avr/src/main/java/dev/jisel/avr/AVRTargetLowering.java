package dev.jisel.avr;

import dev.jisel.ir.InputError;
import dev.jisel.irtranslator.AssemblyDialect;
import dev.jisel.irtranslator.TargetLowering;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.VReg;

/** Flash as an address space, inline assembly, and atomic accesses with interrupts off. */
final class AVRTargetLowering implements TargetLowering, TargetLowering.CriticalSection {
    @Override
    public boolean hasAddressSpace(int addressSpace) {
        return addressSpace <= AVRLegalizerInfo.FLASH.addressSpace();
    }

    @Override
    public String codeModifier() {
        return AVRModuleConventions.WORD_ADDRESS;
    }

    @Override
    public boolean realignsFrames() {
        return false;
    }

    @Override
    public CriticalSection criticalSection() {
        return this;
    }

    @Override
    public VReg enter(CodeBuilder builder) {
        return builder.compute(AVRInstructions.BLOCK_INTERRUPTS, LLT.S8);
    }

    @Override
    public void leave(CodeBuilder builder, VReg status) {
        builder.emit(AVRInstructions.SET_STATUS, status);
    }

    @Override
    public AssemblyDialect assemblyDialect(boolean intel) {
        if (intel) {
            throw new InputError("inline assembly with 'inteldialect' is not supported on this target");
        }
        return new AVRAssemblyDialect();
    }
}
