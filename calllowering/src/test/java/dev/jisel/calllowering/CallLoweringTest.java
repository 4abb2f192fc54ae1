package dev.jisel.calllowering;

import static dev.jisel.mir.LLT.S32;
import static dev.jisel.mir.LLT.S64;
import static dev.jisel.mir.LLT.S8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.VReg;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** The shared layer, under a convention with two 32-bit registers. */
class CallLoweringTest {
    private static final List<PhysReg> REGISTERS = List.of(new PhysReg("r0", 0, 0, 1), new PhysReg("r1", 1, 1, 2));

    private static final class Convention implements CallingConvention {
        @Override
        public Breakdown breakDown(ArgValue value) {
            return Breakdown.inIntegers(value.type(), S32);
        }

        @Override
        public void assignArgument(ArgValue value, Breakdown breakdown, CCState state) {
            for (int i = 0; i < breakdown.partCount(); i++) {
                if (!state.assignRegister(REGISTERS)) {
                    state.assignStack(4, i == 0 && value.type() == S64 ? 8 : 4);
                }
            }
        }

        @Override
        public boolean assignResult(LLT part, CCState state) {
            return state.assignRegister(REGISTERS);
        }
    }

    private static final class Lowering extends CallLowering {
        Lowering() {
            super(new Convention(), 8, List.of(S32, S8), false);
        }

        @Override
        public boolean canLowerReturn(List<CallingConvention.Parts> parts) {
            return checkReturn(parts);
        }

        @Override
        public void lowerVaStart(CodeBuilder builder, FunctionLoweringInfo info, VReg list) {
            throw new UnsupportedOperationException();
        }

        @Override
        public LLT longDouble() {
            return LLT.F64;
        }

        @Override
        public int vaListSize() {
            return 4;
        }

        @Override
        protected void saveVariadicRegisters(CodeBuilder builder, FunctionLoweringInfo info) {
            throw new UnsupportedOperationException();
        }
    }

    private final Lowering lowering = new Lowering();

    private static List<ArgValue> values(LLT... types) {
        return Stream.of(types)
                .map(type -> new ArgValue(type, 0, ArgFlags.PLAIN))
                .toList();
    }

    private static String locations(CallPlan plan) {
        return plan.assignments().stream()
                .map(CallPlan.Assignment::locations)
                .toList()
                .toString();
    }

    @Test
    void aPlanHasALocationForEachPartAndAlignsTheStack() {
        CallPlan plan = lowering.convention().planArguments(values(S8, S64, S64), false);
        assertThat(locations(plan)).isEqualTo("[[r0], [r1, stack+0], [stack+8, stack+12]]");
        assertThat(plan.stackBytes()).isEqualTo(16);
        assertThat(plan.stackAlignment()).isEqualTo(8);
    }

    @Test
    void checkReturnCountsPartsAndKeepsNoState() {
        assertThat(Stream.of(
                                values(),
                                values(S64),
                                values(LLT.scalar(65)),
                                values(S8, S8),
                                values(S8, S64),
                                values(S64))
                        .map(results -> lowering.checkReturn(lowering.getReturnInfo(results))))
                .containsExactly(true, true, false, true, false, true);
    }

    @Test
    void onlyADemotedResultPutsAHiddenPointerFirst() {
        assertThat(argumentsBeside(S64)).isEqualTo("[[r0]]");
        assertThat(argumentsBeside(LLT.scalar(96))).isEqualTo("[[r0], [r1]]");
    }

    private String argumentsBeside(LLT result) {
        FunctionLoweringInfo info = new FunctionLoweringInfo(values(S32), values(result), 4, false);
        MachineFunction function = new MachineFunction(Symbol.external("f"), 0, LLT.pointer(0, 32));
        lowering.checkReturnTypeForCallConv(info);
        assertThat(lowering.lowerFormalArguments(new MachineIRBuilder(function).atEnd(function.addBlock()), info))
                .extracting(VReg::type)
                .containsExactly(S32);
        assertThat(info.sretPointer() == null).isEqualTo(info.canLowerReturn());
        return locations(info.argumentPlan());
    }
}
