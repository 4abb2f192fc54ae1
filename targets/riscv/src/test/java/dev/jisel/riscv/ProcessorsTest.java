package dev.jisel.riscv;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.CompileOptions.FileType;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.spi.Processors;
import dev.jisel.codegen.spi.TargetOptions;
import dev.jisel.testkit.Workspace;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProcessorsTest {
    private static final RISCVProcessors TABLE = RISCVProcessors.TABLE;
    private static final CompileOptions RV64 = CompileOptions.DEFAULT.withTriple("riscv64");

    private static Set<String> enabled(String triple, String cpu, String features) {
        return TABLE.enabled(new TargetOptions(triple, cpu, features, "", true));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        ''           | ''        | m a f d c
        ''           | +zbb      | m a f d c
        ''           | -d        | m a f c
        ''           | -f,-c     | m a
        ''           | +m,+c     | m c
        ''           | +rvi20u64 | ''
        generic-rv64 | ''        | ''
        sifive-s21   | ''        | m a c
        sifive-s21   | +d,-c     | m a f d
        """)
    void featuresStartFromGcUnlessSomethingNamesThem(String cpu, String features, String expected) {
        assertThat(Stream.of("m", "a", "f", "d", "c")
                        .filter(enabled("riscv64", cpu, features)::contains)
                        .collect(Collectors.joining(" ")))
                .isEqualTo(expected);
    }

    @Test
    void theTableHasWhatLlcLists() {
        try (Workspace work = new Workspace()) {
            List<String> listed = work.run("llc-22", "-mtriple=riscv64", "-mattr=help")
                    .lines()
                    .filter(line -> line.startsWith("  "))
                    .map(line -> line.strip().split(" ", 2)[0])
                    .toList();
            assertThat(Stream.concat(
                            TABLE.processors().stream(),
                            TABLE.features().stream().map(Processors.Feature::name)))
                    .containsExactlyInAnyOrderElementsOf(listed);
        }
    }

    @Test
    void theHostIsReadFromItsInstructionSet() {
        assertThat(TABLE.featuresIn(List.of("hart\t: 0", "isa\t\t: rv64imac_zba_zfinx_zfuture"))
                        .split(","))
                .containsExactlyInAnyOrder("+i", "+m", "+a", "+c", "+zba");
    }

    /** The object as a whole has neither M nor C, and its functions add them and more. */
    @Test
    void bothAssemblersTakeTheTextAndMarkTheObjectAlike() throws Exception {
        String text = """
            define i64 @plain(i64 %a) "target-features"="+i,+a" { ret i64 %a }
            define i64 @rich(i64 %a) "target-cpu"="sifive-x280" { %r = mul i64 %a, %a ret i64 %r }
            """;
        String written = """
            define void @written() "target-features"="+a,+c,+zbb" { call void asm "cpop a0, a0; fence.i", "~{x10}"() ret void }
            """;
        try (Workspace work = new Workspace()) {
            work.write(
                    "own.o",
                    new Jisel(RV64.withFileType(FileType.OBJECT))
                            .compile("a.ll", text)
                            .bytes());
            work.write("code.s", new Jisel(RV64).compile("a.ll", text + written).bytes());
            work.run("llvm-mc-22", "-triple=riscv64", "-filetype=obj", "code.s", "-o", "llvm.o");
            work.run("riscv64-linux-gnu-as", "-mabi=lp64", "code.s", "-o", "gnu.o");
            for (String object : List.of("own.o", "llvm.o", "gnu.o")) {
                assertThat(work.run("llvm-readelf-22", "-A", object))
                        .as(object)
                        .contains("rv64i2p1_a2p1")
                        .doesNotContain("m2p0");
            }
            assertThat(work.run("llvm-readelf-22", "-h", "own.o")).contains("0x1, RVC");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        sifive-e20  | ''           | are for RV32
        sifive-u47  | ''           | did you mean
        ''          | +reserve-x18 | needs all 32 registers
        sifive-x280 | ''           | vector registers
        """)
    void refusesByName(String cpu, String features, String reason) {
        assertThatThrownBy(() -> new Jisel(RV64.withCpu(cpu).withFeatures(features))
                        .compile("a.ll", "define <2 x i32> @f(<2 x i32> %v) { ret <2 x i32> %v }"))
                .isInstanceOf(CompileException.class)
                .hasMessageContaining(reason);
    }

    @Test
    void forcedAtomicsCallTheSyncFunctions() throws Exception {
        String text = """
            define i32 @changed(ptr %word, ptr %byte) {
              store atomic i32 5, ptr %word seq_cst, align 4
              %a = atomicrmw add ptr %word, i32 2 seq_cst
              %b = atomicrmw uinc_wrap ptr %word, i32 100 seq_cst
              %c = atomicrmw xchg ptr %byte, i8 -1 seq_cst
              %r = load atomic i32, ptr %word acquire, align 4
              ret i32 %r
            }
            """;
        String driver = """
            unsigned add(unsigned *p, unsigned v) asm("__sync_fetch_and_add_4");
            unsigned cas(unsigned *p, unsigned old, unsigned v) asm("__sync_val_compare_and_swap_4");
            unsigned char set(unsigned char *p, unsigned char v) asm("__sync_lock_test_and_set_1");
            int calls, changed(int *, unsigned char *);
            unsigned add(unsigned *p, unsigned v) { calls += 1; return (*p += v) - v; }
            unsigned cas(unsigned *p, unsigned old, unsigned v) { unsigned was = *p; calls += 10; if (was == old) *p = v; return was; }
            unsigned char set(unsigned char *p, unsigned char v) { calls += 100; *p = v; return 0; }
            int main(void) { int word; unsigned char byte; return changed(&word, &byte) != 8 || byte != 255 || calls != 111; }
            """;
        try (Workspace work = new Workspace()) {
            work.write(
                    "code.o",
                    new Jisel(RV64.withFeatures("-a,+forced-atomics").withFileType(FileType.OBJECT))
                            .compile("a.ll", text)
                            .bytes());
            work.run("riscv64-linux-gnu-gcc", "-static", work.write("driver.c", driver), "code.o", "-o", "program");
            assertThat(work.run("qemu-riscv64", "program")).isEmpty();
        }
    }
}
