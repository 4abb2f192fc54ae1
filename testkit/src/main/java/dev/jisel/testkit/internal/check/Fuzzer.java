package dev.jisel.testkit.internal.check;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.Selector;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.ir.FloatType;
import dev.jisel.testkit.internal.RandomFunctions;
import dev.jisel.testkit.internal.Repertoire;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;

/** Has the referee check random functions, a batch on each thread, and makes reproducers of what it finds. */
public final class Fuzzer {
    private static final int MOST_IN_BATCH = 100;

    /** The earlier rounds give all arguments one value, which random code learns little from. */
    private static final int FIRST_ROUND = 3;

    private static final int END_ROUND = 6;

    /** Uses a float type as random functions do, so that a missing helper shows when it is linked. */
    private static final String FLOAT_SAMPLE = """
   define i64 @f(TYPE %x, i64 %n) {
     %a = sitofp i64 %n to TYPE
     %b = fdiv TYPE %a, %x
     %c = call i64 @llvm.fptoui.sat.i64.SUFFIX(TYPE %b)
     ret i64 %c
   }
   """;

    private final Referee referee;
    private final List<Contestant> sides;
    private final long seed;
    private final int threads;
    private final Repertoire repertoire;

    public Fuzzer(TargetMachine machine, CompileOptions options, List<Contestant> sides, long seed)
            throws CompareError {
        this.referee = new Referee(machine, options);
        this.sides = sides;
        this.seed = seed;
        this.threads = options.threads();
        JiselCompiler plain = new JiselCompiler(
                options.withSelector(Selector.GLOBAL_ISEL),
                sides.get(0).backend() instanceof JiselCompiler own ? own.targets() : Jisel.targets());
        List<Integer> widths = new ArrayList<>();
        for (FloatType type : FloatType.values()) {
            String sample = FLOAT_SAMPLE.replace("TYPE", type.toString()).replace("SUFFIX", "f" + type.bits());
            if (type != FloatType.BFLOAT
                    && referee.check(parse(sample), List.of(new Contestant("", plain)), 0, 1, false)
                                    .checked()
                            == 1) {
                widths.add(type.bits());
            }
        }
        this.repertoire = Repertoire.of(machine, widths);
    }

    private static Input parse(String text) {
        return Reducer.parse("fuzz.ll", text.getBytes(StandardCharsets.ISO_8859_1));
    }

    /**
     * Checks functions until there have been {@code count}, or the time is over.
     *
     * @param progress is told the verdict so far after each batch, from one thread at a time
     */
    public Verdict run(int count, Duration limit, Consumer<Verdict> progress) throws CompareError {

        int size = Math.min(Math.min(MOST_IN_BATCH, referee.batchSize()), (count + threads - 1) / threads);
        long start = System.nanoTime();
        AtomicInteger next = new AtomicInteger();
        Verdict[] total = {Verdict.NONE};
        Callable<Boolean> worker = () -> {
            for (int first = next.getAndAdd(size);
                    first < count && System.nanoTime() - start < limit.toNanos();
                    first = next.getAndAdd(size)) {
                Verdict verdict = referee.check(
                        parse(RandomFunctions.withSignatures(seed, first, Math.min(count, first + size), repertoire)),
                        sides,
                        FIRST_ROUND,
                        END_ROUND,
                        true);
                synchronized (total) {
                    total[0] = total[0].plus(verdict);
                    progress.accept(total[0]);
                }
            }
            return true;
        };
        ExecutorService pool = Executors.newFixedThreadPool(threads);
        try {
            for (Future<Boolean> done : pool.invokeAll(Collections.nCopies(threads, worker))) {
                done.get();
            }
            return total[0];
        } catch (ExecutionException failure) {
            if (failure.getCause() instanceof CompareError error) {
                throw error;
            }
            throw new IllegalStateException(String.valueOf(failure.getCause()), failure);
        } catch (InterruptedException interruption) {
            Thread.currentThread().interrupt();
            throw new CompareError("interrupted");
        } finally {
            pool.shutdownNow();
        }
    }

    /** The module of a finding's function alone. */
    public byte[] reproducer(Finding finding) {
        int number = Integer.parseInt(finding.function().substring(1));
        return RandomFunctions.withSignatures(seed, number, number + 1, repertoire)
                .getBytes(StandardCharsets.ISO_8859_1);
    }

    /** The same, as small as half a minute makes it. */
    public byte[] reduced(Finding finding) throws CompareError {
        Input input = Reducer.parse("fuzz.ll", reproducer(finding));
        Reducer.Symptom failure = finding.kind() == Finding.Kind.WRONG ? null : Reducer.failure(finding.side(), input);
        return new Reducer(Duration.ofSeconds(30))
                .reduce(
                        input.source(),
                        failure != null ? failure : Reducer.wrong(referee, finding, FIRST_ROUND, END_ROUND));
    }
}
