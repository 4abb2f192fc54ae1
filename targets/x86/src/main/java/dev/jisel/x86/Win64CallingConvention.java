package dev.jisel.x86;

import static dev.jisel.x86.X86Registers.R8;
import static dev.jisel.x86.X86Registers.R9;
import static dev.jisel.x86.X86Registers.RCX;
import static dev.jisel.x86.X86Registers.RDX;
import static dev.jisel.x86.X86Registers.XMM;

import dev.jisel.calllowering.ArgFlags;
import dev.jisel.calllowering.ArgValue;
import dev.jisel.calllowering.Breakdown;
import dev.jisel.calllowering.CCState;
import dev.jisel.calllowering.CallLoweringInfo;
import dev.jisel.calllowering.CallPlan;
import dev.jisel.calllowering.CallingConvention;
import dev.jisel.calllowering.FunctionLoweringInfo;
import dev.jisel.ir.InputError;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.VReg;
import java.util.List;

/**
 * Microsoft's x64 convention. Each of the first four parts takes the general or the XMM register of its position, and has a
 * home on the stack. What is wider than 64 bits and no integer goes by reference.
 */
record Win64CallingConvention(X86CallingConvention sysv) implements CallingConvention {
    static final List<PhysReg> INTEGERS = List.of(RCX, RDX, R8, R9);
    static final List<PhysReg> FLOATS = XMM.subList(0, 4);

    @Override
    public Breakdown breakDown(ArgValue value) {
        return sysv.breakDown(value);
    }

    @Override
    public boolean knows(ArgFlags.Role role) {
        return true;
    }

    @Override
    public int homeBytes() {
        return 8 * INTEGERS.size();
    }

    @Override
    public void assignArgument(ArgValue value, Breakdown breakdown, CCState state) {
        if (value.flags().byval() != null || breakdown.part().bits() > 64) {
            if (breakdown.partCount() > 1) {
                throw new InputError(
                        "passing " + value.type() + " is not supported in the calling convention 'win64cc'");
            }
            state.passByReference();
            assignPosition(true, state);
        } else if (!X86CallingConvention.assignByRole(value, breakdown, state)) {
            for (int i = 0; i < breakdown.partCount(); i++) {
                assignPosition(X86CallingConvention.isGeneral(breakdown.part()), state);
            }
        }
    }

    private static void assignPosition(boolean general, CCState state) {
        if (state.assignRegister(general ? INTEGERS : FLOATS)) {
            state.skipRegister(general ? FLOATS : INTEGERS);
        } else {
            state.assignStack(8, 8);
        }
    }

    @Override
    public boolean assignResult(LLT part, CCState state) {
        return sysv.assignResult(part, state);
    }

    /** Stores the registers of the free positions in their homes, so that one pointer walks through all variadic arguments. */
    static void saveVariadicRegisters(CodeBuilder builder, FunctionLoweringInfo info) {
        CallPlan plan = info.argumentPlan();
        int named = plan.countAmong(INTEGERS) + plan.countAmong(FLOATS);
        StackObject area = builder.function()
                .frame()
                .add(
                        StackObject.Kind.INCOMING,
                        8L * (INTEGERS.size() - named),
                        8,
                        named < INTEGERS.size() ? 8L * named : plan.stackBytes());
        info.setRegisterSaveArea(area);
        for (int i = named; i < INTEGERS.size(); i++) {
            builder.storeValue(
                    builder.build(Opcode.COPY, LLT.S64, INTEGERS.get(i)),
                    builder.offset(builder.frameIndex(area), 8L * (i - named)),
                    8,
                    false);
        }
    }

    /** A variadic callee looks for a float in the general register of its position, so it goes in both. */
    static void duplicateFloats(CodeBuilder builder, CallLoweringInfo call, CallPlan plan, List<PhysReg> uses) {
        for (int i = 0; i < call.values().size(); i++) {
            CallPlan.Assignment assignment = plan.assignments().get(i);
            for (int j = 0; j < assignment.locations().size(); j++) {
                PhysReg register = assignment.locations().get(j).register();
                if (register != null && FLOATS.contains(register)) {
                    VReg part =
                            assignment.breakdown().split(builder, call.values().get(i), Opcode.G_ANYEXT)[j];
                    PhysReg twin = INTEGERS.get(FLOATS.indexOf(register));
                    builder.copy(twin, builder.reinterpret(part.type().asScalar(), part));
                    uses.add(twin);
                }
            }
        }
    }
}
