package dev.jisel.avr;

import dev.jisel.calllowering.ArgValue;
import dev.jisel.calllowering.Breakdown;
import dev.jisel.calllowering.CCState;
import dev.jisel.calllowering.CallingConvention;
import dev.jisel.mir.LLT;
import dev.jisel.mir.PhysReg;
import java.util.List;

/**
 * The convention of avr-gcc. An argument takes the next even number of registers from r25 down to r8, with its low byte
 * in the lowest. The first that does not fit goes on the stack, and so do all after it, and all of a variadic function.
 */
final class AVRCallingConvention implements CallingConvention {
    static final List<PhysReg> ARGUMENTS = AVRRegisters.range(25, 8);
    static final List<PhysReg> RESULTS = AVRRegisters.range(25, 18);

    /**
     * As with llc, an integer of more than one byte is made of whole 16-bit words, and as a lane of a power of two of
     * them.
     */
    @Override
    public Breakdown breakDown(ArgValue value) {
        LLT lane = value.type().element();
        boolean isLane = value.type().isVector() || value.flags().oneLane();
        LLT carrier = lane.bits() <= 8
                ? LLT.S8
                : isLane
                        ? LLT.scalar(2 * Integer.highestOneBit(lane.bits() - 1))
                        : Breakdown.inIntegers(lane, LLT.S16).carrier();
        return Breakdown.laneByLane(value.type(), new Breakdown(carrier, LLT.S8));
    }

    @Override
    public void assignArgument(ArgValue value, Breakdown breakdown, CCState state) {

        if (value.offset() == 0) {
            int free = state.freeAmong(ARGUMENTS);
            boolean onStack = state.isVariadic() || state.partsLeft() > free;
            skip(state, ARGUMENTS, onStack ? free : state.partsLeft() % 2);
        }

        if (value.flags().byval() != null) {
            state.passByReference();
        }
        for (int i = 0; i < breakdown.partCount(); i++) {
            if (!assignUpwards(state, ARGUMENTS)) {
                state.assignStack(1, 1);
            }
        }
    }

    /** A result starts in r24, r22 or r18. */
    @Override
    public boolean assignResult(LLT part, CCState state) {
        int bytes = state.partsLeft();
        if (state.freeAmong(RESULTS) == RESULTS.size()) {
            skip(state, RESULTS, bytes > 4 ? RESULTS.size() - bytes : bytes % 2);
        }
        return assignUpwards(state, RESULTS);
    }

    private static void skip(CCState state, List<PhysReg> registers, int count) {
        for (int i = 0; i < count; i++) {
            state.skipRegister(registers);
        }
    }

    /** Leaves as many registers above this byte as bytes are still to come. */
    private static boolean assignUpwards(CCState state, List<PhysReg> registers) {
        List<PhysReg> free = state.free(registers);
        return state.partsLeft() <= free.size() && state.assignRegister(List.of(free.get(state.partsLeft() - 1)));
    }
}
