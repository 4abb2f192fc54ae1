package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;

import dev.jisel.testkit.Workspace;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a module asks for is done, refused or warned of. */
class RequestsTest {
    private static Run compile(String ir, String options) {
        return Run.of(ir, "compile -mtriple=x86_64-linux-gnu - " + options);
    }

    private static List<String> messages(Run run) {
        return run.err().lines().filter(line -> line.startsWith("<stdin>")).toList();
    }

    private static String repeat(int count, String pattern) {
        return IntStream.range(0, count)
                .mapToObj(i -> pattern.replace("$", Integer.toString(i)))
                .collect(Collectors.joining());
    }

    @Test
    void whatAFrontEndInventsGetsOneWarningForEachName() {
        Run run = compile(repeat(40, "define void @f$() \"mine\"=\"$\" #9 { ret void, !hint !{} }\n"), "-j4");
        assertThat(run.status()).isZero();
        assertThat(messages(run))
                .containsExactly(
                        "<stdin>:1:19: warning: the attribute \"mine\" is unknown, and has no effect",
                        "<stdin>:1:30: warning: the attribute group #9 is not defined, and stands for no attributes",
                        "<stdin>:1:45: warning: the attachment !hint is unknown, and has no effect");
    }

    @Test
    void aRefusedAttributeCountsOnlyWhereItWouldChangeTheCode() {
        assertThat(compile(
                                "declare void @g() naked \"split-stack\" define void @f() \"patchable-function-entry\"=\"0\" { call void @g() ret void }",
                                "-O2")
                        .err())
                .isEmpty();
        assertThat(compile("define void @f() \"xray-instruction-threshold\"=\"1\" { ret void }", "-O2")
                        .err())
                .contains("1:1: error: the function attribute 'xray-instruction-threshold=1' is not supported");
        assertThat(compile(
                                "declare void @g(ptr inalloca(i8)) define void @f() { call void @g(ptr null) ret void }",
                                "-global-isel=0")
                        .err())
                .contains("1:54: error: the attribute 'inalloca' is not supported");
    }

    @Test
    void forbiddenCallsAreReportedInOrderOnAnyNumberOfThreads() {
        String ir = repeat(150, "define void @f$() { call void @g() ret void }\n")
                + "declare void @g() \"dontcall-warn\"=\"use h\"";
        Run run = compile(ir, "-j1");
        assertThat(run).isEqualTo(compile(ir, "-j7"));
        assertThat(messages(run))
                .hasSize(101)
                .startsWith("<stdin>:1:21: warning: a call of @g, which is marked \"dontcall-warn\": use h")
                .endsWith("<stdin>: warning: further warnings are left out");
        assertThat(messages(compile(ir.replace("-warn", "-error"), "-j7")))
                .containsExactly("<stdin>:1:21: error: a call of @g, which is marked \"dontcall-error\": use h");
    }

    @Test
    void aLargeFrameIsWarnedOf() {
        String ir =
                "declare void @g(ptr) define void @f() \"warn-stack-size\"=\"$\" { %a = alloca [999 x i8] call void @g(ptr %a) ret void }";
        assertThat(compile(ir.replace("$", "998"), "-O2").err()).contains("warning: the frame of @f takes");
        assertThat(compile(ir.replace("$", "2000"), "-O2").err()).isEmpty();
    }

    @Test
    void aSwitchCanDoWithoutATable() {
        String ir = "define i32 @f(i32 %a) \"no-jump-tables\"=\"true\" { switch i32 %a, label %b0 ["
                + repeat(9, "i32 $, label %b$ ") + "]" + repeat(9, " b$: ret i32 $") + "}";
        assertThat(Run.compile(ir.replace("true", "false"), "-O2")).containsPattern("jmpq?\\s+\\*");
        assertThat(Run.compile(ir, "-O2")).doesNotContainPattern("jmpq?\\s+\\*");
    }

    @Test
    void invalidLongDoublesHaveTheClassesThatLlcGivesThem() {
        String ir = repeat(
                        1024,
                        "define zeroext i1 @c$(x86_fp80 %x) { %r = call i1 @llvm.is.fpclass.f80(x86_fp80 %x, i32 $) ret i1 %r }\n")
                + "@tests = global [1025 x ptr] [" + repeat(1024, "ptr @c$, ") + "ptr null]";
        try (Workspace work = new Workspace()) {
            String driver = work.write("driver.c", """
     #include <stdio.h>
     extern _Bool (*tests[])(long double);
     struct { unsigned long mantissa, exponent; } __attribute__((aligned(16))) values[] = {
         {0x3fffffffffffffff, 0x7fff}, {0, 0xffff}, {5, 0x3fff}, {1ul << 63, 0}, {3ul << 62, 0x8000}};
     int main(void) {
       for (int i = 0; i < 5 * 1024; i++) printf(i % 64 ? "%d" : "\\n%d", tests[i % 1024](((long double *)values)[i / 1024]));
     }
     """);
            work.run(
                    "llc-22",
                    "-mtriple=x86_64-linux-gnu",
                    "-relocation-model=pic",
                    work.write("a.ll", ir),
                    "-o",
                    "llc.s");
            assertThat(work.linkAndRun(List.of(driver, work.write("a.s", Run.compile(ir, "-O2")))))
                    .isEqualTo(work.linkAndRun(List.of(driver, "llc.s")));
        }
    }

    @Test
    void aCopyBetweenPhysicalRegistersCompiles() {
        String mir = Run.compile("define i64 @f() { ret i64 7 }", "-stop-after=irtranslator")
                .replaceFirst("\\$rax = COPY %0", "\\$rdx = COPY %0\n    \\$rax = COPY \\$rdx");
        try (Workspace work = new Workspace()) {
            for (String level : List.of("-O0", "-O2")) {
                assertThat(work.linkAndRun(List.of(
                                work.write("a.s", Run.compile(mir, level + " -verify-machineinstrs")),
                                work.write(
                                        "main.c",
                                        "#include <stdio.h>\nlong f(void); int main(void) { printf(\"%ld\", f()); }"))))
                        .isEqualTo("7");
            }
        }
        assertThat(compile(mir.replace("COPY $rdx", "COPY $xmm0"), "-O2").err())
                .contains("no register class holds both");
    }

    @Test
    void aRegisterThatIsNeverAllocatedOutlivesACall() {
        String ir =
                "declare void @g() define i64 @f(i64 %a) { call void @llvm.write_register.i64(metadata !0, i64 %a) call void @g() %v = call i64 @llvm.read_register.i64(metadata !0) ret i64 %v } !0 = !{!\"gp\"}";
        String command = "compile -mtriple=riscv64 -verify-machineinstrs -";
        assertThat(Run.of(ir, command).out()).containsSubsequence("gp, a0", "call", "a0, gp");
        assertThat(Run.of(ir.replace("gp", "a5"), command).err())
                .contains("the register 'a5' is unknown, or may hold other values");
    }
}
