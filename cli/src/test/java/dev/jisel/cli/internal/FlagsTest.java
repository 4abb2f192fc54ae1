package dev.jisel.cli.internal;

import static dev.jisel.isel.Shapes.K;
import static dev.jisel.isel.Shapes.constant;
import static dev.jisel.isel.Shapes.op;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.Selector;
import dev.jisel.codegen.spi.PseudoInstruction;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.OperandInfo;
import dev.jisel.mir.PhysReg;
import dev.jisel.testkit.Workspace;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Nothing that writes the flags comes between a comparison and its user, and the verifier finds a pass that puts it there. */
class FlagsTest {
    /** The loop is entered by a conditional branch, and has more selects of constants than there are registers. */
    private static String loop() {
        StringBuilder text = new StringBuilder("""
                define i32 @f(i32 %n, ptr %p) {
                entry:
                  %none = icmp eq i32 %n, 0
                  br i1 %none, label %done, label %loop
                loop:
                  %i = phi i32 [ 0, %entry ], [ %next, %loop ]
                  %s0 = phi i32 [ 0, %entry ], [ %s20, %loop ]
                """);
        for (int i = 0; i < 20; i++) {
            text.append("%v# = load volatile i32, ptr %p\n".replace("#", "" + i));
        }
        for (int i = 0; i < 20; i++) {
            text.append("%c# = icmp ult i32 %i, #\n%k# = select i1 %c#, i32 100#, i32 %v#\n%s@ = add i32 %s#, %k#\n"
                    .replace("#", "" + i)
                    .replace("@", "" + (i + 1)));
        }
        return text + """
                  %next = add i32 %i, 1
                  %more = icmp ult i32 %next, %n
                  br i1 %more, label %loop, label %done
                done:
                  %r = phi i32 [ 0, %entry ], [ %s20, %loop ]
                  ret i32 %r
                }
                """;
    }

    private static final String DRIVER = """
            int f(int, int *);
            int main(void) {
                int seven = 7, sum = 0;
                for (int i = 0; i < 9; i++)
                    for (int k = 0; k < 20; k++)
                        sum += i < k ? (k < 10 ? 1000 : 10000) + k : 7;
                return f(0, &seven) != 0 || f(9, &seven) != sum;
            }
            """;

    /** A machine whose every constant is a clearing exclusive or, and then an addition. */
    private static TargetMachine withArithmeticConstants(TargetMachine base) {
        InstrDesc row =
                new PseudoInstruction(
                        "CONSTANT",
                        List.of(OperandInfo.def(base.classOf(LLT.S32)), OperandInfo.of(OperandInfo.Kind.IMMEDIATE)),
                        Set.of(Trait.REMATERIALIZABLE, Trait.WRITES_FLAGS),
                        List.of()) {
                    @Override
                    public void expand(MachineInstr instr, MachineIRBuilder builder) {
                        builder.emit(base.instruction("MOV32r0"), instr.operand(0));
                        builder.emit(base.instruction("ADD32ri"), instr.operand(0), instr.operand(0), instr.operand(1));
                    }
                };
        base.patterns()
                .select(op(Opcode.G_CONSTANT, LLT.S32, constant(0, Integer.MAX_VALUE, K)), 1)
                .as(row, K);
        return base;
    }

    @ParameterizedTest
    @EnumSource(Selector.class)
    void aConstantThatWritesTheFlagsStaysWhereItWasSelected(Selector selector) throws CompileException {
        Jisel jisel = new Variant("x86_64", FlagsTest::withArithmeticConstants)
                .jisel(options -> options.withSelector(selector).withVerify(true));
        try (Workspace work = new Workspace()) {
            assertThat(work.linkAndRun(List.of(
                            work.write("f.s", jisel.compile("f.ll", loop()).bytes()), work.write("driver.c", DRIVER))))
                    .isEmpty();
        }
    }

    /** No rule for one function alone can tell which of two additions the carry is meant to come from. */
    @Test
    void theVerifierNamesThePassThatSplitsACarryChain() {
        Variant splitting = Variant.withPass("x86_64", "regalloc", (instr, machine) -> {
            if (instr.is(Trait.READS_FLAGS)) {
                PhysReg spare = machine.registers().named("r11");
                new MachineIRBuilder(instr.parent().function())
                        .before(instr)
                        .emit(machine.instruction("ADD32ri"), spare, spare, Imm.of(5));
            }
        });
        String sum = "define i128 @f(i128 %a, i128 %b) {\n%r = add i128 %a, %b\nret i128 %r\n}";
        assertThatThrownBy(() ->
                        splitting.jisel(options -> options.withVerify(true)).compile("f.ll", sum))
                .hasMessageContainingAll(
                        "bad MIR after planted", "'$r11 = ADD32ri $r11, 5' overwrites the flags that", "ADD64rr");
    }
}
