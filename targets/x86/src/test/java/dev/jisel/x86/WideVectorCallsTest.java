package dev.jisel.x86;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.jisel.calllowering.abi.CAbi;
import dev.jisel.calllowering.abi.CType;
import dev.jisel.calllowering.abi.Signature;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.Selector;
import dev.jisel.testkit.Tools;
import dev.jisel.testkit.Workspace;
import dev.jisel.testkit.abi.CrossCheck;
import dev.jisel.testkit.abi.Peer;
import dev.jisel.testkit.abi.Report;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.BinaryOperator;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Vectors of 256 bits in calls, frames, stack maps and inline assembly. */
class WideVectorCallsTest {
    private static final List<Build> BUILDS = Stream.of(Build.O2, Build.O0, Build.DAG)
            .map(build -> new Build(build.optimize(), CompileOptions.FileType.ASSEMBLY, true, build.selector()))
            .toList();
    private static final CompileOptions AVX2 = Build.OPTIONS.withFeatures("+avx2");
    private static final String VECTOR = "<8 x i32>";

    /** {@code check} ends the program unless {@code out} starts with so many vectors of {@code in}. */
    private static final String PRELUDE = """
            #include "stop.h"
            typedef int V __attribute__((vector_size(32)));
            V in[20], out[20];
            __attribute__((constructor)) static void fill(void) { for (int i = 0; i < 160; i++) in[i / 8][i % 8] = i + 1; }
            void scramble(void) {
              __asm__ volatile(".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\\n vpcmpeqd %ymm\\\\n, %ymm\\\\n, %ymm\\\\n\\n .endr");
            }
            void check(int count) {
              for (int i = 0; i < count; i++) if (memcmp(in + i, out + i, 32)) printf("vector %d is wrong\\n", i), exit(1);
              memset(out, 0, sizeof out);
            }
            """;

    private static final String DECLARATIONS = """
            @in = external dso_local global [20 x <8 x i32>]
            @out = external dso_local global [20 x <8 x i32>]
            declare dso_local void @scramble()
            declare dso_local void @check(i32)
            """;

    private static String each(int count, String separator, String text) {
        return IntStream.range(0, count)
                .mapToObj(i -> text.replace("#", "" + i))
                .collect(Collectors.joining(separator));
    }

    private static String loads(int count) {
        return each(count, "", "%v# = load volatile $V, ptr getelementptr ($V, ptr @in, i64 #)\n");
    }

    private static String stores(int count) {
        return each(count, "", "store volatile $V %v#, ptr getelementptr ($V, ptr @out, i64 #)\n");
    }

    private static String module(String ir) {
        return DECLARATIONS + ir.replace("$V", VECTOR);
    }

    private static void passes(String ir, String driver) throws IOException {
        Path example = Path.of("../../examples/deopt");
        try (Workspace work = new Workspace()) {
            work.write("stop.h", Files.readAllBytes(example.resolve("stop.h")));
            String script = work.write("stackmaps.ld", Files.readAllBytes(example.resolve("stackmaps.ld")));
            List<Build> builds =
                    BUILDS.stream().map(build -> build.with("+avx2")).toList();
            work.run("gcc", "-O1", "-mavx2", "-c", work.write("driver.c", PRELUDE + driver));
            for (Build build : builds) {
                assertThat(build.run(work, "driver.o", "-Wl,-T," + script, build.compile(work, "case", module(ir))))
                        .as("%s", build)
                        .isEmpty();
            }
        }
    }

    @Test
    void stackArgumentsAreAlignedAndUnnamedOnesAreRead() throws IOException {
        passes(
                """
                declare void @take()
                define void @give(i64 %%bytes) {
                  %%room = alloca i8, i64 %%bytes
                  store volatile i8 0, ptr %%room
                  %2$s
                  call void @take(%1$s)
                  ret void
                }
                define void @unnamed($V %%v0, ...) {
                  %%list = alloca [24 x i8], align 8
                  call void @llvm.va_start.p0(ptr %%list)
                  %%v1 = va_arg ptr %%list, $V
                  %%real = va_arg ptr %%list, double
                  %%long = va_arg ptr %%list, x86_fp80
                  %%v2 = va_arg ptr %%list, $V
                  %3$s
                  %%whole = fptosi double %%real to i32
                  call void @check(i32 %%whole)
                  ret void
                }
                """.formatted(each(7, ", ", "i64 0") + ", " + each(10, ", ", "$V %v#"), loads(10), stores(3)),
                """
                void give(long), unnamed(V, ...);
                void take(%s, %s) {
                  %s
                  if (((uintptr_t)__builtin_frame_address(0) + 16) %% 32) exit(2);
                }
                int main(void) {
                  for (int bytes = 16; bytes <= 32; bytes += 16) give(bytes), check(10);
                  out[3] = in[3];
                  unnamed(in[0], in[1], 4.0, 1.0L, in[2]);
                  return out[3][0];
                }
                """.formatted(each(7, ", ", "long i#"), each(10, ", ", "V v#"), each(10, " ", "out[#] = v#;")));
    }

    @Test
    void valuesSurviveCallsInEachConvention() throws IOException {
        StringBuilder ir = new StringBuilder();
        StringBuilder calls = new StringBuilder();
        for (String convention : List.of(
                "ccc",
                "coldcc",
                "win64cc",
                "preserve_mostcc",
                "preserve_allcc",
                "preserve_nonecc",
                "swiftcc",
                "tailcc")) {
            ir.append("""
                    define CC void @plain_CC() {
                      %%v = load volatile $V, ptr @in
                      store volatile $V %%v, ptr @out
                      call void @scramble()
                      ret void
                    }
                    define CC $V @wide_CC($V %%v) {
                      call void @scramble()
                      ret $V %%v
                    }
                    define CC void @sink_CC(double %%x) {
                      ret void
                    }
                    define CC void @jump_CC() {
                      tail call CC void @sink_CC(double 1.0)
                      ret void
                    }
                    define CC double @narrow_CC() {
                      call void @scramble()
                      ret double 16.0
                    }
                    define void @test_CC() {
                      %s
                      call CC void @plain_CC()
                      call CC void @jump_CC()
                      %%same = call CC $V @wide_CC($V %%v15)
                      %%real = call CC double @narrow_CC()
                      %s
                      store $V %%same, ptr getelementptr ($V, ptr @out, i64 15)
                      %%count = fptosi double %%real to i32
                      call void @check(i32 %%count)
                      ret void
                    }
                    define void @jumps_CC() {
                      %1$s
                      call CC void @jump_CC()
                      %s
                      call void @check(i32 16)
                      ret void
                    }
                    """.formatted(loads(16), stores(15), stores(16)).replace("CC", convention));
            calls.append("void test_CC(void), jumps_CC(void); test_CC(); jumps_CC();\n".replace("CC", convention));
        }
        passes(ir.toString(), "int main(void) {\n" + calls + "return out[15][0];\n}");
    }

    @Test
    void aMustTailCallForwardsWholeRegisters() throws IOException {
        passes("""
                declare void @target(double, ...)
                define void @forward(double %x, ...) {
                  call void @scramble()
                  %y = fadd double %x, %x
                  musttail call void (double, ...) @target(double %y, ...)
                  ret void
                }
                """, """
                void forward(double, %1$s);
                void target(double count, %1$s) { %2$s check(count); exit(count != 7); }
                int main(void) { forward(3.5, %3$s); return 1; }
                """.formatted(each(7, ", ", "V v#"), each(7, " ", "out[#] = v#;"), each(7, ", ", "in[#]")));
    }

    @Test
    void aCopyThatGoesByReferenceIsAligned() throws IOException {
        passes("""
        declare win64cc void @take($V)
        define void @give() {
          %v = load $V, ptr @in
          call win64cc void @take($V %v)
          ret void
        }
        define void @shifted(i64 %bytes) {
          %room = alloca i8, i64 %bytes
          store volatile i8 0, ptr %room
          call void @give()
          ret void
        }
        """, """
        void shifted(long);
        __attribute__((ms_abi)) void take(V *copy) { out[0] = *(volatile V *)copy; check(1); }
        int main(void) { shifted(16), shifted(32); }
        """);
    }

    @Test
    void upperHalvesAreClearedUnlessTheyCarrySomething() {
        String ir = """
                declare void @wide($V)
                declare preserve_allcc void @keeps()
                define %s {
                  %%v = load volatile $V, ptr @in
                  store volatile $V %%v, ptr @out
                  %s
                }
                """;
        for (Build build : BUILDS) {
            Build avx = new Build(build.optimize(), build.fileType(), true, build.selector(), "+avx2");
            BinaryOperator<String> exits = (head, rest) -> Pattern.compile("vzeroupper|call|ret|jmp")
                    .matcher(avx.assembly(module(ir.formatted(head, rest))))
                    .results()
                    .map(MatchResult::group)
                    .collect(Collectors.joining(" "));
            assertThat(exits.apply("void @f()", "ret void")).isEqualTo("vzeroupper ret");
            assertThat(exits.apply("void @f()", "call void @scramble()\nret void"))
                    .isEqualTo("vzeroupper call ret");
            assertThat(exits.apply("void @f()", "musttail call void @scramble()\nret void"))
                    .isEqualTo("vzeroupper jmp");
            assertThat(exits.apply("void @f()", "call void @wide($V %v)\nret void"))
                    .isEqualTo("call vzeroupper ret");
            assertThat(exits.apply("void @f()", "call preserve_allcc void @keeps()\nret void"))
                    .isEqualTo("call vzeroupper ret");
            assertThat(exits.apply("$V @f()", "ret $V %v")).isEqualTo("ret");
            assertThat(exits.apply("preserve_allcc void @f()", "ret void")).isEqualTo("ret");
        }
    }

    /** The kernel saves the upper halves 576 bytes into the area that starts with the XMM registers. */
    @Test
    void aStackMapHasWholeValuesInRegistersAndSlots() throws IOException {
        passes(
                "define void @probe() {\n" + loads(20)
                        + "call void (i64, i32, ...) @llvm.experimental.stackmap(i64 1, i32 2, "
                        + each(20, ", ", "$V %v#") + ")\nret void\n}\n",
                """
                void probe(void);
                static void stopped(int signal, siginfo_t *info, void *context) {
                  int kinds = 0;
                  for (int i = 0; i < 20; i++) {
                    Location at = first_record()->locations[i];
                    char *saved = (char *)((ucontext_t *)context)->uc_mcontext.fpregs;
                    read_operand(context, i, out + i, at.kind == 1 ? 16 : 32);
                    if (at.kind == 1) memcpy((char *)(out + i) + 16, saved + 576 + 16 * (at.reg - 17), 16);
                    kinds |= at.size == 32 ? 1 << at.kind : 1;
                  }
                  check(20);
                  exit(kinds != (1 << 1 | 1 << 3));
                }
                int main(void) { stop_at_site(stopped); probe(); return 1; }
                """);
    }

    @Test
    void eachLiveOutIsListedOnceWithItsSize() throws IOException {
        passes("""
                define void @site($V %v0, <4 x i32> %narrow) {
                  call anyregcc void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void(i64 5, i32 3, ptr null, i32 0)
                  store $V %v0, ptr @out
                  store <4 x i32> %narrow, ptr @in
                  ret void
                }
                """, """
                int main(void) {
                  uint16_t *tail = (uint16_t *)first_record()->locations;
                  int count = 0, bytes = 0;
                  for (int i = 0; i < tail[1]; i++) if (tail[2 + 2 * i] >= 17) count++, bytes += tail[3 + 2 * i] >> 8;
                  return count != 2 || bytes != 32 + 16;
                }
                """);
    }

    @Test
    void inlineAssemblyTakesAndClobbersWholeRegisters() throws IOException {
        passes(
                "define void @test() {\n" + loads(2) + """
                  call void asm sideeffect "vzeroall", "CLOBBERS"()
                  %copy = call $V asm "vmovaps $1, $0", "=&x,x"($V %v0)
                  %tied = call $V asm "vpand ${1:t}, $0, $0", "={ymm9},x,0"($V %v1, $V splat (i32 -1))
                  %named = call $V asm "vmovaps %ymm3, $0", "=x,{xmm3}"($V %copy)
                  store $V %named, ptr @out
                  store $V %tied, ptr getelementptr ($V, ptr @out, i64 1)
                  ret void
                }
                """.replace("CLOBBERS", each(16, ",", "~{xmm#}")),
                "void test(void); int main(void) { test(); check(2); }");
    }

    @Test
    void clearingRegistersCoversUpperHalvesAndSparesTheResult() throws IOException {
        passes(
                "define $V @secret() \"zero-call-used-regs\"=\"used\" {\n" + loads(16) + stores(16) + "ret $V %v0\n}\n"
                        + "define void @test() {\n%r = call $V @secret()\n"
                        + "call void asm sideeffect \"" + each(16, "\\0A", "vmovups %ymm#, 32*#($0)")
                        + "\", \"r,{ymm0},~{memory}\"(ptr @out, $V %r)\nret void\n}\n",
                """
                void test(void);
                int main(void) { test(); memset(in + 1, 0, 15 * 32); check(16); }
                """);
    }

    @ParameterizedTest
    @CsvSource({
        "+avx512f, <16 x float>, true",
        "+avx512f, <5 x i64>, true",
        "+avx512f, <64 x i7>, true",
        "+avx512bw, <64 x i1>, true",
        "+avx512f, <64 x i1>, false",
        "+avx512bw, <32 x i1>, false",
        "+avx512f, <4 x i128>, false",
        "+avx512f, <9 x i64>, false",
        "+avx512f, <8 x float>, false"
    })
    void onlyWhatTravelsInZmmRegistersIsRefused(String features, String type, boolean refused) {
        Build build = new Build(true, CompileOptions.FileType.ASSEMBLY, true, Selector.GLOBAL_ISEL, features);
        Throwable thrown = catchThrowable(() -> build.assembly("""
                define void @f(T %v, ptr %p) {
                  %wide = load <16 x float>, ptr %p
                  %sum = fadd <16 x float> %wide, %wide
                  store <16 x float> %sum, ptr %p
                  ret void
                }
                """.replace("T", type)));
        if (refused) {
            assertThat(thrown).hasMessageContaining("in the registers of AVX-512 is not supported");
        } else {
            assertThat(thrown).isNull();
        }
    }

    @Test
    void onlyANamedVectorOrWhatCountsAsOneTakesARegister() {
        CType vector = new CType.Vector(CType.Scalar.FLOAT, 32);
        CType union = new CType.Composite(
                true, CType.Composite.struct(vector, CType.Scalar.FLOAT).members(), false, 0);
        CType half = new CType.Vector(CType.Scalar.FLOAT, 16);
        Signature<CType> signature = new Signature<>(
                CType.Composite.struct(vector), List.of(union, CType.Composite.struct(half, half), vector), 2, true);
        assertThat(CAbi.toIR(new Jisel(AVX2).machine().cAbi().classify(signature)))
                .hasToString(
                        "<4 x double> (<4 x double>, ptr byval([32 x i8]) align 16, ..., ptr byval([32 x i8]) align 32)");
    }

    @ParameterizedTest
    @EnumSource(names = {"GCC", "LLC"})
    void randomSignaturesAgreeWithOtherCompilers(Peer peer) {
        Build.O2.with("+avx2");
        Tools.require(Tools.isInstalled("llc-22"), "llc-22 is not installed");
        Report report = CrossCheck.against(peer, AVX2).run(60, 1, new CrossCheck.Progress() {});
        assertThat(report.mismatches()).isEmpty();
        assertThat(report.agreed()).isGreaterThan(50);
    }
}
