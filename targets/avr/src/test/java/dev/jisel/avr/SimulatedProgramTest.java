package dev.jisel.avr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.CompileOptions.FileType;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.Selector;
import dev.jisel.testkit.Workspace;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Pattern;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs generated code in simavr, beside avr-gcc's build of the same program. */
class SimulatedProgramTest {

    private static final String CHIP = "-mmcu=atmega1284p";
    private static final String SOURCE =
            Path.of("src/test/resources/program.c").toAbsolutePath().toString();
    /** simavr ends when the chip sleeps with interrupts off. */
    private static final String EXIT = ".globl exit\nexit: cli\nsleep\n";

    private static List<String> run(Workspace work, String code) {
        work.run("avr-gcc", CHIP, "-std=gnu11", "-Os", code, work.write("exit.s", EXIT), "-lm", "-o", "program");
        return Pattern.compile("\\w+=[a-p]{8}")
                .matcher(work.run("simavr", "-m", "atmega1284p", "program"))
                .results()
                .map(match -> match.group())
                .toList();
    }

    private static byte[] image(Workspace work) {
        work.run("avr-objcopy", "-O", "binary", "program", "image");
        return work.read("image");
    }

    @ParameterizedTest
    @CsvSource({"GLOBAL_ISEL, -Os, true", "DAG, -Os, true", "GLOBAL_ISEL, -O0, false"})
    void printsWhatGccsBuildDoesAndEncodesAsTheAssemblerDoes(Selector selector, String front, boolean optimize)
            throws Exception {
        try (Workspace work = new Workspace()) {
            List<String> expected = run(work, SOURCE);
            assertThat(expected).hasSize(2);
            work.run(
                    "clang-22",
                    "--target=avr",
                    CHIP,
                    "-isystem",
                    "/usr/lib/avr/include",
                    front,
                    "-w",
                    "-S",
                    "-emit-llvm",
                    SOURCE,
                    "-o",
                    "program.ll");
            CompileOptions options = CompileOptions.DEFAULT
                    .withSelector(selector)
                    .withOptimize(optimize)
                    .withVerify(true);
            byte[] text = work.read("program.ll");

            assertThat(run(
                            work,
                            work.write(
                                    "code.o",
                                    new Jisel(options.withFileType(FileType.OBJECT))
                                            .compile("program.ll", text)
                                            .bytes())))
                    .isEqualTo(expected);
            byte[] encoded = image(work);
            assertThat(run(
                            work,
                            work.write(
                                    "code.s",
                                    new Jisel(options)
                                            .compile("program.ll", text)
                                            .bytes())))
                    .isEqualTo(expected);
            assertThat(Arrays.mismatch(encoded, image(work)))
                    .as("the first byte that differs")
                    .isEqualTo(-1);
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            define void @f(ptr addrspace(1) %p) { store i8 1, ptr addrspace(1) %p ret void }       | cannot legalize G_STORE (s8, p1)
            define i8 @f(ptr addrspace(2) %p) { %v = load i8, ptr addrspace(2) %p ret i8 %v }      | a load in address space 2 is not supported
            define void @f() "target-cpu"="attiny10" { ret void }                                  | those with 16 registers
            define void @f() "target-cpu"="at90s2313" { ret void }                                 | without the feature
            define void @f(i128 %a) { musttail call void @f(i128 %a) ret void }                    | which the caller has to preserve
            @p = global ptr getelementptr (i8, ptr @f, i16 2) declare void @f()                    | arithmetic on an address of code
            """)
    void refusesByName(String module, String message) {
        for (Selector selector : Selector.values()) {
            Jisel jisel = new Jisel(CompileOptions.DEFAULT.withTriple("avr").withSelector(selector));
            assertThatThrownBy(() -> jisel.compile("bad.ll", module))
                    .isInstanceOf(CompileException.class)
                    .hasMessageContaining(message);
        }
    }

    @ParameterizedTest
    @CsvSource({"GLOBAL_ISEL, OBJECT, code.o", "DAG, ASSEMBLY, code.s"})
    void theInlineAssemblyOfTheLibraryWorks(Selector selector, FileType type, String file) throws Exception {
        try (Workspace work = new Workspace()) {
            String source =
                    Path.of("src/test/resources/assembly.c").toAbsolutePath().toString();
            work.run(
                    "clang-22",
                    "--target=avr",
                    CHIP,
                    "-isystem",
                    "/usr/lib/avr/include",
                    "-Os",
                    "-w",
                    "-c",
                    "-emit-llvm",
                    source,
                    "-o",
                    "a.bc");
            CompileOptions options = CompileOptions.DEFAULT
                    .withSelector(selector)
                    .withFileType(type)
                    .withVerify(true);
            work.write(
                    file, new Jisel(options).compile("a.bc", work.read("a.bc")).bytes());
            work.run("avr-gcc", CHIP, file, work.write("exit.s", EXIT), "-o", "program");
            assertThat(work.run("simavr", "-m", "atmega1284p", "program")).contains("right");
        }
    }
}
