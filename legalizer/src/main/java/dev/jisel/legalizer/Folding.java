package dev.jisel.legalizer;

import static dev.jisel.mir.LLT.S1;
import static dev.jisel.mir.Opcode.G_ADD;
import static dev.jisel.mir.Opcode.G_AND;
import static dev.jisel.mir.Opcode.G_ANYEXT;
import static dev.jisel.mir.Opcode.G_BITCAST;
import static dev.jisel.mir.Opcode.G_BUILD_VECTOR;
import static dev.jisel.mir.Opcode.G_CONSTANT;
import static dev.jisel.mir.Opcode.G_IMPLICIT_DEF;
import static dev.jisel.mir.Opcode.G_INTTOPTR;
import static dev.jisel.mir.Opcode.G_MUL;
import static dev.jisel.mir.Opcode.G_PTRTOINT;
import static dev.jisel.mir.Opcode.G_SEXT;
import static dev.jisel.mir.Opcode.G_SUB;
import static dev.jisel.mir.Opcode.G_TRUNC;
import static dev.jisel.mir.Opcode.G_UADDE;
import static dev.jisel.mir.Opcode.G_UADDO;
import static dev.jisel.mir.Opcode.G_UMULH;
import static dev.jisel.mir.Opcode.G_UNMERGE_VALUES;
import static dev.jisel.mir.Opcode.G_USUBE;
import static dev.jisel.mir.Opcode.G_USUBO;
import static java.math.BigInteger.ONE;
import static java.math.BigInteger.ZERO;

import dev.jisel.ir.Condition;
import dev.jisel.legalizer.internal.Bits;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Simplifies what the steps build, so that they need no cases for constant parts or for casts that cancel. */
final class Folding {
    private Folding() {}

    /** The values that stand for the results, or null if the instruction is to stay. */
    static VReg @Nullable [] fold(Rewriter b, Operation instr) {
        Opcode opcode = instr.opcode();
        if (opcode == G_UNMERGE_VALUES) {
            Operation vector = ((VReg) instr.use(0)).definedBy(G_BUILD_VECTOR);
            return vector != null
                            && vector.useCount() == instr.defCount()
                            && !(b.info().computesOnVectors() && isShuffle(b, vector))
                    ? VectorLowering.uses(vector)
                    : null;
        }
        if (opcode == G_UADDO || opcode == G_USUBO || opcode == G_UADDE || opcode == G_USUBE) {
            return carry(b, instr);
        }
        VReg result = switch (opcode) {
            case G_ADD, G_SUB, G_MUL, G_UMULH, G_AND, G_OR, G_XOR, G_SHL, G_LSHR, G_ASHR -> binary(b, instr);
            case G_ANYEXT, G_ZEXT, G_SEXT, G_TRUNC -> resize(b, instr);
            case G_BITCAST, G_PTRTOINT, G_INTTOPTR -> cast(instr);
            case G_SELECT -> select(b, instr);
            case G_ICMP -> compare(b, instr);
            case G_BUILD_VECTOR -> rebuilt(instr);
            default -> null;
        };
        return result == null ? null : Rewriter.one(result);
    }

    private static @Nullable VReg binary(Rewriter b, Operation instr) {
        Opcode opcode = instr.opcode();
        LLT type = instr.reg(0).type();
        BigInteger left = b.pieces().constant(instr.reg(1));
        BigInteger right = b.pieces().constant(instr.reg(2));
        if (left != null && right != null) {
            BigInteger value = evaluate(opcode, type.bits(), left, right);
            return b.constant(type, value);
        }
        if (left != null && instr.is(InstrDesc.Trait.COMMUTATIVE)) {
            instr.swapOperands(1, 2);
            right = left;
        } else if (ZERO.equals(left) && opcode != G_SUB) {
            return instr.reg(1);
        }
        if (right == null) {
            return null;
        }
        if (right.signum() == 0) {
            return instr.reg(opcode == G_AND || opcode == G_MUL || opcode == G_UMULH ? 2 : 1);
        }
        boolean neutral = opcode == G_MUL ? right.equals(ONE) : opcode == G_AND && right.bitCount() == type.bits();
        return neutral ? instr.reg(1) : null;
    }

    private static BigInteger evaluate(Opcode opcode, int bits, BigInteger left, BigInteger right) {
        int amount = right.bitLength() < 32 ? Math.min(right.intValue(), bits) : bits;
        return switch (opcode) {
            case G_ADD -> left.add(right);
            case G_SUB -> left.subtract(right);
            case G_MUL -> left.multiply(right);
            case G_UMULH -> left.multiply(right).shiftRight(bits);
            case G_AND -> left.and(right);
            case G_OR -> left.or(right);
            case G_XOR -> left.xor(right);
            case G_SHL -> left.shiftLeft(amount);
            case G_LSHR -> left.shiftRight(amount);
            default -> Bits.signed(left, bits).shiftRight(amount);
        };
    }

    private static VReg @Nullable [] carry(Rewriter b, Operation instr) {
        Opcode opcode = instr.opcode();
        LLT flag = instr.reg(1).type();
        if (opcode == G_UADDE || opcode == G_USUBE) {
            return isZero(b, instr.reg(4))
                    ? b.build(
                            opcode == G_UADDE ? G_UADDO : G_USUBO,
                            List.of(instr.reg(0).type(), flag),
                            instr.reg(2),
                            instr.reg(3))
                    : null;
        }
        if (opcode == G_UADDO && isZero(b, instr.reg(2))) {
            instr.swapOperands(2, 3);
        }
        if (isZero(b, instr.reg(3))) {
            return new VReg[] {instr.reg(2), b.constant(flag, 0)};
        }
        return instr.reg(1).useCount() > 0
                ? null
                : new VReg[] {
                    b.binary(opcode == G_UADDO ? G_ADD : G_SUB, instr.reg(2), instr.reg(3)), b.constant(flag, 0)
                };
    }

    private static boolean isZero(Rewriter b, VReg value) {
        return ZERO.equals(b.pieces().constant(value));
    }

    private static @Nullable VReg resize(Rewriter b, Operation instr) {
        Opcode opcode = instr.opcode();
        LLT type = instr.reg(0).type();
        VReg value = instr.reg(1);
        // A constant that the target cannot make is itself lowered to a truncation.
        if (!type.isScalar() || (opcode == G_TRUNC && !b.info().isLegal(G_CONSTANT, type))) {
            return null;
        }
        BigInteger constant = b.pieces().constant(value);
        if (constant != null) {
            boolean signed = opcode == G_SEXT || (opcode == G_ANYEXT && value.type() != S1);
            return b.constant(type, signed ? Bits.signed(constant, value.type().bits()) : constant);
        }
        Operation inner = value.definition();
        if (inner == null) {
            return null;
        }
        boolean loose = opcode == G_TRUNC || opcode == G_ANYEXT;
        return switch (inner.opcode()) {
            case G_IMPLICIT_DEF -> loose ? b.undefined(type) : b.constant(type, 0);
            case G_TRUNC ->
                loose || KnownBits.isExtended(opcode, inner.reg(1), value.type().bits())
                        ? b.resize(opcode, type, inner.reg(1))
                        : null;
            case G_ANYEXT, G_ZEXT, G_SEXT -> {
                // Where the target lacks an extension, it is lowered to the very pair that this would join.
                boolean joins = type.bits() <= inner.reg(1).type().bits()
                        || b.info().has(inner.opcode(), type, inner.reg(1).type(), 0);
                yield joins && (loose || opcode == inner.opcode())
                        ? b.resize(inner.opcode(), type, inner.reg(1))
                        : null;
            }
            default -> null;
        };
    }

    private static @Nullable VReg cast(Operation instr) {
        Operation inner = instr.reg(1).definition();
        boolean isCast = inner != null
                && (inner.opcode() == G_BITCAST || inner.opcode() == G_PTRTOINT || inner.opcode() == G_INTTOPTR);
        return inner != null && isCast && inner.reg(1).type() == instr.reg(0).type() ? inner.reg(1) : null;
    }

    private static @Nullable VReg select(Rewriter b, Operation instr) {
        BigInteger condition = b.pieces().constant(instr.reg(1));
        if (condition != null) {
            return instr.reg(condition.testBit(0) ? 2 : 3);
        }
        BigInteger ifTrue = b.pieces().constant(instr.reg(2));
        return instr.reg(2) == instr.reg(3)
                        || (ifTrue != null && ifTrue.equals(b.pieces().constant(instr.reg(3))))
                ? instr.reg(2)
                : null;
    }

    private static @Nullable VReg compare(Rewriter b, Operation instr) {
        BigInteger left = b.pieces().constant(instr.reg(2));
        BigInteger right = left == null ? null : b.pieces().constant(instr.reg(3));
        if (left == null || right == null) {
            return null;
        }
        Condition condition = instr.condition(1);
        int bits = instr.reg(2).type().bits();
        int order = condition.isSigned()
                ? Bits.signed(left, bits).compareTo(Bits.signed(right, bits))
                : left.compareTo(right);
        return b.constant(instr.reg(0).type(), condition.holdsFor(order) ? 1 : 0);
    }

    /**
     * Whether a register is made of the lanes of others. To look through it could turn two cheap shuffles into a costly
     * one.
     */
    private static boolean isShuffle(Rewriter b, Operation vector) {
        boolean takesLanes = false;
        for (int i = 1; i < vector.operandCount(); i++) {
            VReg lane = vector.reg(i);
            Operation whole = lane.definedBy(G_UNMERGE_VALUES);
            // To join or to halve registers moves no lane within its half.
            takesLanes |= whole != null
                    && !(whole.defCount() < vector.useCount() && whole.reg((i - 1) % whole.defCount()) == lane);
            if (lane.definedBy(G_UNMERGE_VALUES) == null
                    && lane.definedBy(G_IMPLICIT_DEF) == null
                    && b.pieces().constant(lane) == null) {
                return false;
            }
        }
        return takesLanes;
    }

    /** The vector that these lanes were taken from, in this order. */
    private static @Nullable VReg rebuilt(Operation instr) {
        Operation unmerge = instr.reg(1).definedBy(G_UNMERGE_VALUES);
        if (unmerge == null || ((VReg) unmerge.use(0)).type() != instr.reg(0).type()) {
            return null;
        }
        for (int i = 0; i < unmerge.defCount(); i++) {
            if (instr.use(i) != unmerge.reg(i) && instr.reg(1 + i).definedBy(G_IMPLICIT_DEF) == null) {
                return null;
            }
        }
        return (VReg) unmerge.use(0);
    }
}
