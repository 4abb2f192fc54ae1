package dev.jisel.cli.internal;

import static dev.jisel.isel.Shapes.A;
import static dev.jisel.isel.Shapes.any;
import static dev.jisel.isel.Shapes.constant;
import static dev.jisel.isel.Shapes.op;
import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.calllowering.CallConv;
import dev.jisel.calllowering.CallLowering;
import dev.jisel.calllowering.CallingConvention;
import dev.jisel.calllowering.ExtendedCallLowering;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.spi.ExtendedMachine;
import dev.jisel.codegen.spi.MachinePass;
import dev.jisel.codegen.spi.PassList;
import dev.jisel.codegen.spi.Target;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.TargetOptions;
import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.RegisterInfo;
import dev.jisel.testkit.Workspace;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What a plug-in can change in another target: the rule for demotion, the conventions, the passes and the patterns. */
class ExtensionPointsTest {
    private static final String PAIR = """
            define { i64, i64 } @pair(i64 %x) {
              %r = insertvalue { i64, i64 } { i64 poison, i64 2 }, i64 %x, 0
              ret { i64, i64 } %r
            }
            declare { i64, i64 } @other(i64)
            define i64 @sum(i64 %x) {
              %r = call { i64, i64 } @other(i64 %x)
              %a = extractvalue { i64, i64 } %r, 0
              %b = extractvalue { i64, i64 } %r, 1
              %sum = add i64 %a, %b
              ret i64 %sum
            }
            """;

    @TempDir
    Path folder;

    private String plugin;

    /** The host's x86-64, where only one part of a result comes in a register. */
    public static final class Strict implements Target {
        @Override
        public List<String> architectures() {
            return List.of("strict");
        }

        @Override
        public String description() {
            return "x86-64 with additions";
        }

        @Override
        public TargetMachine createMachine(TargetOptions options) {
            TargetMachine base = new Jisel(CompileOptions.DEFAULT.withTriple("x86_64")).machine();
            RegisterInfo registers = base.registers();
            CallConv thrifty = new CallConv(
                    new ClobberSet(
                            "cxx_fast_tlscc",
                            registers,
                            Stream.concat(registers.calleeSaved().stream(), Stream.of(registers.named("rdi")))
                                    .toList()),
                    base.callLowering().convention());
            CallLowering calls = new ExtendedCallLowering(base.callLowering(), thrifty) {
                @Override
                public boolean canLowerReturn(CallConv convention, List<CallingConvention.Parts> parts) {
                    return parts.stream()
                                            .mapToInt(part -> part.breakdown().partCount())
                                            .sum()
                                    <= 1
                            && checkReturn(convention, parts);
                }
            };
            base.patterns()
                    .select(op(Opcode.G_XOR, LLT.S64, any(A), constant(-1)), 1)
                    .by(s -> s.emit(
                            base.instruction("DEC64r"), s.result(), s.compute(base.instruction("NEG64r"), s.get(A))));
            return new ExtendedMachine(base) {
                @Override
                public CallLowering callLowering() {
                    return calls;
                }

                @Override
                public void addPasses(PassList passes) {
                    passes.insertAfter("prologepilog", new MachinePass() {
                        @Override
                        public String name() {
                            return "pad-entry";
                        }

                        @Override
                        public void run(MachineFunction function, TargetMachine machine) {
                            new MachineIRBuilder(function)
                                    .at(function.entry(), function.entry().first())
                                    .emit(Opcode.NOPS, Imm.of(3));
                        }
                    });
                }
            };
        }
    }

    @BeforeEach
    void writePlugin() throws IOException {
        plugin = Run.plugin(folder, Strict.class);
    }

    private String compile(String ir, String options) {
        Run run = Run.of(ir, "compile -mtriple=strict -verify-machineinstrs - " + options, plugin);
        assertThat(run.status()).as(run.err()).isZero();
        return run.out();
    }

    private static void run(String assembly, String driver) {
        try (Workspace work = new Workspace()) {
            assertThat(work.linkAndRun(List.of(work.write("code.s", assembly), work.write("driver.c", driver))))
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"-global-isel=1", "-global-isel=0"})
    void theHookAloneMakesCallersCalleesAndLibcallsDemote(String selector) {
        String division =
                "define void @divide(ptr %p) {\n%x = load i128, ptr %p\n%r = udiv i128 %x, %x\nstore i128 %r, ptr %p\nret void\n}";
        run(compile(PAIR + division, selector), """
                long *pair(long *, long), sum(long);
                void divide(__int128 *);
                long *other(long *result, long x) { result[0] = x; result[1] = 30; return result; }
                void __udivti3(__int128 *result, __int128 a, __int128 b) { *result = a + b; }
                int main(void) {
                  long both[2];
                  __int128 wide = 4;
                  divide(&wide);
                  return pair(both, 7) != both || both[0] != 7 || both[1] != 2 || sum(12) != 42 || wide != 8;
                }
                """);
        assertThat(Run.of("", "abi explain -mtriple=strict", "{i64, i64} ()", plugin)
                        .out())
                .contains("demoted: no return register is left for part 2");
    }

    @Test
    void aFurtherConventionIsOneRow() {
        String ir = """
                define cxx_fast_tlscc void @keeps() {
                  call void @spoil(i64 0)
                  ret void
                }
                declare void @spoil(i64)
                define i64 @across(i64 %x) {
                  call cxx_fast_tlscc void @keeps()
                  ret i64 %x
                }
                """;
        assertThat(compile(ir, "-stop-after=regalloc"))
                .contains("(clobbers cxx_fast_tlscc)", "convention:    cxx_fast_tlscc");
        String assembly = compile(ir, "-O2");
        assertThat(assembly).contains("pushq\t%rdi");
        run(assembly, "void spoil(long x) {} long across(long); int main(void) { return across(5) != 5; }");
    }

    @Test
    void anAddedPassHasANameAndPatternsOutrankTheBases() {
        String ir = "define i64 @invert(i64 %x) {\n%r = xor i64 %x, -1\nret i64 %r\n}";
        String before = compile(ir, "-stop-before=pad-entry");
        assertThat(before).contains("NEG64r", "after:         patch-sites").doesNotContain("NOT64r", "NOPS");
        assertThat(compile(before, "-run-pass=pad-entry"))
                .contains("NOPS 3")
                .isEqualTo(compile(ir, "-stop-after=prologepilog"));
        assertThat(Run.of(ir, "compile - -mtriple=x86_64 -stop-after=pad-entry", plugin)
                        .err())
                .contains("this target has no pass 'pad-entry'");
        run(compile(before, "-O2"), "long invert(long); int main(void) { return invert(5) != -6; }");
    }
}
