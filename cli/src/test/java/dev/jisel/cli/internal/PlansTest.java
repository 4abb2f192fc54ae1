package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.calllowering.ArgValue;
import dev.jisel.calllowering.Breakdown;
import dev.jisel.calllowering.CCState;
import dev.jisel.calllowering.CallLowering;
import dev.jisel.calllowering.CallPlan;
import dev.jisel.calllowering.CallingConvention;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.spi.ExtendedMachine;
import dev.jisel.codegen.spi.Target;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.TargetOptions;
import dev.jisel.mir.LLT;
import dev.jisel.mir.PhysReg;
import dev.jisel.testkit.TargetCheck;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A plan that lowering cannot carry out is refused by the compiler, by {@code abi explain} and by {@code targets --check}. */
class PlansTest {
    @TempDir
    Path folder;

    /** RV32 with a convention whose fault the name of the processor chooses. */
    public static final class Misplanned implements Target {
        @Override
        public List<String> architectures() {
            return List.of("misplanned");
        }

        @Override
        public String description() {
            return "a target with a faulty convention";
        }

        @Override
        public TargetMachine createMachine(TargetOptions options) {
            TargetMachine base = new Jisel(CompileOptions.DEFAULT.withTriple("riscv32")).machine();
            CallLowering calls =
                    new CallLowering(new Faulty(options.cpu(), base), 16, List.of(LLT.S32, LLT.S8), false) {
                        @Override
                        public int vaListSize() {
                            return 4;
                        }

                        @Override
                        public LLT longDouble() {
                            return LLT.F128;
                        }
                    };
            return new ExtendedMachine(base) {
                @Override
                public CallLowering callLowering() {
                    return calls;
                }
            };
        }
    }

    private record Faulty(String fault, TargetMachine base) implements CallingConvention {
        private List<PhysReg> register(String name) {
            return List.of(base.registers().named(name));
        }

        @Override
        public Breakdown breakDown(ArgValue value) {
            return switch (fault) {
                case "wide", "bank" -> Breakdown.whole(value.type());
                case "cut" -> Breakdown.whole(LLT.S32);
                default -> base.callLowering().convention().breakDown(value);
            };
        }

        /** A {@link CCState} gives no register out twice, but plans that are made apart and then joined can. */
        @Override
        public CallPlan planArguments(List<ArgValue> arguments, boolean variadic) {
            if (!fault.equals("twice")) {
                return CallingConvention.super.planArguments(arguments, variadic);
            }
            List<CallPlan.Assignment> joined = new ArrayList<>();
            for (ArgValue argument : arguments) {
                joined.addAll(CallingConvention.super
                        .planArguments(List.of(argument), variadic)
                        .assignments());
            }
            return new CallPlan(joined, 0, 1);
        }

        @Override
        public void assignArgument(ArgValue value, Breakdown breakdown, CCState state) {
            switch (fault) {
                case "byval" -> {
                    if (value.flags().byval() == null || !state.assignRegister(register("a7"))) {
                        base.callLowering().convention().assignArgument(value, breakdown, state);
                    }
                }
                case "wide", "bank", "few", "cut" -> state.assignRegister(register("a0"));
                case "sp", "zero", "t6" -> state.assignRegister(register(fault));
                case "twice" ->
                    state.assignRegister(List.of(
                            new PhysReg("w0", 10, 10, register("a0").get(0).units())));
                case "overlap" -> state.assignStack(value.flags().byval() != null ? 4 : 8, 4);
                case "misaligned" -> state.assignStack(6, 2);
                case "short" -> state.assignStack(2, 4);
                default -> base.callLowering().convention().assignArgument(value, breakdown, state);
            }
        }

        @Override
        public boolean assignResult(LLT part, CCState state) {
            if (fault.equals("result")) {
                state.assignStack(4, 4);
                return true;
            }
            return base.callLowering().convention().assignResult(part, state);
        }
    }

    private String plugin() throws IOException {
        return Run.plugin(folder, Misplanned.class);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            byval      | void | ptr byval([24 x i8])     | its copy needs one stack slot, but it has [a7]
            wide       | void | i64                      | a part of type s64 is wider than the 4 bytes of a0
            bank       | void | float                    | a0 is not in the bank fprb
            few        | void | i64                      | a location for each of its 2 parts, but has [a0]
            cut        | void | i64                      | it cannot grow into s32
            sp         | void | i32                      | sp is reserved
            zero       | void | i32                      | zero is reserved
            t6         | void | i32                      | t6 is a scratch register
            twice      | void | i32, i32                 | w0 overlaps w0
            overlap    | void | ptr byval([8 x i8]), i32 | its 4 bytes at stack+4 overlap the 8 at stack+0
            misaligned | void | i32, i32                 | stack+6 is not aligned to 4 bytes
            short      | void | i32                      | do not lie within the 2 bytes of the argument area
            result     | i32  | i32                      | a result cannot lie on the stack
            """)
    void neitherSideOfACallIsCompiled(String fault, String result, String parameters, String message)
            throws IOException {
        String target = "-mtriple=misplanned -mcpu=" + fault;
        String end = result.equals("void") ? "ret void" : "ret " + result + " 0";
        String callee = "define " + result + " @f(" + parameters + ") {\n" + end + "\n}";
        String caller = "declare " + result + " @f(" + parameters + ")\ndefine void @g() {\ncall " + result + " @f("
                + parameters.replace(",", " undef,") + " undef)\nret void\n}";
        for (Run run : List.of(
                Run.of(callee, "compile - " + target, plugin()),
                Run.of(caller, "compile - -global-isel=0 " + target, plugin()),
                Run.of("", "abi explain " + target, result + " (" + parameters + ")", plugin()))) {
            assertThat(run.err()).contains("has a faulty plan", message);
            assertThat(run.status()).isEqualTo(1);
        }
    }

    @Test
    void theCheckOfATargetFindsByvalInARegister() {
        TargetCheck check = new TargetCheck(
                CompileOptions.DEFAULT.withTriple("misplanned").withCpu("byval"), List.of(new Misplanned()));
        assertThat(check.faults(TargetCheck.Subject.CONVENTION))
                .isNotEmpty()
                .allMatch(fault -> fault.contains("its copy needs one stack slot"));
    }
}
