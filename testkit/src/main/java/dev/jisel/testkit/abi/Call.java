package dev.jisel.testkit.abi;

import dev.jisel.calllowering.abi.CAbi;
import dev.jisel.calllowering.abi.CType;
import dev.jisel.calllowering.abi.Param;
import dev.jisel.calllowering.abi.Passing;
import dev.jisel.calllowering.abi.Signature;
import dev.jisel.ir.DataLayout;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.List;
import java.util.StringJoiner;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A signature with data for it. Each value has a place in two buffers: its sender loads it from {@code abi_in}, and its
 * receiver stores it in {@code abi_out}. So a call went right if the buffers agree in the significant bits.
 */
final class Call {
    static final int BUFFER_ALIGNMENT = 64;

    /** No byte is zero, and none can make a float a NaN, which a move might change. Their number is prime. */
    private static final int[] BYTES = IntStream.range(1, 256)
            .filter(value -> (value & 0x7c) != 0x7c)
            .limit(241)
            .toArray();

    /**
     * A value in memory.
     *
     * @param zero the bits that must be zero for the value to be valid
     * @param cType its type in C, if it has one
     */
    record Shape(
            int size,
            int alignment,
            BitSet significant,
            BitSet zero,
            @Nullable CType cType) {}

    /** A value of the call: number 0 is the result, and the arguments count from 1. */
    record Value(int number, int offset, Shape shape, Passing passing) {}

    final Signature<?> source;
    final Signature<Param> ir;
    final List<Value> values;
    final byte[] image;
    final byte[] mask;

    private Call(Signature<?> source, Signature<Param> ir, List<Value> values, int size) {
        this.source = source;
        this.ir = ir;
        this.values = values;
        this.image = new byte[size];
        this.mask = new byte[size];
    }

    static Call of(Signature<?> source, Signature<Passing> passing, List<Shape> shapes) {
        List<Value> values = new ArrayList<>();
        int end = 0;
        for (Passing way : passing.values()) {
            Shape shape = shapes.get(values.size());
            int offset = (int) DataLayout.alignTo(end, Math.min(BUFFER_ALIGNMENT, Math.max(8, shape.alignment)));
            values.add(new Value(values.size(), offset, shape, way));
            end = offset + shape.size;
        }
        Call call = new Call(source, CAbi.toIR(passing), values, end + 8);
        Arrays.fill(call.image, (byte) 0x5a);
        int count = 0;
        for (Value value : values) {
            // The first 241 bytes all differ, and after them any two neighbours tell their place.
            for (int i = 0; i < value.shape.size; i++, count++) {
                call.image[value.offset + i] = (byte) BYTES[(count + 1) * (97 + count / BYTES.length) % BYTES.length];
            }
            call.finish(value);
        }
        return call;
    }

    /** Where more bytes can follow in the buffers, at any alignment. */
    int end() {
        return (int) DataLayout.alignTo(image.length, BUFFER_ALIGNMENT);
    }

    /** The same call with more bytes at the {@link #end} of its buffers. */
    Call followedBy(byte[] more) {
        Call longer = new Call(source, ir, values, end() + more.length);
        System.arraycopy(image, 0, longer.image, 0, image.length);
        System.arraycopy(more, 0, longer.image, end(), more.length);
        return longer;
    }

    private void finish(Value value) {
        value.shape.significant.stream().forEach(bit -> set(mask, value, bit));
        value.shape.zero.stream().forEach(bit -> image[value.offset + bit / 8] &= (byte) ~(1 << (bit % 8)));
        // A _Bool is true, and an extended integer has its top bit set, so that the two extensions differ.
        value.shape.zero.stream().filter(bit -> bit % 8 == 1).forEach(bit -> set(image, value, bit - 1));
        if (extended(value) != null) {
            set(image, value, value.shape.significant.length() - 1);
        }
    }

    private static void set(byte[] bytes, Value value, int bit) {
        bytes[value.offset + bit / 8] |= (byte) (1 << (bit % 8));
    }

    /** The value as a {@code signext} or {@code zeroext} integer, or null if it is none. */
    static @Nullable Param extended(Value value) {
        return value.passing.pieces().stream()
                .map(Passing.Piece::param)
                .filter(Param::isExtended)
                .findFirst()
                .orElse(null);
    }

    List<Value> arguments() {
        return values.subList(1, values.size());
    }

    boolean isVariadic(Value value) {
        return value.number > source.named();
    }

    /** Whether a value travels from the callee to the caller in the result registers, or by demotion. */
    static boolean isReturned(Value value) {
        return value.number == 0 && !value.passing.isSret();
    }

    /** The index of an argument's first piece among the IR arguments. */
    int firstPiece(Value argument) {
        return values.subList(0, argument.number).stream()
                .filter(value -> !isReturned(value))
                .mapToInt(value -> value.passing.pieces().size())
                .sum();
    }

    /** The offset in the buffers of the first byte of a value that did not arrive, or -1. */
    int firstWrong(Value value, byte[] received) {
        for (int at = value.offset; at < value.offset + value.shape.size; at++) {
            if (((image[at] ^ received[at]) & mask[at]) != 0) {
                return at;
            }
        }
        return -1;
    }

    /** The significant bytes of a value in a buffer, lowest address first. */
    String hex(Value value, byte[] buffer) {
        StringJoiner text = new StringJoiner(" ");
        for (int at = value.offset; at < value.offset + value.shape.size; at++) {
            text.add(mask[at] == 0 ? "__" : HexFormat.of().toHexDigits((byte) (buffer[at] & mask[at])));
        }
        return text.toString();
    }

    String name(Value value) {
        return (value.number == 0 ? "the result" : "argument " + value.number) + " ("
                + source.values().get(value.number) + ")";
    }
}
