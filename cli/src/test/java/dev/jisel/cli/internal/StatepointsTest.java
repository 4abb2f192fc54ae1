package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.Selector;
import dev.jisel.codegen.StackMapReader;
import dev.jisel.ir.IRParser;
import dev.jisel.ir.IRPrinter;
import dev.jisel.ir.Source;
import dev.jisel.testkit.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Runs statepoints under a collector that moves its heap at each of them. */
class StatepointsTest {
    private static final Path FILES = Path.of("src/test/resources/statepoints").toAbsolutePath();
    private static final CompileOptions OPTIONS = CompileOptions.DEFAULT
            .withTriple("x86_64-linux-gnu")
            .withFileType(CompileOptions.FileType.OBJECT)
            .withVerify(true);

    private static byte[] code() throws IOException {
        return Files.readAllBytes(FILES.resolve("code.ll"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"x86_64", "aarch64", "riscv64"})
    void valuesAreReadAndPointersMove(String arch) throws Exception {
        String triple = arch + "-linux-gnu";
        String script = "-Wl,-T," + Path.of("../examples/deopt/stackmaps.ld").toAbsolutePath();
        try (Workspace work = new Workspace()) {
            work.run(triple + "-g++", "-c", FILES.resolve("driver.cpp").toString());
            for (Selector selector : Selector.values()) {
                for (boolean optimize : List.of(false, true)) {
                    CompileOptions options =
                            OPTIONS.withTriple(triple).withSelector(selector).withOptimize(optimize);
                    work.write(
                            "code.o",
                            new Jisel(options).compile("code.ll", code()).bytes());
                    work.run(triple + "-g++", script, "driver.o", "code.o", "-o", "program");
                    assertThat(
                                    arch.equals("x86_64")
                                            ? work.run("env", "./program")
                                            : work.run("qemu-" + arch, "-L", "/usr/" + triple, "./program"))
                            .as("%s, optimized: %s", selector, optimize)
                            .isEqualTo("""
                                    [1 flags 0: fffffffffffffff9 11f71fb04cb] [2 flags 2: 6 object] 5206
                                    [3 flags 0:] 1009
                                    [3 flags 0:] 1000
                                    [4 flags 0: 0 2 3 4000000000000000 1] 3
                                    9
                                    [abcdef0f flags 0: 11] 99
                                    """);
                }
            }
        }
    }

    @Test
    void noOperationsStandInForACallAndEndAtItsOneRecord() throws Exception {
        assertThat(StackMapReader.read(new Jisel(OPTIONS).compile("a", code()).bytes()))
                .filteredOn(entry -> entry.id() == 6)
                .singleElement()
                .matches(entry -> entry.offset() > 16 && entry.places().size() == 4);
    }

    @Test
    void bitcodeAndPrintedTextGiveTheSameCode() throws Exception {
        try (Workspace work = new Workspace()) {
            byte[] expected = new Jisel(OPTIONS).compile("a", code()).bytes();
            work.write("a", IRPrinter.print(IRParser.parse(new Source("a", code()))));
            work.run("llvm-as-22", "a", "-o", "a.bc");
            assertThat(new Jisel(OPTIONS).compile("a", work.read("a.bc")).bytes())
                    .isEqualTo(expected);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            i32 1, i32 0, i64 5,  | i32 2, i32 0, i64 5,  | as many arguments as it says
            i32 1, i32 0, i64 5,  | i32 1, i32 4, i64 5,  | no such flags
            i32 1, i32 0, i64 5,  | i32 1, i32 0, i32 5,  | expected the type i64, found i32
            elementtype(void ())  | nonnull               | with its type as 'elementtype'
            %first, i32 0, i32 1) | %first, i32 0, i32 6) | no gc-live value 6
            %first, i32 0, i32 1) | %first, i32 0, i32 3) | no gc-live value 3 of type ptr addrspace(1)
            %first, i32 0, i32 1) | none, i32 0, i32 1)   | takes the token of a statepoint
            id"="4"               | id"="x"               | must be a number
            99) [ "deopt"(i64 %x) ] | 99)                 | needs a deopt bundle
            call i64 @poll        | call tailcc i64 @poll | a statepoint in the calling convention 'tailcc'
            """)
    void malformedStatepointsAreRefused(String right, String wrong, String message) throws IOException {
        String text = Files.readString(FILES.resolve("code.ll")).replace(right, wrong);
        assertThatThrownBy(() -> new Jisel(OPTIONS).compile("a", text))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining(message);
    }
}
