package dev.jisel.codegen;

import dev.jisel.codegen.internal.Machines;
import dev.jisel.codegen.internal.ModuleCompiler;
import dev.jisel.codegen.internal.Passes;
import dev.jisel.codegen.internal.Subtargets;
import dev.jisel.codegen.spi.Target;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.ir.Function;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.IRParser;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Source;
import dev.jisel.mir.text.MirParser;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.ServiceLoader;
import org.jspecify.annotations.Nullable;

/**
 * The compiler. Any number of threads may use one instance at once, and it is faster to keep one than to make many.
 *
 * <pre>{@code
 * Jisel jisel = new Jisel(CompileOptions.DEFAULT.withFileType(FileType.OBJECT));
 * byte[] object = jisel.compile("add.ll", text).bytes();
 * }</pre>
 */
public final class Jisel {
    private final CompileOptions options;
    private final Machines machines;

    public Jisel(CompileOptions options) {
        this(options, targets());
    }

    /** A compiler for these targets, in place of those on the class path. */
    public Jisel(CompileOptions options, List<Target> targets) {
        this.options = options;
        this.machines = new Machines(List.copyOf(targets));
    }

    /**
     * The target as the options alone configure it.
     *
     * @throws InputError if no target supports them
     */
    public TargetMachine machine() {
        return machine(IRParser.parse(new Source("", new byte[0])));
    }

    /**
     * The names of the passes, in order, for the target as the options alone configure it.
     *
     * @throws InputError if no target supports them
     */
    public List<String> passes() {
        return new Passes(machine()).names();
    }

    /**
     * The target that the options alone name.
     *
     * @throws InputError if there is none
     */
    public Target target() {
        return machines.target(options.triple().isEmpty() ? Subtargets.hostTriple() : options.triple());
    }

    /** The targets on the class path. */
    public static List<Target> targets() {
        List<Target> targets = new ArrayList<>();
        ServiceLoader.load(Target.class).forEach(targets::add);
        return targets;
    }

    /** The subtarget for what belongs to a module as a whole: it has the features that all the functions have.
     *
     * @throws InputError if there is none
     */
    public TargetMachine machine(IRModule module) {
        return new Subtargets(machines, module, options, false).ofModule();
    }

    /**
     * The subtarget that a function of a module would be compiled for.
     *
     * @throws InputError if there is none
     */
    public TargetMachine machine(IRModule module, Function function) {
        return new Subtargets(machines, module, options, false).of(function);
    }

    /** Compiles IR or MIR text. The name is for messages. */
    public Compilation compile(String name, String text) throws CompileException {
        return compile(name, text.getBytes(StandardCharsets.UTF_8));
    }

    /**
     * Compiles the bytes of an IR or MIR file. The name is for messages.
     *
     * @throws java.util.concurrent.CancellationException if the calling thread is interrupted; its status stays set
     */
    public Compilation compile(String name, byte[] text) throws CompileException {
        Source source = new Source(name, text);
        try {
            long start = System.nanoTime();
            MirParser mir = name.endsWith(".mir") || MirParser.isMir(source) ? new MirParser(source) : null;
            IRModule module = mir == null ? IRParser.parse(source) : mir.module();
            options.listener().timed("parse", System.nanoTime() - start);
            return compile(source, module, mir);
        } catch (InputError error) {
            throw CompileException.of(source, error);
        }
    }

    /**
     * Compiles a module that has been built or read. A message names the function and the instruction, and no line.
     *
     * @throws java.util.concurrent.CancellationException if the calling thread is interrupted; its status stays set
     */
    public Compilation compile(IRModule module) throws CompileException {
        Source source = Source.of(module);
        try {
            return compile(source, module, null);
        } catch (InputError error) {
            throw CompileException.of(source, error);
        }
    }

    private Compilation compile(Source source, IRModule module, @Nullable MirParser mir) {
        Subtargets subtargets = new Subtargets(machines, module, options, mir != null && mir.version() == 1);
        byte[] output = new ModuleCompiler(module, mir, subtargets, options).run();
        return new Compilation(output, module.warnings().diagnose(source));
    }
}
