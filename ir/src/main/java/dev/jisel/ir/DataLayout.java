package dev.jisel.ir;

import java.util.HashMap;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** The sizes and alignments of types, in bytes unless a name says bits. Safe for use by several threads. */
public final class DataLayout {
    private record Pointer(int bits, int alignment) {}

    /** Where the members of a struct lie. */
    public static final class StructLayout {
        private final long[] offsets;
        private final long size;
        private final int alignment;

        private StructLayout(long[] offsets, long size, int alignment) {
            this.offsets = offsets;
            this.size = size;
            this.alignment = alignment;
        }

        public long offset(int member) {
            return offsets[member];
        }
    }

    private final String text;
    private final TreeMap<Integer, Integer> integerAlignments = new TreeMap<>(Map.of(1, 1, 8, 1, 16, 2, 32, 4, 64, 4));
    private final Map<Integer, Integer> floatAlignments = new HashMap<>();
    private final Map<Integer, Integer> vectorAlignments = new HashMap<>();
    private final Map<Integer, Pointer> pointers = new HashMap<>();
    private final Map<StructType, StructLayout> structs = new ConcurrentHashMap<>();
    private final int[] smallIntegerAlignments = new int[65];
    private Pointer defaultPointer = new Pointer(64, 8);
    private int aggregateAlignment = 1;

    /**
     * Reads a {@code target datalayout} string.
     *
     * @throws InputError if it is malformed or big-endian
     */
    public DataLayout(String text) {
        this.text = text;
        for (String entry : text.split("-", -1)) {
            try {
                read(entry);
            } catch (NumberFormatException | IndexOutOfBoundsException e) {
                throw new InputError("malformed entry '" + entry + "' in the data layout");
            }
        }
        for (int bits = 1; bits < smallIntegerAlignments.length; bits++) {
            smallIntegerAlignments[bits] = integerAlignment(bits);
        }
    }

    private void read(String entry) {
        if (entry.isEmpty()) {
            return;
        }
        String[] fields = entry.substring(1).split(":", -1);
        switch (entry.charAt(0)) {
            case 'E' -> throw new InputError("big-endian data layouts are not supported");
            case 'i' -> integerAlignments.put(Integer.parseInt(fields[0]), bytes(fields[1]));
            case 'f' -> floatAlignments.put(Integer.parseInt(fields[0]), bytes(fields[1]));
            case 'v' -> vectorAlignments.put(Integer.parseInt(fields[0]), bytes(fields[1]));
            case 'a' -> aggregateAlignment = fields[1].equals("0") ? 1 : bytes(fields[1]);
            case 'p' -> {
                int space = fields[0].isEmpty() ? 0 : Integer.parseInt(fields[0]);
                Pointer pointer = new Pointer(8 * bytes(fields[1]), bytes(fields[2]));
                pointers.put(space, pointer);
                if (space == 0) {
                    defaultPointer = pointer;
                }
            }
            default -> {} // Mangling, native widths and the stack alignment are the target's to know.
        }
    }

    private static int bytes(String field) {
        int bits = Integer.parseInt(field);
        if (bits < 8 || Integer.bitCount(bits) != 1) {
            throw new NumberFormatException(field);
        }
        return bits / 8;
    }

    public static long alignTo(long value, long alignment) {
        return (value + alignment - 1) & -alignment;
    }

    public int pointerBits(int addressSpace) {
        return pointer(addressSpace).bits();
    }

    private Pointer pointer(int addressSpace) {
        return addressSpace == 0 ? defaultPointer : pointers.getOrDefault(addressSpace, defaultPointer);
    }

    /** The width of a scalar or a vector, without padding. */
    public long bits(Type type) {
        if (type instanceof IntType integer) {
            return integer.bits();
        }
        if (type instanceof PointerType pointer) {
            return pointerBits(pointer.addressSpace());
        }
        if (type instanceof FloatType real) {
            return real.bits();
        }
        if (type instanceof VectorType vector) {
            return vector.length() * bits(vector.element());
        }
        throw new InputError("the type " + type + " has no size");
    }

    /** How many bytes a store of the type may write. */
    public long storeSize(Type type) {
        if (type instanceof StructType struct) {
            return layout(struct).size;
        }
        if (type instanceof ArrayType array) {
            return array.length() * allocSize(array.element());
        }
        return (bits(type) + 7) / 8;
    }

    /** The distance between neighbours in an array of the type. */
    public long allocSize(Type type) {
        return type instanceof ArrayType ? storeSize(type) : alignTo(storeSize(type), alignment(type));
    }

    /** The alignment that the ABI requires. */
    public int alignment(Type type) {
        if (type instanceof IntType integer) {
            return integer.bits() <= 64 ? smallIntegerAlignments[integer.bits()] : integerAlignment(integer.bits());
        }
        if (type instanceof PointerType pointer) {
            return pointer(pointer.addressSpace()).alignment();
        }
        if (type instanceof StructType struct) {
            return struct.isPacked() ? 1 : Math.max(aggregateAlignment, layout(struct).alignment);
        }
        if (type instanceof ArrayType array) {
            return alignment(array.element());
        }
        int natural = Integer.highestOneBit((int) (2 * storeSize(type) - 1));
        return (type instanceof FloatType ? floatAlignments : vectorAlignments).getOrDefault((int) bits(type), natural);
    }

    private int integerAlignment(int bits) {
        Map.Entry<Integer, Integer> next = integerAlignments.ceilingEntry(bits);
        return (next != null ? next : integerAlignments.lastEntry()).getValue();
    }

    public StructLayout layout(StructType struct) {
        StructLayout known = structs.get(struct);
        if (known != null) {
            return known;
        }
        if (struct.isOpaque()) {
            throw new InputError("the opaque type " + struct + " has no size");
        }
        long[] offsets = new long[struct.members().size()];
        long size = 0;
        int widest = 1;
        for (int i = 0; i < offsets.length; i++) {
            Type member = struct.members().get(i);
            int alignment = struct.isPacked() ? 1 : alignment(member);
            offsets[i] = alignTo(size, alignment);
            size = offsets[i] + allocSize(member);
            widest = Math.max(widest, alignment);
        }
        StructLayout layout = new StructLayout(offsets, alignTo(size, widest), widest);
        structs.put(struct, layout);
        return layout;
    }

    @Override
    public String toString() {
        return text;
    }
}
