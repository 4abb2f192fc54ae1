package dev.jisel.jit.internal;

import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jisel.codegen.StackMapReader;
import dev.jisel.jit.Frame;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * The sites of one loaded module. The first change to a site replaces its instruction by a call of its stub, which jumps
 * through its cell. Every later change is one store to that cell.
 */
final class Sites {
    static final String SECTION = ".llvm_stackmaps";
    private static final int FIRST_FUNCTION = 16;
    private static final int FUNCTION_BYTES = 24;

    /** The sites of all modules, by the address that their call returns to. */
    private static final Map<Long, LoadedSite> ALL = new ConcurrentHashMap<>();

    private final Image image;
    private final HostCompiler compiler;
    private final Map<Long, List<LoadedSite>> byId = new HashMap<>();
    private final int callBytes;

    Sites(Compiled compiled, Image image, HostCompiler compiler) {
        this.image = image;
        this.compiler = compiler;
        this.callBytes = compiler.host.call(0, 0).length;
        if (compiled.sites().isEmpty()) {
            return;
        }
        List<StackMapReader.Entry> records = StackMapReader.read(compiled.object());
        // The loaded table has the address of each function, also of one that has no symbol.
        long function = image.address(SECTION) + FIRST_FUNCTION;
        for (int index = 0; index < records.size(); function += FUNCTION_BYTES) {
            for (long left = Libc.read(function + 16); left > 0; left--, index++) {
                StackMapReader.Entry record = records.get(index);
                long address = Libc.read(function) + record.offset();
                LoadedSite site = new LoadedSite(
                        index, record, compiled.sites().get(index), compiled.layout(), address, callBytes);
                byId.computeIfAbsent(record.id(), id -> new ArrayList<>()).add(site);
                ALL.put(site.returnAddress, site);
            }
        }
    }

    static @Nullable LoadedSite returningTo(long address) {
        return ALL.get(address);
    }

    synchronized int handle(long id, Frame.Handler handler) {
        List<LoadedSite> sites = byId.getOrDefault(id, List.of());
        sites.forEach(LoadedSite::result);
        for (LoadedSite site : sites) {
            site.handler = handler;
            if (site.kind != LoadedSite.Kind.CALL) {
                aim(site, Support.stop(compiler));
            }
        }
        return sites.size();
    }

    synchronized int redirect(long id, long target) {
        int count = 0;
        for (LoadedSite site : byId.getOrDefault(id, List.of())) {
            if (site.kind == LoadedSite.Kind.PATCH_POINT) {
                aim(site, target);
                count++;
            }
        }
        return count;
    }

    private void aim(LoadedSite site, long target) {
        long cell = image.cell(site.index);
        JAVA_LONG.varHandle().setVolatile(Libc.MEMORY, cell, target);
        if (!site.patched) {
            long call = site.returnAddress - callBytes;
            Pages.patch(call, compiler.host.call(call, image.stub(site.index)));
            site.patched = true;
        }
    }

    void forget() {
        byId.values().forEach(sites -> sites.forEach(site -> ALL.remove(site.returnAddress)));
    }
}
