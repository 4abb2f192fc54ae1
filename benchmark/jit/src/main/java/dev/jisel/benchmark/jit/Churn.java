package dev.jisel.benchmark.jit;

import dev.jisel.jit.Jit;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.BenchmarkMode;
import org.openjdk.jmh.annotations.Fork;
import org.openjdk.jmh.annotations.Measurement;
import org.openjdk.jmh.annotations.Mode;
import org.openjdk.jmh.annotations.OutputTimeUnit;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.Warmup;

/**
 * How memory grows over 100,000 modules that are compiled, called and closed, after 200,000 that warm the JVM. The heap is
 * small and resident from the start, so that the resident size shows the rest.
 */
@State(Scope.Thread)
@BenchmarkMode(Mode.AverageTime)
@OutputTimeUnit(TimeUnit.SECONDS)
@Fork(
        value = 1,
        jvmArgsPrepend = {"-Xms64m", "-Xmx64m", "-XX:+AlwaysPreTouch", "-XX:+UseSerialGC"})
@Warmup(iterations = 2, time = 1)
@Measurement(iterations = 1, time = 1)
public class Churn {
    private static final int MODULES = 100_000;

    private final Jit jit = new Jit();

    /** What JMH reports beside the time. */
    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.EVENTS)
    public static class Sizes {
        public long heapKiBBefore;
        public long heapKiBAfter;
        public long residentKiBBefore;
        public long residentKiBAfter;
    }

    @Benchmark
    public long modules(Sizes sizes) throws Throwable {
        sizes.heapKiBBefore = heapKiB();
        sizes.residentKiBBefore = residentKiB();
        long sum = 0;
        for (int i = 0; i < MODULES; i++) {
            sum += FirstCall.once(jit, i);
        }
        sizes.heapKiBAfter = heapKiB();
        sizes.residentKiBAfter = residentKiB();
        return sum;
    }

    private static long heapKiB() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1024;
    }

    private static long residentKiB() throws IOException {
        return Files.readAllLines(Path.of("/proc/self/status")).stream()
                .filter(line -> line.startsWith("VmRSS:"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
    }
}
