package dev.jisel.riscv;

import static dev.jisel.calllowering.CallConv.Trait.FIXED_ARGUMENTS;
import static dev.jisel.calllowering.CallConv.Trait.HANDLER;
import static dev.jisel.calllowering.CallConv.Trait.RETURNS_NOTHING;
import static dev.jisel.riscv.RISCVRegisters.FLOAT_ARGUMENTS;
import static dev.jisel.riscv.RISCVRegisters.FLOAT_TEMPORARIES;
import static dev.jisel.riscv.RISCVRegisters.INTEGER_ARGUMENTS;
import static dev.jisel.riscv.RISCVRegisters.INTEGER_TEMPORARIES;
import static dev.jisel.riscv.RISCVRegisters.SAVED_FLOATS;
import static dev.jisel.riscv.RISCVRegisters.SAVED_INTEGERS;
import static dev.jisel.riscv.RISCVRegisters.join;

import dev.jisel.calllowering.ArgValue;
import dev.jisel.calllowering.Breakdown;
import dev.jisel.calllowering.CCState;
import dev.jisel.calllowering.CallConv;
import dev.jisel.calllowering.CallingConvention;
import dev.jisel.ir.InputError;
import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.LLT;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterInfo;
import java.util.List;

/** The table of conventions: the psABI's, llc's {@code fastcc} and {@code ghccc}, and the interrupt handlers. */
final class RISCVConventions {
    /** A handler's convention is named by its mode and this. */
    static final String INTERRUPT = "_interrupt";

    private RISCVConventions() {}

    static List<CallConv> of(RISCVSubtarget subtarget, RegisterInfo registers) {
        RISCVCallingConvention c = new RISCVCallingConvention(subtarget);
        List<PhysReg> fastFloats = join(FLOAT_ARGUMENTS, FLOAT_TEMPORARIES);
        List<PhysReg> all = join(
                INTEGER_TEMPORARIES,
                INTEGER_ARGUMENTS,
                SAVED_INTEGERS,
                subtarget.flen() == 0 ? List.of() : join(fastFloats, SAVED_FLOATS));
        Direct fast =
                new Direct(c, join(INTEGER_ARGUMENTS, INTEGER_TEMPORARIES.subList(3, 7)), fastFloats, fastFloats, true);
        Direct ghc = new Direct(
                c, SAVED_INTEGERS.subList(1, 12), SAVED_FLOATS.subList(0, 6), SAVED_FLOATS.subList(6, 12), false);
        return List.of(
                new CallConv(ClobberSet.ofC(registers), c),
                new CallConv(new ClobberSet("fastcc", registers, registers.calleeSaved()), fast, FIXED_ARGUMENTS),
                new CallConv(new ClobberSet("ghccc", registers, List.of()), ghc, FIXED_ARGUMENTS, RETURNS_NOTHING),
                new CallConv(new ClobberSet("machine" + INTERRUPT, registers, all), c, HANDLER),
                new CallConv(new ClobberSet("supervisor" + INTERRUPT, registers, all), c, HANDLER));
    }

    /**
     * Gives each word, and each float that the processor has, the next register of its kind, whatever the ABI. Results are C's.
     */
    private record Direct(
            RISCVCallingConvention c,
            List<PhysReg> integers,
            List<PhysReg> singles,
            List<PhysReg> doubles,
            boolean usesStack)
            implements CallingConvention {
        @Override
        public Breakdown breakDown(ArgValue value) {
            return c.breakDown(value);
        }

        @Override
        public void assignArgument(ArgValue value, Breakdown given, CCState state) {
            RISCVSubtarget subtarget = c.subtarget();
            Breakdown breakdown = new RISCVCallingConvention(subtarget, subtarget.flen()).breakDown(value);
            if (breakdown.part().isScalar()
                    && breakdown.part() != subtarget.word()
                    && state.freeAmong(integers) < breakdown.partCount()) {
                breakdown = Breakdown.whole(subtarget.word());
            }
            state.reshape(breakdown);
            if (value.flags().byval() != null) {
                state.passByReference();
            }
            LLT part = breakdown.part();
            for (int i = 0; i < breakdown.partCount(); i++) {
                if (!state.assignRegister(part == LLT.F64 ? doubles : part.isFloat() ? singles : integers)) {
                    if (!usesStack) {
                        throw new InputError("the calling convention 'ghccc' has no register left for " + value.type());
                    }
                    state.assignStack(part.bytes(), part.bytes());
                }
            }
        }

        @Override
        public boolean assignResult(LLT part, CCState state) {
            return c.assignResult(part, state);
        }
    }
}
