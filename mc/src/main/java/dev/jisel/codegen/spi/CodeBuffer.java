package dev.jisel.codegen.spi;

import dev.jisel.ir.InputError;
import dev.jisel.mir.Symbol;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Little-endian bytes, with the places that the linker fills in. */
public final class CodeBuffer {
    /** A place for the linker to fill in, by the rule of an ELF relocation type. */
    public record Relocation(long offset, int type, Symbol symbol, long addend) {}

    /** As a relocation's symbol: a label that lies as far from the place itself as the addend says. */
    public static final Symbol NEARBY_LABEL = new Symbol("", Symbol.Reach.LOCAL);

    /** As a relocation's symbol: none, since the relocation only marks its place. */
    public static final Symbol NO_SYMBOL = new Symbol("", Symbol.Reach.WEAK);

    private final List<Relocation> relocations = new ArrayList<>();
    private byte[] bytes = new byte[64];
    private int size;

    public int size() {
        return size;
    }

    public List<Relocation> relocations() {
        return relocations;
    }

    public void put(int value) {
        reserve(1);
        bytes[size++] = (byte) value;
    }

    /** Appends the low {@code count} bytes of a number; at most eight. */
    public void put(long value, int count) {
        reserve(count);
        set(size, value, count);
        size += count;
    }

    public void put(byte[] more) {
        reserve(more.length);
        System.arraycopy(more, 0, bytes, size, more.length);
        size += more.length;
    }

    /** Appends a range of another buffer, without its relocations. */
    public void put(CodeBuffer other, int from, int to) {
        reserve(to - from);
        System.arraycopy(other.bytes, from, bytes, size, to - from);
        size += to - from;
    }

    /** Appends another buffer with its relocations. */
    public void put(CodeBuffer other) {
        for (Relocation moved : other.relocations) {
            relocations.add(new Relocation(size + moved.offset, moved.type, moved.symbol, moved.addend));
        }
        put(other, 0, other.size);
    }

    /** Appends a number as ULEB128. */
    public void putUnsigned(long value) {
        long rest = value;
        for (; rest >>> 7 != 0; rest >>>= 7) {
            put((int) rest | 0x80);
        }
        put((int) rest);
    }

    /** Appends a number as SLEB128. */
    public void putSigned(long value) {
        long rest = value;
        for (; rest < -64 || rest > 63; rest >>= 7) {
            put((int) rest | 0x80);
        }
        put((int) rest & 0x7F);
    }

    public void putZeros(long count) {
        reserve(count);
        size += (int) count;
    }

    public void align(long alignment) {
        putZeros(-size & (alignment - 1));
    }

    /** Overwrites {@code count} bytes. */
    public void set(int offset, long value, int count) {
        for (int i = 0; i < count; i++) {
            bytes[offset + i] = (byte) (value >>> (8 * i));
        }
    }

    /** Adds a relocation for the bytes that come next. */
    public void relocate(int type, Symbol symbol, long addend) {
        relocations.add(new Relocation(size, type, symbol, addend));
    }

    public byte[] toBytes() {
        return Arrays.copyOf(bytes, size);
    }

    private void reserve(long more) {
        if (more > bytes.length - size) {
            if (more > (1 << 30) - size) {
                throw new InputError("an object file of more than 1 GiB is not supported");
            }
            bytes = Arrays.copyOf(bytes, (int) Math.max(size + more, 2L * bytes.length));
        }
    }
}
