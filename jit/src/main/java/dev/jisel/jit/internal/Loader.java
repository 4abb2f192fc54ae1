package dev.jisel.jit.internal;

import dev.jisel.codegen.CompileException;
import dev.jisel.codegen.CompileOptions;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.Source;
import dev.jisel.jit.JitModule;
import java.lang.foreign.Arena;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.SequencedSet;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** The modules that can link to each other. Its monitor guards the links, and is not held while compiled code runs. */
public final class Loader {
    private static final long NO_ARGUMENTS = Arena.global().allocate(8, 8).address();

    final HostCompiler compiler = new HostCompiler();
    private final CompileOptions options;
    private final Imports imports = new Imports();

    /** Those that are in memory, by their first address. */
    private final NavigableMap<Long, LoadedModule> modules = new TreeMap<>();

    /** For each name, the open modules that offer it, oldest first. */
    private final Map<String, SequencedSet<LoadedModule>> exporters = new HashMap<>();

    private volatile boolean perfMap;
    private boolean closed;

    public Loader(CompileOptions options) {
        this.options = options;
    }

    public Imports imports() {
        return imports;
    }

    public void enablePerfMap() {
        perfMap = true;
    }

    public Compiled compile(Source source) throws CompileException {
        return compiler.compile(source, null, options);
    }

    public Compiled compile(IRModule module) throws CompileException {
        return compiler.compile(Source.of(module), module, options);
    }

    public JitModule load(Compiled compiled) {
        LoadedModule module = link(compiled);
        boolean started = false;
        try {
            module.whileOpen(() -> {
                // A constructor may ask for the arguments and the environment of main.
                for (long constructor : module.prepareToStart()) {
                    long environment = Libc.read(Libraries.require("environ"));
                    Libc.callAt(constructor, 0, NO_ARGUMENTS, environment);
                }
                return module;
            });
            publish(module);
            started = true;
            return module;
        } finally {
            if (!started) {
                module.close();
            }
        }
    }

    LoadedModule link(Compiled compiled) {
        LoadedModule module = new LoadedModule(this, compiled);
        boolean linked = false;
        try {
            synchronized (this) {
                if (closed) {
                    throw new IllegalStateException("the Jit is closed");
                }
                module.link();
                modules.put(module.image.base, module);
            }
            if (perfMap) {
                PerfMap.add(module.definitions());
            }
            linked = true;
            return module;
        } finally {
            if (!linked) {
                module.close();
            }
        }
    }

    private synchronized void publish(LoadedModule module) {
        if (closed) {
            throw new IllegalStateException("the Jit is closed");
        }
        module.definitions().forEach((name, definition) -> {
            if (definition.exported()) {
                exporters.computeIfAbsent(name, key -> new LinkedHashSet<>()).add(module);
            }
        });
    }

    synchronized void withdraw(LoadedModule module) {
        for (String name : module.definitions().keySet()) {
            SequencedSet<LoadedModule> offering = exporters.get(name);
            if (offering != null && offering.remove(module) && offering.isEmpty()) {
                exporters.remove(name);
            }
        }
    }

    synchronized @Nullable LoadedModule exporter(String name) {
        SequencedSet<LoadedModule> offering = exporters.get(name);
        return offering == null ? null : offering.getLast();
    }

    /** The module that an address lies in. */
    synchronized @Nullable LoadedModule holder(long address) {
        Map.Entry<Long, LoadedModule> below = modules.floorEntry(address);
        return below != null && below.getValue().image.contains(address) ? below.getValue() : null;
    }

    synchronized void forget(LoadedModule module) {
        modules.remove(module.image.base);
        if (closed && modules.isEmpty()) {
            imports.free();
        }
    }

    public void close() {
        List<LoadedModule> left;
        synchronized (this) {
            closed = true;
            left = new ArrayList<>(modules.values());
            if (left.isEmpty()) {
                imports.free();
            }
        }
        left.sort(Comparator.comparingLong(module -> -module.lifetime.number));
        left.forEach(LoadedModule::close);
    }
}
