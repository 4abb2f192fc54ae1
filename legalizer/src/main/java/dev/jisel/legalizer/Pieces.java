package dev.jisel.legalizer;

import static dev.jisel.mir.Opcode.G_CONSTANT;
import static dev.jisel.mir.Opcode.G_FCONSTANT;
import static java.math.BigInteger.ZERO;

import dev.jisel.legalizer.internal.Bits;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import dev.jisel.mir.internal.debug.MachineDebugInfo;
import java.math.BigInteger;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What stands for each visited value whose type fits no register. Such a value has no definition any more.
 *
 * <ul>
 *   <li>An integer up to a word: one register that is at least as wide.
 *   <li>A wider integer: words, low one first. In both cases the bits above its width are undefined.
 *   <li>A float or a pointer: the integer of the same width, which may have pieces of its own.
 *   <li>A vector: its lanes, which may have pieces of their own.
 * </ul>
 */
final class Pieces {
    private VReg[][] table = new VReg[0][];
    private final Map<VReg, VReg> maskLanes = new HashMap<>();

    private final @Nullable MachineDebugInfo debug;

    Pieces(@Nullable MachineDebugInfo debug) {
        this.debug = debug;
    }

    /** Notes that a boolean is the truncation of a value that is all zeros or all ones. */
    void markAsMaskLane(VReg lane, VReg source) {
        maskLanes.put(lane, source);
    }

    /** The value that such a boolean is the truncation of; null for any other. */
    @Nullable
    VReg maskLane(VReg lane) {
        VReg source = maskLanes.get(lane);
        return source == null ? null : source.resolve();
    }

    /** Records the pieces, and returns the value. */
    VReg define(VReg value, VReg... pieces) {
        if (value.id() >= table.length) {
            table = Arrays.copyOf(table, 2 * value.id() + 16);
        }
        table[value.id()] = pieces;
        if (debug != null) {
            debug.links.split(value, pieces);
        }
        return value;
    }

    VReg @Nullable [] find(VReg value) {
        return value.id() < table.length ? table[value.id()] : null;
    }

    /** The bits of a constant that is no vector, as an unsigned number. */
    @Nullable
    BigInteger constant(VReg value) {
        Operation definition = value.definition();
        if (definition != null) {
            return isConstant(definition)
                    ? definition.wideImm(1).and(Bits.mask(value.type().bits()))
                    : null;
        }
        VReg[] pieces = find(value);
        if (pieces == null || value.type().isVector()) {
            return null;
        }
        for (VReg piece : pieces) {
            if (constant(piece) == null) {
                return null;
            }
        }
        BigInteger bits = ZERO;
        for (int i = pieces.length - 1; i >= 0; i--) {
            bits = bits.shiftLeft(pieces[i].type().bits()).or(Objects.requireNonNull(constant(pieces[i])));
        }
        return bits.and(Bits.mask(value.type().bits()));
    }

    /** The bits of a constant, or those of every lane of a vector in a register. */
    @Nullable
    BigInteger uniformConstant(VReg value) {
        Operation vector = value.definedBy(Opcode.G_BUILD_VECTOR);
        BigInteger bits = constant(vector == null ? value : vector.reg(1));
        for (int i = 2; vector != null && bits != null && i < vector.operandCount(); i++) {
            bits = bits.equals(constant(vector.reg(i))) || vector.reg(i).definedBy(Opcode.G_IMPLICIT_DEF) != null
                    ? bits
                    : null;
        }
        return bits;
    }

    static boolean isConstant(@Nullable Operation instr) {
        return instr != null && (instr.opcode() == G_CONSTANT || instr.opcode() == G_FCONSTANT);
    }
}
