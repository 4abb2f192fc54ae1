package dev.jisel.riscv;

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
    private static final String FEATURES =
            "+m,+a,+f,+d,+c,+zba,+zbb,+zbc,+zbs,+zfh,+zicond,+zicbom,+zicboz,+zicbop,+relax";

    private final TargetMachine machine =
            new Jisel(CompileOptions.DEFAULT.withTriple("riscv64-linux-gnu").withFeatures("+relax")).machine();
    private final ReadAssembly assembly = new ReadAssembly(
            machine,
            new Tool(List.of("llvm-mc-22", "-triple=riscv64", "-mattr=" + FEATURES, "-filetype=obj"), "llvm-22"));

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
            bytes[0] |= (byte) (i % 4 == 0 ? 0 : 3);
            samples.add(bytes);
        }
        // Only the hints keep the names of compressed instructions.
        List<String> lines = assembly.disassemble(samples).stream()
                .filter(line -> !line.startsWith("c."))
                .toList();
        lines.forEach(assembly::add);
        assertThat(assembly.compare().different().values()).isEmpty();
        assertThat(assembly.refused()).hasSizeLessThan(lines.size() / 4);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            vsetvli a0, a1, e8 | does not know the instruction 'vsetvli'
            addi a0, a0, 2048 | not in the range
            slliw a0, a0, 32 | not in the range
            add a0, a1, fa0 | no form of 'add'
            lui a0, far | no modifier that suits
            c.add a0, a1, a2 | no form of 'c.add'
            c.lw a0, 1(a1) | no form of 'c.lw'
            .option pop | no '.option push'
            j 1f; .zero 2000000; 1: | does not reach
            """)
    void whatHasNoEncodingIsRefused(String text, String reason) {
        assembly.add(text);
        assertThat(assembly.refused().get(text)).contains(reason);
    }
}
