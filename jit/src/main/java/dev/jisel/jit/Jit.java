package dev.jisel.jit;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.Source;
import dev.jisel.jit.internal.Loader;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.nio.charset.StandardCharsets;

/**
 * Compiles modules into the memory of this JVM, on x86-64 Linux. Any number of threads may use one instance at once, and
 * it is faster to keep one than to make many.
 *
 * <p>A symbol that a module does not define is looked for in the open modules, newest first; then among those given to
 * {@code define}; then in the added libraries; and last in the libraries of C and C++.
 */
public final class Jit implements AutoCloseable {
    private final Loader loader;

    public Jit() {
        this(CompileOptions.DEFAULT);
    }

    /**
     * Of the options, those that choose the kind of output do not apply.
     *
     * @throws UnsupportedOperationException if code cannot be loaded on this machine
     */
    public Jit(CompileOptions options) {
        this.loader = new Loader(options);
    }

    /**
     * Lets later modules call Java under a name. The handle must have the type that {@link JitModule#function} would give
     * for their declaration. What it throws is thrown from the Java call that has entered the code, once that returns;
     * until then the code runs on, with a result of zero.
     */
    public void define(String name, MethodHandle method) {
        loader.imports().define(name, method);
    }

    /** Gives a native address a name for later modules. The caller keeps its memory alive. */
    public void define(String name, MemorySegment address) {
        loader.imports().define(name, address);
    }

    /**
     * Lets later modules use a shared library, given by a path or by a name such as {@code libz.so.1}. It is never unloaded.
     *
     * @throws LinkException if it cannot be loaded
     */
    public void addLibrary(String name) {
        loader.imports().addLibrary(name);
    }

    /** Names the functions of later modules in {@code /tmp/perf-PID.map}, where perf looks for them. */
    public void enablePerfMap() {
        loader.enablePerfMap();
    }

    /**
     * Compiles and links a module, and runs its constructors.
     *
     * @throws LinkException if a symbol is missing
     */
    public JitModule load(IRModule module) throws CompileException {
        return loader.load(loader.compile(module));
    }

    /** The same for IR text. The name is for messages. */
    public JitModule load(String name, String text) throws CompileException {
        return load(name, text.getBytes(StandardCharsets.UTF_8));
    }

    /** The same for the bytes of a file of IR text or bitcode. */
    public JitModule load(String name, byte[] file) throws CompileException {
        return loader.load(loader.compile(new Source(name, file)));
    }

    /** Closes the modules that are still open, newest first. No more can be loaded. */
    @Override
    public void close() {
        loader.close();
    }
}
