package dev.jisel.aarch64;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.Toolchain.Tool;
import dev.jisel.testkit.internal.conformance.ReadAssembly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The integrated assembler's instructions, held against another assembler. */
class AssemblyReaderTest {
    private final TargetMachine machine = new Jisel(CompileOptions.DEFAULT.withTriple("aarch64-linux-gnu")).machine();
    private final ReadAssembly assembly = new ReadAssembly(
            machine,
            new Tool(
                    List.of(
                            "llvm-mc-22",
                            "-triple=aarch64",
                            "-mattr=+lse,+crc,+aes,+sha2,+rcpc,+pauth",
                            "-filetype=obj"),
                    "llvm-22"));

    @Test
    void handwrittenLinesGetTheOtherAssemblersBytes() throws IOException {
        Files.readAllLines(Path.of("src/test/resources/handwritten.s")).forEach(assembly::add);
        assertThat(assembly.faults()).isEmpty();
    }

    @Test
    void randomInstructionsGetTheOtherAssemblersBytes() {
        Random random = new Random(1);
        List<byte[]> samples = new ArrayList<>();
        for (int i = 0; i < 20_000; i++) {
            byte[] bytes = new byte[4];
            random.nextBytes(bytes);
            samples.add(bytes);
        }
        // A shift of 0, or by 0, has two encodings.
        List<String> lines = assembly.disassemble(samples).stream()
                .filter(line -> !line.matches(".*(\\w #0]|#0, lsl).*"))
                .toList();
        lines.forEach(assembly::add);
        assertThat(assembly.compare().different().values()).isEmpty();
        assertThat(assembly.refused()).hasSizeLessThan(lines.size() / 2);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            ptrue p0.b | does not know the instruction 'ptrue'
            add x0, x1, #4097 | no form of 'add'
            add x0, w1, x2 | no form of 'add'
            and w0, w1, #0x100000001 | no form of 'and'
            ubfx w0, w1, #30, #3 | no form of 'ubfx'
            ld2 {v0.4s, v2.4s}, [x0] | no form of 'ld2'
            stxr w0, x1, [x0] | unpredictable
            mrs x0, nonsense | does not know the system register 'nonsense'
            tbz w0, #1, 1f; .zero 40000; 1: | does not reach
            """)
    void whatHasNoEncodingIsRefused(String text, String reason) {
        assembly.add(text);
        assertThat(assembly.refused().get(text)).contains(reason);
    }
}
