package dev.jisel.x86;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.spi.Processors;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.TargetOptions;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.IRParser;
import dev.jisel.ir.Source;
import dev.jisel.testkit.Tools;
import dev.jisel.testkit.Workspace;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class SubtargetsTest {
    private static final String MODULE = """
            define double @hard(double %x) "target-cpu"="x86-64-v3" {
              %r = fadd double %x, %x
              ret double %r
            }
            define double @soft(double %x, <4 x i32> %lanes) "target-features"="+soft-float" {
              %lane = extractelement <4 x i32> %lanes, i32 3
              %real = sitofp i32 %lane to double
              %r = fmul double %x, %real
              ret double %r
            }
            define void @plain(ptr %to, ptr %from) "target-features"="-sse" {
              call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 32, i1 false)
              ret void
            }
            """;

    /** The library of a soft-float program takes and gives the bits of its floats. */
    private static final String DRIVER = """
            typedef union { double real; long bits; } both;
            long __muldf3(long a, long b) { return (both){(both){.bits = a}.real * (both){.bits = b}.real}.bits; }
            long __floatsidf(int a) { return (both){a}.bits; }
            double hard(double);
            long soft(long, int, int, int, int);
            void plain(long *, long *);
            int main(void) {
              long from[4] = {1, 2, 3, 4}, to[4];
              plain(to, from);
              return hard(2) != 4 || soft((both){1.5}.bits, 0, 0, 0, 6) != (both){9}.bits || to[3] != 4;
            }
            """;

    private static String assembly(CompileOptions options, String ir) throws CompileException {
        return new String(new Jisel(options).compile("test.ll", ir).bytes(), StandardCharsets.UTF_8);
    }

    @Test
    void eachFunctionKeepsToItsOwnFeatures() throws CompileException {
        String text = assembly(Build.OPTIONS, MODULE);
        assertThat(text.substring(0, text.indexOf("soft:"))).contains("%xmm");
        assertThat(text.substring(text.indexOf("soft:"))).doesNotContain("%xmm");
        try (Workspace work = new Workspace()) {
            for (Build build : Build.all()) {
                assertThat(build.run(work, work.write("driver.c", DRIVER), build.compile(work, "module", MODULE)))
                        .isEmpty();
            }
        }
    }

    @Test
    void theCommandLineComesAfterAFunctionsFeaturesAndBeforeItsProcessor() throws CompileException {
        String wide = "define <8 x i32> @f(<8 x i32> %x, <8 x i32> %y) ATTRIBUTES { ret <8 x i32> %y }";
        CompileOptions haswell = Build.OPTIONS.withCpu("haswell");
        assertThat(assembly(haswell, wide.replace("ATTRIBUTES", ""))).contains("%ymm");
        assertThat(assembly(haswell, wide.replace("ATTRIBUTES", "\"target-cpu\"=\"nehalem\"")))
                .doesNotContain("%ymm");
        assertThat(assembly(
                        Build.OPTIONS.withFeatures("-sse4.1"),
                        wide.replace("ATTRIBUTES", "\"target-features\"=\"+avx2\"")))
                .doesNotContain("%ymm");
    }

    @Test
    void functionsWithTheSameFeaturesShareTheirTables() {
        IRModule module = IRParser.parse(new Source("test.ll", """
                define void @a() "target-features"="+avx2" { ret void }
                define void @b() "target-features"="+sse3,+avx,+avx2,-avx512f" { ret void }
                define void @c() "target-features"="+avx" { ret void }
                """.getBytes(StandardCharsets.UTF_8)));
        Jisel jisel = new Jisel(Build.OPTIONS);
        List<TargetMachine> machines = module.functions().stream()
                .map(function -> jisel.machine(module, function))
                .toList();
        assertThat(machines.get(0)).isSameAs(machines.get(1)).isNotSameAs(machines.get(2));
        assertThat(jisel.machine(module)).isSameAs(machines.get(2));
    }

    @Test
    void anUnknownNameSuggestsNearOnes() {
        assertThatThrownBy(() -> assembly(Build.OPTIONS.withCpu("skylak"), ""))
                .hasMessageContaining("did you mean skylake?");
        assertThatThrownBy(() ->
                        assembly(Build.OPTIONS, "\ndefine void @f() \"target-features\"=\"+popcount\" { ret void }"))
                .hasMessageContainingAll("test.ll:2:", "did you mean popcnt?");
    }

    @Test
    void theHostHasAtLeastTheBaselineAndEveryProcessorIsKnown() {
        Processors table = X86Processors.TABLE;
        for (String cpu : table.processors()) {
            assertThat(table.enabled(new TargetOptions("x86_64", cpu, "", "", true)))
                    .as(cpu)
                    .contains("sse2");
        }
        assertThat(table.enabled(new TargetOptions("x86_64", "x86-64-v3", "", "", true)))
                .contains("avx2", "popcnt", "bmi2")
                .doesNotContain("avx512f");
        Tools.require(
                Files.exists(Path.of("/proc/cpuinfo"))
                        && System.getProperty("os.arch").equals("amd64"),
                "the host is not x86-64 Linux");
        assertThat(table.enabled(new TargetOptions("x86_64", "native", "", "", true)))
                .contains("sse3", "cx16");
    }
}
