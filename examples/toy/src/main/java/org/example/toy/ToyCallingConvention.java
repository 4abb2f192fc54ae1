package org.example.toy;

import static org.example.toy.ToyRegisters.ARGUMENTS;
import static org.example.toy.ToyRegisters.RESULTS;

import dev.jisel.calllowering.ArgValue;
import dev.jisel.calllowering.Breakdown;
import dev.jisel.calllowering.CCState;
import dev.jisel.calllowering.CallingConvention;
import dev.jisel.mir.LLT;

/** Where arguments and results go. This is RISC-V's ILP32, so that the code can call gcc's and be called by it. */
final class ToyCallingConvention implements CallingConvention {
    /** Everything travels in words. */
    @Override
    public Breakdown breakDown(ArgValue value) {
        LLT lane = value.type().element();
        return Breakdown.laneByLane(
                value.type(), lane.isPointer() ? Breakdown.whole(lane) : Breakdown.inIntegers(lane, LLT.S32));
    }

    @Override
    public void assignArgument(ArgValue value, Breakdown breakdown, CCState state) {
        // A byval argument looks like a pointer, but stands for a copy of what that points to.
        if (value.flags().byval() != null || breakdown.partCount() > 2) {
            state.passByReference();
            assignWord(state, 4);
            return;
        }
        boolean aligned = value.type().bytes() > 4;
        if (aligned && value.flags().variadic() && state.freeAmong(ARGUMENTS) % 2 == 1) {
            state.skipRegister(ARGUMENTS);
        }
        for (int part = 0; part < breakdown.partCount(); part++) {
            assignWord(state, aligned && part == 0 ? 8 : 4);
        }
    }

    private static void assignWord(CCState state, int stackAlignment) {
        if (!state.assignRegister(ARGUMENTS)) {
            state.assignStack(4, stackAlignment);
        }
    }

    /** A result that finds no register is demoted: the caller passes a pointer to memory for it. */
    @Override
    public boolean assignResult(LLT part, CCState state) {
        return state.assignRegister(RESULTS);
    }
}
