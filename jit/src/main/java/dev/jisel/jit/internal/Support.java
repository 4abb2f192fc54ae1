package dev.jisel.jit.internal;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.codegen.internal.InProcess;
import dev.jisel.ir.Names;
import dev.jisel.ir.Source;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.lang.foreign.Arena;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

/** The functions that no library has, and that jisel compiles for itself when a module first needs them. */
final class Support {
    /** The routine that stops at a site and runs its handler. */
    static final String STOP = "jisel_safepoint";

    private static final String OBSERVER = "jisel_stopped";
    private static final Map<String, byte[]> OBJECTS = new HashMap<>();
    private static final Map<String, Long> SHARED = new HashMap<>();

    private Support() {}

    /** The object of a resource, or of the routine that stops. */
    static synchronized byte[] object(String name, HostCompiler compiler) {
        return OBJECTS.computeIfAbsent(name, key -> {
            byte[] text = name.equals(STOP) ? stopRoutine(compiler) : resource(name);
            try {
                return compiler.compile(new Source(name, text), null, CompileOptions.DEFAULT.withThreads(1))
                        .object();
            } catch (CompileException bug) {
                throw new IllegalStateException(bug);
            }
        });
    }

    private static byte[] stopRoutine(HostCompiler compiler) {
        return compiler.host
                .stopRoutine(STOP, OBSERVER)
                .lines()
                .map(line -> "module asm " + Names.stringLiteral(line) + "\n")
                .collect(Collectors.joining())
                .getBytes(StandardCharsets.US_ASCII);
    }

    private static byte[] resource(String name) {
        try (InputStream in = Objects.requireNonNull(Support.class.getResourceAsStream(name))) {
            return in.readAllBytes();
        } catch (IOException error) {
            throw new UncheckedIOException(error);
        }
    }

    /** A function that all modules share, and that stays for the life of the process. */
    static synchronized long function(String object, String name, HostCompiler compiler) {
        return SHARED.computeIfAbsent(name, key -> {
            byte[] code = object(object, compiler);
            Link link = new Link(code, compiler.host, 0);
            Map<String, Link.Definition> definitions = link.finish((symbol, threadLocal) ->
                    new Place(symbol.equals(OBSERVER) ? observer() : Libraries.require(symbol)));
            Debuggers.announce(code, link.image, compiler.host);
            return Objects.requireNonNull(definitions.get(name)).place().address();
        });
    }

    static long stop(HostCompiler compiler) {
        return function(STOP, STOP, compiler);
    }

    private static long observer() {
        MethodHandle stopped = MethodHandles.insertArguments(
                Handles.find(StoppedFrame.class, "stop", void.class, InProcess.class, long.class),
                0,
                HostTarget.find().host());
        return Signature.of(stopped.type()).upcall(stopped, Arena.global());
    }
}
