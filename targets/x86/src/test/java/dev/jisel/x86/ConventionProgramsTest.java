package dev.jisel.x86;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.codegen.Jisel;
import dev.jisel.testkit.Workspace;
import java.util.List;
import java.util.function.UnaryOperator;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** What the conventions promise besides the places of values, between jisel's code and llc's. */
class ConventionProgramsTest {
    private static final int LIVE = 15;

    private static final String DRIVER = """
            void scramble(void) {
              __asm__ volatile(".irp r, rax, rcx, rdx, rsi, rdi, r8, r9, r10, r11\\n movq $-1, %\\\\r\\n .endr\\n"
                               ".irp n, 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15\\n pcmpeqd %xmm\\\\n, %xmm\\\\n\\n .endr");
            }
            void use(void *memory) {}
            void requireCallState(void) {
              if ((long) __builtin_frame_address(0) % 16 || __builtin_ia32_readeflags_u64() & 0x400) __builtin_trap();
            }
            long integers[16] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
            double reals[16] = {1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15};
            long test(void);
            int main(void) { return test() != 0; }
            """;

    private static final String DECLARATIONS = """
            declare dso_local void @scramble()
            declare dso_local void @use(ptr)
            @integers = external dso_local global [16 x i64]
            @reals = external dso_local global [16 x double]
            """;

    /** The attributes and the first instructions that give a frame each of its shapes. */
    private static final List<List<String>> FRAMES = List.of(
            List.of("", ""),
            List.of("\"frame-pointer\"=\"all\"", ""),
            List.of("", "%object = alloca i8, align 64\ncall void @use(ptr %object)\n"),
            List.of(
                    "",
                    "%size = load volatile i64, ptr @integers\n%object = alloca i8, i64 %size\ncall void @use(ptr %object)\n"),
            List.of("\"probe-stack\"=\"inline-asm\"", "%object = alloca [9000 x i8]\ncall void @use(ptr %object)\n"));

    /** Keeps more values alive across some code than there are registers, and leaves 0 in {@code %sum15} if all survive. */
    private static String across(String code) {
        StringBuilder before = new StringBuilder();
        StringBuilder after = new StringBuilder().append("  %sum0 = add i64 0, -240\n");
        for (int i = 0; i < LIVE; i++) {
            before.append("""
                    %iN = load volatile i64, ptr getelementptr (i64, ptr @integers, i64 N)
                    %rN = load volatile double, ptr getelementptr (double, ptr @reals, i64 N)
                    """.replace("N", "" + i));
            after.append("""
                    store volatile double %rN, ptr getelementptr (double, ptr @reals, i64 15)
                    %wholeN = fptosi double %rN to i64
                    store volatile i64 %iN, ptr getelementptr (i64, ptr @integers, i64 15)
                    %bothN = add i64 %iN, %wholeN
                    %sumM = add i64 %sumN, %bothN
                    """.replace("N", "" + i).replace("M", "" + (i + 1)));
        }
        return before + code + after;
    }

    private static void runOwn(Workspace work, String one, String other) {
        work.run("gcc", "-O1", "-c", work.write("driver.c", DRIVER));
        for (Build build : List.of(Build.O2, Build.O0, Build.DAG)) {
            assertThat(build.run(
                            work, "driver.o", build.compile(work, "one", one), build.compile(work, "other", other)))
                    .isEmpty();
        }
    }

    private static void runMixed(String one, String other) {
        try (Workspace work = new Workspace()) {
            runOwn(work, one, other);
            assertThat(Build.O2.run(
                            work,
                            "driver.o",
                            Build.reference(work, "one", one),
                            Build.O2.compile(work, "other", other)))
                    .isEmpty();
            assertThat(Build.O2.run(
                            work,
                            "driver.o",
                            Build.O2.compile(work, "one", one),
                            Build.reference(work, "other", other)))
                    .isEmpty();
        }
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "coldcc",
                "preserve_mostcc",
                "preserve_allcc",
                "preserve_nonecc",
                "win64cc",
                "swifttailcc",
                "ghccc"
            })
    void valuesSurviveCallsIntoEveryShapeOfFrame(String convention) {
        StringBuilder callees = new StringBuilder(DECLARATIONS);
        StringBuilder declarations = new StringBuilder(DECLARATIONS);
        StringBuilder calls = new StringBuilder();
        // llc's probes overwrite r11, which coldcc preserves.
        int shapes = convention.equals("ghccc") ? 1 : convention.equals("coldcc") ? FRAMES.size() - 1 : FRAMES.size();
        for (int i = 0; i < shapes; i++) {
            callees.append("define " + convention + " void @callee" + i + "() "
                    + FRAMES.get(i).get(0) + " {\n" + FRAMES.get(i).get(1) + across("call void @scramble()\n")
                    + "ret void\n}\n");
            declarations.append("declare dso_local " + convention + " void @callee" + i + "()\n");
            calls.append("call " + convention + " void @callee" + i + "()\n");
        }
        runMixed(
                declarations + "define i64 @test() {\n" + across(calls.toString()) + "ret i64 %sum15\n}\n",
                callees.toString());
    }

    /** Pushes what the processor would, with the direction flag set, and goes on where the handler says. */
    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void interruptHandlersPreserveEverythingAndFindTheirFrame(boolean errorCode) {
        String raise = "movq %rax, -144(%rsp); leaq -160(%rsp), %rax; andq $$-16, %rax; "
                + "xchgq %rax, %rsp; movq %ss, %r11; pushq %r11; pushq %rax; std; pushfq; movq %cs, %r11; pushq %r11; "
                + "leaq 1f(%rip), %r11; pushq %r11; " + (errorCode ? "pushq $$2; " : "")
                + "movq -144(%rax), %rax; movq $$5, %r11; jmp HANDLER; 1: ud2; cld; cmpq $$5, %r11; jne 1b";
        StringBuilder handlers = new StringBuilder(DECLARATIONS);
        StringBuilder raises = new StringBuilder();
        for (int i = 0; i < FRAMES.size(); i++) {
            handlers.append("define x86_intrcc void @handler" + i + "(ptr byval([5 x i64]) %frame"
                    + (errorCode ? ", i64 %code) " : ") ") + FRAMES.get(i).get(0) + " {\n"
                    + FRAMES.get(i).get(1)
                    + across("call void @scramble()\ncall void @requireCallState()\n")
                    + """
                    %at = load volatile i64, ptr %frame
                    %next = add i64 %at, LENGTH
                    store volatile i64 %next, ptr %frame
                    ret void
                    }
                    """.replace("LENGTH", errorCode ? "%code" : "2"));
            raises.append("call void asm sideeffect \"" + raise.replace("HANDLER", "handler" + i)
                    + "\", \"~{r11},~{flags}\"()\n");
        }
        // llc's handlers with an error code fail this.
        try (Workspace work = new Workspace()) {
            runOwn(
                    work,
                    DECLARATIONS + "define i64 @test() noredzone {\n" + across(raises.toString())
                            + "ret i64 %sum15\n}\n",
                    handlers + "declare dso_local void @requireCallState()\n");
        }
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            value = {
                "() | takes a byval pointer",
                "(ptr %p) | takes a byval pointer",
                "(ptr byval(i64) %p, i32 %c) | takes a byval pointer",
                "(ptr byval(i64) %p) \"target-features\"=\"+avx512f\" | avx512f"
            })
    void interruptHandlersThatCannotWorkAreRefused(String signature, String reason) {
        assertThatThrownBy(() -> new Jisel(Build.OPTIONS)
                        .compile("f.ll", "define x86_intrcc void @f" + signature + " { ret void }"))
                .hasMessageContaining(reason);
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 1, 2, 3, 4})
    void tailCallsThatGrowAndShrinkTheArgumentsUseNoStack(int shape) {
        String wide = "i64 %left, i64 %a, i64 %b, i64 %c, i64 %d, i64 %e, i64 %f, i64 %g, i64 %h, i64 %i, i64 %sum";
        String narrow = """
                declare tailcc i64 @wide(WIDE)
                define tailcc i64 @narrow(i64 %left, i64 %sum) ATTRIBUTES {
                  START
                  %finished = icmp eq i64 %left, 0
                  br i1 %finished, label %done, label %more
                more:
                  %r = tail call tailcc i64 @wide(i64 %left, i64 0, i64 0, i64 0, i64 0, i64 0, i64 9, i64 4, i64 3, i64 1, i64 %sum)
                  ret i64 %r
                done:
                  ret i64 %sum
                }
                define i64 @test() {
                  %r = call tailcc i64 @narrow(i64 400000, i64 -400000)
                  ret i64 %r
                }
                """;
        String other = """
                declare tailcc i64 @narrow(i64, i64)
                define tailcc i64 @wide(WIDE) ATTRIBUTES {
                  START
                  %fewer = sub i64 %left, 1
                  %fg = sub i64 %f, %g
                  %fgh = sub i64 %fg, %h
                  %step = sub i64 %fgh, %i
                  %more = add i64 %sum, %step
                  %r = tail call tailcc i64 @narrow(i64 %fewer, i64 %more)
                  ret i64 %r
                }
                """;
        UnaryOperator<String> fill = text -> DECLARATIONS
                + text.replace("WIDE", wide)
                        .replace("ATTRIBUTES", FRAMES.get(shape).get(0))
                        .replace("START", FRAMES.get(shape).get(1));
        runMixed(fill.apply(narrow), fill.apply(other));
    }

    @Test
    void attributesHaveRegistersOfTheirOwn() {
        String caller = """
                declare swiftcc i64 @method(i64, ptr swiftself, ptr swiftasync, ptr swifterror)
                declare i64 @nested(ptr nest, i64 inreg)
                define i64 @test() {
                  %error = alloca swifterror ptr
                  store ptr null, ptr %error
                  %r = call swiftcc i64 @method(i64 5, ptr swiftself @integers, ptr swiftasync @reals, ptr swifterror %error)
                  %thrown = load ptr, ptr %error
                  %missed = icmp ne ptr %thrown, @reals
                  %one = zext i1 %missed to i64
                  %n = call i64 @nested(ptr nest @integers, i64 inreg %r)
                  %rest = sub i64 %n, 7
                  %wrong = or i64 %one, %rest
                  ret i64 %wrong
                }
                """;
        String callees = """
                define swiftcc i64 @method(i64 %x, ptr swiftself %self, ptr swiftasync %context, ptr swifterror %error) {
                  call void @scramble()
                  store ptr %context, ptr %error
                  %v = load i64, ptr %self
                  %r = add i64 %v, %x
                  ret i64 %r
                }
                define i64 @nested(ptr nest %chain, i64 inreg %x) {
                  %v = load i64, ptr %chain
                  %r = add i64 %v, %x
                  ret i64 %r
                }
                """;
        runMixed(DECLARATIONS + caller, DECLARATIONS + callees);
    }

    @Test
    void aVariadicWindowsFunctionFindsFloatsInGeneralRegisters() {
        String caller = """
                declare win64cc i64 @total(i32, ...)
                define i64 @test() {
                  %r = call win64cc i64 (i32, ...) @total(i32 -15, double 1.0, i64 2, double 4.0, double 8.0)
                  ret i64 %r
                }
                """;
        String callee = """
                define win64cc i64 @total(i32 %start, ...) {
                  %first = alloca ptr
                  %list = alloca ptr
                  call void @llvm.va_start.p0(ptr %first)
                  call void @llvm.va_copy.p0(ptr %list, ptr %first)
                  %a = va_arg ptr %list, double
                  %b = va_arg ptr %list, i64
                  %c = va_arg ptr %list, double
                  %d = va_arg ptr %list, double
                  %ac = fadd double %a, %c
                  %acd = fadd double %ac, %d
                  %whole = fptosi double %acd to i64
                  %wide = sext i32 %start to i64
                  %sum = add i64 %whole, %b
                  %r = add i64 %sum, %wide
                  ret i64 %r
                }
                """;
        runMixed(caller, callee);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            define ghccc void @f() "frame-pointer"="all" { ret void }                             | does not preserve rbp
            define tailcc void @f(i32 %x, ...) { ret void }                                       | a variadic function is not supported
            define anyregcc void @f() { ret void }                                                | 'anyregcc' is not supported
            define coldcc void @f(ptr %p) { musttail call coldcc void %p(ptr null)\\n ret void }  | which the caller has to preserve
            define double @f(double %x) "target-features"="-sse2" { ret double %x }               | without the features 'sse2' or 'soft-float'
            define x86_fp80 @f(x86_fp80 %x) "target-features"="-x87" { ret x86_fp80 %x }          | without the features 'x87'
            """)
    void whatCannotBeRightIsRefused(String ir, String reason) {
        assertThatThrownBy(() -> new Jisel(Build.OPTIONS).compile("f.ll", ir.replace("\\n", "\n")))
                .hasMessageContaining(reason);
    }
}
