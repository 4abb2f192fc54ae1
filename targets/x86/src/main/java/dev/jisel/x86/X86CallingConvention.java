package dev.jisel.x86;

import static dev.jisel.mir.LLT.*;
import static dev.jisel.x86.X86Registers.*;

import dev.jisel.calllowering.ArgFlags;
import dev.jisel.calllowering.ArgValue;
import dev.jisel.calllowering.Breakdown;
import dev.jisel.calllowering.CCState;
import dev.jisel.calllowering.CallingConvention;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.InputError;
import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The System V convention (psABI 3.2.3). Types that C does not have go where llc's default selector puts them.
 *
 * @param floatResults how many XMM registers return a {@code float} or a {@code double}
 */
record X86CallingConvention(X86Subtarget subtarget, int floatResults) implements CallingConvention {
    static final List<PhysReg> INTEGER_ARGUMENTS = List.of(RDI, RSI, RDX, RCX, R8, R9);
    static final List<PhysReg> VECTOR_ARGUMENTS = XMM.subList(0, 8);
    private static final List<PhysReg> INTEGER_RESULTS = List.of(RAX, RDX, RCX);
    private static final int XMM_BITS = 128;

    X86CallingConvention(X86Subtarget subtarget) {
        this(subtarget, 2);
    }

    @Override
    public Breakdown breakDown(ArgValue value) {
        boolean extended = value.flags().extension() != Opcode.G_ANYEXT;
        LLT element = value.type().element();
        if (element.isFloat()) {
            subtarget.require(element);
        }
        if (!subtarget.sse()) {
            LLT bits = element.isFloat() ? element.asScalar() : element;
            return value.type().isVector() || value.flags().oneLane()
                    ? Breakdown.laneByLane(value.type(), lane(bits, extended))
                    : scalar(bits, extended);
        }
        if (value.flags().oneLane()) {
            return value.type() == F16 ? Breakdown.whole(LLT.vector(8, F16)) : lane(value.type(), extended);
        }
        return value.type().isVector() ? vector(value.type(), extended) : scalar(value.type(), extended);
    }

    private static Breakdown scalar(LLT type, boolean extended) {
        if (type.isFloat() || (type.isPointer() && type.addressSpace() == 0)) {
            return Breakdown.whole(type);
        }
        if (type.bits() > 32) {
            return Breakdown.inIntegers(type, S64);
        }
        return Breakdown.whole(extended || type.bits() > 16 ? S32 : type.bits() > 8 ? S16 : S8);
    }

    private Breakdown vector(LLT type, boolean extended) {
        Breakdown inRegisters = inRegisters(type, XMM_BITS);
        // With AVX, what does not fit one XMM register takes YMM registers.
        if (subtarget.avx() && (inRegisters == null || inRegisters.partCount() > 1)) {
            inRegisters = inRegisters(type, 2 * XMM_BITS);
        }
        return inRegisters != null ? inRegisters : Breakdown.laneByLane(type, lane(type.element(), extended));
    }

    /** Whether llc passes this vector in ZMM registers once it has AVX-512. It widens a mask as it does with AVX2, but for one of 64 lanes. */
    static boolean takesZmm(LLT type, X86Subtarget subtarget) {
        if (type.element().bits() == 1) {
            return type.length() == 64 && subtarget.has("avx512bw");
        }
        // llc has a machine type for this one, which it never promotes.
        if (type.element().bits() == 4 && type.length() == 64) {
            return false;
        }
        Breakdown narrower = inRegisters(type, XMM_BITS);
        if (narrower == null || narrower.partCount() > 1) {
            narrower = inRegisters(type, 2 * XMM_BITS);
        }
        return (narrower == null || narrower.partCount() > 1) && inRegisters(type, 4 * XMM_BITS) != null;
    }

    private static @Nullable Breakdown inRegisters(LLT type, int bits) {
        LLT lane = type.element();
        if (lane == BF16 || (lane.isPointer() && lane.addressSpace() != 0)) {
            lane = lane.asScalar();
        }
        boolean nativeLane = lane.bits() >= 8 && lane.bits() <= 64 && Integer.bitCount(lane.bits()) == 1;
        boolean evenLength = Integer.bitCount(type.length()) == 1;
        // Integer vectors of another length take a register only where the next power of two fills it.
        boolean padded =
                type.bits() <= bits && (type.bits() > bits / 2 || type.element().isFloat());
        if (nativeLane && (evenLength || padded)) {
            LLT register = LLT.vector(bits / lane.bits(), lane);
            return new Breakdown(type.bits() <= bits ? register : type.withElement(lane), register);
        }
        if (evenLength
                && type.length() <= bits / 8
                && lane.bits() < bits / type.length()
                && bits / type.length() <= 64) {
            return Breakdown.whole(type.withElement(LLT.scalar(bits / type.length())));
        }
        return null;
    }

    /** A wide integer takes a power of two of registers as a lane, though not on its own. */
    private static Breakdown lane(LLT type, boolean extended) {
        return scalar(
                type.isScalar() && type.bits() > 64 ? LLT.scalar(2 * Integer.highestOneBit(type.bits() - 1)) : type,
                extended);
    }

    @Override
    public boolean knows(ArgFlags.Role role) {
        return true;
    }

    /** Gives a value the register of its role, if it has one and that is free. {@code inreg} means nothing in 64-bit code. */
    static boolean assignByRole(ArgValue value, Breakdown breakdown, CCState state) {
        PhysReg register = switch (value.flags().role()) {
            case NEST -> X86Registers.R10;
            case SWIFTERROR -> X86Registers.R12;
            case SWIFTSELF -> X86Registers.R13;
            case SWIFTASYNC -> X86Registers.R14;
            case NONE, INREG -> null;
        };
        if (register != null
                && (breakdown.partCount() > 1
                        || !isGeneral(breakdown.part())
                        || breakdown.part().bits() != 64)) {
            throw new InputError(
                    "the attribute '" + value.flags().role() + "' on " + value.type() + " is not supported");
        }
        return register != null && state.assignRegister(List.of(register));
    }

    static boolean isGeneral(LLT part) {
        return part.isScalar() || part.isPointer();
    }

    /** The vector registers of the width that a part needs. */
    static List<PhysReg> holding(LLT part) {
        return part.bits() > XMM_BITS ? X86Registers.YMM : XMM;
    }

    @Override
    public void assignArgument(ArgValue value, Breakdown breakdown, CCState state) {
        ArgFlags.ByValue byval = value.flags().byval();
        if (byval != null) {
            state.assignStack(Math.max(8, DataLayout.alignTo(byval.size(), 8)), Math.max(8, byval.alignment()));
        } else if (value.type() == S128 && !value.flags().member() && state.freeAmong(INTEGER_ARGUMENTS) < 2) {
            // An __int128 is never split between a register and the stack.
            state.assignStack(8, 16);
            state.assignStack(8, 8);
        } else if (!assignByRole(value, breakdown, state)) {
            for (int i = 0; i < breakdown.partCount(); i++) {
                if (breakdown.part().bits() > XMM_BITS && value.flags().variadic()) {
                    state.assignStack(32, 32);
                } else {
                    assignPart(breakdown.part(), state);
                }
            }
        }
    }

    static void assignPart(LLT part, CCState state) {
        if (part == F80
                || !state.assignRegister(
                        isGeneral(part) ? INTEGER_ARGUMENTS : holding(part).subList(0, 8))) {
            int slot = part.bits() > XMM_BITS ? 32 : part.bits() > 64 ? 16 : 8;
            state.assignStack(slot, slot);
        }
    }

    @Override
    public boolean assignResult(LLT part, CCState state) {
        if (isGeneral(part)) {
            return state.assignRegister(INTEGER_RESULTS);
        }
        if (part.isVector()) {
            return state.assignRegister(holding(part).subList(0, 4));
        }
        if (part.bits() == 16) {
            return state.assignRegister(XMM.subList(0, 3));
        }
        return (part != F80 && state.assignRegister(XMM.subList(0, part == F128 ? 2 : floatResults)))
                || (part != F128 && state.assignRegister(ST));
    }
}
