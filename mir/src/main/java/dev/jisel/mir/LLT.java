package dev.jisel.mir;

import dev.jisel.ir.DataLayout;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.InputError;
import dev.jisel.ir.IntType;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.Type;
import dev.jisel.ir.VectorType;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** A low-level type: an integer, a float, a pointer, or a vector of those. Types are interned, so compare with ==. */
public final class LLT {
    private static final Map<Long, LLT> INTERNED = new ConcurrentHashMap<>();
    private static final AtomicInteger NEXT_ID = new AtomicInteger();
    private static final @Nullable LLT[] SMALL_SCALARS = new LLT[257];
    /** Saves a look-up, since nearly all pointers of a module are alike. Threads may race to set it. */
    private static @Nullable LLT latestPointer;

    public static final LLT S1 = scalar(1);
    public static final LLT S8 = scalar(8);
    public static final LLT S16 = scalar(16);
    public static final LLT S32 = scalar(32);
    public static final LLT S64 = scalar(64);
    public static final LLT S128 = scalar(128);
    public static final LLT F16 = newFloat(FloatType.HALF);
    public static final LLT BF16 = newFloat(FloatType.BFLOAT);
    public static final LLT F32 = newFloat(FloatType.FLOAT);
    public static final LLT F64 = newFloat(FloatType.DOUBLE);
    public static final LLT F80 = newFloat(FloatType.X86_FP80);
    public static final LLT F128 = newFloat(FloatType.FP128);

    private enum Kind {
        SCALAR,
        FLOAT,
        POINTER,
        VECTOR
    }

    private final Kind kind;
    private final int id = NEXT_ID.getAndIncrement();
    private final int bits;
    private final int addressSpace;
    private final @Nullable FloatType format;
    private final @Nullable LLT element;

    private LLT(Kind kind, int bits, int addressSpace, @Nullable FloatType format, @Nullable LLT element) {
        this.kind = kind;
        this.bits = bits;
        this.addressSpace = addressSpace;
        this.format = format;
        this.element = element;
    }

    private static LLT newFloat(FloatType format) {
        return new LLT(Kind.FLOAT, format.bits(), 0, format, null);
    }

    private static LLT intern(Kind kind, int bits, int addressSpace, @Nullable LLT element) {
        long key = (long) bits << 32 | (long) (element == null ? addressSpace : element.id) << 2 | kind.ordinal();
        LLT known = INTERNED.get(key);
        if (known != null) {
            return known;
        }
        LLT fresh = new LLT(kind, bits, addressSpace, null, element);
        return Objects.requireNonNullElse(INTERNED.putIfAbsent(key, fresh), fresh);
    }

    /** The integer type of this width. */
    public static LLT scalar(int bits) {
        if (bits >= SMALL_SCALARS.length) {
            return intern(Kind.SCALAR, bits, 0, null);
        }
        LLT type = SMALL_SCALARS[bits];
        if (type == null) {
            type = intern(Kind.SCALAR, bits, 0, null);
            SMALL_SCALARS[bits] = type;
        }
        return type;
    }

    public static LLT floating(FloatType format) {
        return switch (format) {
            case HALF -> F16;
            case BFLOAT -> BF16;
            case FLOAT -> F32;
            case DOUBLE -> F64;
            case X86_FP80 -> F80;
            case FP128 -> F128;
        };
    }

    public static LLT pointer(int addressSpace, int bits) {
        LLT latest = latestPointer;
        if (latest == null || latest.addressSpace != addressSpace || latest.bits != bits) {
            latest = intern(Kind.POINTER, bits, addressSpace, null);
            latestPointer = latest;
        }
        return latest;
    }

    /** A vector of at least two elements; for a length of one, the element type itself. */
    public static LLT vector(int length, LLT element) {
        return length == 1 ? element : intern(Kind.VECTOR, Math.multiplyExact(length, element.bits), 0, element);
    }

    /** The low-level type of an IR type that is no aggregate. */
    public static LLT of(Type type, DataLayout layout) {
        if (type instanceof IntType integer) {
            return scalar(integer.bits());
        }
        if (type instanceof PointerType pointer) {
            return pointer(pointer.addressSpace(), layout.pointerBits(pointer.addressSpace()));
        }
        if (type instanceof FloatType format) {
            return floating(format);
        }
        if (type instanceof VectorType vector) {
            return vector(vector.length(), of(vector.element(), layout));
        }
        throw new InputError("values of type " + type + " are not supported");
    }

    /** A small number for tables. It depends on the order of first use, so it must never shape the output. */
    public int id() {
        return id;
    }

    /** Whether this is an integer. */
    public boolean isScalar() {
        return kind == Kind.SCALAR;
    }

    public boolean isFloat() {
        return kind == Kind.FLOAT;
    }

    public boolean isPointer() {
        return kind == Kind.POINTER;
    }

    public boolean isVector() {
        return kind == Kind.VECTOR;
    }

    public int bits() {
        return bits;
    }

    /** The bytes that hold the value in memory. */
    public int bytes() {
        return (bits + 7) >>> 3;
    }

    public int addressSpace() {
        return addressSpace;
    }

    public FloatType format() {
        return Objects.requireNonNull(format, "not a float type");
    }

    /** The element type of a vector, and any other type itself. */
    public LLT element() {
        return element == null ? this : element;
    }

    /** The number of elements, which is 1 for anything but a vector. */
    public int length() {
        return element == null ? 1 : bits / element.bits;
    }

    /** The type of the same length with other elements. */
    public LLT withElement(LLT other) {
        return vector(length(), other);
    }

    /** The integer type with as many bits as the whole of this type. */
    public LLT asScalar() {
        return isScalar() ? this : scalar(bits);
    }

    @Override
    public String toString() {
        return switch (kind) {
            case SCALAR -> "s" + bits;
            case FLOAT -> format == FloatType.BFLOAT ? "bf16" : "f" + bits;
            case POINTER -> "p" + addressSpace;
            case VECTOR -> "<" + length() + " x " + element + ">";
        };
    }
}
