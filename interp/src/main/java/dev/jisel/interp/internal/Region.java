package dev.jisel.interp.internal;

import dev.jisel.ir.Value;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.BitSet;
import java.util.Collections;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.IntFunction;
import org.jspecify.annotations.Nullable;

/** One allocated object, or the address of a function or a block. New bytes are unknown. */
public final class Region {
    private final String name;
    private final int alignment;
    private final @Nullable Value origin;
    private final byte[] data;
    private final byte[] known;
    private final BitSet poison = new BitSet();
    /** The addresses that are stored whole, by their offsets. */
    private final TreeMap<Integer, Scalar> addresses = new TreeMap<>();

    private boolean alive = true;
    private boolean writable = true;
    private boolean sealed;
    private int extent;

    /** With {@link #pointers}: the bytes that have been read or written. */
    private final BitSet used = new BitSet();

    private @Nullable IntFunction<Scalar> pointers;

    Region(String name, int size, int alignment, @Nullable Value origin) {
        this.name = name;
        this.alignment = alignment;
        this.origin = origin;
        this.data = new byte[size];
        this.known = new byte[size];
    }

    public int size() {
        return data.length;
    }

    public int alignment() {
        return alignment;
    }

    /** The global, the block address or the {@code alloca} that this is the memory of; null for any other. */
    public @Nullable Value origin() {
        return origin;
    }

    public boolean isAlive() {
        return alive;
    }

    /** Starts or ends the lifetime. Either way the contents are lost. */
    public void setAlive(boolean alive) {
        this.alive = alive;
        forget(0, size());
    }

    public boolean isWritable() {
        return writable;
    }

    /** Makes this stand for memory whose layout only the target knows. */
    void seal() {
        sealed = true;
    }

    boolean isSealed() {
        return sealed;
    }

    void protect() {
        writable = false;
    }

    /**
     * Gives the region made-up contents.
     *
     * @param pointers gives the pointer at an offset, if the first use of its bytes is to load one
     */
    public void invent(byte[] contents, @Nullable IntFunction<Scalar> pointers) {
        System.arraycopy(contents, 0, data, 0, size());
        Arrays.fill(known, (byte) -1);
        this.pointers = pointers;
    }

    /** The offset after the last byte that has been read or written. */
    public int extent() {
        return extent;
    }

    private void use(int offset, int count) {
        extent = Math.max(extent, offset + count);
        if (pointers != null) {
            used.set(offset, offset + count);
        }
    }

    void expectPointer(int offset, int count) {
        if (pointers != null && used.get(offset, offset + count).isEmpty()) {
            write(offset, pointers.apply(offset));
        }
    }

    /** The first bytes, with 0 for each unknown bit. */
    public byte[] bytes(int count) {
        byte[] bytes = new byte[count];
        for (int i = 0; i < count; i++) {
            bytes[i] = (byte) (data[i] & known[i]);
        }
        return bytes;
    }

    /** The addresses that are stored whole, by their offsets. */
    public SortedMap<Integer, Scalar> addresses() {
        return Collections.unmodifiableSortedMap(addresses);
    }

    /** The first offset at which a compiled program may not have these bytes; -1 if there is none. */
    public int mismatch(byte[] seen) {
        for (int i = 0; i < seen.length; i++) {
            if (((seen[i] ^ data[i]) & known[i]) != 0) {
                return i;
            }
        }
        return -1;
    }

    /** The bytes from an offset on, as one little-endian value. */
    public Scalar read(int offset, int count) {
        use(offset, count);
        Scalar address = addresses.get(offset);
        if (address != null && address.width() == 8 * count) {
            return address;
        }
        if (!poison.get(offset, offset + count).isEmpty()) {
            return Scalar.poison(8 * count);
        }
        return Scalar.partly(
                8 * count,
                number(data, offset, count),
                number(known, offset, count).not());
    }

    private static BigInteger number(byte[] bytes, int offset, int count) {
        byte[] reversed = new byte[count];
        for (int i = 0; i < count; i++) {
            reversed[count - 1 - i] = bytes[offset + i];
        }
        return new BigInteger(1, reversed);
    }

    /** Writes a value. If it ends within a byte, the rest of that is unknown. */
    public void write(int offset, Scalar value) {
        int count = (value.width() + 7) / 8;
        forget(offset, count);
        Scalar number = value.numeric();
        BigInteger determined = Scalar.mask(value.width()).andNot(number.unknown());
        for (int i = 0; i < count; i++) {
            data[offset + i] = number.bits().shiftRight(8 * i).byteValue();
            known[offset + i] = determined.shiftRight(8 * i).byteValue();
        }
        poison.set(offset, offset + count, value.poison());
        if (value.base() != null) {
            addresses.put(offset, value);
        }
    }

    /** Makes bytes unknown. */
    public void forget(int offset, int count) {
        use(offset, count);
        Arrays.fill(known, offset, offset + count, (byte) 0);
        poison.clear(offset, offset + count);
        Map.Entry<Integer, Scalar> before = addresses.lowerEntry(offset);
        boolean cut = count > 0
                && before != null
                && before.getKey() + before.getValue().width() / 8 > offset;
        addresses
                .subMap(before != null && cut ? before.getKey() : offset, offset + count)
                .clear();
    }

    /** Writes one byte many times. */
    public void fill(int offset, int count, Scalar value) {
        forget(offset, count);
        Arrays.fill(data, offset, offset + count, value.bits().byteValue());
        Arrays.fill(known, offset, offset + count, value.unknown().not().byteValue());
        poison.set(offset, offset + count, value.poison());
    }

    /** Copies bytes with all that is known of them. The two ranges may overlap. */
    public void copy(int offset, Region from, int start, int count) {
        from.use(start, count);
        byte[] bytes = Arrays.copyOfRange(from.data, start, start + count);
        byte[] determined = Arrays.copyOfRange(from.known, start, start + count);
        BitSet poisoned = from.poison.get(start, start + count);
        Map<Integer, Scalar> moved = new HashMap<>(from.addresses.subMap(start, start + count));
        forget(offset, count);
        System.arraycopy(bytes, 0, data, offset, count);
        System.arraycopy(determined, 0, known, offset, count);
        poisoned.stream().forEach(at -> poison.set(offset + at));
        moved.forEach((at, address) -> {
            if (at + address.width() / 8 <= start + count) {
                addresses.put(at - start + offset, address);
            }
        });
    }

    @Override
    public String toString() {
        return name;
    }
}
