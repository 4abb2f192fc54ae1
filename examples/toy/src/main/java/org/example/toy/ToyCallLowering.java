package org.example.toy;

import static org.example.toy.ToyFrameLowering.STACK_ALIGNMENT;
import static org.example.toy.ToyRegisters.ARGUMENTS;

import dev.jisel.calllowering.CallLowering;
import dev.jisel.mir.LLT;
import dev.jisel.mir.PhysReg;
import java.util.List;

/** What the shared lowering of calls has to know besides the convention. */
final class ToyCallLowering extends CallLowering {
    /** The types that memory is copied with, the widest first. */
    private static final List<LLT> CHUNKS = List.of(LLT.S32, LLT.S16, LLT.S8);

    ToyCallLowering() {
        super(new ToyCallingConvention(), STACK_ALIGNMENT, CHUNKS, false);
    }

    @Override
    public LLT longDouble() {
        return LLT.F128;
    }

    @Override
    public int vaListSize() {
        return 4;
    }

    @Override
    protected List<PhysReg> variadicWords() {
        return ARGUMENTS;
    }
}
