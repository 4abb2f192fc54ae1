package dev.jisel.jit;

import static java.lang.foreign.ValueLayout.JAVA_LONG;
import static java.lang.invoke.MethodType.methodType;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;

import java.io.IOException;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;

/** When memory comes and goes, and what it may be used for. */
class LifetimeTest extends WithJit {
    /** The permissions that the system shows for an address; empty if nothing is there. */
    static String permissions(MemorySegment place) throws IOException {
        for (String line : Files.readAllLines(Path.of("/proc/self/maps"))) {
            String[] words = line.split("[- ]", 3);
            if (Long.parseUnsignedLong(words[0], 16) <= place.address()
                    && place.address() < Long.parseUnsignedLong(words[1], 16)) {
                return words[2].substring(0, 3);
            }
        }
        return "";
    }

    @Test
    void codeIsNotWritableAndGoesOnClose() throws Throwable {
        JitModule module = load("@v = global i64 3  define i64 @f() { ret i64 1 }");
        MethodHandle f = module.function("f");
        MemorySegment code = module.address("f");
        MemorySegment data = module.address("v");
        assertThat(permissions(code)).isEqualTo("r-x");
        assertThat(permissions(data)).isEqualTo("rw-");
        module.close();
        module.close();
        assertThat(permissions(code)).doesNotContain("x");
        assertThatIllegalStateException().isThrownBy(() -> call(f)).withMessage("the module is closed");
        assertThatIllegalStateException().isThrownBy(() -> data.get(JAVA_LONG, 0));
        assertThatIllegalStateException().isThrownBy(() -> module.function("f"));
        jit.close();
        assertThatIllegalStateException().isThrownBy(() -> load(""));
    }

    @Test
    void aModuleStaysWhileAnotherIsLinkedToIt() throws Throwable {
        JitModule library = load("define i64 @f() { ret i64 1 }");
        MemorySegment code = library.address("f");
        JitModule user = load("declare i64 @f()  define i64 @g() { %r = call i64 @f()  ret i64 %r }");
        library.close();
        assertThat(call(user.function("g"))).isEqualTo(1L);
        user.close();
        assertThat(permissions(code)).doesNotContain("x");
    }

    @Test
    void modulesThatCallEachOtherGoTogether() throws Throwable {
        JitModule first = load(
                "define void @f() { call void (i64, i32, ptr, i32, ...) @llvm.experimental.patchpoint.void(i64 1, i32 5, ptr null, i32 0)  ret void }");
        JitModule second = load("declare void @f()  @link = global ptr @f  define void @g() { ret void }");
        List<MemorySegment> code = List.of(first.address("f"), second.address("g"));
        first.redirect(1, code.getLast());
        assertThat(permissions(code.getFirst())).isEqualTo("r-x");
        second.close();
        call(first.function("f"));
        first.close();
        assertThat(permissions(code.getFirst()) + permissions(code.getLast())).doesNotContain("x");
    }

    @Test
    void aCallInProgressOutlivesTheClose() throws Throwable {
        CompletableFuture<Object> entered = new CompletableFuture<>();
        CompletableFuture<Object> released = new CompletableFuture<>();
        define("wait", methodType(long.class), arguments -> entered.complete(0) ? released.join() : 0L);
        JitModule module =
                load("declare i64 @wait()  define i64 @f() { %a = call i64 @wait()  %b = add i64 %a, 1  ret i64 %b }");
        MethodHandle f = module.function("f");
        MemorySegment code = module.address("f");
        CompletableFuture<Object> result = CompletableFuture.supplyAsync(() -> call(f));
        entered.join();
        jit.close();
        assertThatIllegalStateException().isThrownBy(() -> call(f));
        released.complete(41L);
        assertThat(result.get()).isEqualTo(42L);
        assertThat(permissions(code)).doesNotContain("x");
    }

    @Test
    void threadsCompileCallAndCloseEachOthersModules() throws Exception {
        AtomicReference<JitModule> latest = new AtomicReference<>(load(""));
        AtomicReference<MethodHandle> foreign = new AtomicReference<>();
        List<Callable<Object>> tasks = new ArrayList<>();
        for (int thread = 0; thread < 4; thread++) {
            tasks.add(() -> {
                for (long i = 0; i < 150; i++) {
                    JitModule own = load("define i64 @f(i64 %a) { %b = mul i64 %a, " + i + "  ret i64 %b }");
                    MethodHandle f = own.function("f");
                    assertThat(call(f, 3L)).isEqualTo(3 * i);
                    foreign.set(f);
                    latest.getAndSet(own).close();
                    try {
                        for (int calls = 0; calls < 200; calls++) {
                            assertThat(call(foreign.get(), 0L)).isEqualTo(0L);
                        }
                    } catch (IllegalStateException closed) {
                        assertThat(closed).hasMessage("the module is closed");
                    }
                }
                return null;
            });
        }
        try (ExecutorService threads = Executors.newCachedThreadPool()) {
            for (Future<Object> done : threads.invokeAll(tasks)) {
                done.get();
            }
        }
    }
}
