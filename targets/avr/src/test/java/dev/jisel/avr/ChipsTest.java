package dev.jisel.avr;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.CompileOptions.FileType;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.Selector;
import dev.jisel.testkit.Workspace;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Runs firmware on each kind of processor in simavr, from the object and from the assembly. */
class ChipsTest {
    private static final Path RESOURCES = Path.of("src/test/resources").toAbsolutePath();

    @ParameterizedTest
    @CsvSource({
        "atmega328p, GLOBAL_ISEL, true",
        "atmega32u4, DAG, true",
        "atmega2560, GLOBAL_ISEL, true",
        "atmega2560, DAG, false",
        "atmega1284p, GLOBAL_ISEL, false",
        "attiny85, GLOBAL_ISEL, true",
        "attiny85, DAG, true",
        "atmega88, GLOBAL_ISEL, true",
        "at90usb162, GLOBAL_ISEL, true"
    })
    void runsFirmware(String chip, Selector selector, boolean optimize) throws Exception {
        check(chip, "firmware.c", CompileOptions.DEFAULT.withSelector(selector).withOptimize(optimize));
    }

    @Test
    void runsWithAStackPointerOfOneByte() throws Exception {
        check("attiny2313", "tiny.c", CompileOptions.DEFAULT);
    }

    /** The program ends by writing its verdict to a register whose writes simavr prints. */
    private static void check(String chip, String source, CompileOptions options) throws Exception {
        try (Workspace work = new Workspace()) {
            work.run(
                    "clang-22",
                    "--target=avr",
                    "-mmcu=" + chip,
                    "-isystem",
                    "/usr/lib/avr/include",
                    "-Os",
                    "-w",
                    "-S",
                    "-emit-llvm",
                    RESOURCES.resolve(source).toString(),
                    "-o",
                    "code.ll");
            List<byte[]> images = new ArrayList<>();
            for (FileType type : FileType.values()) {
                String code = work.write(
                        type == FileType.OBJECT ? "code.o" : "code.s",
                        new Jisel(options.withVerify(true).withFileType(type))
                                .compile("code.ll", work.read("code.ll"))
                                .bytes());
                assertThat(work.run(
                                "avr-gcc",
                                "-mmcu=" + chip,
                                "-Os",
                                RESOURCES.resolve("console.c").toString(),
                                code,
                                "-Wl,--section-start=.mmcu=0x910000",
                                "-o",
                                "program"))
                        .isEmpty();
                assertThat(work.run("simavr", "-m", chip, "-f", "8000000", "program"))
                        .contains("verdict A");
                work.run("avr-objcopy", "-O", "binary", "-j", ".text", "program", "image");
                images.add(work.read("image"));
            }
            // The linker orders its stubs by what it happens to call them.
            if (!chip.equals("atmega2560")) {
                assertThat(Arrays.mismatch(images.get(0), images.get(1)))
                        .as("the first byte that differs")
                        .isEqualTo(-1);
            }
        }
    }

    @ParameterizedTest
    @CsvSource({"37, or, 32, sbi", "63, and, 127, cbi", "37, or, 33, out", "64, or, 1, out", "96, or, 1, sts"})
    void oneBitOfALowPortChangesInOneInstruction(int address, String operation, int mask, String last)
            throws Exception {
        String text = """
            define void @f() {
              %%old = load volatile i8, ptr inttoptr (i16 %1$d to ptr)
              %%new = %2$s i8 %%old, %3$d
              store volatile i8 %%new, ptr inttoptr (i16 %1$d to ptr)
              ret void
            }
            """.formatted(address, operation, mask);
        for (Selector selector : Selector.values()) {
            byte[] output = new Jisel(CompileOptions.DEFAULT.withTriple("avr").withSelector(selector))
                    .compile("port.ll", text)
                    .bytes();
            assertThat(new String(output, StandardCharsets.US_ASCII)).containsPattern("\t" + last + "\t.*\n\tret");
        }
    }
}
