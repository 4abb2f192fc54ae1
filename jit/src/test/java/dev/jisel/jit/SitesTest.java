package dev.jisel.jit;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.codegen.Selector;
import dev.jisel.ir.IntType;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.math.BigInteger;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.Parameter;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.CsvSource;

/** Handlers and redirection, under both selectors. */
@ParameterizedClass
@CsvSource({"GLOBAL_ISEL, true", "GLOBAL_ISEL, false", "DAG, true"})
class SitesTest extends WithJit {
    private static final String STACK_MAP = "call void (i64, i32, ...) @llvm.experimental.stackmap";
    private static final String PATCH_POINT = "i64 (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.i64";

    @Parameter(0)
    Selector selector;

    @Parameter(1)
    boolean optimize;

    @BeforeEach
    void choose() {
        jit = open(VERIFIED.withSelector(selector).withOptimize(optimize).withCpu("native"));
    }

    @Test
    void aHandlerGetsTypedValuesOfEachSiteWithItsId() throws Throwable {
        JitModule module = load("""
                define private void @inner(i64 %x, double %y) {
                  %bit = trunc i64 %x to i1  %byte = trunc i64 %x to i8  %odd = trunc i64 %x to i7  %wide = sext i64 %x to i128
                  %single = fptrunc double %y to float  %half = fptrunc double %y to half
                  %pair = insertvalue { i16, [2 x double] } { i16 -2, [2 x double] zeroinitializer }, double %y, 1, 1
                  %lanes = insertelement <4 x i32> <i32 1, i32 2, i32 3, i32 4>, i32 -9, i8 %byte
                  %bits = icmp slt <4 x i32> %lanes, <i32 2, i32 2, i32 4, i32 0>
                  %address = inttoptr i64 %x to ptr
                  MAP(i64 1, i32 0, i1 %bit, i8 %byte, i7 %odd, i128 %wide, float %single, half %half, ptr %address)
                  MAP(i64 2, i32 0)
                  MAP(i64 1, i32 8, { i16, [2 x double] } %pair, <4 x i32> %lanes, <4 x i1> %bits, i64 -5000000000, i1 true, double 0.5, i96 -1)
                  ret void
                }
                define void @f(i64 %x, double %y) { call void @inner(i64 %x, double %y)  ret void }
                """.replace("MAP", STACK_MAP));
        call(module.function("f"), -255L, 2.5);
        assertThat(module.onStackMap(1, frame -> events.add(frame.values()))).isEqualTo(2);
        assertThat(module.onStackMap(3, frame -> null)).isZero();
        module.onStackMap(2, frame -> events.add(frame.function() + frame.id()));
        call(module.function("f"), -255L, 2.5);
        assertThat(events)
                .containsExactly(
                        List.of(
                                true,
                                (byte) 1,
                                BigInteger.ONE,
                                BigInteger.valueOf(-255),
                                2.5f,
                                2.5f,
                                MemorySegment.ofAddress(-255)),
                        "inner2",
                        List.of(
                                List.of((short) -2, List.of(0.0, 2.5)),
                                List.of(1, -9, 3, 4),
                                List.of(true, true, true, false),
                                -5000000000L,
                                true,
                                0.5,
                                BigInteger.valueOf(-1)));
    }

    @Test
    void aStackMapKeepsEveryRegister() throws Throwable {
        int count = 24;
        List<String> steps = List.of(
                "%p# = getelementptr <4 x i64>, ptr %p, i64 #\n%v# = load volatile <4 x i64>, ptr %p#, align 8\n%n# = load volatile i64, ptr %p#",
                "%w# = insertelement <4 x i64> %v#, i64 %n#, i32 1\nstore volatile <4 x i64> %w#, ptr %p#, align 8");
        JitModule module = load(steps.stream()
                .map(step -> IntStream.range(0, count)
                        .mapToObj(i -> step.replace("#", "" + i))
                        .collect(Collectors.joining("\n")))
                .collect(Collectors.joining(
                        "\n" + STACK_MAP + "(i64 1, i32 0, <4 x i64> %v3)\n",
                        "define void @f(ptr %p) {\n",
                        "\nret void }")));
        module.onStackMap(1, frame -> events.addAll(frame.values()));
        try (Arena arena = Arena.ofConfined()) {
            MemorySegment memory = arena.allocateFrom(
                    JAVA_LONG, IntStream.range(0, 4 * count).asLongStream().toArray());
            call(module.function("f"), memory);
            assertThat(memory.toArray(JAVA_LONG))
                    .isEqualTo(IntStream.range(0, 4 * count)
                            .mapToLong(i -> i % 4 == 1 ? i - 1 : i)
                            .toArray());
        }
        assertThat(events).containsExactly(List.of(12L, 13L, 14L, 15L));
    }

    @Test
    void aHandlerFinishesAFunctionThatDeoptimizes() throws Throwable {
        JitModule module = load("""
                define double @f(i32 %x) {
                  %r = call double (...) @llvm.experimental.deoptimize.f64() "statepoint-id"="9" [ "deopt"(i32 %x) ]
                  ret double %r
                }
                """);
        MethodHandle f = module.function("f");
        assertThatIllegalStateException().isThrownBy(() -> call(f, 1)).withMessage("the site 9 in @f has no handler");
        module.onStackMap(9, frame -> "text");
        assertThatThrownBy(() -> call(f, 1)).hasMessage("the result must be of type double, and is java.lang.String");
        module.onStackMap(9, frame -> {
            assertThat(frame.types()).containsExactly(IntType.I32);
            module.close();
            return (int) frame.values().getFirst() / 2.0;
        });
        assertThat(call(f, 5)).isEqualTo(2.5);
    }

    @Test
    void patchPointsCallTheirTargetsHandlersAndNewTargets() throws Throwable {
        long labs = load("declare i64 @labs(i64) @at = global ptr @labs")
                .address("at")
                .get(JAVA_LONG, 0);
        JitModule module = load("""
                define i64 @f(i64 %x) { %r = call POINT(i64 1, i32 16, ptr inttoptr (i64 LABS to ptr), i32 1, i64 %x, i64 %x)  ret i64 %r }
                define i64 @g(i64 %x) { %r = call anyregcc POINT(i64 2, i32 0, ptr null, i32 1, i64 %x, i32 3)  %s = add i64 %r, %x  ret i64 %s }
                define i64 @twice(i64 %x) { %r = add i64 %x, %x  ret i64 %r }
                """.replace("POINT", PATCH_POINT).replace("LABS", "" + labs));
        MethodHandle f = module.function("f");
        assertThat(call(f, -4L)).isEqualTo(4L);
        module.onStackMap(1, frame -> (long) frame.values().getFirst() + 1);
        assertThat(call(f, -4L)).isEqualTo(-3L);
        assertThat(module.redirect(1, module.address("twice"))).isOne();
        assertThat(call(f, -4L)).isEqualTo(-8L);
        module.onStackMap(
                2,
                frame -> (long) frame.values().getFirst() * (int) frame.values().getLast());
        assertThat(call(module.function("g"), 10L)).isEqualTo(40L);
    }

    @Test
    void threadsRunThroughPatchPointsAsTheyAreRedirected() throws Throwable {
        int count = 40;
        StringBuilder text = new StringBuilder("""
                define i64 @one() { ret i64 1 }
                define i64 @two() { ret i64 2 }
                define void @spin() { br label %loop  loop: %s0 = add i64 0, 0
                """);
        for (int i = 1; i <= count; i++) {
            text.append("%%r%d = call %s(i64 %1$d, i32 13, ptr @one, i32 0)  %%s%1$d = add i64 %%s%d, %%r%1$d\n"
                    .formatted(i, PATCH_POINT, i - 1));
        }
        JitModule module = load(text
                + "%%done = icmp eq i64 %%s%d, %d  br i1 %%done, label %%end, label %%loop  end: ret void }"
                        .formatted(count, 2 * count));
        MethodHandle spin = module.function("spin");
        CountDownLatch started = new CountDownLatch(2);
        List<CompletableFuture<Void>> spinners = IntStream.range(0, 2)
                .mapToObj(i -> CompletableFuture.runAsync(
                        () -> {
                            started.countDown();
                            call(spin);
                        },
                        task -> Thread.ofPlatform().daemon().start(task)))
                .toList();
        started.await();
        for (int id = 1; id <= count; id++) {
            Thread.sleep(1);
            assertThat(spinners).noneMatch(CompletableFuture::isDone);
            module.redirect(id, module.address("two"));
        }
        for (CompletableFuture<Void> spinner : spinners) {
            spinner.get();
        }
    }

    @Test
    void aCollectorWalksTheFramesAndMovesTheirPointers() throws Throwable {
        JitModule module = load(
                """
                declare void @jisel_safepoint()
                define internal i64 @inner(ptr %object) gc "statepoint-example" {
                  %root = alloca ptr
                  store ptr %object, ptr %root
                  %t = POINT(i64 1, i32 0, ptr elementtype(void ()) @jisel_safepoint, i32 0, i32 0, i32 0, i32 0) [ "gc-live"(ptr %root) ]
                  %moved = load ptr, ptr %root
                  %r = load i64, ptr %moved
                  ret i64 %r
                }
                define i64 @outer(ptr %object) "frame-pointer"="all" gc "statepoint-example" {
                  %field = getelementptr i64, ptr %object, i64 1
                  %t = POINT(i64 2, i32 0, ptr elementtype(i64 (ptr)) @inner, i32 1, i32 0, ptr %object, i32 0, i32 0) [ "deopt"(i32 7), "gc-live"(ptr %object, ptr %field) ]
                  %a = call i64 @llvm.experimental.gc.result.i64(token %t)
                  %moved = call ptr @llvm.experimental.gc.relocate.p0(token %t, i32 0, i32 1)
                  %b = load i64, ptr %moved
                  %r = add i64 %a, %b
                  ret i64 %r
                }
                """.replace("POINT", "call token (i64, i32, ptr, i32, i32, ...) @llvm.experimental.gc.statepoint.p0"));
        module.onStackMap(1, innermost -> {
            for (Frame frame = innermost; frame != null; frame = frame.caller()) {
                events.add(frame.function() + frame.values());
                frame.relocate(address -> address + 16);
                frame.relocate(address -> address + 16);
            }
            return events.add(innermost);
        });
        try (Arena arena = Arena.ofConfined()) {
            assertThat(call(module.function("outer"), arena.allocateFrom(JAVA_LONG, 0, 0, 0, 0, 40, 2)))
                    .isEqualTo(42L);
        }
        assertThat(events).startsWith("inner[]", "outer[7]").hasSize(3);
        assertThatIllegalStateException().isThrownBy(((Frame) events.getLast())::caller);
    }
}
