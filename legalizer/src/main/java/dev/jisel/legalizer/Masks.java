package dev.jisel.legalizer;

import static dev.jisel.mir.Opcode.*;

import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Vectors of booleans, as the masks that vector comparisons give: each lane is all zeros or all ones. The booleans are
 * truncations of a mask's lanes, so an operation that is given them can find the mask again. Each method returns null
 * where there is no mask.
 */
final class Masks {
    private Masks() {}

    private static VReg booleans(Rewriter b, VReg mask) {
        VReg[] lanes = b.unmerge(mask.type().element(), mask);
        for (int i = 0; i < lanes.length; i++) {
            VReg source = lanes[i];
            lanes[i] = b.resize(G_TRUNC, LLT.S1, source);
            b.pieces().markAsMaskLane(lanes[i], source);
        }
        return b.merge(mask.type().withElement(LLT.S1), lanes);
    }

    /** The type of the mask lanes behind some booleans. Constants fit any. */
    private static @Nullable LLT laneType(Rewriter b, VReg... vectors) {
        LLT type = null;
        for (VReg vector : vectors) {
            for (VReg lane : b.piecesOf(vector)) {
                VReg source = b.pieces().maskLane(lane);
                if (source != null) {
                    type = type == null ? source.type() : type;
                } else if (b.pieces().constant(lane) == null) {
                    return null;
                }
            }
        }
        return type;
    }

    /** The mask behind booleans that have a {@link #laneType}, with lanes of this type. */
    private static VReg mask(Rewriter b, VReg booleans, LLT lane) {
        LLT own = Objects.requireNonNullElse(laneType(b, booleans), lane);
        VReg[] lanes = b.piecesOf(booleans).clone();
        for (int i = 0; i < lanes.length; i++) {
            BigInteger constant = b.pieces().constant(lanes[i]);
            lanes[i] = constant != null
                    ? b.constant(own, constant.negate())
                    : b.resize(G_SEXT, own, Objects.requireNonNull(b.pieces().maskLane(lanes[i])));
        }
        return b.resize(
                G_SEXT,
                booleans.type().withElement(lane),
                b.merge(booleans.type().withElement(own), lanes));
    }

    static @Nullable VReg compare(Rewriter b, Operation instr) {
        LLT type = instr.reg(2).type();
        LLT lane = type.element().asScalar();
        LLT register = VectorRegisters.choose(
                b.info(),
                type,
                each -> b.info()
                        .has(
                                G_COMPARE_MASK,
                                each.withElement(lane),
                                each,
                                instr.condition(1).ordinal()));
        if (register == null || instr.reg(0).type().element() != LLT.S1) {
            return null;
        }
        VReg[] left = VectorRegisters.split(b, instr.reg(2), register.length());
        VReg[] right = VectorRegisters.split(b, instr.reg(3), register.length());
        Arrays.setAll(
                left, i -> b.build(G_COMPARE_MASK, register.withElement(lane), instr.operand(1), left[i], right[i]));
        return booleans(b, VectorRegisters.join(b, type.withElement(lane), left));
    }

    static @Nullable VReg combine(Rewriter b, Operation instr) {
        Opcode opcode = instr.opcode();
        LLT lane =
                opcode == G_AND || opcode == G_OR || opcode == G_XOR ? laneType(b, instr.reg(1), instr.reg(2)) : null;
        return lane == null
                ? null
                : booleans(b, b.binary(opcode, mask(b, instr.reg(1), lane), mask(b, instr.reg(2), lane)));
    }

    static @Nullable VReg extend(Rewriter b, Operation instr) {
        LLT lane = instr.reg(0).type().element();
        if (b.info().vectorOf(lane) == null || laneType(b, instr.reg(1)) == null) {
            return null;
        }
        VReg mask = mask(b, instr.reg(1), lane);
        return instr.opcode() == G_ZEXT ? b.binary(G_AND, mask, 1) : mask;
    }

    static @Nullable VReg select(Rewriter b, Operation instr) {
        LLT type = instr.reg(0).type();
        LLT lane = type.element().asScalar();
        LLT integers = type.withElement(lane);
        VReg condition = instr.reg(1);
        if (condition.type().element() != LLT.S1) {
            return null;
        }
        if (lane == LLT.S1) {
            return condition.type() != type || laneType(b, condition, instr.reg(2), instr.reg(3)) == null
                    ? null
                    : b.or(b.and(condition, instr.reg(2)), b.and(b.not(condition), instr.reg(3)));
        }
        if (b.info().vectorOf(type.element()) == null
                || b.info().vectorOf(lane) == null
                || (condition.type().isVector() && laneType(b, condition) == null)) {
            return null;
        }
        VReg mask = condition.type().isVector()
                ? mask(b, condition, lane)
                : b.splat(integers, b.resize(G_SEXT, lane, condition));
        return b.reinterpret(
                type,
                b.or(
                        b.and(mask, b.reinterpret(integers, instr.reg(2))),
                        b.and(b.not(mask), b.reinterpret(integers, instr.reg(3)))));
    }

    /** The booleans as the bits of another type. */
    static @Nullable VReg gather(Rewriter b, LLT to, VReg booleans) {
        LLT lane = laneType(b, booleans);
        LLT register = lane == null
                ? null
                : VectorRegisters.choose(
                        b.info(),
                        booleans.type().withElement(lane),
                        each -> b.info().has(G_SIGN_BITS, LLT.S32, each, 0));
        if (lane == null || register == null) {
            return null;
        }
        VReg[] parts = VectorRegisters.split(b, mask(b, booleans, lane), register.length());
        Arrays.setAll(
                parts, i -> b.resize(G_TRUNC, LLT.scalar(register.length()), b.build(G_SIGN_BITS, LLT.S32, parts[i])));
        return b.reinterpret(to, IntegerArtifacts.join(b, to.asScalar(), parts));
    }
}
