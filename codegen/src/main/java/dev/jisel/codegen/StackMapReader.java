package dev.jisel.codegen;

import dev.jisel.codegen.spi.Target;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.TargetOptions;
import java.nio.BufferUnderflowException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads the stack map records of an ELF object. */
public final class StackMapReader {
    private static final String SECTION = ".llvm_stackmaps";
    private static final int RELA = 4;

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

    private record Header(int name, int type, int offset, int size, int link, int info) {}

    private record Reference(String symbol, int address) {}

    private final ByteBuffer file;
    private final int word;
    private final List<Header> sections = new ArrayList<>();
    private final Map<Integer, String> registerNames = new HashMap<>();

    private StackMapReader(byte[] object) {
        file = ByteBuffer.wrap(object).order(ByteOrder.LITTLE_ENDIAN);
        if (file.getInt(0) != 0x464C457F || file.get(5) != 1 || file.getShort(16) != 1) {
            throw new IllegalArgumentException("not a little-endian ELF object");
        }
        word = file.get(4) == 2 ? 8 : 4;
        int table = word(24 + 2 * word);
        int count = Short.toUnsignedInt(file.getShort(36 + 3 * word));
        for (int i = 0; i < (count != 0 ? count : word(table + 8 + 3 * word)); i++) {
            int at = table + i * (16 + 6 * word);
            sections.add(new Header(
                    file.getInt(at),
                    file.getInt(at + 4),
                    word(at + 8 + 2 * word),
                    word(at + 8 + 3 * word),
                    file.getInt(at + 8 + 4 * word),
                    file.getInt(at + 12 + 4 * word)));
        }
        for (Target target : Jisel.targets()) {
            TargetMachine machine = target.createMachine(
                    new TargetOptions(target.architectures().get(0), "", "", "", true));
            if (machine.encoder().format().machine() == file.getShort(18)) {
                machine.registers()
                        .registers()
                        .forEach(register -> registerNames.put(register.dwarfNumber(), register.name()));
            }
        }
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
            throw new IllegalArgumentException("not an ELF object, or one that is cut off or malformed", e);
        }
    }

    private int word(int at) {
        return word == 8 ? Math.toIntExact(file.getLong(at)) : file.getInt(at);
    }

    private String string(int section, int offset) {
        int start = sections.get(section).offset + offset;
        int end = start;
        while (file.get(end) != 0) {
            end++;
        }
        return new String(file.array(), start, end - start, StandardCharsets.UTF_8);
    }

    private List<Entry> entries() {
        List<Entry> entries = new ArrayList<>();
        for (int i = 0; i < sections.size(); i++) {
            if (string(file.getShort(38 + 3 * word), sections.get(i).name).equals(SECTION)) {
                readSection(
                        file.slice(sections.get(i).offset, sections.get(i).size).order(file.order()),
                        references(i),
                        entries);
            }
        }
        return entries;
    }

    /** The relocations of a section, by their places. */
    private Map<Integer, List<Reference>> references(int section) {
        Map<Integer, List<Reference>> references = new HashMap<>();
        for (Header relocations : sections) {
            for (int at = relocations.offset;
                    relocations.type == RELA
                            && relocations.info == section
                            && at < relocations.offset + relocations.size;
                    at += 3 * word) {
                Header table = sections.get(relocations.link);
                int symbol =
                        table.offset + (word == 8 ? file.getInt(at + 12) : file.getInt(at + 4) >>> 8) * (8 + 2 * word);
                references
                        .computeIfAbsent(word(at), place -> new ArrayList<>())
                        .add(new Reference(
                                string(table.link, file.getInt(symbol)), word(symbol + word) + word(at + 2 * word)));
            }
        }
        return references;
    }

    private void readSection(ByteBuffer data, Map<Integer, List<Reference>> references, List<Entry> entries) {
        if (data.get(0) != 3) {
            throw new IllegalArgumentException("stack map version " + data.get(0) + " is not supported");
        }
        int pool = 16 + Math.multiplyExact(24, data.getInt(4));
        data.position(pool + 8 * data.getInt(8));
        for (int function = 16; function < pool; function += 24) {
            String name = references
                    .getOrDefault(function, List.of(new Reference("", 0)))
                    .get(0)
                    .symbol;
            for (long left = data.getLong(function + 16); left > 0; left--) {
                long id = data.getLong();
                // Where a linker may shorten code, an assembler leaves the offset to it as a pair: add one symbol,
                // subtract another.
                List<Reference> pair = references.getOrDefault(data.position(), List.of());
                long offset = Integer.toUnsignedLong(
                        data.getInt() + (pair.size() == 2 ? pair.get(0).address - pair.get(1).address : 0));
                List<Place> places = new ArrayList<>();
                for (int count = data.getInt() >>> 16; count > 0; count--) {
                    places.add(place(data, pool));
                }
                List<MachineRegister> liveOuts = new ArrayList<>();
                for (int count = aligned(data).getInt() >>> 16; count > 0; count--) {
                    liveOuts.add(register(data.getInt()));
                }
                aligned(data);
                entries.add(new Entry(name, data.getLong(function + 8), id, offset, places, liveOuts));
            }
        }
    }

    private static ByteBuffer aligned(ByteBuffer data) {
        return data.position((data.position() + 7) & -8);
    }

    private Place place(ByteBuffer data, int pool) {
        int kind = data.getShort() & 0xFF;
        int size = Short.toUnsignedInt(data.getShort());
        MachineRegister register = register(data.getInt());
        int offset = data.getInt();
        return kind == 5
                ? new Place(Kind.CONSTANT, size, null, data.getLong(pool + 8 * offset))
                : new Place(Kind.values()[kind - 1], size, kind == 4 ? null : register, offset);
    }

    private MachineRegister register(int field) {
        int number = field & 0xFFFF;
        return new MachineRegister(number, registerNames.getOrDefault(number, "dwarf" + number));
    }
}
