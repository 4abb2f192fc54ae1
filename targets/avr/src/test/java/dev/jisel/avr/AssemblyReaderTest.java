package dev.jisel.avr;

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
    private final TargetMachine machine = new Jisel(CompileOptions.DEFAULT.withTriple("avr")).machine();
    private final ReadAssembly assembly = new ReadAssembly(
            machine, new Tool(List.of("llvm-mc-22", "-triple=avr", "-mcpu=atxmega128a1u", "-filetype=obj"), "llvm-22"));

    @Test
    void handwrittenLinesGetTheOtherAssemblersBytes() throws IOException {
        Files.readAllLines(Path.of("src/test/resources/handwritten.s")).forEach(assembly::add);
        assertThat(assembly.faults()).isEmpty();
    }

    @Test
    void randomInstructionsGetTheOtherAssemblersBytes() {
        Random random = new Random(1);
        List<byte[]> samples = new ArrayList<>();
        for (int i = 0; i < 4000; i++) {
            byte[] bytes = new byte[4];
            random.nextBytes(bytes);
            samples.add(bytes);
        }
        // The other assembler leaves each branch to the linker.
        List<String> lines = assembly.disassemble(samples).stream()
                .filter(line -> !line.matches("(br|rjmp|rcall|des).*"))
                .toList();
        lines.forEach(assembly::add);
        assertThat(assembly.compare().different().values()).isEmpty();
        assertThat(assembly.refused()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            frobnicate r1 | does not know the instruction 'frobnicate'
            ldi r15, 1 | from r16 to r31
            adiw r25, 1 | an even one from r24
            in r0, 64 | not in the range
            ldd r0, X+1 | no form of 'ldd'
            breq 1f $ .zero 200 $ 1: | does not reach
            """)
    void whatHasNoEncodingIsRefused(String text, String reason) {
        assembly.add(text);
        assertThat(assembly.refused().get(text)).contains(reason);
    }
}
