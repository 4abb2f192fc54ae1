package dev.jisel.jit.internal;

import dev.jisel.ir.Diagnostic;
import dev.jisel.ir.Function;
import dev.jisel.ir.Names;
import dev.jisel.irtranslator.internal.Statepoint;
import dev.jisel.jit.Frame;
import dev.jisel.jit.JitModule;
import dev.jisel.mc.internal.Section;
import dev.jisel.mir.Symbol;
import java.lang.foreign.MemorySegment;
import java.lang.invoke.MethodHandle;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A module from its link to the end of its memory. */
final class LoadedModule implements JitModule, Lifetime.Owner, Link.Surroundings {
    final Lifetime lifetime;
    final Image image;
    private final Loader loader;
    private final Compiled compiled;
    private final Link link;

    /** What {@link #free} has to undo, in the order that it was done. */
    private final List<Runnable> undo = new ArrayList<>();

    private Map<String, Link.Definition> definitions = Map.of();
    private Map<String, Link.Definition> exitFunctions = Map.of();
    private @Nullable Sites sites;
    private boolean hasDestructors;

    /** A thread may run the destructor of one of its variables at any later time. */
    private boolean staysForGood;

    LoadedModule(Loader loader, Compiled compiled) {
        this.loader = loader;
        this.compiled = compiled;
        this.lifetime = new Lifetime(this, loader);
        this.link = new Link(
                compiled.object(), loader.compiler.host, compiled.sites().size());
        this.image = link.image;
        undo.add(image::free);
    }

    /** Links the code, and tells the unwinder and the debugger of it. None of it runs yet. */
    void link() {
        definitions = link.finish(this);
        long table = image.unwindTable();
        if (table != 0) {
            long deregister = Libraries.require("__deregister_frame");
            Libc.callAt(Libraries.require("__register_frame"), table);
            undo.add(() -> Libc.callAt(deregister, table));
        }
        undo.add(Debuggers.announce(compiled.object(), image, loader.compiler.host));
        sites = new Sites(compiled, image, loader.compiler);
        undo.add(sites::forget);
    }

    Map<String, Link.Definition> definitions() {
        return definitions;
    }

    @Override
    public @Nullable Place find(String name, boolean threadLocal) {
        staysForGood |= name.startsWith("__cxa_thread_atexit");
        if (name.equals("__tls_get_addr")) {
            return new Place(Support.function("threads.ll", name, loader.compiler));
        }
        if (name.equals("__dso_handle")) {
            hasDestructors = true;
            return new Place(image.base);
        }
        if (name.startsWith(HostTarget.ABSOLUTE) && !compiled.functions().containsKey(name)) {
            return new Place(Long.parseUnsignedLong(name.substring(HostTarget.ABSOLUTE.length()), 16));
        }
        Place found = replacement(name);
        found = found != null
                ? found
                : loader.imports().find(name, threadLocal, compiled.functions().get(name));
        return found != null
                ? found
                : switch (name) {
                    case Statepoint.DEOPTIMIZE, Support.STOP -> new Place(Support.stop(loader.compiler));
                    case "atexit", "at_quick_exit", "pthread_atfork" -> exitFunction(name);
                    default -> Libraries.findInSystem(name, threadLocal);
                };
    }

    @Override
    public @Nullable Place replacement(String name) {
        LoadedModule other = loader.exporter(name);
        if (other == null) {
            return null;
        }
        lifetime.use(other.lifetime);
        return Objects.requireNonNull(other.definitions.get(name)).place();
    }

    @Override
    public boolean isTakenToBeNear(String name) {
        Function function = compiled.functions().get(name);
        return function != null && Symbol.of(function).reach() == Symbol.Reach.LOCAL;
    }

    /** The C library leaves these to a static library, since each names the module that calls it. */
    private Place exitFunction(String name) {
        if (exitFunctions.isEmpty()) {
            Link own = new Link(Support.object("exits.ll", loader.compiler), loader.compiler.host, 0);
            undo.add(own.image::free);
            exitFunctions = own.finish(this);
        }
        return Objects.requireNonNull(exitFunctions.get(name)).place();
    }

    /** Does all that comes before the constructors, and returns them. */
    List<Long> prepareToStart() {
        link.resolveIndirectFunctions();
        // The C library runs these in reverse, on close or at the exit, after those that the code itself registers.
        for (long destructor : link.listed(Section.FINI_ARRAY)) {
            hasDestructors = true;
            Libc.__CXA_ATEXIT.call(destructor, 0, image.base);
        }
        List<Long> constructors = link.listed(Section.PREINIT_ARRAY);
        constructors.addAll(link.listed(Section.INIT_ARRAY));
        return constructors;
    }

    /** Runs an action while the memory cannot go. */
    <T> T whileOpen(Supplier<T> action) {
        Caller caller = Caller.enter(lifetime);
        try {
            return action.get();
        } finally {
            Caller.leave(caller, lifetime);
        }
    }

    private Link.Definition definition(String name) {
        Link.Definition definition = definitions.get(Names.encode(name));
        if (definition == null) {
            throw new IllegalArgumentException("the module has no symbol for @" + name);
        }
        return definition;
    }

    @Override
    public MethodHandle function(String name) {
        return whileOpen(() -> {
            long address = definition(name).place().address();
            Function function = compiled.functions().get(Names.encode(name));
            try {
                if (function == null) {
                    throw new IllegalArgumentException("it is no function");
                }
                return Signature.of(function).downcall(lifetime, address);
            } catch (IllegalArgumentException unfit) {
                throw new IllegalArgumentException(
                        "@" + name + " cannot be called from Java: " + unfit.getMessage(), unfit);
            }
        });
    }

    @Override
    public MemorySegment address(String name) {
        return whileOpen(() -> {
            Link.Definition definition = definition(name);
            if (definition.place().block() != 0) {
                throw new IllegalArgumentException("@" + name + " is thread-local");
            }
            long address = definition.place().address();
            MemorySegment segment = MemorySegment.ofAddress(address)
                    .reinterpret(definition.isCode() ? 0 : definition.size(), lifetime.arena(), null);
            LoadedModule holder = loader.holder(address);
            return holder != null && holder.image.isFixed(address) ? segment.asReadOnly() : segment;
        });
    }

    @Override
    public List<Diagnostic> warnings() {
        return compiled.warnings();
    }

    @Override
    public int onStackMap(long id, Frame.Handler handler) {
        Objects.requireNonNull(handler);
        return whileOpen(() -> Objects.requireNonNull(sites).handle(id, handler));
    }

    @Override
    public int redirect(long id, MemorySegment target) {
        long address = Signature.address(target);
        if (address == 0) {
            throw new IllegalArgumentException("a patch point cannot call null");
        }
        return whileOpen(() -> {
            synchronized (loader) {
                if (!target.scope().isAlive()) {
                    throw new IllegalStateException("the module at that address is closed");
                }
                LoadedModule holder = loader.holder(address);
                if (holder != null) {
                    lifetime.use(holder.lifetime);
                }
            }
            return Objects.requireNonNull(sites).redirect(id, address);
        });
    }

    @Override
    public void close() {
        loader.withdraw(this);
        if (staysForGood) {
            // A user that never closes.
            new Lifetime(this, loader).use(lifetime);
        }
        lifetime.close();
    }

    @Override
    public void runDestructors() {
        if (hasDestructors) {
            Libc.__CXA_FINALIZE.call(image.base);
        }
    }

    @Override
    public void free() {
        loader.forget(this);
        undo.reversed().forEach(Runnable::run);
    }
}
