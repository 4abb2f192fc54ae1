package dev.jisel.codegen.internal;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.internal.emit.ModuleWriter;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.Function;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.InputError;
import dev.jisel.ir.ModuleFlag;
import dev.jisel.ir.Names;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.Origin;
import dev.jisel.mir.text.MirParser;
import dev.jisel.mir.text.MirPrinter;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Compiles the functions of a module in parallel, and writes them in the module's order. */
public final class ModuleCompiler {
    /** A function is large from this part of one thread's work on. */
    private static final int LARGE_PART = 8;

    private final IRModule module;
    private final Subtargets subtargets;
    private final CompileOptions options;
    /** The functions as MIR input gave them, or null if they are still IR. */
    private final @Nullable List<MachineFunction> resumed;
    /** The output, if it is MIR text. */
    private final StringBuilder mirText = new StringBuilder();

    private final DataLayout layout;
    private final Origin origin;

    /** The pipeline of the subtarget that was used last. */
    private volatile @Nullable Pipeline latest;

    private final ModuleWriter writer;
    private final int threads;
    private final List<Function> functions = new ArrayList<>();
    private final ModuleWriter.@Nullable Prepared[] results;
    private final @Nullable Throwable[] failures;
    private final int[] order;
    private final AtomicInteger next = new AtomicInteger();

    /** No function from this index on is started any more. */
    private final AtomicInteger end;

    private @Nullable Consumer<MachineFunction> observer;

    public ModuleCompiler(IRModule module, @Nullable MirParser mir, Subtargets subtargets, CompileOptions options) {

        this.module = module;
        this.subtargets = subtargets;
        this.options = options;
        this.resumed = mir == null ? null : mir.functionsFor(subtargets::of);
        this.layout = layout(module, subtargets.ofModule());
        this.origin = Origin.of(subtargets.triple(), module);
        this.writer = new ModuleWriter(module, subtargets.ofModule(), layout, options);
        for (Function function : module.functions()) {
            if (!function.isDeclaration()) {
                functions.add(function);
            }
        }
        this.threads = Math.min(options.threads(), functions.size());
        this.results = new ModuleWriter.Prepared[functions.size()];
        this.failures = new Throwable[functions.size()];
        this.end = new AtomicInteger(functions.size());
        this.order = order();
    }

    /** The module's order, but that a function which would keep one thread busy after the others goes first. */
    private int[] order() {
        long total = 0;
        for (Function function : functions) {
            total += function.bodyBytes();
        }
        long large = threads > 1 ? total / threads / LARGE_PART : total;
        int[] order = new int[functions.size()];
        int turn = 0;
        for (boolean isLarge : new boolean[] {true, false}) {
            for (int i = 0; i < order.length; i++) {
                if ((functions.get(i).bodyBytes() > large) == isLarge) {
                    order[turn++] = i;
                }
            }
        }
        return order;
    }

    /** The module's own layout, since its front end has computed offsets by it; else the target's. */
    private static DataLayout layout(IRModule module, TargetMachine machine) {
        IRModule.Directive stated = module.dataLayout();
        DataLayout layout = new DataLayout(
                stated == null || stated.text().isEmpty() ? machine.dataLayout().toString() : stated.text());
        if (stated != null && layout.pointerBits(0) != machine.dataLayout().pointerBits(0)) {
            throw new InputError(
                    stated.position(),
                    "the data layout has " + layout.pointerBits(0) + "-bit pointers, and the target does not");
        }
        return layout;
    }

    public DataLayout layout() {
        return layout;
    }

    /** Also shows each finished function to an observer, on the thread that has compiled it. */
    public byte[] run(Consumer<MachineFunction> observer) {
        this.observer = observer;
        return run();
    }

    public byte[] run() {
        List<Thread> helpers = new ArrayList<>();
        for (int i = 1; i < threads; i++) {
            Thread helper = new Thread(this::work, "jisel");
            helper.start();
            helpers.add(helper);
        }
        try {
            work();
        } finally {
            await(helpers);
        }
        Interruption.check();
        long start = System.nanoTime();
        // All functions in front of one that fails are compiled, so the first failure is the same for any number of
        // threads.
        for (int i = 0; i < results.length; i++) {
            Interruption.check();
            try {
                if (failures[i] instanceof Error error) {
                    throw error;
                }
                if (failures[i] instanceof RuntimeException exception) {
                    throw exception;
                }
                Objects.requireNonNull(results[i]).write();
            } catch (InputError error) {
                throw error.orAt(functions.get(i).header().position());
            }
        }
        byte[] output = options.stop() == null
                ? writer.finish()
                : mirText.insert(0, MirPrinter.print(withChosenTriple()))
                        .toString()
                        .getBytes(StandardCharsets.US_ASCII);
        options.listener().timed("emit", System.nanoTime() - start);
        return output;
    }

    /** Waits until all have ended, and hands an interrupt on to them. */
    private static void await(List<Thread> helpers) {
        boolean interrupted = false;
        for (Thread helper : helpers) {
            while (helper.isAlive()) {
                try {
                    helper.join();
                } catch (InterruptedException interrupt) {
                    interrupted = true;
                    helpers.forEach(Thread::interrupt);
                }
            }
        }
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }

    /** MIR makes sense only for the target that it was made for. */
    private IRModule withChosenTriple() {
        return options.triple().isEmpty() ? module : module.withTriple(options.triple());
    }

    private Pipeline pipeline(TargetMachine machine) {
        Pipeline pipeline = latest;
        if (pipeline == null || pipeline.machine() != machine) {
            pipeline = new Pipeline(
                    machine,
                    layout,
                    options.positionIndependent() && module.get(ModuleFlag.PIE_LEVEL) == null,
                    origin,
                    options);
            latest = pipeline;
        }
        return pipeline;
    }

    private ModuleWriter.Prepared compile(int index) {
        Function source = functions.get(index);
        TargetMachine machine = subtargets.of(source);
        Pipeline pipeline = pipeline(machine);
        if (resumed != null) {
            resumed.get(index).setOrigin(origin.of(source));
        }

        MachineFunction function =
                resumed == null ? pipeline.compile(source, index) : pipeline.resume(resumed.get(index));
        warnOfFrame(source, function);
        if (observer != null) {
            observer.accept(function);
        }
        if (options.stop() != null) {
            String text = MirPrinter.print(function, machine);
            return () -> mirText.append(text);
        }
        long start = System.nanoTime();
        ModuleWriter.Prepared prepared = writer.prepare(source, function, machine);
        options.listener().timed("emit", System.nanoTime() - start);
        return prepared;
    }

    private void warnOfFrame(Function source, MachineFunction function) {
        String limit = source.attributes().function().get(Attributes.Key.WARN_STACK_SIZE);
        long size = function.frame().size();
        if (limit != null && BigInteger.valueOf(size).compareTo(new BigInteger(limit)) > 0) {
            module.warnings()
                    .add(
                            source.header().position(),
                            "the frame of @" + Names.display(source.name()) + " takes " + size
                                    + " bytes, and the limit is " + limit);
        }
    }

    private void work() {
        for (int turn = next.getAndIncrement(); turn < order.length; turn = next.getAndIncrement()) {
            int i = order[turn];
            if (i >= end.get()) {
                continue;
            }
            try {
                Interruption.check();
                long start = System.nanoTime();
                results[i] = compile(i);
                options.listener().compiled(functions.get(i), System.nanoTime() - start);
            } catch (CancellationException interrupted) {
                failures[i] = interrupted;
                next.set(order.length);
            } catch (RuntimeException | Error failure) {
                failures[i] = failure;
                if (!options.listener().failed(functions.get(i), failure)) {
                    end.accumulateAndGet(i, Math::min);
                }
            }
        }
    }
}
