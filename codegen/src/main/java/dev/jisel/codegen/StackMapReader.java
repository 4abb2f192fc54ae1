package dev.jisel.codegen;

import dev.jisel.codegen.spi.Target;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.TargetOptions;
import dev.jisel.mc.internal.ElfReader;
import dev.jisel.mc.internal.ElfReader.Relocation;
import dev.jisel.mc.internal.SymbolInfo;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the stack map records of an ELF object. */
public final class StackMapReader {
    private static final String SECTION = ".llvm_stackmaps";

    /** By ELF's number of the machine, and then by DWARF's of the register. */
    private static final Map<Integer, Map<Integer, String>> REGISTER_NAMES = registerNames();

    /** Where a value is. A constant from the pool is given as its value. */
    public enum Kind {
        REGISTER,
        DIRECT,
        INDIRECT,
        CONSTANT
    }

    /** A register, by its DWARF number and its name. */
    public record MachineRegister(int number, String name) {}

    /** The place of a live value. A constant has no register, and its value in {@code offset}. */
    public record Place(Kind kind, int size, @Nullable MachineRegister register, long offset) {}

    /** A record. The offset counts from the start of the function, whose frame size is -1 if it varies. */
    public record Entry(
            String function,
            long frameSize,
            long id,
            long offset,
            List<Place> places,
            List<MachineRegister> liveOuts) {}

    private final ElfReader file;
    private final Map<List<Long>, String> functionNames = new HashMap<>();
    private final Map<Integer, String> registerNames;

    private StackMapReader(byte[] object) {
        file = new ElfReader(object);
        for (ElfReader.Entry symbol : file.symbols()) {
            if (symbol.type() == SymbolInfo.Kind.FUNCTION.number) {
                functionNames.putIfAbsent(List.of((long) symbol.section(), symbol.value()), symbol.name());
            }
        }
        registerNames = REGISTER_NAMES.getOrDefault(file.machine(), Map.of());
    }

    private static Map<Integer, Map<Integer, String>> registerNames() {
        Map<Integer, Map<Integer, String>> names = new HashMap<>();
        for (Target target : Jisel.targets()) {
            TargetMachine machine = target.createMachine(
                    new TargetOptions(target.architectures().get(0), "", "", "", true));
            Map<Integer, String> own =
                    names.computeIfAbsent(machine.encoder().format().machine(), key -> new HashMap<>());
            machine.registers().registers().forEach(register -> own.put(register.dwarfNumber(), register.name()));
        }
        return names;
    }

    /**
     * The records of an object, in order; none if it has no stack maps.
     *
     * @throws IllegalArgumentException if the bytes are no ELF object, or the section is malformed or of another
     *     version
     */
    public static List<Entry> read(byte[] object) {
        try {
            return new StackMapReader(object).entries();
        } catch (IndexOutOfBoundsException | BufferUnderflowException | ArithmeticException e) {
            throw (IllegalArgumentException) ElfReader.damaged("its stack maps reach beyond their section")
                    .initCause(e);
        }
    }

    private List<Entry> entries() {
        List<Entry> entries = new ArrayList<>();
        for (ElfReader.Header section : file.sections()) {
            if (section.name().equals(SECTION)) {
                Map<Long, List<Relocation>> references = new HashMap<>();
                for (Relocation relocation : file.relocations(section)) {
                    references
                            .computeIfAbsent(relocation.offset(), place -> new ArrayList<>())
                            .add(relocation);
                }
                // A relocatable link puts the tables of its inputs one behind the other.
                for (ByteBuffer data = file.contents(section); data.hasRemaining(); ) {
                    readTable(data, references, entries);
                }
            }
        }
        return entries;
    }

    private void readTable(ByteBuffer data, Map<Long, List<Relocation>> references, List<Entry> entries) {
        int version = data.getInt() & 0xFF;
        if (version != 3) {
            throw new IllegalArgumentException("stack map version " + version + " is not supported");
        }
        long functions = Integer.toUnsignedLong(data.getInt());
        long constants = Integer.toUnsignedLong(data.getInt());
        long stated = entries.size() + Integer.toUnsignedLong(data.getInt());
        int first = skip(data, 24 * functions);
        int last = skip(data, 8 * constants);
        ByteBuffer pool = data.slice(last, data.position() - last).order(data.order());
        for (int function = first; function < last; function += 24) {
            List<Relocation> start = references.get((long) function);
            String name = start == null ? "" : nameAt(start.get(0));
            for (long left = data.getLong(function + 16); left != 0; left--) {
                long id = data.getLong();
                // Where a linker may shorten code, the offset is left to it as a pair: add one symbol, subtract
                // another.
                List<Relocation> pair = references.getOrDefault((long) data.position(), List.of());
                long offset = (data.getInt() + (pair.size() == 2 ? address(pair.get(0)) - address(pair.get(1)) : 0))
                        & 0xFFFF_FFFFL;
                List<Place> places = new ArrayList<>();
                for (int count = data.getInt() >>> 16; count > 0; count--) {
                    places.add(place(data, pool));
                }
                skip(data, -data.position() & 7);
                List<MachineRegister> liveOuts = new ArrayList<>();
                for (int count = data.getInt() >>> 16; count > 0; count--) {
                    liveOuts.add(register(data.getInt()));
                }
                skip(data, -data.position() & 7);
                entries.add(new Entry(name, data.getLong(function + 8), id, offset, places, liveOuts));
            }
        }
        if (entries.size() != stated) {
            throw ElfReader.damaged("its stack maps have another number of records than they state");
        }
    }

    private static long address(Relocation relocation) {
        return relocation.symbol().value() + relocation.addend();
    }

    /** The function that a relocation refers to, be it by its own symbol or by that of its section. */
    private String nameAt(Relocation relocation) {
        String name = relocation.symbol().name();
        if (name.isEmpty() || name.startsWith(".L")) {
            name = functionNames.getOrDefault(List.of((long) relocation.symbol().section(), address(relocation)), name);
        }
        return new String(name.getBytes(StandardCharsets.ISO_8859_1), StandardCharsets.UTF_8);
    }

    /** Returns the position before the bytes. */
    private static int skip(ByteBuffer data, long bytes) {
        if (bytes > data.remaining()) {
            throw new BufferUnderflowException();
        }
        int start = data.position();
        data.position(start + (int) bytes);
        return start;
    }

    private Place place(ByteBuffer data, ByteBuffer pool) {
        int kind = data.getShort() & 0xFF;
        int size = Short.toUnsignedInt(data.getShort());
        MachineRegister register = register(data.getInt());
        int offset = data.getInt();
        if (kind < 1 || kind > 5) {
            throw ElfReader.damaged("a stack map has a location of the unknown kind " + kind);
        }
        return kind == 5
                ? new Place(Kind.CONSTANT, size, null, pool.getLong(Math.multiplyExact(8, offset)))
                : new Place(Kind.values()[kind - 1], size, kind == 4 ? null : register, offset);
    }

    private MachineRegister register(int field) {
        int number = field & 0xFFFF;
        return new MachineRegister(number, registerNames.getOrDefault(number, "dwarf" + number));
    }
}
