package dev.jisel.irtranslator.internal;

import dev.jisel.calllowering.ArgValue;
import dev.jisel.calllowering.Breakdown;
import dev.jisel.calllowering.CCState;
import dev.jisel.calllowering.CallConv;
import dev.jisel.calllowering.CallLowering;
import dev.jisel.calllowering.CallingConvention;
import dev.jisel.ir.DataLayout;
import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineDescription;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterInfo;
import java.util.List;

/** All that the translator needs of a 64-bit target. */
final class ToyMachine implements MachineDescription {
    static final List<PhysReg> ARGUMENTS = List.of(new PhysReg("r0", 0, 0, 1), new PhysReg("r1", 1, 1, 2));
    private static final PhysReg SP = new PhysReg("sp", 2, 2, 0);
    private static final RegisterInfo REGISTERS = new RegisterInfo(ARGUMENTS, List.of(), List.of(), List.of(), SP, SP);

    /** Two registers for arguments and results, and then the stack. */
    private record Rules() implements CallingConvention {
        @Override
        public Breakdown breakDown(ArgValue value) {
            return value.type().isPointer()
                    ? Breakdown.whole(value.type())
                    : Breakdown.inIntegers(value.type(), LLT.S64);
        }

        @Override
        public void assignArgument(ArgValue value, Breakdown breakdown, CCState state) {
            for (int i = 0; i < breakdown.partCount(); i++) {
                if (!state.assignRegister(ARGUMENTS)) {
                    state.assignStack(8, 8);
                }
            }
        }

        @Override
        public boolean assignResult(LLT part, CCState state) {
            return state.assignRegister(ARGUMENTS);
        }
    }

    static final CallLowering CALLS =
            new CallLowering(
                    List.of(new CallConv(ClobberSet.ofC(REGISTERS), new Rules())), 8, List.of(LLT.S64, LLT.S8), true) {
                @Override
                public int vaListSize() {
                    return 8;
                }

                @Override
                public LLT longDouble() {
                    return LLT.F64;
                }
            };

    @Override
    public DataLayout dataLayout() {
        return new DataLayout("e-i64:64");
    }

    @Override
    public RegisterInfo registers() {
        return REGISTERS;
    }

    @Override
    public List<InstrDesc> instructions() {
        return List.of();
    }
}
