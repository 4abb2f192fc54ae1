package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.testkit.Tools;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefereeTest {
    private static final String MODULE = """
   @count = internal global i32 5
   declare i7 @outside(ptr, {i65, float})
   define internal fastcc i7 @main(ptr %list, i65 %x) {
     %node = load ptr, ptr %list
     %old = load i32, ptr @count
     store i32 %old, ptr %node
     store i32 9, ptr @count
     %pair = insertvalue {i65, float} poison, i65 %x, 0
     %r = call i7 @outside(ptr %node, {i65, float} %pair)
     ret i7 %r
   }
   define i32 @undefined(i32 %x) {
     %r = udiv i32 %x, 0
     ret i32 %r
   }
   """;

    @TempDir
    Path folder;

    @BeforeEach
    void needsGcc() {
        Tools.require("gcc");
    }

    @ParameterizedTest
    @CsvSource({"x86_64-linux-gnu, gcc", "riscv32, qemu-riscv32", "avr -mcpu=atmega1284p, simavr"})
    void checksWithoutADriverAndSaysWhatItCannotCheck(String triple, String tool) {
        Tools.require(tool);
        Run run = Run.of(MODULE, "compare - --check -mtriple=" + triple);
        assertThat(run.out())
                .contains(
                        "Checked 1 of 2 functions",
                        "1 not checked: undefined behaviour: a division by zero (@undefined)");
        assertThat(run.status()).isZero();
    }

    @Test
    void reducesARefusal() throws IOException {
        Tools.require("llvm-reduce-22");
        Path small = folder.resolve("small.ll");
        Run.of(
                MODULE
                        + "declare i32 @llvm.amdgcn.workitem.id.x()\ndefine i32 @f() {\n %r = call i32 @llvm.amdgcn.workitem.id.x()\n ret i32 %r\n}\n",
                "compare - --reduce",
                small);
        assertThat(Files.readString(small)).contains("llvm.amdgcn").doesNotContain("@main", "udiv");
    }

    @Test
    void fuzzesBothSelectorsAtBothLevels() {
        Run run = Run.of("", "fuzz --count 12 --seed 1 --out", folder);
        assertThat(run.out())
                .contains("gisel -O0, gisel -O2, dag -O0, dag -O2", "Checked 12 of 12 functions", "Findings: 0");
        assertThat(run.status()).isZero();
    }

    /** The places are those that llc 22 gives. */
    @Test
    void doublesThatOnlyPartlyFitTheFloatRegistersOfRV32GoOnInWords() {
        Tools.require("qemu-riscv32");
        assertThat(Run.of("", "abi explain -mtriple=riscv32", "void (<6 x double>, i32, <7 x double>)")
                        .out())
                .containsPattern(
                        "(?s)fa7 +part 2 of 12, as f64\n +a1 +part 3 of 12, as s32.* a7 +part 9 .* stack.0 +part 10 .* stack.8 +part 11 ");
        String module = """
    declare void @outside(<6 x double>, i32, <7 x double>)
    define void @f(<6 x double> %a, i32 %i, <7 x double> %v) {
      call void @outside(<6 x double> %a, i32 %i, <7 x double> %v)
      ret void
    }
    """;
        assertThat(Run.of(module, "compare - --check -mtriple=riscv32").out())
                .contains("Checked 1 of 1 functions", "all agree");
    }
}
