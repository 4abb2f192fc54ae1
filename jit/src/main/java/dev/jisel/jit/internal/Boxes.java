package dev.jisel.jit.internal;

import dev.jisel.ir.ArrayType;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.IntType;
import dev.jisel.ir.StructType;
import dev.jisel.ir.Type;
import dev.jisel.ir.VectorType;
import java.lang.foreign.MemorySegment;
import java.math.BigInteger;
import java.util.List;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** Turns the bytes of an IR value into a Java object. Places count bits, since the lanes of a vector are packed. */
final class Boxes {
    private final DataLayout layout;
    private final byte[] bytes;

    Boxes(DataLayout layout, byte[] bytes) {
        this.layout = layout;
        this.bytes = bytes;
    }

    Object of(Type type, long at) {
        return switch (type) {
            case StructType struct -> {
                DataLayout.StructLayout members = layout.layout(struct);
                yield list(struct.members().size(), i -> of(struct.members().get(i), at + 8 * members.offset(i)));
            }
            case ArrayType(long length, Type element) ->
                list((int) length, i -> of(element, at + 8L * i * layout.allocSize(element)));
            case VectorType(int length, Type element) -> list(length, i -> of(element, at + i * layout.bits(element)));
            case IntType(int width) ->
                switch (width) {
                    case 1 -> bits(at, 1) != 0;
                    case 8 -> (Object) (byte) bits(at, 8);
                    case 16 -> (Object) (short) bits(at, 16);
                    case 32 -> (Object) (int) bits(at, 32);
                    case 64 -> (Object) bits(at, 64);
                    default ->
                        wide(at, width)
                                .subtract(BigInteger.valueOf(bits(at + width - 1, 1))
                                        .shiftLeft(width));
                };
            case FloatType real ->
                switch (real) {
                    case HALF -> (Object) Float.float16ToFloat((short) bits(at, 16));
                    case BFLOAT -> (Object) Float.intBitsToFloat((int) bits(at, 16) << 16);
                    case FLOAT -> (Object) Float.intBitsToFloat((int) bits(at, 32));
                    case DOUBLE -> (Object) Double.longBitsToDouble(bits(at, 64));
                    case X86_FP80, FP128 -> wide(at, real.bits());
                };
            default -> MemorySegment.ofAddress(bits(at, (int) layout.bits(type)));
        };
    }

    private static List<Object> list(int count, IntFunction<Object> member) {
        return IntStream.range(0, count).mapToObj(member).toList();
    }

    private long bits(long at, int count) {
        long value = 0;
        for (int done = 0; done < count; done += 8 - (int) ((at + done) & 7)) {
            value |= (bytes[(int) ((at + done) >> 3)] & 0xFFL) >> ((at + done) & 7) << done;
        }
        return count == Long.SIZE ? value : value & ((1L << count) - 1);
    }

    private BigInteger wide(long at, int count) {
        byte[] digits = new byte[(count + 7) / 8];
        for (int i = 0; i < digits.length; i++) {
            digits[digits.length - 1 - i] = (byte) bits(at + 8L * i, Math.min(8, count - 8 * i));
        }
        return new BigInteger(1, digits);
    }
}
