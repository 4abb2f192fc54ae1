package dev.jisel.x86;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Selector;
import dev.jisel.testkit.Workspace;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** Plain IR gets the instructions of the extensions, and computes what llc's code for the baseline does. */
class ExtensionsTest {
    /** A mnemonic, a type {@code T}, and code that makes {@code %r} of {@code %a}, {@code %b} and {@code %c}. */
    private static final String IDIOMS = """
   popcntq | i64 | %r = call T @llvm.ctpop(T %a)
   lzcntl | i32 | %r = call T @llvm.ctlz(T %a, i1 false)
   tzcntq | i64 | %r = call T @llvm.cttz(T %a, i1 false)
   andnl | i32 | %n = xor T %a, -1; %r = and T %n, %b
   blsrq | i64 | %n = add T %a, -1; %r = and T %n, %a
   blsil | i32 | %n = sub T 0, %a; %r = and T %a, %n
   blsmskq | i64 | %n = add T %a, -1; %r = xor T %a, %n
   bzhil | i32 | %k = and T %b, 31; %s = shl T -1, %k; %n = xor T %s, -1; %r = and T %a, %n
   sarxq | i64 | %k = and T %b, 63; %r = ashr T %a, %k
   rorxl | i32 | %r = call T @llvm.fshl(T %a, T %a, T 5)
   mulxq | i64 | %r = udiv T %a, 10
   movbeq | i64 | %r = call T @llvm.bswap(T %a)
   vroundsd | i64 | %x = sitofp T %a to double; %y = fmul double %x, 0x3C90000000000000; %f = call double @llvm.floor(double %y); %r = bitcast double %f to T
   vfnmadd231ss | i32 | %x = sitofp T %a to float; %y = sitofp T %b to float; %n = fneg float %x; %f = call float @llvm.fma(float %n, float %y, float %y); %r = bitcast float %f to T
   vcvtps2ph | i16 | %x = sitofp T %a to float; %h = fptrunc float %x to half; %g = fadd half %h, %h; %r = bitcast half %g to T
   vpmulld | <8 x i32> | %r = mul T %a, %b
   vpaddd | <16 x i32> | %r = add T %a, %b
   vpmaxsb | <32 x i8> | %r = call T @llvm.smax(T %a, T %b)
   vpsravd | <8 x i32> | %k = and T %b, splat (i32 31); %r = ashr T %a, %k
   vpblendvb | <4 x i64> | %m = icmp sgt T %a, %b; %r = select <4 x i1> %m, T %b, T %c
   vpmuludq | <4 x i64> | %s = mul T %a, %a; %r = mul T %s, splat (i64 u0x1234567800000000)
   vpmovsxbd | <8 x i8> | %w = sext T %a to <8 x i32>; %s = ashr <8 x i32> %w, splat (i32 3); %r = trunc <8 x i32> %s to T
   vpbroadcastw | <16 x i16> | %r = shufflevector T %a, T poison, <16 x i32> zeroinitializer
   vpermq | <4 x i64> | %r = shufflevector T %a, T poison, <4 x i32> <i32 3, i32 0, i32 2, i32 1>
   vpermd | <8 x i32> | %r = shufflevector T %a, T poison, <8 x i32> <i32 7, i32 0, i32 2, i32 1, i32 4, i32 4, i32 3, i32 5>
   vperm2f128 | <4 x i64> | %r = shufflevector T %a, T %b, <4 x i32> <i32 2, i32 3, i32 6, i32 7>
   vpalignr | <8 x i16> | %r = shufflevector T %a, T %b, <8 x i32> <i32 3, i32 4, i32 5, i32 6, i32 7, i32 8, i32 9, i32 10>
   vpblendw | <8 x i16> | %r = shufflevector T %a, T %b, <8 x i32> <i32 0, i32 9, i32 10, i32 3, i32 4, i32 5, i32 14, i32 7>
   vpshufb | <8 x i32> | %r = call T @llvm.bswap(T %a)
   vmaskmovps | <8 x i32> | %m = icmp slt T %b, %c; %r = call T @llvm.masked.load(ptr %memory, <8 x i1> %m, T %c)
   vmaskmovpd | <2 x i64> | %m = icmp slt T %b, %c; call void @llvm.masked.store(T %a, ptr @global, <2 x i1> %m); %r = xor T %a, %b
   """;

    private static String function(String name, String type, String code) {
        return ("define void @" + name + "(ptr %memory, ptr %results) {\n"
                        + "%a = load T, ptr %memory, align 1; %q = getelementptr T, ptr %memory, i32 1; %b = load T, ptr %q, align 1; %p = getelementptr T, ptr %memory, i32 2; %c = load T, ptr %p, align 1;"
                        + code + "; store T %r, ptr %results, align 1; ret void }\n")
                .replace(";", "\n")
                .replace("T ", type + " ")
                .replace("T,", type + ",")
                .replace(" T\n", " " + type + "\n");
    }

    private static void agreeWithLlc(List<String> functions, Build... builds) {
        String ir = "@global = external global i8\n" + String.join("", functions)
                + IntStream.range(0, functions.size())
                        .mapToObj(i -> "ptr @f" + i + ", ")
                        .collect(Collectors.joining(
                                "", "@functions = constant [" + (functions.size() + 1) + " x ptr] [", "ptr null]\n"));
        try (Workspace work = new Workspace()) {
            String driver = Build.driver(work, Build.RESOURCES.resolve("random/functions.c"));
            String expected = Build.O2.run(work, driver, Build.reference(work, "all", ir));
            assertThat(expected).hasLineCount(functions.size());
            for (Build build : builds) {
                assertThat(build.run(work, driver, build.compile(work, "all", ir)))
                        .as("%s", build)
                        .isEqualTo(expected);
            }
        }
    }

    @Test
    void eachIdiomIsItsInstruction() {
        List<String> functions = new ArrayList<>();
        for (String line : IDIOMS.lines().toList()) {
            String[] parts = line.split(" \\| ", -1);
            functions.add(function("f" + functions.size(), parts[1], parts[2]));
            assertThat(Build.O2
                            .with(Build.V3)
                            .assembly("@global = external global i8\n" + functions.get(functions.size() - 1)))
                    .contains("\t" + parts[0] + "\t");
        }
        agreeWithLlc(
                functions,
                Build.O2.with(Build.V3),
                Build.DAG.with(Build.V3),
                Build.O0.with("+avx"),
                Build.O2.with(Build.V2));
    }

    /** The sum passes through a phi and an addition. It must stay in its lanes if one of them is read. */
    @Test
    void distancesThatAreOnlyAddedUpAreSummedAtOnce() {
        String code = """
            %x = zext T %a to W; %y = zext T %b to W; %z = zext T %c to W; br label %loop
            loop:; %n = phi i32 [0, %0], [%m, %loop]; %old = phi W [%z, %0], [%new, %loop]
            %d = sub W %x, %y; %e = call W @llvm.abs(W %d, i1 false); %new = add W %old, %e
            %m = add i32 %n, 1; %more = icmp ult i32 %m, 3; br i1 %more, label %loop, label %out
            out:; %sum = call E @llvm.vector.reduce.add(W %new); %lane = extractelement W READ, i32 1
            %both = xor E %sum, %lane; %all = bitcast E %both to <B x i8>
            %r = shufflevector <B x i8> %all, <B x i8> poison, <N x i32> MASK""";
        List<String> functions = new ArrayList<>();
        for (int lanes : new int[] {2, 4, 8, 12, 16, 48}) {
            for (int bits : new int[] {16, 24, 32, 64}) {
                for (String read : List.of("%z", "%old")) {
                    String mask = String.join(", ", Collections.nCopies(lanes / 2, "i32 0, i32 1"));
                    String function = function(
                            "f" + functions.size(),
                            "<" + lanes + " x i8>",
                            code.replace("READ", read)
                                    .replace("MASK", "<" + mask + ">")
                                    .replace("W", "<N x E>")
                                    .replace("N", "" + lanes)
                                    .replace("B", "" + bits / 8)
                                    .replace("E", "i" + bits));
                    functions.add(function);
                    assertThat(Build.O2.assembly(function).contains("psadbw"))
                            .as(function)
                            .isEqualTo(read.equals("%z") && bits != 24 && lanes != 2 && lanes != 12);
                }
            }
        }
        agreeWithLlc(functions, Build.O2, Build.DAG, Build.O2.with(Build.V3), Build.DAG.with(Build.V3));
    }

    @Test
    void noShuffleGoesThroughGeneralRegisters() {
        Random random = new Random(Long.getLong("jisel.seed", 0));
        List<String> functions = new ArrayList<>();
        for (int i = 0; i < 48; i++) {
            int bits = 8 << (i % 4);
            int lanes = (128 << (i / 4 % 2)) / bits;
            String mask = random.ints(lanes, 0, lanes << (i / 8 % 2))
                    .mapToObj(lane -> "i32 " + lane)
                    .collect(Collectors.joining(", "));
            functions.add(function(
                    "f" + i,
                    "<" + lanes + " x i" + bits + ">",
                    "%r = shufflevector T %a, T %b, <" + lanes + " x i32> <" + mask + ">"));
        }
        Build[] builds = {Build.O2, Build.O2.with(Build.V2), Build.O2.with("+avx"), Build.DAG.with(Build.V3)};
        for (Build build : builds) {
            assertThat(build.assembly(String.join("", functions)))
                    .as("%s", build)
                    .doesNotContainPattern("pextr|pinsr|mov[dq]\t.*%xmm|movz");
        }
        agreeWithLlc(functions, builds);
    }

    /** The driver gives each function the last bytes of a page, and the next page is missing. */
    @Test
    void aFoldedLoadReadsNoFurtherAndNeedsNoMoreAlignmentThanItsIr() {
        String module = """
    define <2 x i32> @short(ptr %p, <2 x i32> %x) {
      %y = load <2 x i32>, ptr %p
      %r = add <2 x i32> %x, %y
      ret <2 x i32> %r
    }
    define <4 x i32> @loose(ptr %p, <4 x i32> %x) {
      %y = load <4 x i32>, ptr %p, align 4
      %r = add <4 x i32> %x, %y
      ret <4 x i32> %r
    }
    define <4 x i32> @aligned(ptr %p, <4 x i32> %x) {
      %y = load <4 x i32>, ptr %p
      %r = sub <4 x i32> %x, %y
      ret <4 x i32> %r
    }
    define <4 x i32> @masked(ptr %p, <4 x i32> %x) {
      %m = icmp slt <4 x i32> %x, splat (i32 3)
      %r = call <4 x i32> @llvm.masked.load(ptr %p, <4 x i1> %m, <4 x i32> %x)
      ret <4 x i32> %r
    }
    """;
        assertThat(Build.O2.assembly(module)).contains("psubd\t(%rdi)").doesNotContain("paddd\t(%rdi)");
        assertThat(Build.O2.with("+avx").assembly(module)).containsOnlyOnce("vpaddd\t(%rdi)");
        for (Build build : List.of(Build.O2, Build.DAG, Build.O2.with(Build.V3))) {
            build.passes(module, """
     #include <sys/mman.h>
     typedef int four __attribute__((vector_size(16)));
     four two(int *, four) __asm__("short"), loose(int *, four), aligned(int *, four), masked(int *, four);
     int main(void) {
       int *end = (int *)mmap(0, 8192, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0) + 1024;
       munmap(end, 4096);
       end[-1] = 10;
       four x = {1, 2, 3, 4};
       return two(end - 2, x)[1] != 12 || loose(end - 5, x)[3] != 4 || aligned(end - 4, x)[3] != -6 || masked(end - 2, x)[1] != 10 || masked(end - 2, x)[3] != 4;
     }
     """);
        }
    }

    @Test
    void withAvx512GenericVectorsAreSplitAndItsIntrinsicsRefused() {
        Build build = new Build(true, CompileOptions.FileType.ASSEMBLY, true, Selector.GLOBAL_ISEL, "+avx512f");
        assertThat(build.assembly(function("f", "<16 x i32>", "%r = add T %a, %b")))
                .contains("%ymm")
                .doesNotContain("%zmm");
        assertThatThrownBy(() -> build.assembly(
                        function("f", "<16 x i32>", "%r = call T @llvm.x86.avx512.permvar.si.512(T %a, T %b)")))
                .hasMessageContaining("@llvm.x86.avx512.permvar.si.512 is not supported");
    }
}
