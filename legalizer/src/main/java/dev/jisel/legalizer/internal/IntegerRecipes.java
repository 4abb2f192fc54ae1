package dev.jisel.legalizer.internal;

import static dev.jisel.ir.Condition.NE;
import static dev.jisel.ir.Condition.SGT;
import static dev.jisel.ir.Condition.SLT;
import static dev.jisel.ir.Condition.UGT;
import static dev.jisel.ir.Condition.ULT;
import static dev.jisel.mir.LLT.S1;
import static dev.jisel.mir.Opcode.G_ASHR;
import static dev.jisel.mir.Opcode.G_LSHR;
import static dev.jisel.mir.Opcode.G_SADDO;
import static dev.jisel.mir.Opcode.G_SEXT;
import static dev.jisel.mir.Opcode.G_SHL;
import static dev.jisel.mir.Opcode.G_SMULH;
import static dev.jisel.mir.Opcode.G_SSHLSAT;
import static dev.jisel.mir.Opcode.G_SSUBO;
import static dev.jisel.mir.Opcode.G_UADDO;
import static dev.jisel.mir.Opcode.G_UMULH;
import static dev.jisel.mir.Opcode.G_USUBO;
import static dev.jisel.mir.Opcode.G_ZEXT;

import dev.jisel.ir.Condition;
import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.OperationBuilder;
import dev.jisel.mir.VReg;
import java.util.List;

/** Overflow, saturation and high products in plain arithmetic. A pair of results is the value and its s1 flag. */
public final class IntegerRecipes {
    private IntegerRecipes() {}

    public static VReg select(OperationBuilder b, VReg condition, VReg ifTrue, VReg ifFalse) {
        VReg mask = b.negate(b.resize(G_ZEXT, ifTrue.type(), condition));
        return b.xor(ifFalse, b.and(b.xor(ifTrue, ifFalse), mask));
    }

    public static VReg minMax(OperationBuilder b, Opcode opcode, VReg left, VReg right) {
        Condition condition = switch (opcode) {
            case G_SMIN -> SLT;
            case G_SMAX -> SGT;
            case G_UMIN -> ULT;
            default -> UGT;
        };
        return b.select(b.compare(condition, left, right), left, right);
    }

    public static VReg abs(OperationBuilder b, VReg value) {
        VReg sign = signMask(b, value);
        return b.sub(b.xor(value, sign), sign);
    }

    /** {@code G_UADDO}, {@code G_USUBO}, {@code G_SADDO} or {@code G_SSUBO}. */
    public static VReg[] checkedSum(OperationBuilder b, Opcode opcode, VReg left, VReg right) {
        VReg sum = opcode == G_UADDO || opcode == G_SADDO ? b.add(left, right) : b.sub(left, right);
        VReg flag = switch (opcode) {
            case G_UADDO -> b.compare(ULT, sum, left);
            case G_USUBO -> b.compare(ULT, left, right);
            case G_SADDO -> b.compare(SLT, b.and(b.xor(sum, left), b.xor(sum, right)), 0);
            default -> b.compare(SLT, b.and(b.xor(sum, left), b.xor(left, right)), 0);
        };
        return new VReg[] {sum, flag};
    }

    public static VReg[] withCarry(OperationBuilder b, boolean add, VReg left, VReg right, VReg carry) {
        Opcode opcode = add ? G_UADDO : G_USUBO;
        VReg[] first = flagged(b, opcode, left, right);
        VReg[] second = flagged(b, opcode, first[0], b.resize(G_ZEXT, left.type(), carry));
        return new VReg[] {second[0], b.or(first[1], second[1])};
    }

    /** The product and whether it overflows, by the operation for the high half or else at twice the width. */
    public static VReg[] checkedProduct(OperationBuilder b, boolean signed, VReg left, VReg right, boolean byHighHalf) {
        VReg[] halves = byHighHalf
                ? new VReg[] {b.mul(left, right), b.binary(signed ? G_SMULH : G_UMULH, left, right)}
                : doubleProduct(b, signed, left, right);
        return new VReg[] {
            halves[0], b.compare(NE, halves[1], signed ? signMask(b, halves[0]) : b.constant(left.type(), 0))
        };
    }

    public static VReg highByDoubling(OperationBuilder b, boolean signed, VReg left, VReg right) {
        return doubleProduct(b, signed, left, right)[1];
    }

    private static VReg[] doubleProduct(OperationBuilder b, boolean signed, VReg left, VReg right) {
        LLT wide = LLT.scalar(2 * left.type().bits());
        Opcode extension = signed ? G_SEXT : G_ZEXT;
        return b.unmerge(left.type(), b.mul(b.resize(extension, wide, left), b.resize(extension, wide, right)));
    }

    /** The high half of an unsigned product of even width, from four products of half words. */
    public static VReg highByHalves(OperationBuilder b, VReg left, VReg right) {
        int half = left.type().bits() / 2;
        VReg mask = b.constant(left.type(), Bits.mask(half));
        VReg leftLow = b.and(left, mask);
        VReg leftHigh = b.lshr(left, half);
        VReg rightLow = b.and(right, mask);
        VReg rightHigh = b.lshr(right, half);
        VReg first = b.add(b.mul(leftHigh, rightLow), b.lshr(b.mul(leftLow, rightLow), half));
        VReg second = b.add(b.mul(leftLow, rightHigh), b.and(first, mask));
        return b.add(b.add(b.mul(leftHigh, rightHigh), b.lshr(first, half)), b.lshr(second, half));
    }

    /** Read as unsigned, a negative factor adds the other one to the high half. */
    public static VReg signedHigh(OperationBuilder b, VReg left, VReg right) {
        return b.sub(
                b.binary(G_UMULH, left, right),
                b.add(b.and(signMask(b, left), right), b.and(signMask(b, right), left)));
    }

    /** A saturating sum, difference or left shift. A signed one overflows on the side of its left operand. */
    public static VReg saturating(OperationBuilder b, Opcode opcode, VReg left, VReg right) {
        LLT type = left.type();
        VReg[] result = switch (opcode) {
            case G_UADDSAT -> flagged(b, G_UADDO, left, right);
            case G_SADDSAT -> flagged(b, G_SADDO, left, right);
            case G_USUBSAT -> flagged(b, G_USUBO, left, right);
            case G_SSUBSAT -> flagged(b, G_SSUBO, left, right);
            default -> {
                VReg shifted = b.binary(G_SHL, left, right);
                yield new VReg[] {
                    shifted, b.compare(NE, b.binary(opcode == G_SSHLSAT ? G_ASHR : G_LSHR, shifted, right), left)
                };
            }
        };
        VReg limit = switch (opcode) {
            case G_UADDSAT, G_USHLSAT -> b.constant(type, -1);
            case G_USUBSAT -> b.constant(type, 0);
            default -> b.xor(signMask(b, left), b.constant(type, Bits.mask(type.bits() - 1)));
        };
        return b.select(result[1], limit, result[0]);
    }

    private static VReg[] flagged(OperationBuilder b, Opcode opcode, VReg left, VReg right) {
        return b.build(opcode, List.of(left.type(), S1), left, right);
    }

    private static VReg signMask(OperationBuilder b, VReg value) {
        return b.ashr(value, value.type().element().bits() - 1);
    }
}
