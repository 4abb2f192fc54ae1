package dev.jisel.benchmark.jit;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Selector;
import dev.jisel.jit.Jit;
import dev.jisel.jit.JitModule;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Builds a function of 50 instructions, compiles it at -O2, calls it once and closes it. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 5, time = 2)
@Measurement(iterations = 5, time = 1)
public class FirstCall {
    /** The JVM compiles the compiler by counts of calls, so the warm-up counts too. */
    private static final int WARM_UP = 100_000;

    @Param
    public Selector selector = Selector.GLOBAL_ISEL;

    private Jit jit = new Jit();
    private long seed;

    @Setup
    public void warmUp() throws Throwable {
        jit = new Jit(CompileOptions.DEFAULT.withSelector(selector));
        while (seed < WARM_UP) {
            module();
        }
    }

    @Benchmark
    public long module() throws Throwable {
        return once(jit, seed++);
    }

    static long once(Jit jit, long seed) throws Throwable {
        try (JitModule module = jit.load(Samples.fifty(seed))) {
            return (long) module.function("f").invokeExact(seed);
        }
    }
}
