package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.Stage;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

class PipelineTest {
    private static String module;

    @BeforeAll
    static void readModule() throws IOException {
        module = Files.readString(Path.of("src/main/dist/lib/training/host.ll")) + """
            @labels = constant [2 x ptr] [ptr blockaddress(@"j\\FFump", %1), ptr blockaddress(@"j\\FFump", %other)]
            define i32 @"j\\FFump"(ptr %to, i64 %size) {
              %buffer = alloca i8, i64 %size, align 64
              indirectbr ptr %to, [label %1, label %other]
            1:
              %printed = call i32 (ptr, ...) @printf(ptr %buffer, x86_fp80 0xK3FFF8000000000000000)
              ret i32 %printed
            other:
              unreachable
            }
            """;
    }

    static List<String> passesAndStages() {
        return Arguments.standardPasses();
    }

    @ParameterizedTest
    @MethodSource("passesAndStages")
    void resumingFromMirGivesTheCodeOfAStraightRun(String stage) {
        for (String options : List.of("-O2", "-O0 -filetype=obj")) {
            String mir = Run.compile(module, options + " -verify-machineinstrs -stop-after=" + stage);
            assertThat(Run.compile(mir, options + " -start-after=" + stage)).isEqualTo(Run.compile(module, options));
            assertThat(Run.compile(mir, "-start-after=" + stage + " -stop-after=" + stage))
                    .isEqualTo(mir);
        }
    }

    @Test
    void stagesRunOneByOne() {
        String text = module;
        for (Stage stage : Stage.values()) {
            text = Run.compile(text, "-run-pass=" + stage);
        }
        assertThat(text).contains("target triple = \"x86_64-linux-gnu\"");
        assertThat(Run.of(text, "compile -").out()).isEqualTo(Run.compile(module, "-O2"));
    }

    @Test
    void passesRunOneByOneAndMirSaysWhereItStopped() {
        String text = module;
        for (String pass : Stream.of(Stage.values())
                .flatMap(stage -> stage.passes().stream())
                .toList()) {
            text = Run.compile(text, "-run-pass=" + pass);
            assertThat(Run.of(text, "compile -").out()).as(pass).isEqualTo(Run.compile(module, "-O2"));
        }
    }

    @Test
    void passesAreTimedAndShownByName() {
        Run run = Run.of(module, "compile - -mtriple=x86_64-linux-gnu -time-passes -print-after=peephole,regalloc");
        assertThat(run.err())
                .contains("MIR after peephole", "MIR after regalloc")
                .doesNotContain("MIR after frame")
                .containsPattern("%  prologepilog\n.*%    expand-pseudos\n.*%    x86-x87-stack\n.*%    peephole");
        assertThat(Run.of(module, "compile - -stop-after=peephol").status()).isEqualTo(2);
        assertThat(Run.of(module, "compile - -start-after=frame -stop-before=peephole")
                        .status())
                .isEqualTo(2);
    }

    @Test
    void helpListsProcessorsAndFeatures() {
        assertThat(Run.of("", "compile -mtriple=x86_64 -mcpu=help").out()).contains("  znver4\n");
        assertThat(Run.of("", "compile -mtriple=x86_64 -mattr=help").out())
                .containsPattern("avx2 +honoured: .*; implies avx\n");
    }

    @Test
    void mirInputIsVerifiedAndMustFitTheStage() {
        String mir = Run.compile(module, "-stop-before=combine");
        Run wrongType = Run.of(mir.replace("G_FADD", "G_ADD"), "compile -");
        assertThat(wrongType.status()).isEqualTo(1);
        assertThat(wrongType.err()).containsPattern("^<stdin>:\\d+:5: error: in @mix, bb.*it takes integers\n.*G_ADD");
        assertThat(Run.of(mir, "compile - -run-pass=regalloc").err())
                .contains("after irtranslator, not after instruction-select");
        assertThat(Run.of(mir.replace("[ssa]", "[]"), "compile -").err()).contains("no stage leaves");
    }

    @Test
    void theNumberOfThreadsDoesNotChangeTheOutput() {
        for (String options : List.of("-filetype=asm", "-filetype=obj", "-stop-after=regalloc")) {
            assertThat(Run.compile(module, options + " -j4")).isEqualTo(Run.compile(module, options + " -j1"));
        }
    }

    @Test
    void threadsCanShareOneCompiler() throws Exception {
        Jisel jisel = new Jisel(CompileOptions.DEFAULT.withTriple("x86_64-linux-gnu"));
        Callable<byte[]> job = () -> jisel.compile("<stdin>", module).bytes();
        ExecutorService pool = Executors.newFixedThreadPool(6);
        List<Future<byte[]>> results = pool.invokeAll(Collections.nCopies(24, job));
        pool.shutdown();
        String expected = Run.compile(module, "-j1");
        for (Future<byte[]> result : results) {
            assertThat(new String(result.get(), StandardCharsets.ISO_8859_1)).isEqualTo(expected);
        }
    }
}
