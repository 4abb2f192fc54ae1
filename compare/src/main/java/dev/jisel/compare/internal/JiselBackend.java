package dev.jisel.compare.internal;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.Jisel;
import dev.jisel.codegen.Selector;
import dev.jisel.codegen.StageListener;
import dev.jisel.ir.Function;
import dev.jisel.testkit.internal.check.Input;
import dev.jisel.testkit.internal.check.JiselCompiler;

/** jisel with one of its selectors. */
public final class JiselBackend extends JiselCompiler implements Backend {
    /**
     * A JVM that has just started is slow, so the module is compiled again for timing, until this much time is spent.
     */
    private static final long TIMING_NANOS = 200_000_000;

    private static final int MOST_TIMING_ROUNDS = 10;

    private final Side side;

    public JiselBackend(Side side, CompileOptions options) {
        super(options.withSelector(side == Side.DAG ? Selector.DAG : Selector.GLOBAL_ISEL), Jisel.targets());
        this.side = side;
    }

    @Override
    public Build build(Input input, boolean stages) {
        Build build = new Build(side);
        Recorder recorder = new Recorder(input, stages, build);
        try {
            build.setObject(watchedBy(recorder)
                    .compile(input.source().name(), input.source().bytes())
                    .bytes());
        } catch (CompileException error) {
            if (!recorder.hasFailures()) {
                build.setFailure(error.diagnostic().message());
            }
        } catch (RuntimeException | Error error) {
            if (build.bug() == null) {
                throw error;
            }
        }
        time(input, build);
        return build;
    }

    /** One thread keeps the functions in order, and their times apart. */
    private Jisel watchedBy(StageListener listener) {
        return new Jisel(options().withThreads(1).withListener(listener));
    }

    private void time(Input input, Build build) {
        Jisel jisel = watchedBy(new StageListener() {
            @Override
            public void compiled(Function function, long nanoseconds) {
                build.outcomes().computeIfPresent(function.name(), (name, outcome) -> outcome.orFaster(nanoseconds));
            }

            @Override
            public boolean failed(Function function, Throwable failure) {
                return true;
            }
        });
        long start = System.nanoTime();
        for (int round = 0; round < MOST_TIMING_ROUNDS && System.nanoTime() - start < TIMING_NANOS; round++) {
            try {
                jisel.compile(input.source().name(), input.source().bytes());
            } catch (CompileException | RuntimeException | Error recorded) {
                // The build has this failure already, and the other functions have their times.
            }
        }
    }
}
