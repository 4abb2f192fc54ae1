package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.codegen.spi.Toolchain;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.StackObject;
import dev.jisel.testkit.TargetCheck;
import dev.jisel.testkit.TargetCheck.Outcome;
import dev.jisel.testkit.TargetCheck.Rung;
import dev.jisel.testkit.TargetCheck.Status;
import dev.jisel.testkit.Tools;
import dev.jisel.testkit.internal.check.CompareError;
import dev.jisel.testkit.internal.conformance.Ladder;
import java.util.List;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Each check that needs a tool finds a fault that is planted for it, and says so when it cannot run. */
class LadderTest {
    private static final String BASE = "x86_64";

    private static Variant changing(String pass, String row, Consumer<MachineInstr> change) {
        return Variant.withPass(BASE, pass, (instr, machine) -> {
            if (instr.desc().name().equals(row)) {
                change.accept(instr);
            }
        });
    }

    private static Variant exchanging(String row, String other) {
        return Variant.withPass(BASE, "regalloc", (instr, machine) -> {
            if (instr.desc().name().equals(row)) {
                instr.setDesc(machine.instruction(other));
            }
        });
    }

    private static Variant dropping(String pass, String row, Predicate<MachineInstr> chosen) {
        return changing(pass, row, instr -> {
            if (chosen.test(instr)) {
                instr.erase();
            }
        });
    }

    private static boolean names(MachineInstr instr, StackObject.Kind kind) {
        return Stream.of(instr.operands())
                .anyMatch(operand -> operand instanceof StackObject object && object.kind() == kind);
    }

    private static boolean inCallee(MachineInstr instr) {
        return instr.parent().function().symbol().name().equals("callee");
    }

    private static Variant faultFor(Rung rung) {
        return switch (rung) {
            case CONSTANTS -> changing("regalloc", "MOV32ri", move -> move.setOperand(1, Imm.of((short) move.imm(1))));
            case ARITHMETIC -> exchanging("SAR32ri", "SHR32ri");
            case MEMORY -> exchanging("MOV16mr", "MOV8mr");
            case BRANCHES ->
                changing(
                        "regalloc",
                        "JCC",
                        branch -> branch.setOperand(1, Imm.of(branch.imm(1) == 12 ? 2 : branch.imm(1))));
            case CALLS -> dropping("regalloc", "CALL64r", any -> true);
            case SPILLS -> dropping("regalloc", "MOV64mr", store -> names(store, StackObject.Kind.SPILL));
            case LARGE_FRAMES ->
                changing("prologepilog", "SUB64ri", drop -> drop.setOperand(2, Imm.of(drop.imm(2) & 0xFFF)));
            case FAR_BRANCHES ->
                Variant.withAnswer(BASE, Encoder.class, "encodeBranch", (real, arguments) -> {
                    int size = (int) arguments[1];
                    long distance = (long) arguments[2];
                    real.encodeBranch(
                            (MachineInstr) arguments[0], size, Math.abs(distance) > 4096 ? size : distance, (CodeBuffer)
                                    arguments[3]);
                    return null;
                });
            case VARIADICS -> dropping("regalloc", "MOV64mr", LadderTest::inCallee);
            case BYVAL ->
                dropping(
                        "irtranslator",
                        "G_STORE",
                        store -> names(store.reg(1).definingInstr(), StackObject.Kind.OUTGOING));
            case DEMOTED_RESULTS -> dropping("irtranslator", "G_STORE", LadderTest::inCallee);
            case STACK_MAPS -> changing("regalloc", "STACKMAP", site -> site.setOperand(0, Imm.of(8)));
            case RANDOM_FUNCTIONS -> exchanging("SUBSDrr", "ADDSDrr");
        };
    }

    private static TargetCheck check(Variant variant) {
        return new TargetCheck(Variant.options(), List.of(variant));
    }

    @ParameterizedTest
    @EnumSource(
            mode = EnumSource.Mode.EXCLUDE,
            names = "RANDOM_FUNCTIONS") // Reducing a random function takes too long.
    void aRungFindsItsFault(Rung rung) throws CompareError {
        Tools.require("gcc");
        Variant variant = faultFor(rung);
        Outcome outcome = new Ladder(
                        variant.jisel(options -> options).machine(), Variant.options(), List.of(variant), Set.of(rung))
                .outcome(rung);
        assertThat(outcome.status()).isEqualTo(Status.FAILED);
        assertThat(outcome.detail())
                .contains("define ")
                .containsAnyOf("must return", "does not return", "stack map record", "interpreter:");
    }

    @Test
    void theFirstRungThatFailsShowsItsSmallestFunction() {
        Tools.require("gcc");
        TargetCheck check = check(exchanging("SUB32rr", "ADD32rr"));
        assertThat(check.climb(Rung.CONSTANTS).status()).isEqualTo(Status.PASSED);
        assertThat(check.climb(Rung.ARITHMETIC).detail()).isEqualTo("""
                with GlobalISel -O0, @f(7, 3) returns 10, and must return 4
                define i32 @f(i32 %a, i32 %b) {
                  %r = sub i32 %a, %b
                  ret i32 %r
                }
                """);
        assertThat(check.climb(Rung.RANDOM_FUNCTIONS).status()).isEqualTo(Status.NOT_REACHED);
    }

    @Test
    void aWrongBitOfOneRowIsFound() {
        Tools.require("llvm-mc-22");
        Outcome outcome = check(Variant.withAnswer(BASE, Encoder.class, "encode", (real, arguments) -> {
                    MachineInstr instr = (MachineInstr) arguments[0];
                    CodeBuffer out = (CodeBuffer) arguments[1];
                    real.encode(instr, out);
                    if (instr.desc().name().equals("NEG64r")
                            && instr.operand(0).toString().equals("$r13")) {
                        out.set(out.size() - 3, 0x48, 1);
                    }
                    return null;
                }))
                .encodings();
        assertThat(outcome.status()).isEqualTo(Status.FAILED);
        assertThat(outcome.detail())
                .startsWith("1 of ")
                .contains("NEG64r: 'negq %r13' is encoded as 48 f7 dd, and assembled as 49 f7 dd");
    }

    @Test
    void aMissingToolIsASkipWithItsReason() {
        Toolchain.Tool absent = new Toolchain.Tool(List.of("no-such-tool"), "its-package");
        Outcome skipped =
                new Outcome(Status.SKIPPED, "found no no-such-tool on the PATH; Debian has it in its-package");
        assertThat(check(Variant.withAnswer(BASE, Toolchain.class, "runner", (real, none) -> absent))
                        .climb(Rung.CALLS))
                .isEqualTo(skipped);
        assertThat(check(Variant.withAnswer(BASE, Toolchain.class, "assembler", (real, none) -> absent))
                        .encodings())
                .isEqualTo(skipped);
    }

    @Test
    void aMappingToAnotherBankNeedsAPattern() {
        Variant variant = new Variant(BASE, machine -> {
            machine.bankMappings()
                    .forOp(Opcode.G_XOR, LLT.S64, 1)
                    .or(1, machine.classOf(LLT.F64).bank());
            return machine;
        });
        assertThat(check(variant).faults(TargetCheck.Subject.MISSING_PATTERNS))
                .singleElement()
                .asString()
                .contains("cannot select G_XOR on s64", "is in the bank");
    }
}
