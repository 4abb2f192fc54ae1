package dev.jisel.riscv;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.CompileOptions.FileType;
import dev.jisel.codegen.Jisel;
import dev.jisel.testkit.Workspace;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Objects stay right when the linker shortens their code, or code that a relocatable link has put in front of it. */
class RelaxationTest {
    private static final String SOURCE =
            Path.of("src/test/resources/relaxed.c").toAbsolutePath().toString();
    private static final CompileOptions OBJECT = CompileOptions.DEFAULT.withFileType(FileType.OBJECT);
    private static final String BEFORE = """
        __attribute__((noipa)) static int same(int x) { return x; }
        int before(int x) { return same(same(same(x))) + same(0); }
        """;

    private static long sizeOfPick(Workspace work) {
        return work.run("llvm-nm-22", "-S", "-td", "program")
                .lines()
                .filter(line -> line.endsWith(" pick"))
                .mapToLong(line -> Long.parseLong(line.split(" ", -1)[1]))
                .sum();
    }

    @ParameterizedTest
    @ValueSource(strings = {"rv64gc", "rv64g"})
    void codeTablesAndUnwindingSurvive(String architecture) throws Exception {
        try (Workspace work = new Workspace()) {
            work.run(
                    "clang-22",
                    "--target=riscv64-linux-gnu",
                    "-march=" + architecture,
                    "-O1",
                    "-w",
                    "-fexceptions",
                    "-S",
                    "-emit-llvm",
                    SOURCE,
                    "-o",
                    "code.ll");
            work.write(
                    "code.o",
                    new Jisel(OBJECT).compile("code.ll", work.read("code.ll")).bytes());
            work.run("riscv64-linux-gnu-gcc", "-O1", "-c", work.write("before.c", BEFORE));
            work.run("riscv64-linux-gnu-ld", "-r", "before.o", "code.o", "-o", "both.o");
            List<Long> sizes = new ArrayList<>();
            for (String linker : List.of("-Wl,--no-relax", "-fuse-ld=bfd", "-fuse-ld=lld")) {
                assertThat(work.run(
                                "clang-22", "--target=riscv64-linux-gnu", "-static", linker, "both.o", "-o", "program"))
                        .isEmpty();
                assertThat(work.run("qemu-riscv64", "program")).isEmpty();
                sizes.add(sizeOfPick(work));
            }
            assertThat(sizes.subList(1, 3)).allMatch(size -> size < sizes.get(0) - 4000);
        }
    }

    @Test
    void aFunctionWithSitesKeepsItsLayout() throws Exception {
        String text = """
            declare void @g()
            define void @f() {
              call void @g()
              call void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void(i64 1, i32 16, ptr @g, i32 0)
              ret void
            }
            define void @h() { call void @g() ret void }
            """;
        try (Workspace work = new Workspace()) {
            work.write(
                    "code.o",
                    new Jisel(OBJECT.withTriple("riscv64").withFeatures("+relax"))
                            .compile("sites.ll", text)
                            .bytes());
            assertThat(work.run("llvm-readelf-22", "-r", "code.o")).containsOnlyOnce("R_RISCV_RELAX");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "csrr t0, cycle; 1: .word 1, 2|false",
                ".space 2000000|true",
                "x: .rept 9|true",
                "nop; my_macro|true"
            })
    void aBranchOverAssemblyOfUnknownSizeIsFar(String assembly, boolean far) throws Exception {
        String text = """
            define void @f(i1 %%c) {
            entry:
              br label %%loop
            loop:
              call void asm sideeffect "%s", ""()
              br i1 %%c, label %%loop, label %%done
            done:
              ret void
            }
            """.formatted(assembly);
        byte[] output = new Jisel(CompileOptions.DEFAULT.withTriple("riscv64"))
                .compile("far.ll", text)
                .bytes();
        assertThat(new String(output, StandardCharsets.US_ASCII).contains("\tjump\t"))
                .isEqualTo(far);
    }

    @Test
    void anEpilogueEndsWithTheRulesOfTheEntry() throws Exception {
        String text = "declare void @g() define i64 @f(i64 %x) { call void @g() ret i64 %x }";
        try (Workspace work = new Workspace()) {
            work.write(
                    "code.o",
                    new Jisel(OBJECT.withTriple("riscv64").withFeatures("+relax"))
                            .compile("f.ll", text)
                            .bytes());
            work.run("ld.lld-22", "-e", "f", "--defsym=g=f", "code.o", "-o", "program");
            List<String> rows = work.run("llvm-dwarfdump-22", "--eh-frame", "program")
                    .lines()
                    .filter(line -> line.contains(": CFA="))
                    .toList();
            assertThat(rows)
                    .anyMatch(row -> row.contains("X1=[CFA-8]"))
                    .last()
                    .asString()
                    .endsWith(": CFA=X2");
        }
    }
}
