package dev.jisel.cli.internal;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.StageListener;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.ir.Function;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.IRParser;
import dev.jisel.ir.Source;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.concurrent.CancellationException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** jisel as a library in a program that lives long. */
class EmbeddingTest {
    private static final CompileOptions OPTIONS = CompileOptions.DEFAULT.withTriple("x86_64-linux-gnu");

    @Test
    void aSharedCompilerForgetsOldSubtargets() {
        Jisel jisel = new Jisel(OPTIONS);
        List<String> features = List.of("adx", "rdrnd", "rdseed", "clwb", "xsave", "rtm", "sgx");
        List<IRModule> modules = new ArrayList<>();
        for (int set = 0; set < 1 << features.size(); set++) {
            StringJoiner list = new StringJoiner(",");
            for (int i = 0; i < features.size(); i++) {
                list.add(((set >> i & 1) != 0 ? "+" : "-") + features.get(i));
            }
            modules.add(IRParser.parse(new Source(
                    "a.ll",
                    ("define void @f() \"target-features\"=\"" + list + "\" { ret void }")
                            .getBytes(StandardCharsets.UTF_8))));
        }
        TargetMachine first = jisel.machine(modules.get(0));
        assertThat(jisel.machine(modules.get(0))).isSameAs(first);
        modules.forEach(jisel::machine);
        assertThat(jisel.machine(modules.get(0))).isNotSameAs(first);
    }

    @Test
    void aLargeFunctionStartsFirstAndYetTheEarliestFailureCounts() {
        String ir = IntStream.range(0, 500)
                        .mapToObj(i -> "define void @f" + i + "() { ret void }")
                        .collect(Collectors.joining())
                + "define i8 @small() { ret i8 %early }"
                + "define i8 @large() {" + " fence seq_cst".repeat(200) + " ret i8 %late }";
        List<String> failed = new CopyOnWriteArrayList<>();
        Jisel jisel = new Jisel(OPTIONS.withThreads(2).withListener(new StageListener() {
            @Override
            public boolean failed(Function function, Throwable failure) {
                failed.add(function.name());
                return false;
            }
        }));
        assertThatThrownBy(() -> jisel.compile("a.ll", ir)).hasMessageContaining("%early");
        assertThat(failed).containsExactlyInAnyOrder("large", "small");
    }

    @ParameterizedTest
    @ValueSource(ints = {1, 4})
    void anInterruptEndsTheCompilationAndItsThreads(int threads) {
        int count = 5000;
        String ir = IntStream.range(0, count)
                .mapToObj(i -> "define void @f" + i + "() { ret void }")
                .collect(Collectors.joining());
        Thread caller = Thread.currentThread();
        Set<Thread> workers = ConcurrentHashMap.newKeySet();
        AtomicInteger compiled = new AtomicInteger();
        Jisel jisel = new Jisel(OPTIONS.withThreads(threads).withListener(new StageListener() {
            @Override
            public void compiled(Function function, long nanoseconds) {
                workers.add(Thread.currentThread());
                if (Thread.currentThread() == caller) {
                    caller.interrupt();
                }
                compiled.incrementAndGet();
                // The others wait for the interrupt, so that they cannot finish the module first.
                while (Thread.currentThread() != caller
                        && !Thread.currentThread().isInterrupted()) {
                    LockSupport.park();
                }
            }
        }));
        assertThatThrownBy(() -> jisel.compile("a.ll", ir)).isInstanceOf(CancellationException.class);
        assertThat(Thread.interrupted()).isTrue();
        assertThat(compiled.get()).isBetween(1, threads);
        assertThat(workers).filteredOn(Thread::isAlive).containsExactly(caller);
    }
}
