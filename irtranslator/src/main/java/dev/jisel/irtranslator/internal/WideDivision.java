package dev.jisel.irtranslator.internal;

import static dev.jisel.mir.Opcode.*;

import dev.jisel.ir.Condition;
import dev.jisel.ir.DataLayout;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.VReg;
import java.util.List;

/** Expands the divisions that are too wide for libgcc into loops. */
final class WideDivision {
    private WideDivision() {}

    /** Builds a quotient or a remainder, and may go on in a new block. */
    static VReg build(CodeBuilder b, Opcode opcode, VReg left, VReg right) {
        LLT lane = left.type().element();
        if (lane.bits() <= Math.max(Long.SIZE, 2 * b.function().pointerType().bits())) {
            return b.binary(opcode, left, right);
        }
        VReg[] lanes = b.unmerge(lane, left);
        VReg[] divisors = b.unmerge(lane, right);
        for (int i = 0; i < lanes.length; i++) {
            lanes[i] = loop(b, opcode, lanes[i], divisors[i]);
        }
        return b.merge(left.type(), lanes);
    }

    private static VReg loop(CodeBuilder b, Opcode opcode, VReg left, VReg right) {
        boolean signed = opcode == G_SDIV || opcode == G_SREM;
        int bits = (int) DataLayout.alignTo(
                left.type().bits(), b.function().pointerType().bits());
        LLT type = LLT.scalar(bits);
        VReg dividend = b.resize(G_ZEXT, type, signed ? b.unary(G_ABS, left) : left);
        VReg divisor = b.resize(G_ZEXT, type, signed ? b.unary(G_ABS, right) : right);
        VReg zero = b.constant(type, 0);
        VReg steps = b.constant(LLT.S32, bits);
        MachineBasicBlock loop = b.function().newBlock();
        MachineBasicBlock done = b.function().newBlock();
        b.branch(loop);

        // Each round moves a bit of the dividend into the remainder, and a bit of the quotient into its place.
        // The remainder is at most the bits moved so far, so doubling it never overflows.
        b.enter(loop);
        VReg shifted = b.phi(type);
        VReg rest = b.phi(type);
        VReg count = b.phi(LLT.S32);
        VReg doubled = b.or(b.shl(rest, 1), b.lshr(shifted, bits - 1));
        VReg[] trial = b.build(G_USUBO, List.of(type, LLT.S1), doubled, divisor);
        VReg remainder = b.select(trial[1], doubled, trial[0]);
        VReg quotient = b.or(b.shl(shifted, 1), b.resize(G_ZEXT, type, b.not(trial[1])));
        VReg fewer = b.binary(G_ADD, count, -1);
        b.branch(b.compare(Condition.NE, fewer, 0), loop, bits, done, 1);
        b.completePhi(loop, shifted, List.of(dividend, quotient));
        b.completePhi(loop, rest, List.of(zero, remainder));
        b.completePhi(loop, count, List.of(steps, fewer));

        b.enter(done);
        VReg result = b.resize(G_TRUNC, left.type(), opcode == G_SDIV || opcode == G_UDIV ? quotient : remainder);
        return signed
                ? b.select(
                        b.compare(Condition.SLT, opcode == G_SDIV ? b.xor(left, right) : left, 0),
                        b.negate(result),
                        result)
                : result;
    }
}
