package dev.jisel.legalizer.internal;

import static dev.jisel.mir.LLT.S32;
import static dev.jisel.mir.LLT.S64;
import static dev.jisel.mir.LLT.S8;
import static dev.jisel.mir.Opcode.G_ADD;
import static dev.jisel.mir.Opcode.G_AND;
import static dev.jisel.mir.Opcode.G_BSWAP;
import static dev.jisel.mir.Opcode.G_CTPOP;
import static dev.jisel.mir.Opcode.G_LSHR;
import static dev.jisel.mir.Opcode.G_MUL;
import static dev.jisel.mir.Opcode.G_SHL;
import static dev.jisel.mir.Opcode.G_UREM;
import static dev.jisel.mir.Opcode.G_XOR;
import static dev.jisel.mir.Opcode.G_ZEXT;
import static java.math.BigInteger.ONE;

import dev.jisel.mir.LLT;
import dev.jisel.mir.OperationBuilder;
import dev.jisel.mir.VReg;

/** Counts, reversals and funnel shifts. All but the shifts need a width that is a power of two, and at least 8. */
public final class BitRecipes {
    private BitRecipes() {}

    public static VReg popcount(OperationBuilder b, VReg value, boolean mayMultiply) {
        LLT type = value.type();
        int bits = type.bits();
        VReg sums = b.sub(value, b.and(b.lshr(value, 1), lowHalves(b, type, 1)));
        sums = b.add(b.and(sums, lowHalves(b, type, 2)), b.and(b.lshr(sums, 2), lowHalves(b, type, 2)));
        for (int field = 4; field < bits; field *= 2) {
            if (field == 8 && mayMultiply && bits < 256) {
                return b.lshr(b.mul(sums, b.constant(type, Bits.mask(bits).divide(Bits.mask(8)))), bits - 8);
            }
            sums = b.and(b.add(sums, b.lshr(sums, field)), lowHalves(b, type, field));
        }
        return sums;
    }

    public static VReg leadingZeros(OperationBuilder b, VReg value) {
        VReg smeared = value;
        for (int shift = 1; shift < value.type().bits(); shift *= 2) {
            smeared = b.or(smeared, b.lshr(smeared, shift));
        }
        return b.unary(G_CTPOP, b.not(smeared));
    }

    public static VReg trailingZeros(OperationBuilder b, VReg value) {
        return b.unary(G_CTPOP, b.and(b.not(value), b.binary(G_ADD, value, -1)));
    }

    public static VReg reverseBytes(OperationBuilder b, VReg value) {
        return swapFields(b, value, 8, value.type().bits());
    }

    public static VReg reverseBits(OperationBuilder b, VReg value) {
        return swapFields(b, value.type() == S8 ? value : b.unary(G_BSWAP, value), 1, 8);
    }

    private static VReg swapFields(OperationBuilder b, VReg value, int from, int below) {
        VReg result = value;
        for (int field = from; field < below; field *= 2) {
            if (2 * field == value.type().bits()) {
                return b.or(b.shl(result, field), b.lshr(result, field));
            }
            VReg mask = lowHalves(b, value.type(), field);
            result = b.or(b.shl(b.and(result, mask), field), b.and(b.lshr(result, field), mask));
        }
        return result;
    }

    /** Fields of ones and of zeros in turn, such as 0x55 or 0x33. */
    private static VReg lowHalves(OperationBuilder b, LLT type, int field) {
        return b.constant(
                type, Bits.mask(type.bits()).divide(ONE.shiftLeft(field).add(ONE)));
    }

    /** A funnel shift by an amount below the width. */
    public static VReg funnel(OperationBuilder b, boolean left, VReg high, VReg low, int amount) {
        if (amount == 0) {
            return left ? high : low;
        }
        int up = left ? amount : high.type().element().bits() - amount;
        return b.or(b.shl(high, up), b.lshr(low, high.type().element().bits() - up));
    }

    /** The other operand is shifted in two steps, so that no amount reaches the width. */
    public static VReg funnel(OperationBuilder b, boolean left, VReg high, VReg low, VReg amount) {
        LLT type = high.type();
        int bits = type.element().bits();
        if (bits == 1) {
            return left ? high : low;
        }
        boolean regular = Integer.bitCount(bits) == 1;
        VReg shift = regular ? b.binary(G_AND, amount, bits - 1) : moduloWidth(b, amount);
        VReg rest = regular ? b.binary(G_XOR, shift, bits - 1) : b.sub(b.constant(type, bits - 1), shift);
        return left
                ? b.or(b.binary(G_SHL, high, shift), b.binary(G_LSHR, b.lshr(low, 1), rest))
                : b.or(b.binary(G_SHL, b.shl(high, 1), rest), b.binary(G_LSHR, low, shift));
    }

    /** Sums the 32-bit digits, each times its weight modulo the width, so that one short division is enough. */
    private static VReg moduloWidth(OperationBuilder b, VReg value) {
        LLT type = value.type();
        int bits = type.bits();
        if (bits <= 64) {
            return b.binary(G_UREM, value, bits);
        }
        VReg sum = b.constant(S64, 0);
        long weight = 1;
        long bound = 0;
        for (VReg digit : b.unmerge(S32, b.resize(G_ZEXT, LLT.scalar(32 * Bits.partCount(type, S32)), value))) {
            sum = b.add(sum, b.binary(G_MUL, b.resize(G_ZEXT, S64, digit), weight));
            bound += weight;
            if (bound >= 1L << 31) {
                sum = b.binary(G_UREM, sum, bits);
                bound = 1;
            }
            weight = (weight << 32) % bits;
        }
        return b.resize(G_ZEXT, type, b.binary(G_UREM, sum, bits));
    }
}
