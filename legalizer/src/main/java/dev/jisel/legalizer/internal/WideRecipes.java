package dev.jisel.legalizer.internal;

import static dev.jisel.ir.Condition.EQ;
import static dev.jisel.ir.Condition.NE;
import static dev.jisel.ir.Condition.SLT;
import static dev.jisel.ir.Condition.ULE;
import static dev.jisel.ir.Condition.ULT;
import static dev.jisel.mir.LLT.S1;
import static dev.jisel.mir.LLT.S32;
import static dev.jisel.mir.Opcode.G_ADD;
import static dev.jisel.mir.Opcode.G_AND;
import static dev.jisel.mir.Opcode.G_ASHR;
import static dev.jisel.mir.Opcode.G_CTLZ;
import static dev.jisel.mir.Opcode.G_CTLZ_ZERO_UNDEF;
import static dev.jisel.mir.Opcode.G_CTPOP;
import static dev.jisel.mir.Opcode.G_CTTZ;
import static dev.jisel.mir.Opcode.G_CTTZ_ZERO_UNDEF;
import static dev.jisel.mir.Opcode.G_FSHL;
import static dev.jisel.mir.Opcode.G_FSHR;
import static dev.jisel.mir.Opcode.G_SHL;
import static dev.jisel.mir.Opcode.G_UADDE;
import static dev.jisel.mir.Opcode.G_UADDO;
import static dev.jisel.mir.Opcode.G_UMULH;
import static dev.jisel.mir.Opcode.G_USUBE;
import static dev.jisel.mir.Opcode.G_ZEXT;
import static java.math.BigInteger.ONE;

import dev.jisel.ir.Condition;
import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.OperationBuilder;
import dev.jisel.mir.VReg;
import java.util.Arrays;
import java.util.List;

/** Arithmetic on integers that are given as words of one type, low word first. A word's width is a power of two. */
public final class WideRecipes {
    private WideRecipes() {}

    /** Adds to or subtracts from the words of {@code sum} in place, and returns the carry or borrow. */
    public static VReg accumulate(OperationBuilder b, boolean add, VReg[] sum, VReg[] other, VReg carryIn) {
        List<LLT> types = List.of(sum[0].type(), S1);
        VReg carry = carryIn;
        for (int i = 0; i < sum.length; i++) {
            VReg[] step = b.build(add ? G_UADDE : G_USUBE, types, sum[i], other[i], carry);
            sum[i] = step[0];
            carry = step[1];
        }
        return carry;
    }

    /** The low half of the product, row by row. A word's product plus two words always fits two words. */
    public static VReg[] multiply(OperationBuilder b, VReg[] left, VReg[] right) {
        LLT word = left[0].type();
        List<LLT> types = List.of(word, S1);
        int top = left.length - 1;
        VReg[] product = new VReg[left.length];
        Arrays.fill(product, b.constant(word, 0));
        for (int i = 0; i <= top; i++) {
            VReg carry = b.constant(word, 0);
            for (int j = 0; i + j < top; j++) {
                VReg low = b.mul(left[j], right[i]);
                VReg high = b.binary(G_UMULH, left[j], right[i]);
                VReg[] first = b.build(G_UADDO, types, low, product[i + j]);
                VReg[] second = b.build(G_UADDO, types, first[0], carry);
                product[i + j] = second[0];
                carry = b.add(b.add(high, b.resize(G_ZEXT, word, first[1])), b.resize(G_ZEXT, word, second[1]));
            }
            product[top] = b.add(b.add(product[top], carry), b.mul(left[top - i], right[i]));
        }
        return product;
    }

    /** A shift by a known amount. */
    public static VReg[] shift(OperationBuilder b, Opcode opcode, VReg[] value, int amount) {
        LLT word = value[0].type();
        VReg[] moved = moveWords(opcode, value, amount / word.bits(), fill(b, opcode, value));
        int kept = value.length - amount / word.bits();
        if (amount % word.bits() == 0 || kept <= 0) {
            return moved;
        }
        int from = opcode == G_SHL ? value.length - kept : 0;
        VReg bits = b.constant(word, amount % word.bits());
        System.arraycopy(
                shiftBits(b, opcode, Arrays.copyOfRange(moved, from, from + kept), bits), 0, moved, from, kept);
        return moved;
    }

    /** A barrel shifter: within the words first, then by whole words for each further bit of the amount. */
    public static VReg[] shift(OperationBuilder b, Opcode opcode, VReg[] value, VReg[] amount) {
        LLT word = value[0].type();
        int size = word.bits();
        VReg fill = fill(b, opcode, value);
        VReg[] result = shiftBits(b, opcode, value, b.binary(G_AND, amount[0], size - 1));
        for (int words = 1, bit = Integer.numberOfTrailingZeros(size); words < value.length; words *= 2, bit++) {
            VReg taken = b.compare(NE, b.and(amount[bit / size], b.constant(word, ONE.shiftLeft(bit % size))), 0);
            VReg[] moved = moveWords(opcode, result, words, fill);
            for (int i = 0; i < result.length; i++) {
                result[i] = b.select(taken, moved[i], result[i]);
            }
        }
        return result;
    }

    private static VReg fill(OperationBuilder b, Opcode opcode, VReg[] value) {
        VReg top = value[value.length - 1];
        return opcode == G_ASHR ? b.ashr(top, top.type().bits() - 1) : b.constant(top.type(), 0);
    }

    private static VReg[] moveWords(Opcode opcode, VReg[] value, int words, VReg fill) {
        VReg[] moved = new VReg[value.length];
        for (int i = 0; i < moved.length; i++) {
            int from = opcode == G_SHL ? i - words : i + words;
            moved[i] = from >= 0 && from < value.length ? value[from] : fill;
        }
        return moved;
    }

    private static VReg[] shiftBits(OperationBuilder b, Opcode opcode, VReg[] value, VReg bits) {
        VReg[] result = new VReg[value.length];
        int edge = opcode == G_SHL ? 0 : value.length - 1;
        for (int i = 0; i < result.length; i++) {
            if (i == edge) {
                result[i] = b.binary(opcode, value[i], bits);
            } else if (opcode == G_SHL) {
                result[i] = b.build(G_FSHL, bits.type(), value[i], value[i - 1], bits);
            } else {
                result[i] = b.build(G_FSHR, bits.type(), value[i + 1], value[i], bits);
            }
        }
        return result;
    }

    public static VReg compare(OperationBuilder b, Condition condition, VReg[] left, VReg[] right) {
        if (condition.isEquality()) {
            VReg difference = b.xor(left[0], right[0]);
            for (int i = 1; i < left.length; i++) {
                difference = b.or(difference, b.xor(left[i], right[i]));
            }
            return b.compare(condition, difference, 0);
        }
        boolean less = condition.unsigned() == ULT || condition.unsigned() == ULE;
        VReg result = b.compare(condition.unsigned(), left[0], right[0]);
        for (int i = 1; i < left.length; i++) {
            boolean signed = condition.isSigned() && i == left.length - 1;
            Condition strict = signed ? SLT : ULT;
            VReg tie = b.and(b.compare(EQ, left[i], right[i]), result);
            result = b.or(b.compare(less ? strict : strict.swapped(), left[i], right[i]), tie);
        }
        return result;
    }

    /** Leading zeros, trailing zeros or ones, as a word or, if that is too narrow, as an s32. */
    public static VReg count(OperationBuilder b, Opcode opcode, VReg[] value) {
        int size = value[0].type().bits();
        int total = size * value.length;
        LLT type = size >= 32 || total < 1 << size ? value[0].type() : S32;
        boolean leading = opcode == G_CTLZ || opcode == G_CTLZ_ZERO_UNDEF;
        VReg result = b.constant(type, opcode == G_CTPOP ? 0 : total);
        for (int skipped = value.length - 1; skipped >= 0; skipped--) {
            VReg word = value[leading ? value.length - 1 - skipped : skipped];
            if (opcode == G_CTPOP) {
                result = b.add(result, b.resize(G_ZEXT, type, b.unary(G_CTPOP, word)));
            } else {
                VReg within = b.resize(G_ZEXT, type, b.unary(leading ? G_CTLZ_ZERO_UNDEF : G_CTTZ_ZERO_UNDEF, word));
                VReg count = b.binary(G_ADD, within, (long) skipped * size);
                boolean cannotBeZero = skipped == value.length - 1 && opcode != G_CTLZ && opcode != G_CTTZ;
                result = cannotBeZero ? count : b.select(b.compare(NE, word, 0), count, result);
            }
        }
        return result;
    }
}
