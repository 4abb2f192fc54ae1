package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.jisel.testkit.Tools;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CompareTest {
    private static final String X86 = "compare -mtriple=x86_64-linux-gnu - ";
    private static final String SMALL = """
    define private i32 @"a \\22name\\22"(i32 %a, i32 %b) {
      %sum = add i32 %a, %b
      ret i32 %sum
    }
    define i32 @main() {
      %zero = call i32 @"a \\22name\\22"(i32 1, i32 -1)
      ret i32 %zero
    }
    """;
    /** Of its functions only @pick depends on the back end's choices, and all of them share local state. */
    private static final String PROGRAM = """
    $twice = comdat any
    @count = internal global i32 0
    @0 = private constant [7 x i8] c"%d %d\\0A\\00"
    @labels = internal constant [1 x ptr] [ptr blockaddress(@jump, %done)]
    @llvm.global_ctors = appending global [1 x { i32, ptr, ptr }] [{ i32, ptr, ptr } { i32 65535, ptr @write, ptr null }]
    declare i32 @printf(ptr, ...)
    define internal void @write() { ; define fastcc @count "
      %old = load i32, ptr @count
      %new = add i32 %old, 1
      store i32 %new, ptr @count
      ret void
    }
    define linkonce_odr void @twice() comdat {
      call void @write()
      call void @write()
      ret void
    }
    define internal fastcc i32 @"p\\69ck"() {
      ret i32 1111
    }
    define private void @jump() {
      %to = load volatile ptr, ptr @labels
      indirectbr ptr %to, [label %done]
    done:
      call void @twice()
      ret void
    }
    define i32 @main() {
      call void @jump()
      %picked = call fastcc i32 @pick()
      %count = load i32, ptr @count
      call i32 (ptr, ...) @printf(ptr @0, i32 %count, i32 %picked)
      ret i32 3
    }
    """;

    @TempDir
    Path folder;

    private static JsonNode json(Run run) throws IOException {
        return new ObjectMapper().readTree(run.out().getBytes(StandardCharsets.ISO_8859_1));
    }

    /** An llc that runs a shell command first; {@code $input} is the file of IR. */
    private Path llcAfter(String command) throws IOException {
        Tools.require("llc-22");
        Path script = Files.writeString(
                folder.resolve("my llc"),
                "#!/bin/sh\nfor word; do case $word in *.ll) input=$word;; esac; done\n" + command
                        + "\nexec llc-22 \"$@\"\n");
        assertThat(script.toFile().setExecutable(true)).isTrue();
        return script;
    }

    @Test
    void showsATableAndADiff() {
        Run run = Run.of(SMALL, X86 + "--function name");
        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.out())
                .containsPattern("gisel +dag")
                .contains("  a \"name\"\n", "total of 1 function\n", "retq")
                .doesNotContain("main", "\033");
        assertThat(Run.of(SMALL, X86 + "--color").out()).contains("\033[1m");
    }

    @Test
    void measuresLlcAsItMeasuresItself() throws IOException {
        Tools.require("llc-22");
        StringBuilder loads = new StringBuilder();
        StringBuilder stores = new StringBuilder();
        for (int i = 0; i < 40; i++) {
            loads.append("%v" + i + " = load volatile i64, ptr %p\n");
            stores.append("store volatile i64 %v" + i + ", ptr %p\n");
        }
        String module = SMALL + "define void @crowded(ptr %p) {\n" + loads + stores + "ret void\n}\n";
        for (String triple : List.of("x86_64-linux-gnu", "riscv64-linux-gnu")) {
            JsonNode report =
                    json(Run.of(module, "compare - --right llc --json - --function crowded|name -mtriple=" + triple));
            assertThat(report.get("version").asInt()).isEqualTo(1);
            assertThat(report.get("functions")).hasSize(2);
            for (JsonNode function : report.get("functions")) {
                for (JsonNode side : List.of(function.get("left"), function.get("right"))) {
                    long spills = side.get("spills").asLong();
                    boolean crowded = function.get("name").asText().equals("crowded");
                    assertThat(spills).isBetween(crowded ? 12L : 0, crowded ? 28L : 0);
                    assertThat(side.get("instructions").asLong())
                            .isBetween(crowded ? 80 + 2 * spills : 2, crowded ? 200L : 5);
                    assertThat(side.get("bytes").asLong())
                            .isGreaterThan(side.get("instructions").asLong());
                    assertThat(side.get("frameSize").asLong()).isBetween(crowded ? 64L : 0, crowded ? 400L : 0);
                    assertThat(side.get("compileNanos").asLong()).isPositive();
                }
            }
        }
    }

    @Test
    void aSideThatCannotCompileAFunctionGoesOnWithTheOthers() throws IOException {
        Tools.require("llc-22");
        String module = """
    define void @bare() "instrument-function-entry"="unknown" {
      ret void
    }
    define void @lanes(<3 x i65> %v) {
      ret void
    }
    """ + SMALL;
        Run run = Run.of(module, X86 + "--right llc");
        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.out())
                .containsSubsequence(
                        "bare\n    gisel cannot compile it: line 1: ", "main\n", "total of 3 functions that both");
        assertThat(Run.of(module, "compare - -mtriple=riscv64-linux-gnu --right llc-gisel")
                        .out())
                .contains("lanes\n    llc-gisel cannot compile it: unable to lower arguments");
        String fatal = "define i32 @foreign() {\n %r = call i32 @llvm.amdgcn.workitem.id.x()\n ret i32 %r\n}\n" + SMALL;
        run = Run.of(fatal, X86 + "--right llc --json -");
        assertThat(run.status()).isEqualTo(1);
        assertThat(json(run).at("/functions/0/right/error").asText()).contains("Cannot select");
        assertThat(json(run).at("/totals/functions").asInt()).isEqualTo(2);
    }

    @Test
    void equallyRightBuildsAgree() throws IOException {
        Tools.require("gcc");
        Path driver =
                Files.writeString(folder.resolve("driver.c"), "int seven(void); int main(void) { return seven(); }");
        Run run = Run.of("define i32 @seven() { ret i32 7 }", "compare - --run --link", driver);
        assertThat(run.status()).as(run.err()).isZero();
        assertThat(run.out()).contains("The runs agree: each exits with status 7");
        run = Run.of("define i32 @seven() { ret i32 7 }", "compare - --run");
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("cannot run both builds", "main");
    }

    @Test
    void bisectsToTheFunctionAtFault() throws IOException {
        Tools.require("gcc");
        Run run = Run.of(
                PROGRAM, "compare - --run --json - --right llc --llc", llcAfter("sed -i s/1111/2222/ \"$input\""));
        assertThat(run.status()).as(run.err()).isEqualTo(1);
        JsonNode trial = json(run).get("run");
        assertThat(trial.at("/left/output").asText()).isEqualTo("3 1111\n");
        assertThat(trial.at("/right/output").asText()).isEqualTo("3 2222\n");
        assertThat(trial.get("function").asText()).as(trial.toString()).isEqualTo("pick");
    }

    @Test
    void findsThatLlcLosesAMemberUnderEmulation() {
        List.of("llc-22", "riscv64-linux-gnu-gcc", "riscv64-unknown-elf-gcc", "qemu-riscv64", "qemu-riscv32")
                .forEach(Tools::require);
        String module = """
    define i32 @take({i192, i32} %pair) {
      %narrow = extractvalue {i192, i32} %pair, 1
              ret i32 %narrow
    }
    define i32 @main() {
      %seven = call i32 @take({i192, i32} {i192 5, i32 7})
      ret i32 %seven
    }
    """;
        for (String triple : List.of("riscv64-linux-gnu", "riscv32-unknown-elf")) {
            Run run = Run.of(module, "compare - --run --right llc -mtriple=" + triple);
            assertThat(run.status()).as(run.err()).isEqualTo(1);
            assertThat(run.out())
                    .as(run.err())
                    .contains("gisel exits with status 7, llc exits with status 5", "The function at fault is @take");
        }
    }

    @ParameterizedTest
    @CsvSource({"avr, i16, avr-gcc, simavr", "riscv32, i32, riscv64-unknown-elf-gcc, qemu-riscv32"})
    void runsWhereThereIsNoCLibrary(String triple, String integer, String gcc, String emulator) throws IOException {
        List.of(gcc, emulator).forEach(Tools::require);
        String line = "=41;!07;\t" + "x".repeat(300);
        String module = """
        @line = constant [310 x i8] c"%s\\00"
        declare INT @puts(ptr)
        declare INT @putchar(INT)
        define INT @main() {
          call INT @puts(ptr @line)
          call INT @putchar(INT 33)
          ret INT 200
        }
        """.formatted(line).replace("INT", integer);
        Run run = Run.of(module, "compare - --run --json - -mtriple=" + triple);
        assertThat(run.status()).as(run.err()).isZero();
        JsonNode left = new ObjectMapper().readTree(run.out()).at("/run/left");
        assertThat(left.get("status").asInt()).isEqualTo(200);
        assertThat(left.get("output").asText()).isEqualTo(line + "\n!");
    }

    @Test
    void refusesWrongUsageAndBadInput() throws IOException {
        Path input = Files.writeString(folder.resolve("in.ll"), SMALL);
        for (String options : List.of(
                "--left gcc",
                "--function (",
                "--link a.c",
                "-o out",
                "--html a --json a",
                "--timeout 0",
                "--function f other.ll")) {
            assertThat(Run.of(SMALL, X86 + options).status()).as(options).isEqualTo(2);
        }
        assertThat(Run.of("", "compare", input, "--html", input).status()).isEqualTo(2);
        assertThat(Run.of(SMALL, "compile - --left dag").status()).isEqualTo(2);
        assertThat(Run.of("define", X86.strip()).err()).startsWith("<stdin>:1:");
        assertThat(Run.of(SMALL, X86 + "--function absent").err()).contains("matches 'absent'");
        assertThat(Run.of(SMALL, X86 + "--right llc --llc", folder.resolve("none"))
                        .err())
                .contains("none")
                .doesNotContain("bug");
    }
}
