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
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/** Builds a function of 50 instructions, compiles it at -O2, calls it once and closes it. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.MICROSECONDS)
@Fork(1)
@Warmup(iterations = 15, time = 2)
@Measurement(iterations = 5, time = 1)
public class FirstCall {
    private final Jit globalIsel = new Jit();
    private final Jit dag = new Jit(CompileOptions.DEFAULT.withSelector(Selector.DAG));
    private long seed;

    @Benchmark
    public long globalIsel() throws Throwable {
        return once(globalIsel, seed++);
    }

    @Benchmark
    public long dag() throws Throwable {
        return once(dag, seed++);
    }

    static long once(Jit jit, long seed) throws Throwable {
        try (JitModule module = jit.load(Samples.fifty(seed))) {
            return (long) module.function("f").invokeExact(seed);
        }
    }
}
