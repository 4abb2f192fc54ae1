package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CommandLineTest {
    private static final String GOOD =
            "target triple = \"x86_64-linux-gnu\"\ndefine i7 @f(i7 %a) {\n  %b = mul i7 %a, %a\n  ret i7 %b\n}\n";
    private static final String BAD = GOOD.replace("ret i7 %b", "ret i7 %c");

    @TempDir
    Path folder;

    private Path file(String name, String text) throws IOException {
        return Files.writeString(folder.resolve(name), text);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
        `` | 2 | no command given
        link | 2 | unknown command 'link'
        targets x | 2 | takes triples only with --check
        targets --check -mtriple=vax | 1 | no target for the triple 'vax'
        stackmaps missing.o | 1 | missing.o: error: cannot read the file: No such file
        compare - --llc llc | 2 | -llc needs llc or llc-gisel
        compare - --right llc --llc true | 1 | writes no object
        compile | 2 | no input file
        compile - -omit | 2 | unknown option '-omit'
        compile - -o | 2 | -o needs a value
        compile - -O4 | 2 | -O takes one of 0, 1, 2, 3
        compile - -j0 | 2 | -j takes a number
        compile - -filetype=exe | 2 | asm, obj, null
        compile - -stop-after=isel | 2 | irtranslator, reduce-strength, combine
        compile - -stop-before=irtranslator | 2 | no MIR before
        compile - -run-pass=combine -stop-after=combine | 2 | cannot be combined
        compile - -start-after=regalloc -stop-after=combine | 2 | comes earlier
        compile a.ll b.ll | 2 | need --out-dir
        compile --out-dir d a/x.ll b/x.ll | 2 | both be written to d/x.s
        compile --out-dir d a.ll -o a.s | 2 | cannot be combined
        compile missing.ll | 1 | missing.ll: error: cannot read the file: No such file
        compile - -o missing/a.s | 1 | cannot write missing/a.s: No such file
        compile - -global-isel=0 -stop-after=legalizer | 1 | SelectionDAG
        compile - -global-isel=0 -debug-only=isel,legalize-types | 0 | = EntryToken
        compile - -mtriple=vax-linux | 1 | no target for the triple 'vax-linux'
        compile - -run-pass=legalizer | 1 | needs MIR input
        compile - -time-passes | 0 | instruction-select
        compile - -print-after=legalizer | 0 | *** MIR after legalizer ***
        compile - -print-after-all | 0 | *** MIR after prologepilog ***
        compile - -debug-only=regalloc | 0 | regalloc: @f: 1 blocks
        """)
    void reportsOnStandardError(String command, int status, String message) {
        Run run = Run.of(GOOD, command);
        assertThat(run.err()).contains(message).doesNotContain("\tat ");
        assertThat(run.status()).isEqualTo(status);
        assertThat(run.out()).isEqualTo(status == 0 ? Run.compile(GOOD, "-O2") : "");
    }

    @Test
    void describesItself() {
        assertThat(Run.of("", "--version").out()).matches("jisel \\d\\S*\n");
        assertThat(Run.of("", "targets").out()).contains("x86_64");
        assertThat(Run.of("", "compile --help").out()).contains("-stop-after=PASS");
        for (Command command : Command.values()) {
            assertThat(Run.of("", "--help").out()).contains("jisel " + command);
            assertThat(Run.of("", command.wrapsClang() ? "help " + command : command + " --help")
                            .out())
                    .startsWith("usage: jisel " + command)
                    .isEqualTo(Run.of("", "help " + command).out());
        }
    }

    @Test
    void takesOneDashOrTwoAndWritesBesideTheInput() throws IOException {
        Path input = file("a.b.ll", GOOD);
        assertThat(Run.of("", "compile --O0 --j2 --filetype asm --function-sections -mattr=-avx -global-isel", input))
                .isEqualTo(new Run(0, "", ""));
        assertThat(folder.resolve("a.b.s")).content().contains(".text.f");
        assertThat(Run.of("", "compile -filetype=null", input).status()).isZero();
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("a.b.ll", "a.b.s");
    }

    @Test
    void aFailureLeavesTheOutputAndDoesNotStopOtherFiles() throws IOException {
        Path old = file("bad.s", "old");
        Run run = Run.of("", "compile --out-dir", folder, file("bad.ll", BAD), file("good.ll", GOOD));
        assertThat(run.status()).isEqualTo(1);
        assertThat(run.err()).contains("bad.ll:4:10: error: ").endsWith("  ret i7 %c\n         ^\n");
        assertThat(old).hasContent("old");
        assertThat(folder.toFile().list()).containsExactlyInAnyOrder("bad.ll", "bad.s", "good.ll", "good.s");
    }

    @Test
    void writesThroughLinksAndKeepsPermissions() throws IOException {
        Path real = folder.resolve("real.s");
        Path link = Files.createSymbolicLink(folder.resolve("link.s"), real.getFileName());
        assertThat(Run.of(GOOD, "compile - -o", link).status()).isZero();
        Files.setPosixFilePermissions(real, PosixFilePermissions.fromString("rw-r-----"));
        assertThat(Run.of(GOOD.replace("@f", "@other"), "compile - -o", link).status())
                .isZero();
        assertThat(link).isSymbolicLink().content().contains("other:");
        assertThat(PosixFilePermissions.toString(Files.getPosixFilePermissions(real)))
                .isEqualTo("rw-r-----");
        assertThat(Run.of(GOOD, "compile - -o", folder).err()).contains("Is a directory");
    }

    @Test
    void neverOverwritesTheInput() throws IOException {
        Path input = file("a.ll", GOOD);
        assertThat(Run.of("", "compile", input, "-o", Files.createSymbolicLink(folder.resolve("link"), input))
                        .status())
                .isEqualTo(2);
        assertThat(input).hasContent(GOOD);
    }

    @Test
    void aBugHasItsOwnStatusAndATraceOnlyOnRequest() {
        for (boolean trace : List.of(false, true)) {
            ByteArrayOutputStream err = new ByteArrayOutputStream();
            InputStream broken = new ByteArrayInputStream(new byte[0]) {
                @Override
                public synchronized byte[] readAllBytes() {
                    throw new IllegalStateException("broken");
                }
            };
            Terminal terminal = new Terminal(broken, OutputStream.nullOutputStream(), new PrintStream(err));
            assertThat(Main.run(List.of("compile", "-", "--stack-trace=" + trace), terminal))
                    .isEqualTo(70);
            String text = err.toString(StandardCharsets.UTF_8);
            assertThat(text).startsWith("<stdin>: error: a bug in jisel: broken");
            assertThat(text.contains("\tat ")).isEqualTo(trace);
        }
    }
}
