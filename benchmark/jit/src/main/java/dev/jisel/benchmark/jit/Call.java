package dev.jisel.benchmark.jit;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jisel.codegen.CompileException;
import dev.jisel.jit.Jit;
import java.lang.foreign.Arena;
import java.lang.foreign.FunctionDescriptor;
import java.lang.foreign.Linker;
import java.lang.foreign.SymbolLookup;
import java.lang.invoke.MethodHandle;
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

/** One call of compiled code, beside a downcall of {@code labs}: in a library that stays, and in one that can be closed. */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.NANOSECONDS)
@Fork(1)
@Warmup(iterations = 3, time = 1)
@Measurement(iterations = 5, time = 1)
public class Call {
    private static final MethodHandle COMPILED = compile();
    private static final MethodHandle PLAIN = labs(Arena.global());
    private static final MethodHandle CLOSEABLE = labs(Arena.ofShared());

    private long argument;

    private static MethodHandle compile() {
        try {
            return new Jit().load(Samples.magnitude()).function("f");
        } catch (CompileException bug) {
            throw new IllegalStateException(bug);
        }
    }

    private static MethodHandle labs(Arena arena) {
        return Linker.nativeLinker()
                .downcallHandle(
                        SymbolLookup.libraryLookup("libc.so.6", arena)
                                .find("labs")
                                .orElseThrow(),
                        FunctionDescriptor.of(JAVA_LONG, JAVA_LONG));
    }

    @Benchmark
    public long compiled() throws Throwable {
        return (long) COMPILED.invokeExact(argument--);
    }

    @Benchmark
    public long plainDowncall() throws Throwable {
        return (long) PLAIN.invokeExact(argument--);
    }

    @Benchmark
    public long closeableDowncall() throws Throwable {
        return (long) CLOSEABLE.invokeExact(argument--);
    }
}
