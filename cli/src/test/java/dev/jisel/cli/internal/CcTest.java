package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.testkit.Tools;
import dev.jisel.testkit.Workspace;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code jisel cc} as build systems use it. Each test is a shell script in which {@code ./cc} is that command. */
class CcTest {
    private static final String MAIN = """
            #include <stdio.h>
            int twice(int);
            int main(void) { printf("%d\\n", twice(21)); }
            """;

    private final Workspace work = new Workspace();

    @TempDir
    Path temporary;

    @BeforeEach
    void install() {
        Tools.require("clang-22");
        work.write(
                "arguments",
                "-XX:TieredStopAtLevel=1 -cp " + ClangJob.quoted(System.getProperty("java.class.path")) + " "
                        + Main.class.getName());
        for (String name : List.of("cc", "c++")) {
            work.write(
                    name,
                    "#!/bin/sh\nexec '" + System.getProperty("java.home") + "/bin/java' @arguments " + name
                            + " \"$@\"\n");
            assertThat(work.path(name).toFile().setExecutable(true)).isTrue();
        }
        work.write("main.c", MAIN);
        work.write("twice.c", "int twice(int x) { return 2 * x; }");
    }

    @AfterEach
    void nothingTemporaryIsLeft() {
        work.close();
        assertThat(temporary).isEmptyDirectory();
    }

    private Workspace.Outcome attempt(String script) {
        return work.attempt(List.of("env", "TMPDIR=" + temporary, "sh", "-ec", script), Duration.ofMinutes(2));
    }

    private String run(String script) {
        Workspace.Outcome outcome = attempt(script);
        assertThat(outcome.status()).as(outcome.output()).isZero();
        return outcome.output();
    }

    @Test
    void severalSourcesAndAnAssemblyFileBecomeAProgram() {
        work.write(
                "a $b\".S",
                "#define NAME twice\n.globl NAME\nNAME: lea (%rdi,%rdi), %eax\nret\n.section .note.GNU-stack");
        work.write("response", "-g -O2 'a $b\".S'");
        assertThat(run("./cc main.c @response -o program; ./program")).isEqualTo("42\n");
    }

    @Test
    void theCodeIsJiselsAndTheDependenciesAreClangs() {
        assertThat(run("""
                ./cc -c -MD main.c
                mv main.d ours.d
                clang-22 -c -MD main.c
                cmp main.d ours.d
                JISEL_SAVE_IR=. JISEL_FLAGS=-global-isel=0 ./cc -O2 -S -x c - -o - <twice.c
                cat ./--*.ll
                """)).contains("twice:", "define dso_local").doesNotContain(".addrsig");
    }

    /** Clang starts once for a plain command. An option that jisel does not know has it ask for the jobs first. */
    @Test
    void aPlainCommandGivesWhatAnyOtherGives() {
        work.write("clang", "#!/bin/sh\necho start\nexec clang-22 \"$@\"\n");
        assertThat(run("""
                chmod +x clang
                options='-g -O2 -fPIC -ftls-model=local-dynamic -ffunction-sections -MD -MT main.o -MF main.d -c main.c'
                JISEL_CLANG=./clang ./cc $options
                mv main.o plain.o
                mv main.d plain.d
                ./cc $options -fdollars-in-identifiers
                cmp main.o plain.o
                cmp main.d plain.d
                JISEL_CLANG=./clang ./cc -E main.c -o main.i
                clang-22 -E main.c | cmp - main.i
                ./cc -c ./twice.c -o other.o
                ./cc main.o other.o
                ./a.out
                """)).isEqualTo("start\nstart\n42\n");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-E main.c",
                "-c bad.c",
                "--version",
                "-c absent.c",
                "-c bad.c twice.c",
                "-c -lm twice.c",
                "-fsyntax-only bad.c",
                "-c -fnonsense twice.c"
            })
    void messagesAndStatusAreClangs(String arguments) {
        work.write("bad.c", "int f(void) { return x; }");
        assertThat(attempt("./cc " + arguments)).isEqualTo(attempt("clang-22 " + arguments));
    }

    @Test
    void aFailureRemovesItsOutputAndStopsTheLinkButNoOtherFile() {
        work.write("refused.c", "_BitInt(9) x; __attribute__((regcall)) int f(int x) { return x; }");
        assertThat(run("touch refused.o; ! ./cc -c refused.c twice.c; ! ./cc main.c; ls *.o a.out 2>/dev/null || true"))
                .contains("refused.c: error:", "x86_regcallcc", "undefined reference", "linker command failed")
                .endsWith("\ntwice.o\n")
                .doesNotContain("refused.o", "a.out\n");
    }

    @Test
    void whatCannotBeDoneIsNamed() {
        assertThat(
                        run(
                                "! JISEL_CLANG=./absent ./cc main.c; ! ./cc -femulated-tls -c main.c; ! JISEL_FLAGS=-bogus ./cc -c main.c"))
                .contains(
                        "install the package clang-22",
                        "'-femulated-tls' is not supported",
                        "in JISEL_FLAGS: unknown option '-bogus'");
    }

    @Test
    void clangAssemblesWhatTheIntegratedAssemblerRefuses() {
        work.write(
                "twice.c",
                "void wide(void) { __asm__(\"vpaddd %zmm0, %zmm1, %zmm2\"); } int twice(int x) { return 2 * x; }");
        assertThat(run("./cc -c -v twice.c")).contains("note: clang assembles twice.c, because", "%zmm0");
        assertThat(run("./cc main.c twice.c; ./a.out")).isEqualTo("42\n");
    }

    @ParameterizedTest
    @ValueSource(strings = {"twice.o", "-L. -ltwice", "-fuse-ld=lld thin.a"})
    void bitcodeInALinkIsCompiled(String input) {
        Tools.require("ld.lld-22");
        assertThat(run("""
                clang-22 -flto=thin -O2 -c twice.c
                clang-22 -c -x c /dev/null -o a-native-member-with-a-long-name.o
                llvm-ar-22 rc libtwice.a a-native-member-with-a-long-name.o twice.o
                llvm-ar-22 rcT thin.a twice.o
                JISEL_SAVE_IR=. ./cc -flto main.c $1
                ./a.out
                grep -c define twice-*.ll
                """.replace("$1", input))).isEqualTo("42\n1\n");
    }

    @Test
    void codeThatAConstantRulesOutMayNameWhatNobodyDefines() {
        work.write(
                "twice.c",
                "void absent(void); int twice(int x) { switch (x) { case 0: if (0) { absent(); default: x *= 2; } } return x; }");
        assertThat(run("./cc -O0 main.c twice.c; ./a.out")).isEqualTo("42\n");
    }

    @Test
    void lldIsKeptFromCompilingBitcodeThatAScriptNames() {
        Tools.require("ld.lld-22");
        work.write("script", "INPUT(twice.o)");
        assertThat(run("clang-22 -flto -c twice.c; ! ./cc -fuse-ld=lld main.c script"))
                .contains("jisel-compiles-only");
    }

    @Test
    void cxxIsLinkedWithItsLibraryForAnotherTarget() {
        Tools.require("qemu-riscv64");
        work.write(
                "main.cpp",
                "extern \"C\" int puts(const char *); int main() { try { throw \"caught\"; } catch (const char *s) { puts(s); } }");
        assertThat(run("./c++ --target=riscv64-linux-gnu -O1 main.cpp; qemu-riscv64 -L /usr/riscv64-linux-gnu a.out"))
                .isEqualTo("caught\n");
    }

    @Test
    void theSanitizersAndTheProfilerSeeJiselsCode() {
        work.write(
                "twice.c",
                "#include <stdlib.h>\nint twice(int x) { char *p = malloc(x); p[x] = x << 30; return p[0]; }");
        assertThat(run("! ./cc -fsanitize=address,undefined main.c twice.c || ! ASAN_OPTIONS=symbolize=0 ./a.out"))
                .contains("left shift of 21 by 30", "heap-buffer-overflow");
        work.write("twice.c", "int twice(int x) { return x ? twice(x - 1) + 2 : 0; }");
        assertThat(run("./cc -pg main.c twice.c; ./a.out; gprof -b -q a.out"))
                .startsWith("42\n")
                .contains("1+21");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "-pg -mfentry",
                "-fcf-protection -fpatchable-function-entry=5,2 -finstrument-functions-after-inlining"
            })
    void hooksAreCalledAtEachEntry(String options) {
        work.write("hooks.c", """
                int entries;
                __asm__(".globl __fentry__\\n__fentry__: incl entries(%rip)\\n ret");
                void __cyg_profile_func_enter(void *function, void *caller) { entries++; }
                void __cyg_profile_func_exit(void *function, void *caller) { entries += 10; }
                extern unsigned char *__start___patchable_function_entries[] __attribute__((weak));
                int twice(int), printf(const char *, ...);
                int main(void) {
                  int result = twice(21);
                  unsigned char **table = __start___patchable_function_entries, *code = (unsigned char *)twice;
                  printf("%d %d %d", result, entries, !table || (*table == code - 2 && code[-1] == 0x90 && code[0] == 0xF3 && code[6] == 0x90));
                }
                """);
        assertThat(run("./cc -O2 -c " + options + " twice.c; clang-22 hooks.c twice.o; ./a.out"))
                .isEqualTo(options.contains("-pg") ? "42 1 1" : "42 11 1");
    }

    /** The compiler is held at a source that nobody writes to its end. */
    @Test
    void aSignalEndsClangAndLeavesNoFile() {
        run("""
                mkfifo source.c
                ./cc source.c &
                exec 3>source.c
                kill $!
                ! wait $!
                ! (echo 'int x;' >&3) 2>/dev/null || echo >alive
                """);
        assertThat(Files.exists(work.path("alive"))).isFalse();
    }
}
