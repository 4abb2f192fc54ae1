package dev.jisel.x86;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import java.nio.charset.StandardCharsets;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;

/** Thunks, cleared registers, the stack guard, and code that may run without the vector unit. */
class HardeningTest {
    private static final String BUILDS = "dev.jisel.x86.Build#all";
    private static final String INDIRECT = """
        declare i64 @labs(i64) nonlazybind
        define i64 @calls(ptr %f, i64 %x) #0 {
          %a = call i64 %f(i64 %x)
          %b = call i64 @labs(i64 %a)
          %c = tail call i64 %f(i64 %b)
          ret i64 %c
        }
        define i64 @jumps(i64 %x) #0 {
          %kept = alloca i64
          store volatile i64 7, ptr %kept
          %odd = trunc i64 %x to i1
          %to = select i1 %odd, ptr blockaddress(@jumps, %table), ptr blockaddress(@jumps, %d)
          indirectbr ptr %to, [label %table, label %d]
        table:
          switch i64 %x, label %d [i64 1, label %a  i64 2, label %b  i64 3, label %b  i64 4, label %c  i64 5, label %c  i64 7, label %e]
        a: ret i64 10
        b: ret i64 20
        c: ret i64 30
        e: ret i64 40
        d: %v = load volatile i64, ptr %kept  ret i64 %v
        }
        !llvm.module.flags = !{!0}
        !0 = !{i32 4, !"indirect_branch_cs_prefix", i32 1}
        """;
    private static final String CHECKS = """
        long calls(long (*)(long), long), jumps(long), counted;
        static long less(long x) { return x - 9; }
        int main(void) { return calls(less, 2) != -2 || jumps(3) != 20 || jumps(2) != 7 || counted != COUNT; }
        """;

    @ParameterizedTest
    @MethodSource(BUILDS)
    void retpolinesLeaveNoIndirectBranch(Build build) {
        String ir = INDIRECT + "attributes #0 = { \"target-features\"=\"+retpoline\" }";
        assertThat(build.assembly(ir)).doesNotContain("*");
        build.passes(ir, "#define COUNT 0\n" + CHECKS);
    }

    @ParameterizedTest
    @MethodSource(BUILDS)
    void externalThunksSeeEachIndirectBranchAndEachReturn(Build build) {
        build.passes(
                INDIRECT
                        + "attributes #0 = { fn_ret_thunk_extern \"target-features\"=\"+retpoline-external-thunk,+retpoline-indirect-branches\" }",
                """
                __asm__(".text; .globl __x86_indirect_thunk_r11, __x86_return_thunk;"
                    "__x86_indirect_thunk_r11: addq $1, counted(%rip); call 1f; 1: mov %r11, (%rsp); ret;"
                    "__x86_return_thunk: addq $100, counted(%rip); ret");
                #define COUNT 204
                """ + CHECKS);
    }

    @ParameterizedTest
    @CsvSource({
        "skip, 0, 0, 0",
        "used-gpr-arg, 1, 0, 0",
        "used, 1, 0, 0",
        "all-gpr-arg, 1, 0, 0",
        "all-gpr, 1, 1, 0",
        "all-arg, 1, 0, 1",
        "all, 1, 1, 1"
    })
    void chosenRegistersAreClearedAndResultsAreNot(String choice, int rdi, int r10, int xmm7) {
        Build.O2.passes(
                """
            define i64 @f(i64 %x) #0 { %y = add i64 %x, 1  ret i64 %y }
            define x86_fp80 @g(x86_fp80 %x) #0 { %y = fadd x86_fp80 %x, %x  ret x86_fp80 %y }
            attributes #0 = { "zero-call-used-regs"="CHOICE" }
            """.replace("CHOICE", choice),
                "enum { RDI = " + rdi + ", R10 = " + r10 + ", XMM7 = " + xmm7 + " };\n" + """
            long double g(long double);
            long seen[5];
            void probe(void);
            __asm__(".text; probe: push %rbx; mov $5, %edi; mov %rdi, %r10; mov %rdi, %rbx; movq %rdi, %xmm7; call f; lea seen(%rip), %rcx;"
                "mov %rax, (%rcx); mov %rdi, 8(%rcx); mov %r10, 16(%rcx); movq %xmm7, 24(%rcx); mov %rbx, 32(%rcx); pop %rbx; ret");
            int main(void) {
              probe();
              return seen[0] != 6 || !seen[1] != RDI || !seen[2] != R10 || !seen[3] != XMM7 || seen[4] != 5 || g(2) != 4;
            }
            """);
    }

    @ParameterizedTest
    @MethodSource(BUILDS)
    void noImplicitFloatSavesVectorsOnlyForACallerThatPassesSome(Build build) {
        String copy = """
            define void @copy(ptr %to, ptr %from) noimplicitfloat {
              call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 32, i1 false)
              ret void
            }
            """;
        assertThat(build.assembly(copy)).doesNotContain("xmm");
        build.passes(copy + """
            declare i32 @vsprintf(ptr, ptr, ptr)
            define double @format(ptr %to, double %named, ptr %pattern, ...) noimplicitfloat {
              %list = alloca [24 x i8], align 8
              call void @llvm.va_start(ptr %list)
              call i32 @vsprintf(ptr %to, ptr %pattern, ptr %list)
              ret double %named
            }
            """, """
            #include <string.h>
            void copy(char *, char *);
            double format(char *, double, char *, ...);
            int main(void) {
              char a[32], b[32];
              double named = format(a, 9, "%g %d %g%g%g%g%g%g%g", 1.5, 2, 3., 4., 5., 6., 7., 8., 9.);
              copy(b, a);
              return named != 9 || strcmp(b, "1.5 2 3456789");
            }
            """);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
        linux-musl | wchar_size", i32 4                   | %fs:40
        fuchsia    | wchar_size", i32 4                   | %fs:16
        freebsd    | wchar_size", i32 4                   | __stack_chk_guard
        none       | stack-protector-guard", !"tls"       | %fs:40
        linux      | stack-protector-guard", !"global"    | __stack_chk_guard
        linux      | Code Model", i32 2                   | %gs:40
        linux      | stack-protector-guard-reg", !"gs"    | %gs:40
        linux      | stack-protector-guard-offset", i32 -8 | %fs:-8
        linux      | stack-protector-guard-symbol", !"own" | %fs:own(%rip)
        """)
    void theGuardIsWhereTheSystemOrTheModuleKeepsIt(String system, String flag, String place) throws Exception {
        byte[] text = new Jisel(Build.OPTIONS
                        .withTriple("x86_64-unknown-" + system)
                        .withPositionIndependent(false)
                        .withFileType(CompileOptions.FileType.ASSEMBLY))
                .compile(
                        "guard.ll",
                        "define void @f() sspreq { ret void }\n!llvm.module.flags = !{!0}\n!0 = !{i32 1, !\"" + flag
                                + "}")
                .bytes();
        assertThat(new String(text, StandardCharsets.UTF_8)).contains("movq\t" + place);
    }

    @ParameterizedTest
    @MethodSource(BUILDS)
    void arraysLieBetweenTheGuardAndAllElse(Build build) {
        build.passes("""
            declare i32 @judge(ptr, ptr, ptr)
            define i32 @main() sspstrong {
              %small = alloca { i8, [2 x i8] }
              %large = alloca i8, i32 20
              %plain = alloca { i64, i64, i64, i64 }
              %r = call i32 @judge(ptr %large, ptr %small, ptr %plain)
              ret i32 %r
            }
            """, "int judge(unsigned long a, unsigned long b, unsigned long c) { return !(a > b && b > c); }");
    }

    @Test
    void whatNoThunkCanTakeIsRefused() {
        assertThatThrownBy(
                        () -> Build.O2.assembly(
                                "define void @f(ptr %g) \"target-features\"=\"+retpoline\" { call coldcc void %g()  ret void }"))
                .hasMessageContaining("a retpoline needs r11");
    }
}
