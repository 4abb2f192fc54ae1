package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.spi.Encoder;
import dev.jisel.codegen.spi.ExtendedMachine;
import dev.jisel.codegen.spi.Target;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.TargetOptions;
import dev.jisel.testkit.Tools;
import java.io.IOException;
import java.lang.reflect.Proxy;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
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

    @ParameterizedTest
    @CsvSource({"x86_64-linux-gnu, gcc", "avr -mcpu=atmega1284p, simavr"})
    void checksAFunctionWithoutItsCalleesAndUpToACallThatDoesNotReturn(String triple, String tool) {
        Tools.require(tool);
        String module = MODULE + """
    declare void @fail(i32) noreturn
    define void @caller(i32 %x) {
      %r = call i32 @undefined(i32 %x)
      store i32 %r, ptr @count
      call void @fail(i32 %r)
      unreachable
    }
    """;
        assertThat(Run.of(module, "compare - --check --function caller -mtriple=" + triple)
                        .out())
                .contains("Checked 1 of 1 functions with 48 calls; all agree");
    }

    /** x86-64 with an encoder that only prints. */
    public static final class Printing implements Target {
        @Override
        public List<String> architectures() {
            return List.of("printing");
        }

        @Override
        public String description() {
            return "x86-64 without objects";
        }

        @Override
        public TargetMachine createMachine(TargetOptions options) {
            TargetMachine base = new Jisel(CompileOptions.DEFAULT.withTriple("x86_64")).machine();
            Object encoder = Proxy.newProxyInstance(
                    getClass().getClassLoader(), new Class<?>[] {Encoder.class}, (proxy, method, arguments) -> {
                        if (method.getName().equals("encode")) {
                            throw new UnsupportedOperationException();
                        }
                        return method.invoke(base.encoder(), arguments);
                    });
            return new ExtendedMachine(base) {
                @Override
                public Encoder encoder() {
                    return (Encoder) encoder;
                }
            };
        }
    }

    @Test
    void comparesAndChecksForATargetThatWritesOnlyAssembly() throws IOException {
        String plugin = Run.plugin(folder, Printing.class);
        assertThat(Run.of(MODULE, "compile - -filetype=obj -mtriple=printing", plugin)
                        .status())
                .isNotZero();
        Run run = Run.of(MODULE, "compare - --check --json - -mtriple=printing", plugin);
        assertThat(run.status()).as(run.err()).isZero();
        JsonNode report = new ObjectMapper().readTree(run.out());
        assertThat(report.at("/check/checked").asInt()).isEqualTo(1);
        assertThat(report.at("/totals/left/bytes").asInt())
                .isGreaterThan(report.at("/totals/left/instructions").asInt());
    }
}
