package dev.jisel.x86;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.testkit.internal.conformance.ReadAssembly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The integrated assembler's instructions, held against another assembler. */
class AssemblyReaderTest {
    private final TargetMachine machine = new Jisel(CompileOptions.DEFAULT.withTriple("x86_64-linux-gnu")).machine();
    private final ReadAssembly assembly = new ReadAssembly(machine, X86Toolchain.ASSEMBLER);

    @Test
    void handwrittenLinesGetTheOtherAssemblersBytes() throws IOException {
        Files.readAllLines(Path.of("src/test/resources/handwritten.s")).forEach(assembly::add);
        assertThat(assembly.faults()).isEmpty();
    }

    @ParameterizedTest
    @CsvSource({"0, .att_syntax", "1, .intel_syntax noprefix"})
    void randomInstructionsGetTheOtherAssemblersBytes(int variant, String syntax) {
        String[] starts = {
            "", "66", "48", "41", "0f", "480f", "660f", "f30f", "f20f", "0f38", "660f38", "660f3a", "c5f9", "c4e27d",
            "c4e379", "c442"
        };
        Random random = new Random(1);
        List<byte[]> samples = new ArrayList<>();
        for (int i = 0; i < 5000; i++) {
            byte[] bytes = new byte[10];
            random.nextBytes(bytes);
            samples.add(HexFormat.of().parseHex(starts[i % starts.length]));
            samples.add(bytes);
        }
        // The order of idle prefixes is free, and the two that remain have a prefix that changes nothing or a size that
        // is never meant.
        List<String> lines = assembly.disassemble(samples, "--output-asm-variant=" + variant).stream()
                .filter(line -> !line.matches("(rep|lock|addr32|iret$|mov\t.s, ).*"))
                .toList();
        lines.forEach(line -> assembly.add(syntax + "\n" + line));
        assertThat(assembly.compare().different().values()).isEmpty();
        assertThat(assembly.refused()).hasSizeLessThan(lines.size() / 4);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            vpaddd %zmm0, %zmm1, %zmm2 | does not know the register '%zmm0'
            .intel_syntax noprefix; vmovaps xmm0, xmm16 | does not know the register
            frobnicate %eax | does not know the instruction 'frobnicate'
            inc (%rax) | the size of the operand
            movb %ah, %sil | no form of 'movb'
            addq $0x80000000, %rax | no form of 'addq'
            movl (%rax,%rsp), %eax | no form of 'movl'
            movl (%rax,%ebx), %eax | no form of 'movl'
            movl (%rax,%rbx,3), %eax | no form of 'movl'
            movb $256, %al | no form of 'movb'
            pmovmskb (%rax), %eax | no form of 'pmovmskb'
            jrcxz 1f; .zero 200; 1: | no form of 'jrcxz'
            movl far@NONSENSE(%rip), %eax | the modifier 'NONSENSE'
            """)
    void whatHasNoEncodingIsRefused(String text, String reason) {
        assembly.add(text);
        assertThat(assembly.refused().get(text)).contains(reason);
    }
}
