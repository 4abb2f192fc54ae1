package dev.jisel.jit.internal;

import dev.jisel.ir.Function;
import dev.jisel.ir.Names;
import dev.jisel.jit.LinkException;
import java.lang.foreign.Arena;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The symbols that a user offers to modules: Java methods, addresses and libraries. */
public final class Imports {
    /** A method has a stub for each way in which modules declare it, since they may extend its result differently. */
    private record Method(MethodHandle handle, Map<Signature, Place> stubs) {}

    private final Map<String, Method> methods = new HashMap<>();
    private final Map<String, Place> addresses = new HashMap<>();
    private final List<Long> libraries = new ArrayList<>();
    private @Nullable Arena stubs;

    Imports() {}

    public synchronized void define(String name, MethodHandle method) {
        methods.put(Names.encode(name), new Method(Objects.requireNonNull(method), new HashMap<>()));
    }

    public synchronized void define(String name, MemorySegment address) {
        if (!address.isNative()) {
            throw new IllegalArgumentException("the segment for '" + name + "' lies in the Java heap");
        }
        methods.remove(Names.encode(name));
        addresses.put(Names.encode(name), new Place(address.address()));
    }

    public void addLibrary(String name) {
        long library = Libraries.open(name);
        synchronized (this) {
            libraries.add(library);
        }
    }

    /** The declaration is null if the module has none, as for a function that the compiler itself calls. */
    synchronized @Nullable Place find(String name, boolean threadLocal, @Nullable Function declaration) {
        Method method = methods.get(name);
        if (method != null) {
            return stub(name, method, declaration);
        }
        Place found = addresses.get(name);
        for (int i = 0; found == null && i < libraries.size(); i++) {
            found = Libraries.find(libraries.get(i), name, threadLocal);
        }
        return found;
    }

    private Place stub(String name, Method method, @Nullable Function declaration) {
        try {
            Signature signature = declaration == null ? Signature.of(method.handle.type()) : Signature.of(declaration);
            if (!signature.methodType().equals(method.handle.type())) {
                throw new IllegalArgumentException(
                        "the module declares it as " + signature.methodType() + ", not as " + method.handle.type());
            }
            Arena arena = stubs == null ? Arena.ofShared() : stubs;
            stubs = arena;
            return method.stubs.computeIfAbsent(signature, key -> new Place(key.upcall(method.handle, arena)));
        } catch (IllegalArgumentException unfit) {
            throw new LinkException(
                    "the Java method '" + Names.display(name) + "' cannot be called: " + unfit.getMessage());
        }
    }

    /** Frees the stubs, once no module is left. */
    synchronized void free() {
        methods.clear();
        if (stubs != null) {
            stubs.close();
            stubs = null;
        }
    }
}
