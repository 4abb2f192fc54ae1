package dev.jisel.ir.internal;

import dev.jisel.ir.InputError;
import dev.jisel.ir.Limits;
import dev.jisel.ir.PointerType;
import java.nio.charset.StandardCharsets;

/** A cursor over the numbers of one record of bitcode. */
final class Fields {
    final int code;
    /** The offset of the record in the file. */
    final int position;

    private final long[] values;
    private final int end;
    private int at;

    Fields(int code, int position, long[] values, int start, int end) {
        this.code = code;
        this.position = position;
        this.values = values;
        this.at = start;
        this.end = end;
    }

    int left() {
        return end - at;
    }

    long next() {
        if (at == end) {
            throw damaged("a record is too short");
        }
        return values[at++];
    }

    /** A field that writers leave out when it and all after it are 0. */
    long optional() {
        return at == end ? 0 : values[at++];
    }

    boolean flag() {
        return below(2) == 1;
    }

    /** A number that has its sign in the lowest bit. */
    long signed() {
        long value = next();
        return (value & 1) == 0 ? value >>> 1 : value == 1 ? Long.MIN_VALUE : -(value >>> 1);
    }

    int below(int bound) {
        return index(next(), bound);
    }

    int index(long value, int bound) {
        if (value < 0 || value >= bound) {
            throw damaged("the number " + Long.toUnsignedString(value) + " is out of range");
        }
        return (int) value;
    }

    /** The bytes of an alignment that is stored as its logarithm plus one, or 0 for none. */
    long alignment(long stored) {
        return (1L << index(stored, Long.numberOfTrailingZeros(Limits.ALIGNMENT) + 2)) >>> 1;
    }

    PointerType pointer(long space) {
        return space == 0 ? PointerType.PTR : new PointerType(index(space, TypeParser.LARGEST_ADDRESS_SPACE + 1));
    }

    /** A string with one field for each byte. */
    String text(long length) {
        byte[] bytes = new byte[index(length, left() + 1)];
        for (int i = 0; i < bytes.length; i++) {
            bytes[i] = (byte) values[at++];
        }
        return new String(bytes, StandardCharsets.ISO_8859_1);
    }

    String rest() {
        return text(left());
    }

    String zeroTerminated() {
        int length = 0;
        while (length < left() && values[at + length] != 0) {
            length++;
        }
        String text = text(length);
        next();
        return text;
    }

    /** Passes over the bounds of a range of integers. Those of a wide one come after their counts of words. */
    void skipRange(long bits) {
        long words = bits > 64 ? next() : 2;
        long count = (words & 0xFFFF_FFFFL) + (words >>> 32);
        at += index(count, left() + 1);
    }

    /** Refuses fields that a later LLVM has added, unless they have their usual default. */
    void finish() {
        while (at < end) {
            if (values[at++] != 0) {
                throw unknown("field in a record of kind " + code);
            }
        }
    }

    InputError damaged(String what) {
        return Bitstream.damaged(position, what);
    }

    InputError unsupported(String what) {
        return new InputError(position, what + " is not supported");
    }

    InputError unknown(String what) {
        return unknown(position, what);
    }

    static InputError unknown(int position, String what) {
        return new InputError(
                position,
                "the bitcode has an unknown " + what + " at byte " + position
                        + "; it is damaged, or was not written by LLVM 22");
    }
}
