package dev.jisel.ir.internal;

import dev.jisel.ir.Constant;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.IntType;
import dev.jisel.ir.Limits;
import dev.jisel.ir.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.util.HexFormat;
import org.jspecify.annotations.Nullable;

/** Turns the text of numbers into exact constants. */
public final class Literals {
    private static final int SMALLEST_CACHED = -128;
    private static final int CACHED = 1024;
    /** Indexed by the logarithm of the width and by the value. A race is harmless, since constants are immutable. */
    private static final Constant.@Nullable Int[] CACHE = new Constant.Int[7 * CACHED];
    /** A decimal digit holds more than three bits. */
    private static final int LONGEST = Limits.INTEGER_BITS / 3;

    private static final int DOUBLE_FRACTION = 52;

    private Literals() {}

    public static Constant integer(IntType type, long value) {
        int bits = type.bits();
        if (bits > 64) {
            return new Constant.WideInt(type, BigInteger.valueOf(value));
        }
        long signed = value << (64 - bits) >> (64 - bits);
        if ((bits & (bits - 1)) != 0 || signed < SMALLEST_CACHED || signed >= SMALLEST_CACHED + CACHED) {
            return new Constant.Int(type, signed);
        }
        int slot = Integer.numberOfTrailingZeros(bits) * CACHED + (int) signed - SMALLEST_CACHED;
        Constant.Int constant = CACHE[slot];
        if (constant == null) {
            constant = new Constant.Int(type, signed);
            CACHE[slot] = constant;
        }
        return constant;
    }

    public static Constant zero(Type type) {
        if (type instanceof IntType integer) {
            return integer(integer, 0);
        }
        return type instanceof FloatType real ? new Constant.Real(real, BigInteger.ZERO) : new Constant.Zero(type);
    }

    /**
     * The current token as an integer, decimal or after {@code u0x} or {@code s0x}. As in LLVM, it wraps to its type.
     */
    static Constant integer(Lexer lexer, IntType type) {
        if (lexer.isSmallInteger() || (lexer.token == Token.INTEGER && type.bits() <= 64)) {
            return integer(type, lexer.integer);
        }
        String text = text(lexer);
        BigInteger value = lexer.token == Token.INTEGER ? new BigInteger(text) : hex(lexer, text.substring(3));
        if (text.charAt(0) == 's' && value.signum() != 0) {
            value = signExtend(value, value.bitLength());
        }
        return type.bits() <= 64
                ? integer(type, value.longValue())
                : new Constant.WideInt(type, signExtend(value, type.bits()));
    }

    public static BigInteger signExtend(BigInteger value, int bits) {
        if (value.bitLength() < bits) {
            return value;
        }
        BigInteger modulus = BigInteger.ONE.shiftLeft(bits);
        BigInteger low = value.and(modulus.subtract(BigInteger.ONE));
        return low.testBit(bits - 1) ? low.subtract(modulus) : low;
    }

    private static String text(Lexer lexer) {
        if (lexer.end - lexer.start > LONGEST) {
            throw lexer.error("this number is past the limit of " + LONGEST + " digits");
        }
        return lexer.text();
    }

    private static BigInteger hex(Lexer lexer, String digits) {
        boolean valid = !digits.isEmpty();
        for (int i = 0; i < digits.length(); i++) {
            valid &= HexFormat.isHexDigit(digits.charAt(i));
        }
        if (!valid) {
            throw lexer.expected("a hexadecimal number");
        }
        return new BigInteger(digits, 16);
    }

    /** The letter after {@code 0x} that marks the bits of the type's own format; float and double have none. */
    static String prefix(FloatType type) {
        return switch (type) {
            case HALF -> "0xH";
            case BFLOAT -> "0xR";
            case X86_FP80 -> "0xK";
            case FP128 -> "0xL";
            case FLOAT, DOUBLE -> "0x";
        };
    }

    /** The current token as a floating-point number. */
    static Constant real(Lexer lexer, FloatType type) {
        String text = text(lexer);
        BigInteger bits;
        if (!text.startsWith("0x")) {
            double value = Double.parseDouble(text);
            bits = type.bits() > 64 && !isExact(text, value)
                    ? null
                    : fromDouble(Double.doubleToRawLongBits(value), type);
        } else if (HexFormat.isHexDigit(text.charAt(2))) {
            BigInteger pattern = hex(lexer, text.substring(2));
            bits = pattern.bitLength() > 64 ? null : fromDouble(pattern.longValue(), type);
        } else {
            bits = ownFormat(lexer, text, type);
        }
        if (bits == null) {
            throw lexer.error(lexer.found() + " is not exactly a value of type " + type);
        }
        return new Constant.Real(type, bits);
    }

    private static boolean isExact(String text, double value) {
        try {
            return new BigDecimal(text).compareTo(new BigDecimal(value)) == 0;
        } catch (NumberFormatException outOfRange) {
            return false;
        }
    }

    private static @Nullable BigInteger ownFormat(Lexer lexer, String text, FloatType type) {
        String digits = text.substring(3);
        int width = type.bits() / 4;
        if (!text.substring(0, 3).equals(prefix(type))
                || digits.length() > width
                || (width > 16 && digits.length() < width)) {
            return null;
        }
        // An fp128 is written with its low half first.
        return hex(lexer, type == FloatType.FP128 ? digits.substring(16) + digits.substring(0, 16) : digits);
    }

    /** The same number in another format, or null if that cannot hold it. A NaN keeps its payload at the top. */
    public static @Nullable BigInteger fromDouble(long bits, FloatType type) {
        int fractionBits = type == FloatType.X86_FP80 ? 63 : type.significandBits();
        int allOnes = (1 << type.exponentBits()) - 1;
        int exponent = (int) (bits >>> DOUBLE_FRACTION) & 0x7FF;
        long significand = bits & ((1L << DOUBLE_FRACTION) - 1);
        int shift = fractionBits - DOUBLE_FRACTION;
        if (exponent == 0x7FF) {
            significand |= 1L << DOUBLE_FRACTION;
            exponent = allOnes;
        } else if (exponent != 0 || significand != 0) {
            int normalize = exponent == 0 ? Long.numberOfLeadingZeros(significand) - 11 : 0;
            significand = significand << normalize | 1L << DOUBLE_FRACTION;
            exponent = Math.max(exponent, 1) - normalize - 1023 + allOnes / 2;
            if (exponent >= allOnes) {
                return null;
            }
            if (exponent < 1) {
                shift -= 1 - exponent;
                exponent = 0;
            }
        }
        if (significand != 0 && Long.numberOfTrailingZeros(significand) < -shift) {
            return null;
        }
        BigInteger stored = BigInteger.valueOf(significand).shiftLeft(shift).clearBit(type.significandBits());
        return BigInteger.valueOf((bits >>> 63) << type.exponentBits() | exponent)
                .shiftLeft(type.significandBits())
                .or(stored);
    }
}
