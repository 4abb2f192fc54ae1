package dev.jisel.legalizer;

import static dev.jisel.ir.Condition.UGE;
import static dev.jisel.ir.Condition.ULT;
import static dev.jisel.mir.LLT.S1;
import static dev.jisel.mir.Opcode.G_ADD;
import static dev.jisel.mir.Opcode.G_ASHR;
import static dev.jisel.mir.Opcode.G_CONSTANT;
import static dev.jisel.mir.Opcode.G_ICMP;
import static dev.jisel.mir.Opcode.G_SELECT;
import static dev.jisel.mir.Opcode.G_SEXT;
import static dev.jisel.mir.Opcode.G_SMULH;
import static dev.jisel.mir.Opcode.G_TRUNC;
import static dev.jisel.mir.Opcode.G_UADDE;
import static dev.jisel.mir.Opcode.G_UADDO;
import static dev.jisel.mir.Opcode.G_ZEXT;
import static java.math.BigInteger.ZERO;

import dev.jisel.ir.Condition;
import dev.jisel.legalizer.internal.Bits;
import dev.jisel.legalizer.internal.WideRecipes;
import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An integer operation on the parts of its operands. */
final class Narrowing {
    /** The code for a product grows with the square of this. */
    private static final int MAX_PRODUCT_PARTS = 512;

    private Narrowing() {}

    /** Null for an operation that is better lowered, after which its parts are narrowed. */
    static VReg @Nullable [] narrow(Rewriter b, Operation instr, int index, LLT part) {
        Opcode opcode = instr.opcode();
        if (index != (opcode == G_ICMP ? 1 : 0) || FloatLowering.handles(opcode)) {
            return null;
        }
        if (instr.memory() != null) {
            return MemoryLowering.narrow(b, instr, part);
        }
        if (IntegerLowering.isDivision(opcode)) {
            return Rewriter.one(Libcalls.call(b, instr));
        }
        LLT type = Objects.requireNonNull(instr.typeAt(index));
        if (opcode == G_CONSTANT) {
            return Rewriter.one(Constants.inParts(b, type, instr.wideImm(1), part));
        }
        if (type.bits() % part.bits() != 0) {
            return Widening.widen(b, instr, index, LLT.scalar(Bits.partCount(type, part) * part.bits()));
        }
        return switch (opcode) {
            case G_ICMP -> Rewriter.one(b.resize(G_ZEXT, instr.reg(0).type(), compare(b, instr, part)));
            case G_CTLZ, G_CTLZ_ZERO_UNDEF, G_CTTZ, G_CTTZ_ZERO_UNDEF, G_CTPOP ->
                Rewriter.one(b.resize(G_ZEXT, type, WideRecipes.count(b, opcode, b.split(part, instr.reg(1)))));
            case G_UADDO, G_USUBO, G_UADDE, G_USUBE -> {
                VReg[] sum = b.split(part, instr.reg(2));
                VReg carryIn = instr.useCount() > 2 ? b.resize(G_TRUNC, S1, instr.reg(4)) : b.constant(S1, 0);
                VReg carry = WideRecipes.accumulate(
                        b, opcode == G_UADDO || opcode == G_UADDE, sum, b.split(part, instr.reg(3)), carryIn);
                yield new VReg[] {
                    b.merge(type, sum), b.resize(G_ZEXT, instr.reg(1).type(), carry)
                };
            }
            default -> {
                VReg[] parts = parts(b, instr, part);
                yield parts == null ? null : Rewriter.one(b.merge(type, parts));
            }
        };
    }

    private static VReg @Nullable [] parts(Rewriter b, Operation instr, LLT part) {
        Opcode opcode = instr.opcode();
        return switch (opcode) {
            case G_AND, G_OR, G_XOR, G_SELECT -> {
                int first = opcode == G_SELECT ? 2 : 1;
                VReg[] left = b.split(part, instr.reg(first));
                VReg[] right = b.split(part, instr.reg(first + 1));
                for (int i = 0; i < left.length; i++) {
                    left[i] = opcode == G_SELECT
                            ? b.select(instr.reg(1), left[i], right[i])
                            : b.binary(opcode, left[i], right[i]);
                }
                yield left;
            }
            case G_ADD, G_SUB -> {
                VReg[] sum = b.split(part, instr.reg(1));
                WideRecipes.accumulate(b, opcode == G_ADD, sum, b.split(part, instr.reg(2)), b.constant(S1, 0));
                yield sum;
            }
            case G_MUL -> multiply(b, instr, part);
            case G_SHL, G_LSHR, G_ASHR -> {
                VReg[] value = b.split(part, instr.reg(1));
                BigInteger amount = b.pieces().constant(instr.reg(2));
                yield amount == null
                        ? WideRecipes.shift(b, opcode, value, b.split(part, instr.reg(2)))
                        : WideRecipes.shift(
                                b,
                                opcode,
                                value,
                                amount.min(BigInteger.valueOf(
                                                instr.reg(0).type().bits()))
                                        .intValue());
            }
            case G_BSWAP, G_BITREVERSE -> {
                VReg[] value = b.split(part, instr.reg(1));
                VReg[] reversed = new VReg[value.length];
                for (int i = 0; i < value.length; i++) {
                    reversed[i] = b.unary(opcode, value[value.length - 1 - i]);
                }
                yield reversed;
            }
            case G_SEXT_INREG -> {
                VReg[] value = b.split(part, instr.reg(1));
                int top = ((int) instr.imm(2) - 1) / part.bits();
                value[top] = b.extendInPlace(G_SEXT, value[top], (int) instr.imm(2) - top * part.bits());
                Arrays.fill(value, top + 1, value.length, b.ashr(value[top], part.bits() - 1));
                yield value;
            }
            default -> null;
        };
    }

    private static VReg[] multiply(Rewriter b, Operation instr, LLT part) {
        VReg[] left = b.split(part, instr.reg(1));
        VReg[] right = b.split(part, instr.reg(2));
        if (left.length > MAX_PRODUCT_PARTS) {
            throw Rewriter.refusal(
                    instr, "products of more than " + MAX_PRODUCT_PARTS * part.bits() + " bits are not supported");
        }
        if (isSignExtendedPart(b, left)
                && isSignExtendedPart(b, right)
                && b.info().has(G_SMULH, part)) {
            return new VReg[] {b.mul(left[0], right[0]), b.binary(G_SMULH, left[0], right[0])};
        }
        return WideRecipes.multiply(b, left, right);
    }

    private static boolean isSignExtendedPart(Rewriter b, VReg[] parts) {
        if (parts.length != 2) {
            return false;
        }
        int top = parts[0].type().bits() - 1;
        Operation fill = parts[1].definedBy(G_ASHR);
        if (fill != null) {
            return fill.reg(1) == parts[0] && KnownBits.amount(fill) == top;
        }
        BigInteger low = b.pieces().constant(parts[0]);
        return low != null
                && (low.testBit(top) ? Bits.mask(top + 1) : ZERO)
                        .equals(b.pieces().constant(parts[1]));
    }

    private static VReg compare(Rewriter b, Operation instr, LLT part) {
        Condition condition = instr.condition(1);
        VReg[] left = b.split(part, instr.reg(2));
        VReg[] right = b.split(part, instr.reg(3));
        BigInteger limit = b.pieces().constant(instr.reg(3));
        int top = left.length - 1;
        // Against a constant whose other parts are all zeros or all ones, the top part may decide alone.
        BigInteger ones = Bits.mask(top * part.bits());
        boolean fromBelow = condition.unsigned() == ULT || condition.unsigned() == UGE;
        if (limit != null && !condition.isEquality() && limit.and(ones).equals(fromBelow ? ZERO : ones)) {
            return b.compare(condition, left[top], right[top]);
        }
        return WideRecipes.compare(b, condition, left, right);
    }
}
