package dev.jisel.jit;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.testkit.Tools;
import dev.jisel.testkit.Workspace;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.Function;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Timeout;

/** A test with a {@link Jit} of its own. */
@Timeout(120)
abstract class WithJit {
    static final CompileOptions VERIFIED = CompileOptions.DEFAULT.withVerify(true);

    final List<Object> events = new CopyOnWriteArrayList<>();
    Jit jit = open(VERIFIED);

    static Jit open(CompileOptions options) {
        Tools.require(
                System.getProperty("os.arch").equals("amd64")
                        && System.getProperty("os.name").equals("Linux"),
                "this is no x86-64 Linux");
        return new Jit(options);
    }

    @AfterEach
    void close() {
        jit.close();
    }

    JitModule load(String text) throws CompileException {
        return jit.load("test.ll", text);
    }

    void define(String name, MethodType type, Function<Object[], Object> body) throws ReflectiveOperationException {
        MethodHandle apply =
                MethodHandles.lookup().findVirtual(Function.class, "apply", MethodType.genericMethodType(1));
        jit.define(
                name,
                apply.bindTo(body)
                        .asType(MethodType.methodType(Object.class, Object[].class))
                        .asCollector(Object[].class, type.parameterCount())
                        .asType(type));
    }

    static Object call(MethodHandle function, Object... arguments) {
        try {
            return function.invokeWithArguments(arguments);
        } catch (RuntimeException failure) {
            throw failure;
        } catch (Throwable failure) {
            throw new AssertionError(failure);
        }
    }

    /** The bitcode of C++. */
    static byte[] cxx(String source) {
        try (Workspace work = new Workspace()) {
            work.run("clang++-22", "-O1", "-c", "-emit-llvm", work.write("a.cpp", source), "-o", "a.bc");
            return work.read("a.bc");
        }
    }
}
