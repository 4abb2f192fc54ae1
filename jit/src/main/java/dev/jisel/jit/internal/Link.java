package dev.jisel.jit.internal;

import static java.lang.foreign.ValueLayout.JAVA_INT_UNALIGNED;
import static java.lang.foreign.ValueLayout.JAVA_LONG_UNALIGNED;

import dev.jisel.codegen.internal.InProcess;
import dev.jisel.codegen.internal.InProcess.Field;
import dev.jisel.codegen.internal.InProcess.Need;
import dev.jisel.ir.Names;
import dev.jisel.jit.LinkException;
import dev.jisel.mc.internal.ElfReader;
import dev.jisel.mc.internal.ElfReader.Entry;
import dev.jisel.mc.internal.ElfReader.Header;
import dev.jisel.mc.internal.ElfReader.Relocation;
import dev.jisel.mc.internal.Section;
import dev.jisel.mc.internal.SymbolInfo;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** Puts one object into memory, binds its symbols and fills in its relocations. */
final class Link {
    /** What an object is linked against. */
    interface Surroundings {
        /** A symbol that the object lacks, or null. */
        @Nullable
        Place find(String name, boolean threadLocal);

        /** A definition that takes the place of the object's weak one, or null. */
        default @Nullable Place replacement(String name) {
            return null;
        }

        /** Whether the code takes a function of another object to be near, so that a stub must stand for one that is not. */
        default boolean isTakenToBeNear(String name) {
            return false;
        }
    }

    /** A symbol that the object defines. */
    record Definition(Place place, long size, boolean isCode, boolean exported) {}

    private record Fixup(Header section, Relocation relocation, Field field) {}

    /** A symbol that a relocation or the table names. The stub is -1 if it needs none. */
    private static final class Binding {
        int stub = -1;
        boolean threadLocal;
        Place place = new Place(0);
    }

    final Image image;
    private final InProcess host;
    private final List<Fixup> fixups = new ArrayList<>();
    private final IdentityHashMap<Entry, Binding> bindings = new IdentityHashMap<>();
    private final List<Entry> indirect = new ArrayList<>();
    private final Map<String, Definition> definitions = new HashMap<>();
    private final int siteCount;
    private int stubCount;

    /** The first stubs, one for each site, jump to the address in the cell of the same number. */
    Link(byte[] object, InProcess host, int siteCount) {
        this.host = host;
        this.siteCount = siteCount;
        this.stubCount = siteCount;
        ElfReader file = new ElfReader(object);
        for (Entry symbol : file.symbols()) {
            if (symbol.type() == SymbolInfo.Kind.IFUNC.number && symbol.section() != 0) {
                indirect.add(symbol);
                binding(symbol).stub = stubCount++;
            }
        }
        for (Header section : file.sections()) {
            if ((section.flags() & Section.ALLOC) != 0) {
                file.relocations(section).forEach(relocation -> note(section, relocation));
            }
        }
        this.image = new Image(file, stubCount, siteCount + indirect.size());
    }

    private Binding binding(Entry symbol) {
        return bindings.computeIfAbsent(symbol, key -> new Binding());
    }

    private void note(Header section, Relocation relocation) {
        Entry symbol = relocation.symbol();
        Field field = host.field(relocation.type());
        if (field == null) {
            throw new LinkException(
                    symbol.type() == SymbolInfo.Kind.THREAD_LOCAL.number
                            ? "the thread-local variable " + quoted(symbol) + " needs the general-dynamic model"
                            : "a relocation of type " + relocation.type() + " against " + quoted(symbol)
                                    + " is not supported");
        }
        fixups.add(new Fixup(section, relocation, field));
        Binding binding = binding(symbol);
        binding.threadLocal |= field.need() == Need.THREAD_SLOT;
        boolean elsewhere = symbol.section() == 0 || isWeak(symbol);
        if (binding.stub < 0 && (elsewhere || field.need() == Need.SLOT || binding.threadLocal)) {
            binding.stub = stubCount++;
        }
    }

    private static boolean isWeak(Entry symbol) {
        return symbol.binding() == SymbolInfo.Binding.WEAK.ordinal() || symbol.section() == Image.COMMON;
    }

    private static String quoted(Entry symbol) {
        return "'" + Names.display(symbol.name()) + "'";
    }

    /** Makes the code executable, and returns what the object defines. On a failure the caller frees the image. */
    Map<String, Definition> finish(Surroundings outside) {
        for (int i = 0; i < siteCount + indirect.size(); i++) {
            Libc.write(image.stub(i), host.jump(image.stub(i), image.cell(i)));
        }
        Set<String> missing = new TreeSet<>();
        for (Entry symbol : image.file.symbols()) {
            Binding binding = bindings.get(symbol);
            if (symbol.section() != 0) {
                define(symbol, binding, outside);
            } else if (binding != null && !symbol.name().isEmpty()) {
                Place found = boundary(symbol.name());
                found = found != null ? found : outside.find(symbol.name(), binding.threadLocal);
                if (found != null) {
                    bind(symbol, binding, found, outside.isTakenToBeNear(symbol.name()));
                } else if (!isWeak(symbol) || binding.threadLocal) {
                    missing.add(quoted(symbol));
                } else {
                    bind(symbol, binding, new Place(0), false);
                }
            }
        }
        if (!missing.isEmpty()) {
            throw new LinkException(
                    "undefined symbol" + (missing.size() > 1 ? "s " : " ") + String.join(", ", missing));
        }
        fixups.forEach(this::apply);
        image.makeExecutable();
        return definitions;
    }

    private void define(Entry symbol, @Nullable Binding binding, Surroundings outside) {
        boolean isIndirect = symbol.type() == SymbolInfo.Kind.IFUNC.number;
        boolean isCode = isIndirect || symbol.type() == SymbolInfo.Kind.FUNCTION.number;
        Place earlier = isWeak(symbol) && !isIndirect ? outside.replacement(symbol.name()) : null;
        Place place = earlier != null
                ? earlier
                : isIndirect ? new Place(image.stub(Objects.requireNonNull(binding).stub)) : image.place(symbol);
        if (binding != null) {
            bind(symbol, binding, place, isCode && earlier != null);
        }
        boolean exported = symbol.binding() != SymbolInfo.Binding.LOCAL.ordinal();
        if (exported || isCode || symbol.type() == SymbolInfo.Kind.OBJECT.number) {
            definitions.put(symbol.name(), new Definition(place, symbol.size(), isCode, exported));
        }
    }

    /** The start or the end of the sections of a name, for the symbols that a linker makes up. */
    private @Nullable Place boundary(String name) {
        boolean start = name.startsWith("__start_");
        String sought = start || name.startsWith("__stop_") ? name.substring(name.indexOf('_', 2) + 1) : null;
        Place found = null;
        for (Header section : sought == null ? List.<Header>of() : image.sections()) {
            if (section.name().equals(sought) && (found == null || !start)) {
                found = new Place(image.address(section) + (start ? 0 : section.size()));
            }
        }
        return found;
    }

    private void bind(Entry symbol, Binding binding, Place place, boolean takenToBeNear) {
        if (binding.threadLocal != (place.block() != 0)) {
            throw new LinkException(quoted(symbol) + " is thread-local in one place and not in another");
        }
        binding.place = place;
        if (binding.stub < 0) {
            return;
        }
        long stub = image.stub(binding.stub);
        long words = stub + InProcess.JUMP_BYTES;
        if (binding.threadLocal) {
            Libc.write(words, place.block(), place.address());
            return;
        }
        // The first word is the address that the object knows the symbol by, and the second where a call goes.
        if (takenToBeNear && Math.abs(place.address() - image.base) > 1 << 30) {
            binding.place = new Place(stub);
        }
        Libc.write(words, binding.place.address(), place.address());
        if (place.address() != stub) {
            Libc.write(stub, host.jump(stub, words + 8));
        }
    }

    private void apply(Fixup fixup) {
        Field field = fixup.field;
        Binding binding = binding(fixup.relocation.symbol());
        long at = image.address(fixup.section) + fixup.relocation.offset();
        long rest = fixup.relocation.addend() - (field.relative() ? at : 0);
        // The tables of this object's code are about its own copy of a weak function.
        String section = fixup.section.name();
        Entry symbol = fixup.relocation.symbol();
        boolean own = symbol.section() != 0 && (section.equals(Image.UNWIND_TABLE) || section.equals(Sites.SECTION));
        long direct = (own ? image.place(symbol) : binding.place).address() + rest;
        long value = switch (field.need()) {
            case ADDRESS -> direct;
            case CALL -> direct == (int) direct || binding.stub < 0 ? direct : image.stub(binding.stub) + rest;
            case SLOT, THREAD_SLOT -> image.stub(binding.stub) + InProcess.JUMP_BYTES + rest;
        };
        if (field.bytes() == Long.BYTES) {
            Libc.MEMORY.set(JAVA_LONG_UNALIGNED, at, value);
        } else if (field.signed() ? value == (int) value : value >>> Integer.SIZE == 0) {
            Libc.MEMORY.set(JAVA_INT_UNALIGNED, at, (int) value);
        } else {
            throw new LinkException(quoted(symbol) + " is out of the reach of 32 bits from " + Names.display(section)
                    + "; its use must be position-independent");
        }
    }

    /** Asks the resolver of each {@code ifunc} for its function. */
    void resolveIndirectFunctions() {
        for (int i = 0; i < indirect.size(); i++) {
            Libc.write(
                    image.cell(siteCount + i),
                    Libc.callAt(image.place(indirect.get(i)).address()));
        }
    }

    /** The functions that the sections of a type list, by rising priority. */
    List<Long> listed(int type) {
        List<Header> lists = new ArrayList<>();
        for (Header section : image.sections()) {
            if (section.type() == type) {
                lists.add(section);
            }
        }
        lists.sort(Comparator.comparingLong(Link::priority));
        List<Long> functions = new ArrayList<>();
        for (Header list : lists) {
            for (long at = 0; at < list.size(); at += 8) {
                functions.add(Libc.MEMORY.get(JAVA_LONG_UNALIGNED, image.address(list) + at));
            }
        }
        return functions;
    }

    private static long priority(Header list) {
        String suffix = list.name().substring(list.name().lastIndexOf('.') + 1);
        return suffix.matches("[0-9]{1,10}") ? Long.parseLong(suffix) : Long.MAX_VALUE;
    }
}
