package dev.jisel.compare.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.Stage;
import dev.jisel.codegen.StageListener;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.ir.Source;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.testkit.Tools;
import dev.jisel.testkit.internal.check.CompareError;
import dev.jisel.testkit.internal.check.Contestant;
import dev.jisel.testkit.internal.check.Finding;
import dev.jisel.testkit.internal.check.Fuzzer;
import dev.jisel.testkit.internal.check.Input;
import dev.jisel.testkit.internal.check.JiselCompiler;
import dev.jisel.testkit.internal.check.ObjectCompiler;
import dev.jisel.testkit.internal.check.Reducer;
import dev.jisel.testkit.internal.check.Referee;
import dev.jisel.testkit.internal.check.Verdict;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What becomes of wrong code once it is found. The bug is a change of the MIR that a pass leaves. */
class PlantedBugsTest {
    private static final String MODULE = """
   target triple = "x86_64-unknown-linux-gnu"
   @format = constant [6 x i8] c"%04d\\0A\\00"
   declare i32 @printf(ptr, ...)
   define i32 @f(i32 %a, i32 %b) {
     %r = sub i32 %a, %b
     ret i32 %r
   }
   @unused = global i8 1
   define i32 @main() {
     %r = call i32 @f(i32 7, i32 2)
     call i32 (ptr, ...) @printf(ptr @format, i32 %r)
     ret i32 0
   }
   """;
    private static final Input INPUT = Reducer.parse("bug.ll", MODULE.getBytes(StandardCharsets.UTF_8));
    private static final TargetMachine MACHINE = new Jisel(CompileOptions.DEFAULT).machine(INPUT.module());

    private static final Contender BAD =
            new Contender("planted", Side.GISEL, "", List.of(), options -> options.withListener(swapping("combine")));

    @BeforeEach
    void needsALinker() {
        Tools.require("gcc");
    }

    private static Contestant planted(String guilty) {
        return new Contestant(
                "planted", new JiselCompiler(CompileOptions.DEFAULT.withListener(swapping(guilty)), Jisel.targets()));
    }

    private static StageListener swapping(String guilty) {
        return new StageListener() {
            @Override
            public void passFinished(
                    Stage stage, String pass, long time, MachineFunction function, TargetMachine machine) {
                if (pass.equals(guilty) && function.symbol().name().startsWith("f")) {
                    function.blocks().forEach(PlantedBugsTest::swap);
                }
            }
        };
    }

    private static FileReport run(String module) {
        return run(module, new Contender("good", Side.DAG, "", List.of(), options -> options));
    }

    private static FileReport run(String module, Contender left) {
        return FileReport.of(
                new Request(
                        CompileOptions.DEFAULT,
                        Jisel.targets(),
                        left,
                        BAD,
                        null,
                        Set.of(Request.Extra.RUN),
                        List.of(),
                        Duration.ofMinutes(1)),
                new Source("bug.ll", module.getBytes(StandardCharsets.UTF_8)));
    }

    @Test
    void aRunNamesTheSideAndThePassAndShrinks() throws CompareError {
        Tools.require("llvm-reduce-22");
        FileReport report = run(MODULE);
        assertThat(report.passed()).isFalse();
        assertThat(report.json())
                .asString(StandardCharsets.UTF_8)
                .contains("The interpreter exits with status 0", "wrong: planted\\npass: combine")
                .doesNotContain("wrong: good");
        byte[] small = report.reduced();
        assertThat(small)
                .asString(StandardCharsets.UTF_8)
                .contains("sub i32", "@main")
                .doesNotContain("@unused", "poison");
        assertThat(run(new String(small, StandardCharsets.UTF_8)).json())
                .asString(StandardCharsets.UTF_8)
                .contains("wrong: planted");
    }

    @Test
    void llcDecidesWhereTheInterpreterCannot() {
        Tools.require("llc-22");
        String module = MODULE.replace("ret i32 0", "call i32 @getpid()\nret i32 0") + "declare i32 @getpid()\n";
        assertThat(run(module).json())
                .asString(StandardCharsets.UTF_8)
                .contains(
                        "cannot interpret a call of @getpid, in line 12. llc's build exits with status 0",
                        "wrong: planted")
                .doesNotContain("wrong: good");
    }

    @Test
    void twoRunsThatAgreeMayBothBeWrong() {
        FileReport report = run(MODULE, BAD);
        assertThat(report.passed()).isFalse();
        assertThat(report.json())
                .asString(StandardCharsets.UTF_8)
                .contains("\"match\" : true", "prints something else", "wrong: planted\\npass: combine");
    }

    @Test
    void slowCodeIsNotWrong() throws CompareError {
        JiselCompiler jisel = new JiselCompiler(CompileOptions.DEFAULT, Jisel.targets());
        ObjectCompiler slow = text ->
                jisel.object(text.replace("switch i32 %number", "call i32 @usleep(i32 50000)\nswitch i32 %number")
                        + "declare i32 @usleep(i32)");
        Verdict verdict = new Referee(MACHINE, CompileOptions.DEFAULT, Duration.ofSeconds(2))
                .check(
                        new Input(INPUT.source(), INPUT.module(), Pattern.compile("^f$")),
                        List.of(new Contestant("slow", slow)));
        assertThat(verdict.text()).contains("with 48 calls; all agree");
    }

    @Test
    void aMissingHelperIsNamed() throws CompareError {
        JiselCompiler jisel = new JiselCompiler(CompileOptions.DEFAULT, Jisel.targets());
        ObjectCompiler needy = text ->
                jisel.object(text + "declare void @helper() define void @needy() { call void @helper() ret void }");
        assertThat(new Referee(MACHINE, CompileOptions.DEFAULT)
                        .check(INPUT, List.of(new Contestant("it", needy)))
                        .text())
                .contains("not checked: the code of it needs helper, which no library has");
    }

    @Test
    void aMismatchShrinksToTheWrongInstruction() throws CompareError {
        Tools.require("llvm-reduce-22");
        Referee referee = new Referee(MACHINE, CompileOptions.DEFAULT);
        Finding finding =
                referee.check(INPUT, List.of(planted("combine"))).faults().get(0);
        byte[] small = new Reducer(Duration.ofMinutes(1)).reduce(INPUT.source(), Reducer.wrong(referee, finding));
        assertThat(new String(small, StandardCharsets.UTF_8))
                .contains("sub i32")
                .doesNotContain("printf", "poison", "undef");
    }

    @Test
    void aModuleShrinksThoughItsUsesChangeTheirOrder() throws CompareError {
        Tools.require("llvm-reduce-22");
        String module = """
        @unused = global i8 1
        define void @f() {
          call i8 @llvm.ctpop.i8(i8 1)
          call i8 @llvm.ctpop.i8(i8 1)
          ret void
        }
        declare i8 @llvm.ctpop.i8(i8)
        """;
        byte[] small = new Reducer(Duration.ofMinutes(1))
                .reduce(
                        new Source("", module.getBytes(StandardCharsets.UTF_8)),
                        candidate -> candidate.text().split("call i8 @llvm", -1).length == 3);
        assertThat(small).asString(StandardCharsets.UTF_8).doesNotContain("@unused", "uselistorder");
    }

    @Test
    void theFuzzerFindsABug() throws CompareError {
        Fuzzer fuzzer = new Fuzzer(MACHINE, CompileOptions.DEFAULT, List.of(planted("irtranslator")), 1);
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
