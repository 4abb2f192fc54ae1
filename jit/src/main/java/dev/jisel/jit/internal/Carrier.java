package dev.jisel.jit.internal;

import static java.lang.foreign.ValueLayout.ADDRESS;
import static java.lang.foreign.ValueLayout.JAVA_DOUBLE;
import static java.lang.foreign.ValueLayout.JAVA_FLOAT;
import static java.lang.foreign.ValueLayout.JAVA_INT;
import static java.lang.foreign.ValueLayout.JAVA_LONG;

import dev.jisel.ir.Attributes;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.IntType;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.Type;
import java.lang.foreign.MemorySegment;
import java.lang.foreign.ValueLayout;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/** How a value crosses between Java and compiled code. A narrow integer crosses as an int, extended as its IR says. */
enum Carrier {
    VOID(void.class),
    BOOLEAN(boolean.class),
    BYTE(byte.class),
    SHORT(short.class),
    INT(int.class),
    LONG(long.class),
    FLOAT(float.class),
    DOUBLE(double.class),
    POINTER(MemorySegment.class),
    SIGNED_BOOLEAN(boolean.class),
    UNSIGNED_BYTE(byte.class),
    UNSIGNED_SHORT(short.class);

    /** The attributes that leave a value where C has it. */
    private static final long PLAIN =
            Attributes.Flag.SIGNEXT.bit() | Attributes.Flag.ZEROEXT.bit() | Attributes.Flag.SRET.bit();

    final Class<?> java;

    Carrier(Class<?> java) {
        this.java = java;
    }

    static Carrier of(Type type, Attributes attributes) {
        boolean unsigned = attributes.has(Attributes.Flag.ZEROEXT);
        Carrier carrier = switch (type) {
            case IntType(int bits) when bits == 1 -> attributes.has(Attributes.Flag.SIGNEXT) ? SIGNED_BOOLEAN : BOOLEAN;
            case IntType(int bits) when bits == 8 -> unsigned ? UNSIGNED_BYTE : BYTE;
            case IntType(int bits) when bits == 16 -> unsigned ? UNSIGNED_SHORT : SHORT;
            case IntType(int bits) -> bits == 32 ? INT : bits == 64 ? LONG : null;
            case FloatType real -> real == FloatType.FLOAT ? FLOAT : real == FloatType.DOUBLE ? DOUBLE : null;
            case PointerType(int space) -> space < 256 ? POINTER : null;
            default -> type == SpecialType.VOID ? VOID : null;
        };
        if (carrier == null) {
            throw new IllegalArgumentException("Java has no type for " + type);
        }
        long special = attributes.flags() & ~PLAIN;
        if (special != 0) {
            throw new IllegalArgumentException("Java cannot pass a value that is "
                    + Attributes.Flag.values()[Long.numberOfTrailingZeros(special)]
                            .name()
                            .toLowerCase(Locale.ROOT));
        }
        return carrier;
    }

    static Carrier of(Class<?> java) {
        for (Carrier carrier : values()) {
            if (carrier.java == java) {
                return carrier;
            }
        }
        throw new IllegalArgumentException("IR has no type for " + java.getName());
    }

    ValueLayout layout() {
        return switch (this) {
            case LONG -> JAVA_LONG;
            case FLOAT -> JAVA_FLOAT;
            case DOUBLE -> JAVA_DOUBLE;
            case POINTER -> ADDRESS;
            default -> JAVA_INT;
        };
    }

    /** The step from the Java type to an int, or null where a cast is right. */
    @Nullable
    MethodHandle extension() {
        return switch (this) {
            case SIGNED_BOOLEAN -> Handles.find(Carrier.class, "allBits", int.class, java);
            case UNSIGNED_BYTE -> Handles.find(Byte.class, "toUnsignedInt", int.class, java);
            case UNSIGNED_SHORT -> Handles.find(Short.class, "toUnsignedInt", int.class, java);
            default -> null;
        };
    }

    static int allBits(boolean value) {
        return value ? -1 : 0;
    }

    /** The bits of a register that holds a boxed value. */
    long bits(@Nullable Object value) {
        if (!MethodType.methodType(java)
                .wrap()
                .returnType()
                .isAssignableFrom(value == null ? Void.class : value.getClass())) {
            throw new ClassCastException("the result must be of type " + java.getSimpleName() + ", and is "
                    + (value == null ? null : value.getClass().getName()));
        }
        return switch (value) {
            case Boolean truth -> !truth ? 0 : this == SIGNED_BOOLEAN ? -1 : 1;
            case Float real -> Float.floatToRawIntBits(real);
            case Double real -> Double.doubleToRawLongBits(real);
            case Number integer ->
                integer.longValue() & (this == UNSIGNED_BYTE ? 0xFF : this == UNSIGNED_SHORT ? 0xFFFF : -1);
            case MemorySegment pointer -> Signature.address(pointer);
            case null, default -> 0;
        };
    }
}
