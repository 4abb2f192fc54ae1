package dev.jisel.x86;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.ir.InputError;
import dev.jisel.testkit.Workspace;
import dev.jisel.testkit.internal.conformance.ReadAssembly;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** The part of the integrated assembler that all targets share, which needs one of them to run. */
class DirectivesTest {
    private final Jisel jisel = new Jisel(
            CompileOptions.DEFAULT.withTriple("x86_64-linux-gnu").withFileType(CompileOptions.FileType.OBJECT));

    @Test
    void theObjectIsTheOtherAssemblers() throws IOException {
        Path source = Path.of("src/test/resources/directives.s").toAbsolutePath();
        try (Workspace work = new Workspace()) {
            work.run("llvm-mc-22", "-triple=x86_64-linux-gnu", "-filetype=obj", source.toString(), "-o", "theirs.o");
            byte[] ours = ReadAssembly.assemble(jisel.machine(), Files.readString(source, ISO_8859_1));
            // The tables of frames may differ in their padding, so they are compared as a debugger reads them.
            assertThat(ReadAssembly.describe(ours).stream().filter(line -> !line.startsWith(".eh_frame")))
                    .containsExactlyElementsOf(ReadAssembly.describe(work.read("theirs.o")).stream()
                            .filter(line -> !line.startsWith(".eh_frame"))
                            .toList());
            assertThat(frames(work, work.write("ours.o", ours)))
                    .contains("RBP=[CFA-16]")
                    .isEqualTo(frames(work, "theirs.o"));
        }
    }

    private static String frames(Workspace work, String object) {
        return work.run("llvm-dwarfdump-22", "--eh-frame", object)
                .lines()
                .filter(line -> line.contains(": CFA="))
                .toList()
                .toString();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            .incbin "secret" | '.incbin'
            .include "other.s" | '.include'
            .byte 256 | 256
            .long 1 / 0 | divides by zero
            jmp 1f | no label '1' comes after it
            jmp .Lnowhere | is not defined
            twice: twice: | defined twice
            .rept 2; nop | .endr
            .macro again; again; .endm; again | deep
            .rept 1000000000; .rept 1000000000; nop; .endr; .endr | more than
            .zero 1 << 60 | range
            1: .skip 2f - 1b + 1; 2: | depend on themselves
            .error "no way" | no way
            .bss; .byte 1 | only zeros
            .cfi_startproc | .cfi_endproc
            """)
    void whatMakesNoSenseIsRefused(String text, String reason) {
        assertThatThrownBy(() -> ReadAssembly.assemble(jisel.machine(), text))
                .isInstanceOf(InputError.class)
                .hasMessageContaining(reason);
    }

    @Test
    void anErrorNamesTheLineOfTheTemplate() {
        assertThatThrownBy(
                        () -> jisel.compile(
                                "f.ll",
                                "define void @f() {\n  call void asm sideeffect \"nop\\0Abogus %eax\", \"\"()\n  ret void\n}\n"))
                .isInstanceOf(CompileException.class)
                .hasMessageContainingAll("f.ll:2:", "line 2 of the inline assembly, 'bogus %eax'");
    }
}
