package dev.jisel.riscv;

import static dev.jisel.riscv.RISCVRegisters.FLOAT_ARGUMENTS;
import static dev.jisel.riscv.RISCVRegisters.INTEGER_ARGUMENTS;

import dev.jisel.calllowering.ArgValue;
import dev.jisel.calllowering.Breakdown;
import dev.jisel.calllowering.CCState;
import dev.jisel.calllowering.CallingConvention;
import dev.jisel.ir.InputError;
import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;

/** The psABI's integer and hardware floating-point conventions. Vectors go where llc's default selector puts them. */
record RISCVCallingConvention(RISCVSubtarget subtarget, int abiFlen) implements CallingConvention {
    RISCVCallingConvention(RISCVSubtarget subtarget) {
        this(subtarget, subtarget.abiFlen());
    }

    @Override
    public Breakdown breakDown(ArgValue value) {
        if (value.type() == LLT.S32 && value.flags().extension() == Opcode.G_SEXT) {
            return Breakdown.whole(LLT.S32); // In a register, an s32 is sign-extended as it is.
        }
        if ((value.type().isVector() || value.flags().oneLane()) && subtarget.has("zve32x")) {
            throw new InputError(
                    "passing a vector is not supported with the vector extension, which puts it in vector registers");
        }
        LLT lane = value.type().element();
        Breakdown scalar;
        boolean isLane = value.type().isVector() || value.flags().oneLane();
        // As lanes, 16-bit floats count as integers, unless the processor has them.
        boolean shortLane = isLane && lane.bits() == 16 && !isInHardware(lane);
        if (lane.isFloat()
                && !shortLane
                && lane.bits() <= abiFlen
                && !value.flags().variadic()) {
            scalar = Breakdown.whole(subtarget.floats().contains(lane) ? lane : LLT.F32);
        } else {
            // A wide integer takes a power of two of words as a lane, though not on its own.
            LLT room = isLane && lane.bits() > subtarget.xlen()
                    ? LLT.scalar(2 * Integer.highestOneBit(lane.bits() - 1))
                    : lane;
            scalar = lane == subtarget.pointer() ? Breakdown.whole(lane) : Breakdown.inIntegers(room, subtarget.word());
        }
        return Breakdown.laneByLane(value.type(), scalar);
    }

    @Override
    public void assignArgument(ArgValue value, Breakdown breakdown, CCState state) {
        int word = subtarget.xlen() / 8;
        LLT part = breakdown.part();
        if (part.isFloat() && part.bytes() > word && state.freeAmong(FLOAT_ARGUMENTS) < breakdown.partCount()) {
            // The lanes that find no float register go in pairs of words.
            int whole = 0;
            while (state.assignRegister(FLOAT_ARGUMENTS)) {
                whole++;
            }
            Breakdown pairs = Breakdown.laneByLane(value.type(), Breakdown.inIntegers(part, subtarget.word()));
            if (whole == 0) {
                state.reshape(pairs);
                assignArgument(value, pairs, state);
            } else {
                state.reshape(new Breakdown(value.type(), subtarget.word(), whole));
                assignLanes(state, breakdown.partCount() - whole, 2);
            }
        } else if (part.bytes() < word && part.isScalar() && state.freeAmong(INTEGER_ARGUMENTS) == 0) {
            state.reshape(Breakdown.whole(subtarget.word()));
            assignWord(state, word);
        } else if (part.isFloat()) {
            for (int i = 0; i < breakdown.partCount(); i++) {
                if (!state.assignRegister(FLOAT_ARGUMENTS)) {
                    assignWord(state, word);
                }
            }
        } else if (hasHardwareFloatLanes(value) && (!value.flags().variadic() || breakdown.partCount() > 2)) {
            // Such lanes stay values of their own in integer registers, so the vector never goes by reference.
            assignLanes(
                    state,
                    value.type().length(),
                    breakdown.partCount() / value.type().length());
        } else if (value.flags().byval() != null || breakdown.partCount() > 2) {
            state.passByReference();
            assignWord(state, word);
        } else {
            boolean pair = breakdown.partCount() == 2;
            boolean aligned = pair && value.type().bytes() > word;
            if (aligned && value.flags().variadic() && state.freeAmong(INTEGER_ARGUMENTS) % 2 == 1) {
                state.skipRegister(INTEGER_ARGUMENTS);
            }
            assignWord(state, aligned ? 2 * word : word);
            if (pair) {
                assignWord(state, word);
            }
        }
    }

    private boolean hasHardwareFloatLanes(ArgValue value) {
        return value.type().isVector() && isInHardware(value.type().element());
    }

    private boolean isInHardware(LLT type) {
        return type == LLT.BF16 ? subtarget.has("zfbfmin") : subtarget.floats().contains(type);
    }

    private void assignLanes(CCState state, int lanes, int laneWords) {
        int word = subtarget.xlen() / 8;
        for (int i = 0; i < lanes * laneWords; i++) {
            assignWord(state, i % laneWords == 0 ? laneWords * word : word);
        }
    }

    private void assignWord(CCState state, int stackAlignment) {
        if (!state.assignRegister(INTEGER_ARGUMENTS)) {
            state.assignStack(subtarget.xlen() / 8, stackAlignment);
        }
    }

    @Override
    public boolean assignResult(LLT part, CCState state) {
        // Two doubles of the processor's may take two words each.
        return state.assignRegister(
                part.isFloat()
                        ? FLOAT_ARGUMENTS.subList(0, 2)
                        : INTEGER_ARGUMENTS.subList(0, subtarget.flen() > subtarget.xlen() ? 4 : 2));
    }
}
