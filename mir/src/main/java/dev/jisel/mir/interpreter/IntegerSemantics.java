package dev.jisel.mir.interpreter;

import static dev.jisel.mir.Opcode.G_CTLZ;
import static dev.jisel.mir.Opcode.G_CTTZ;
import static dev.jisel.mir.Opcode.G_SADDO;
import static dev.jisel.mir.Opcode.G_SMULO;
import static dev.jisel.mir.Opcode.G_SSUBO;
import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import dev.jisel.ir.Condition;
import dev.jisel.mir.Opcode;
import java.math.BigInteger;

/** What the integer operations compute. Operands are unsigned numbers, and the caller wraps the results. */
final class IntegerSemantics {
    private IntegerSemantics() {}

    static BigInteger wrap(BigInteger value, int bits) {
        return value.signum() >= 0 && value.bitLength() <= bits
                ? value
                : value.and(ONE.shiftLeft(bits).subtract(ONE));
    }

    static BigInteger signed(BigInteger value, int bits) {
        return value.testBit(bits - 1) ? value.subtract(ONE.shiftLeft(bits)) : value;
    }

    static BigInteger flag(boolean value) {
        return value ? ONE : ZERO;
    }

    /** The nearest number that a signed or unsigned integer of this width holds. */
    static BigInteger clamp(BigInteger value, int bits, boolean signed) {
        BigInteger end = ONE.shiftLeft(signed ? bits - 1 : bits);
        return value.max(signed ? end.negate() : ZERO).min(end.subtract(ONE));
    }

    static BigInteger unary(Opcode opcode, int bits, BigInteger x, Garbage garbage) {
        return switch (opcode) {
            case G_ABS -> signed(x, bits).abs();
            case G_CTLZ -> BigInteger.valueOf(bits - x.bitLength());
            case G_CTTZ -> BigInteger.valueOf(x.signum() == 0 ? bits : x.getLowestSetBit());
            case G_CTLZ_ZERO_UNDEF -> x.signum() == 0 ? garbage.bits(bits) : unary(G_CTLZ, bits, x, garbage);
            case G_CTTZ_ZERO_UNDEF -> x.signum() == 0 ? garbage.bits(bits) : unary(G_CTTZ, bits, x, garbage);
            case G_CTPOP -> BigInteger.valueOf(x.bitCount());
            case G_BSWAP -> reverse(x, bits, 8);
            case G_BITREVERSE -> reverse(x, bits, 1);
            default -> throw new ExecutionError("cannot interpret " + opcode);
        };
    }

    private static BigInteger reverse(BigInteger value, int bits, int field) {
        BigInteger result = ZERO;
        for (int i = 0; i < bits; i += field) {
            result = result.shiftLeft(field).or(wrap(value.shiftRight(i), field));
        }
        return result;
    }

    static BigInteger binary(Opcode opcode, int bits, BigInteger x, BigInteger y, Garbage garbage) {
        return switch (opcode) {
            case G_ADD, G_PTR_ADD -> x.add(y);
            case G_SUB -> x.subtract(y);
            case G_MUL -> x.multiply(y);
            case G_AND -> x.and(y);
            case G_OR -> x.or(y);
            case G_XOR -> x.xor(y);
            case G_UDIV -> divide(x, y, bits)[0];
            case G_UREM -> divide(x, y, bits)[1];
            case G_SDIV -> divide(signed(x, bits), signed(y, bits), bits)[0];
            case G_SREM -> divide(signed(x, bits), signed(y, bits), bits)[1];
            case G_UMULH -> x.multiply(y).shiftRight(bits);
            case G_SMULH -> signed(x, bits).multiply(signed(y, bits)).shiftRight(bits);
            case G_UMIN -> x.min(y);
            case G_UMAX -> x.max(y);
            case G_SMIN -> signed(x, bits).min(signed(y, bits));
            case G_SMAX -> signed(x, bits).max(signed(y, bits));
            case G_UADDSAT -> clamp(x.add(y), bits, false);
            case G_USUBSAT -> clamp(x.subtract(y), bits, false);
            case G_SADDSAT -> clamp(signed(x, bits).add(signed(y, bits)), bits, true);
            case G_SSUBSAT -> clamp(signed(x, bits).subtract(signed(y, bits)), bits, true);
            case G_ROTL -> funnel(true, bits, x, x, y);
            case G_ROTR -> funnel(false, bits, x, x, y);
            case G_SHL, G_LSHR, G_ASHR, G_USHLSAT, G_SSHLSAT ->
                y.compareTo(BigInteger.valueOf(bits)) >= 0 ? garbage.bits(bits) : shift(opcode, bits, x, y.intValue());
            default -> throw new ExecutionError("cannot interpret " + opcode);
        };
    }

    private static BigInteger[] divide(BigInteger x, BigInteger y, int bits) {
        if (y.signum() == 0) {
            throw new ExecutionError("division by zero");
        }
        if (x.signum() < 0 && y.equals(ONE.negate()) && x.negate().bitLength() == bits) {
            throw new ExecutionError("signed division overflows");
        }
        return x.divideAndRemainder(y);
    }

    private static BigInteger shift(Opcode opcode, int bits, BigInteger x, int amount) {
        return switch (opcode) {
            case G_SHL -> x.shiftLeft(amount);
            case G_LSHR -> x.shiftRight(amount);
            case G_ASHR -> signed(x, bits).shiftRight(amount);
            case G_USHLSAT -> clamp(x.shiftLeft(amount), bits, false);
            default -> clamp(signed(x, bits).shiftLeft(amount), bits, true);
        };
    }

    static BigInteger funnel(boolean left, int bits, BigInteger high, BigInteger low, BigInteger amount) {
        int shift = amount.mod(BigInteger.valueOf(bits)).intValue();
        return high.shiftLeft(bits).or(low).shiftRight(left ? bits - shift : shift);
    }

    /** The result of an operation that reports overflow, and its flag. */
    static BigInteger[] checked(Opcode opcode, int bits, BigInteger left, BigInteger right, BigInteger carry) {
        boolean signed = opcode == G_SADDO || opcode == G_SSUBO || opcode == G_SMULO;
        BigInteger x = signed ? signed(left, bits) : left;
        BigInteger y = signed ? signed(right, bits) : right;
        BigInteger exact = switch (opcode) {
            case G_UADDO, G_SADDO, G_UADDE -> x.add(y).add(carry);
            case G_USUBO, G_SSUBO, G_USUBE -> x.subtract(y).subtract(carry);
            default -> x.multiply(y);
        };
        return new BigInteger[] {exact, flag(!exact.equals(clamp(exact, bits, signed)))};
    }

    static boolean compare(Condition condition, int bits, BigInteger x, BigInteger y) {
        int order = condition.isSigned() ? signed(x, bits).compareTo(signed(y, bits)) : x.compareTo(y);
        return condition.holdsFor(order);
    }

    /** Reads a boolean, which is 0 or 1 whatever its width. */
    static boolean truth(BigInteger value) {
        if (value.bitLength() > 1) {
            throw new ExecutionError("a boolean is " + value);
        }
        return value.signum() != 0;
    }
}
