package dev.jisel.compare.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.Stage;
import dev.jisel.codegen.StageListener;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.testkit.Tools;
import dev.jisel.testkit.internal.check.CompareError;
import dev.jisel.testkit.internal.check.Contestant;
import dev.jisel.testkit.internal.check.Finding;
import dev.jisel.testkit.internal.check.Fuzzer;
import dev.jisel.testkit.internal.check.Input;
import dev.jisel.testkit.internal.check.Reducer;
import dev.jisel.testkit.internal.check.Referee;
import dev.jisel.testkit.internal.check.Runner;
import dev.jisel.testkit.internal.check.Verdict;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Each bug is a change of the MIR that a pass leaves. */
class PlantedBugsTest {
    private static final String MODULE = """
   target triple = "x86_64-unknown-linux-gnu"
   @format = constant [6 x i8] c"%04d\\0A\\00"
   declare i32 @printf(ptr, ...)
   define i32 @f(i32 %a, i32 %b) {
     %r = sub i32 %a, %b
     ret i32 %r
   }
   define i32 @main() {
     %r = call i32 @f(i32 7, i32 2)
     call i32 (ptr, ...) @printf(ptr @format, i32 %r)
     ret i32 0
   }
   """;
    private static final Input INPUT = Reducer.parse("bug.ll", MODULE.getBytes(StandardCharsets.UTF_8));
    private static final TargetMachine MACHINE = new Jisel(CompileOptions.DEFAULT).machine(INPUT.module());

    private static Contestant swapping(String guilty) {
        Tools.require("gcc");
        StageListener bug = new StageListener() {
            @Override
            public void passFinished(
                    Stage stage, String pass, long time, MachineFunction function, TargetMachine machine) {
                if (pass.equals(guilty) && function.symbol().name().startsWith("f")) {
                    function.blocks().forEach(PlantedBugsTest::swap);
                }
            }
        };
        return new Contestant("planted", new JiselBackend(Side.GISEL, CompileOptions.DEFAULT.withListener(bug)));
    }

    @ParameterizedTest
    @ValueSource(strings = {"irtranslator", "combine", "legalizer", "select"})
    void theCheckNamesThePass(String pass) throws CompareError {
        Verdict verdict = new Referee(MACHINE, CompileOptions.DEFAULT).check(INPUT, List.of(swapping(pass)));
        assertThat(verdict.faults()).isNotEmpty();
        assertThat(verdict.faults().get(0).text()).contains("@f(i32 ", "the result", "wrong: planted\npass: " + pass);
    }

    @Test
    void aRunNamesTheSideAndThePass() throws CompareError {
        Contestant good = new Contestant("good", new JiselBackend(Side.DAG, CompileOptions.DEFAULT));
        Contestant bad = swapping("combine");
        Runner runner = new Runner(MACHINE, CompileOptions.DEFAULT, List.of(), Duration.ofMinutes(1));
        Trial trial = new Trial(
                runner.run(List.of(good.backend().object(MODULE))),
                runner.run(List.of(bad.backend().object(MODULE))),
                "f",
                "");
        assertThat(new Arbiter(MACHINE, CompileOptions.DEFAULT, runner, List.of(good, bad))
                        .judge(INPUT, trial)
                        .finding())
                .contains("wrong: planted\npass: combine")
                .doesNotContain("wrong: good");
    }

    @Test
    void aMismatchShrinksToTheWrongInstruction() throws CompareError {
        Tools.require("llvm-reduce-22");
        Referee referee = new Referee(MACHINE, CompileOptions.DEFAULT);
        Finding finding =
                referee.check(INPUT, List.of(swapping("combine"))).faults().get(0);
        byte[] small = new Reducer(Duration.ofMinutes(1)).reduce(INPUT.source(), Reducer.wrong(referee, finding));
        assertThat(new String(small, StandardCharsets.UTF_8))
                .contains("sub i32")
                .doesNotContain("printf", "poison", "undef");
    }

    @Test
    void theFuzzerFindsABug() throws CompareError {
        Fuzzer fuzzer = new Fuzzer(MACHINE, CompileOptions.DEFAULT, List.of(swapping("irtranslator")), 1);
        assertThat(fuzzer.run(20, Duration.ofMinutes(1), progress -> {}).faults())
                .anyMatch(finding -> finding.kind() == Finding.Kind.WRONG);
    }

    private static void swap(MachineBasicBlock block) {
        for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
            if (instr.desc().name().contains("SUB")) {
                instr.swapOperands(instr.defCount(), instr.defCount() + 1);
            }
        }
    }
}
