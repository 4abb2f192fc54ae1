package dev.jisel.aarch64;

import static dev.jisel.aarch64.AArch64Registers.*;
import static dev.jisel.mir.LLT.*;

import dev.jisel.calllowering.ArgFlags;
import dev.jisel.calllowering.ArgValue;
import dev.jisel.calllowering.Breakdown;
import dev.jisel.calllowering.CCState;
import dev.jisel.calllowering.CallPlan;
import dev.jisel.calllowering.CallingConvention;
import dev.jisel.calllowering.CallingConvention.Parts;
import dev.jisel.ir.DataLayout;
import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** AAPCS64, section 6.8. Odd vectors and first-class aggregates go where llc's default selector puts them. */
record AArch64CallingConvention() implements CallingConvention {
    private static final List<PhysReg> RESULT_POINTER = List.of(X.get(8));
    private static final List<PhysReg> STATIC_CHAIN = List.of(X.get(15));
    private static final int SLOT = 8;

    @Override
    public Breakdown breakDown(ArgValue value) {
        LLT type = value.type();
        LLT lane = type.element();
        int length = type.length();
        boolean regular = lane.bits() >= 8 && lane.bits() <= 64 && Integer.bitCount(lane.bits()) == 1;
        int grown = Math.max(8, 2 * Integer.highestOneBit(lane.bits() - 1));
        LLT room = lane.isScalar() && lane.bits() > 64 ? LLT.scalar(grown) : lane;
        if (!type.isVector() && value.flags().oneLane() && lane.bits() > 64) {
            return scalar(room);
        }
        if (!type.isVector()) {
            return value.flags().oneLane() && regular && !(lane.isFloat() && lane.bits() == 16)
                    ? Breakdown.whole(F64)
                    : scalar(type);
        }
        // Narrow integers grow until they fill a register; other vectors gain lanes.
        int padded = 2 * Integer.highestOneBit(length - 1);
        grown = Math.max(grown, 64 / padded);
        if (lane.isScalar() && length == padded && grown * length <= 128) {
            return Breakdown.whole(type.withElement(LLT.scalar(grown)));
        }
        int bits = padded * lane.bits();
        if (regular && bits <= 128 && (bits >= 64 || lane.isFloat())) {
            return Breakdown.whole(LLT.vector(Math.max(bits, 64) / lane.bits(), lane));
        }
        if (regular && length == padded) {
            return new Breakdown(type, LLT.vector(128 / lane.bits(), lane));
        }
        return Breakdown.laneByLane(type, lane.bits() == 64 ? Breakdown.whole(F64) : scalar(room));
    }

    private static Breakdown scalar(LLT type) {
        return type.isScalar() ? Breakdown.inIntegers(type, type.bits() <= 32 ? S32 : S64) : Breakdown.whole(type);
    }

    static List<PhysReg> registersFor(LLT part) {
        return part.isScalar() || part.isPointer() ? INTEGER_ARGUMENTS : VECTOR_ARGUMENTS;
    }

    @Override
    public void assignArgument(ArgValue value, Breakdown breakdown, CCState state) {
        ArgFlags flags = value.flags();
        if (flags.byval() != null) {
            state.assignStack(
                    DataLayout.alignTo(Math.max(1, flags.byval().size()), SLOT),
                    Math.max(SLOT, flags.byval().alignment()));
            return;
        }
        if ((flags.sret() && state.assignRegister(RESULT_POINTER))
                || (flags.role() == ArgFlags.Role.NEST && state.assignRegister(STATIC_CHAIN))) {
            return;
        }
        LLT part = breakdown.part();
        List<PhysReg> registers = registersFor(part);
        // The members of a homogeneous aggregate all get registers, or else lie side by side on the stack.
        boolean together = flags.arrayAlignment() != 0 && part != S32;
        boolean paired = !together && part == S64 && breakdown.partCount() > 1;
        while (together
                ? state.freeAmong(registers) > 0 && state.freeAmong(registers) < state.partsLeft()
                : paired && state.freeAmong(registers) % 2 == 1) {
            state.skipRegister(registers);
        }
        for (int i = 0; i < breakdown.partCount(); i++) {
            int size = together ? part.bytes() : Math.max(SLOT, part.bytes());
            int first = together
                    ? (value.offset() != 0 ? 1 : Math.max(SLOT, Math.min(16, flags.arrayAlignment())))
                    : paired ? 16 : size;
            if (!state.assignRegister(registers)) {
                state.assignStack(size, i == 0 ? first : together ? 1 : size);
            }
        }
    }

    @Override
    public boolean assignResult(LLT part, CCState state) {
        return state.assignRegister(registersFor(part));
    }

    @Override
    public boolean knows(ArgFlags.Role role) {
        return role == ArgFlags.Role.NEST || role == ArgFlags.Role.INREG;
    }

    @Override
    public CallPlan planArguments(List<ArgValue> arguments, boolean variadic) {
        List<ArgValue> values = new ArrayList<>(arguments.size());
        for (ArgValue value : arguments) {
            values.add(widenedBoolean(value));
        }
        return CallingConvention.super.planArguments(values, variadic);
    }

    @Override
    public @Nullable CallPlan planResults(List<Parts> results) {
        List<Parts> values = new ArrayList<>(results.size());
        for (Parts result : results) {
            values.add(new Parts(widenedBoolean(result.value()), result.breakdown()));
        }
        return CallingConvention.super.planResults(values);
    }

    /** A {@code _Bool} is a byte, although IR says nothing of an extension. */
    private static ArgValue widenedBoolean(ArgValue value) {
        return value.type() == S1 && value.flags().extension() == Opcode.G_ANYEXT
                ? new ArgValue(S1, value.offset(), ArgFlags.extending(Opcode.G_ZEXT))
                : value;
    }
}
