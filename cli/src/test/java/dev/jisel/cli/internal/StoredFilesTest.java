package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.testkit.Workspace;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** MIR that a release wrote must stay readable. If this fails, mend the reader and leave the files as they are. */
class StoredFilesTest {
    /** Each is {@code RELEASE/ARCHITECTURE.STAGE.mir}. */
    static List<Path> files() throws IOException {
        try (Stream<Path> files = Files.walk(Path.of("src/test/resources/stored"))) {
            return files.filter(file -> file.toString().endsWith(".mir"))
                    .sorted()
                    .toList();
        }
    }

    @ParameterizedTest
    @MethodSource("files")
    void storedMirStillGivesAWorkingProgram(Path file) {
        try (Workspace work = new Workspace()) {
            assertThat(Run.of("", "compile -verify-machineinstrs -filetype=obj", file, "-o", work.path("stored.o")))
                    .isEqualTo(new Run(0, "", ""));
            assertThat(run(file.getFileName().toString().split("\\.", 2)[0], work))
                    .contains("stored");
        }
    }

    @Test
    void codeWithoutMarkersClaimsNoProtection() throws IOException {
        String flagged = Files.readString(Path.of("src/test/resources/stored/0.1.0/x86_64.prologepilog.mir"))
                .replaceFirst(
                        "--- \\|\n",
                        "$0  !llvm.module.flags = !{!9}\n  !9 = !{i32 8, !\"cf-protection-branch\", i32 1}\n");
        assertThat(Run.compile(flagged, "-O2")).doesNotContain(".note.gnu.property");
        assertThat(Run.compile(flagged.replace("MIR version 1", "MIR version 2"), "-O2"))
                .contains(".note.gnu.property");
    }

    private static String run(String architecture, Workspace work) {
        return switch (architecture) {
            case "riscv64" -> {
                work.run("riscv64-linux-gnu-gcc", "-static", "stored.o", "-o", "program");
                yield work.run("qemu-riscv64", "program");
            }
            case "avr" -> {
                String runtime = work.write("runtime.c", """
                        #include <avr/io.h>
                        long puts(const char *text) { UCSR0B = _BV(TXEN0); while (*text) UDR0 = *text++; UDR0 = 10; return 0; }
                        void exit(int status) { for (;;) __asm__("cli\\nsleep"); }
                        """);
                work.run("avr-gcc", "-mmcu=atmega1284p", "-w", "stored.o", runtime, "-o", "program");
                yield work.run("simavr", "-m", "atmega1284p", "program");
            }
            default -> work.linkAndRun(List.of("stored.o"));
        };
    }
}
