package dev.jisel.codegen.internal;

import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.internal.emit.ModuleWriter;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.Function;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.InputError;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Compiles the functions of a module in parallel, and writes them in the module's order. */
public final class ModuleCompiler {
    private final Pipeline pipeline;
    private final ModuleWriter writer;
    private final int threads;
    private final List<Function> functions = new ArrayList<>();
    private final ModuleWriter.@Nullable Prepared[] results;
    private final @Nullable Throwable[] failures;
    private final AtomicInteger next = new AtomicInteger();

    public ModuleCompiler(IRModule module, TargetMachine machine, CompileOptions options) {
        DataLayout layout = layout(module, machine);
        this.pipeline = new Pipeline(machine, layout, options);
        this.writer = new ModuleWriter(module, machine, layout, options);
        for (Function function : module.functions()) {
            if (!function.isDeclaration()) {
                functions.add(function);
            }
        }
        this.threads = Math.min(options.threads(), functions.size());
        this.results = new ModuleWriter.Prepared[functions.size()];
        this.failures = new Throwable[functions.size()];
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

    public byte[] run() {
        List<CompletableFuture<Void>> helpers = new ArrayList<>();
        for (int i = 1; i < threads; i++) {
            helpers.add(CompletableFuture.runAsync(this::work, task -> new Thread(task, "jisel").start()));
        }
        work();
        helpers.forEach(CompletableFuture::join);
        // Functions are taken in order, so the first failure is the same for any number of threads.
        for (int i = 0; i < results.length; i++) {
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
        return writer.finish();
    }

    private void work() {
        for (int i = next.getAndIncrement(); i < results.length; i = next.getAndIncrement()) {
            try {
                results[i] = writer.prepare(functions.get(i), pipeline.compile(functions.get(i), i));
            } catch (RuntimeException | Error failure) {
                failures[i] = failure;
                next.set(results.length);
            }
        }
    }
}
