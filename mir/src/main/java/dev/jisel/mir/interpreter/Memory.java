package dev.jisel.mir.interpreter;

import dev.jisel.ir.DataLayout;
import java.math.BigInteger;
import java.util.Map;
import java.util.TreeMap;

/**
 * Little-endian memory, as objects with gaps between them. An access that does not lie within one object is an error.
 */
public final class Memory {
    private static final int GAP = 32;
    private static final int MAX_OBJECT = 1 << 28;

    private final TreeMap<Long, byte[]> objects = new TreeMap<>();
    private final Garbage garbage;

    Memory(Garbage garbage) {
        this.garbage = garbage;
    }

    /** The address of a new object with undefined contents. */
    public long allocate(long size, int alignment) {
        if (size > MAX_OBJECT) {
            throw new ExecutionError("an object of " + size + " bytes is too large");
        }
        Map.Entry<Long, byte[]> last = objects.lastEntry();
        long address = DataLayout.alignTo((last == null ? 0 : last.getKey() + last.getValue().length) + GAP, alignment);
        objects.put(address, garbage.bytes((int) size));
        return address;
    }

    void free(long address) {
        objects.remove(address);
    }

    /** These bytes as an unsigned number. */
    public BigInteger read(long address, int bytes) {
        Map.Entry<Long, byte[]> object = find(address, bytes);
        int start = (int) (address - object.getKey());
        byte[] reversed = new byte[bytes];
        for (int i = 0; i < bytes; i++) {
            reversed[bytes - 1 - i] = object.getValue()[start + i];
        }
        return new BigInteger(1, reversed);
    }

    /** Writes the low bytes of a number. */
    public void write(long address, int bytes, BigInteger value) {
        Map.Entry<Long, byte[]> object = find(address, bytes);
        int start = (int) (address - object.getKey());
        byte[] reversed = IntegerSemantics.wrap(value, 8 * bytes).toByteArray();
        for (int i = 0; i < bytes; i++) {
            object.getValue()[start + i] = i < reversed.length ? reversed[reversed.length - 1 - i] : 0;
        }
    }

    private Map.Entry<Long, byte[]> find(long address, int bytes) {
        Map.Entry<Long, byte[]> object = objects.floorEntry(address);
        if (object == null || address - object.getKey() > object.getValue().length - bytes) {
            throw new ExecutionError(
                    "an access of " + bytes + " bytes at 0x" + Long.toHexString(address) + " is out of bounds");
        }
        return object;
    }
}
