package dev.jisel.codegen.internal.emit;

import dev.jisel.codegen.spi.ModuleConventions;
import dev.jisel.ir.ArrayType;
import dev.jisel.ir.Constant;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.InputError;
import dev.jisel.ir.IntType;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.StructType;
import dev.jisel.ir.Type;
import dev.jisel.ir.VectorType;
import dev.jisel.mc.internal.Streamer;
import java.math.BigInteger;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Writes constants in their memory layout. */
final class Initializers {
    private final Streamer out;
    private final ModuleConventions conventions;
    private final References references;
    private final DataLayout layout;

    Initializers(Streamer out, ModuleConventions conventions, References references, DataLayout layout) {
        this.references = references;
        this.conventions = conventions;
        this.out = out;
        this.layout = layout;
    }

    static boolean isZero(Constant constant) {
        if (constant instanceof Constant.Aggregate aggregate) {
            for (Constant element : aggregate.elements()) {
                if (!isZero(element)) {
                    return false;
                }
            }
            return true;
        }
        if (constant instanceof Constant.Bytes text) {
            return text.bytes().replace("\0", "").isEmpty();
        }
        BigInteger bits = bits(constant);
        return bits != null && bits.signum() == 0;
    }

    static boolean hasAddresses(Constant constant) {
        if (constant instanceof Constant.Aggregate aggregate) {
            for (Constant element : aggregate.elements()) {
                if (hasAddresses(element)) {
                    return true;
                }
            }
        }
        return constant instanceof GlobalValue
                || constant instanceof Constant.Expression
                || constant instanceof Constant.BlockAddress;
    }

    /** The size of the characters of a string, which is an array whose only zero is its last element; else 0. */
    static int characterSize(Constant constant) {
        if (constant instanceof Constant.Bytes text) {
            return !text.bytes().isEmpty()
                            && text.bytes().indexOf(0) == text.bytes().length() - 1
                    ? 1
                    : 0;
        }
        if (!(constant.type() instanceof ArrayType array && array.element() instanceof IntType character)
                || (character.bits() != 8 && character.bits() != 16 && character.bits() != 32)) {
            return 0;
        }
        List<Constant> elements =
                constant instanceof Constant.Aggregate aggregate ? aggregate.elements() : List.of(constant);
        boolean string = elements.size() == array.length();
        for (int i = 0; i < elements.size() && string; i++) {
            string = isZero(elements.get(i)) == (i == elements.size() - 1);
        }
        return string ? character.bits() / 8 : 0;
    }

    /** The value of a plain number, and zero for zeros and undefined values of any type; else null. */
    private static @Nullable BigInteger bits(Constant constant) {
        if (constant instanceof Constant.Int integer) {
            return BigInteger.valueOf(integer.value());
        }
        if (constant instanceof Constant.WideInt integer) {
            return integer.value();
        }
        if (constant instanceof Constant.Real real) {
            return real.bits();
        }
        return constant instanceof Constant.Zero || constant instanceof Constant.Undefined ? BigInteger.ZERO : null;
    }

    /** Writes a constant, and zeros after it up to {@code size} bytes. */
    void write(Constant constant, long size) {
        out.zeros(size - writeUnpadded(constant));
    }

    /** Returns the number of bytes written. */
    private long writeUnpadded(Constant constant) {
        Type type = constant.type();
        if (constant instanceof Constant.Zero || constant instanceof Constant.Undefined) {
            return 0;
        }
        if (constant instanceof Constant.Bytes text) {
            out.bytes(text.bytes());
            return text.bytes().length();
        }
        if (constant instanceof Constant.Aggregate aggregate) {
            return writeMembers(aggregate);
        }
        int size = (int) layout.storeSize(type);
        BigInteger bits = bits(constant);
        Address value = bits == null ? Address.of(constant, layout) : null;
        if (value == null || value.isNumber()) {
            writeNumber(
                    low(
                            value != null ? BigInteger.valueOf(value.offset()) : Objects.requireNonNull(bits),
                            layout.bits(type)),
                    size);
        } else if (value.plus() != null && Integer.bitCount(size) == 1 && layout.bits(type) == 8L * size) {
            // A pointer that is wider than any address in the object is that address, zero-extended.
            int width = type instanceof PointerType ? Math.min(size, layout.pointerBits(0) / 8) : size;
            references.note(value.plus());
            references.note(value.minus());
            value.write(out, conventions, width);
            return width;
        } else {
            throw new InputError("an object file cannot hold this address expression as " + type);
        }
        return size;
    }

    private long writeMembers(Constant.Aggregate aggregate) {
        List<Constant> elements = aggregate.elements();
        long size = layout.storeSize(aggregate.type());
        if (aggregate.type() instanceof StructType struct) {
            DataLayout.StructLayout members = layout.layout(struct);
            for (int i = 0; i < elements.size(); i++) {
                write(elements.get(i), (i + 1 < elements.size() ? members.offset(i + 1) : size) - members.offset(i));
            }
        } else if (aggregate.type() instanceof VectorType vector && layout.bits(vector.element()) % 8 != 0) {
            int width = (int) layout.bits(vector.element());
            BigInteger packed = BigInteger.ZERO;
            for (int i = 0; i < elements.size(); i++) {
                BigInteger lane = bits(elements.get(i));
                if (lane == null) {
                    throw new InputError("an object file cannot hold an address in " + vector);
                }
                packed = packed.or(low(lane, width).shiftLeft(i * width));
            }
            writeNumber(packed, (int) size);
        } else {
            for (Constant element : elements) {
                write(element, size / elements.size());
            }
        }
        return size;
    }

    private static BigInteger low(BigInteger value, long bits) {
        return value.signum() >= 0 && value.bitLength() <= bits
                ? value
                : value.mod(BigInteger.ONE.shiftLeft((int) bits));
    }

    void writeNumber(BigInteger value, int size) {
        for (int offset = 0; offset < size; ) {
            int piece = Integer.highestOneBit(Math.min(8, size - offset));
            out.number(value.shiftRight(8 * offset).longValue(), piece);
            offset += piece;
        }
    }
}
