package dev.jisel.legalizer;

import static dev.jisel.ir.Condition.NE;
import static dev.jisel.ir.Condition.SLT;
import static dev.jisel.mir.LLT.S1;
import static dev.jisel.mir.LLT.S32;
import static dev.jisel.mir.Opcode.G_ABS;
import static dev.jisel.mir.Opcode.G_ADD;
import static dev.jisel.mir.Opcode.G_PHI;
import static dev.jisel.mir.Opcode.G_SDIV;
import static dev.jisel.mir.Opcode.G_SREM;
import static dev.jisel.mir.Opcode.G_TRUNC;
import static dev.jisel.mir.Opcode.G_UDIV;
import static dev.jisel.mir.Opcode.G_USUBO;
import static dev.jisel.mir.Opcode.G_ZEXT;

import dev.jisel.ir.DataLayout;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.VReg;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** Expands the divisions that are too wide for libgcc into loops. Nothing else in the legalizer adds blocks. */
final class DivisionLoops {
    private DivisionLoops() {}

    static boolean needsLoop(LegalizerInfo info, MachineInstr instr) {
        if (!IntegerLowering.isDivision(instr.opcode())) {
            return false;
        }
        LLT type = instr.reg(0).type();
        return type.element().bits() > info.widestLibcall()
                && !info.has(instr.opcode(), type)
                && !info.has(instr.opcode(), type.element());
    }

    /** The divisions come last one first, so that no instruction is moved twice. */
    static void expand(Rewriter b, List<MachineInstr> divisions) {
        Map<MachineBasicBlock, ArrayDeque<MachineBasicBlock>> added = new HashMap<>();
        for (MachineInstr division : divisions) {
            ArrayDeque<MachineBasicBlock> followers =
                    added.computeIfAbsent(division.parent(), block -> new ArrayDeque<>());
            MachineInstr start = division.previous();
            MachineBasicBlock block = division.parent();
            if (division.reg(0).type().isVector()) {
                b.before(division);
                division.reg(0).replaceWith(VectorLowering.split(b, division, 1)[0]);
                division.erase();
            }
            for (MachineInstr instr = division.isErased() ? division.previous() : division;
                    instr != null && instr != start; ) {
                MachineInstr previous = instr.previous();
                if (IntegerLowering.isDivision(instr.opcode())) {
                    expand(b, instr, block, followers);
                }
                instr = previous;
            }
        }
        List<MachineBasicBlock> blocks = b.function().blocks();
        List<MachineBasicBlock> old = new ArrayList<>(blocks);
        blocks.clear();
        for (MachineBasicBlock block : old) {
            blocks.add(block);
            if (added.containsKey(block)) {
                blocks.addAll(added.get(block));
            }
        }
    }

    private static void expand(
            Rewriter b, MachineInstr division, MachineBasicBlock head, ArrayDeque<MachineBasicBlock> followers) {
        MachineFunction function = b.function();
        MachineBasicBlock loop = function.newBlock();
        MachineBasicBlock tail = splitAfter(division);
        followers.addFirst(tail);
        followers.addFirst(loop);
        Opcode opcode = division.opcode();
        boolean signed = opcode == G_SDIV || opcode == G_SREM;
        VReg left = division.reg(1);
        VReg right = division.reg(2);
        int bits = (int) DataLayout.alignTo(left.type().bits(), b.info().word().bits());
        LLT type = LLT.scalar(bits);
        division.erase();

        b.atEnd(head).setPosition(division.position());
        VReg dividend = b.resize(G_ZEXT, type, signed ? b.unary(G_ABS, left) : left);
        VReg divisor = b.resize(G_ZEXT, type, signed ? b.unary(G_ABS, right) : right);
        VReg zero = b.constant(type, 0);
        VReg steps = b.constant(S32, bits);
        b.branch(loop);

        // Each round moves a bit of the dividend into the remainder, and a bit of the quotient into its place.
        // The remainder is at most the bits moved so far, so doubling it never overflows.
        b.atEnd(loop);
        MachineInstr shifted = phi(b, dividend, head);
        MachineInstr rest = phi(b, zero, head);
        MachineInstr count = phi(b, steps, head);
        VReg doubled = b.or(b.shl(rest.reg(0), 1), b.lshr(shifted.reg(0), bits - 1));
        VReg[] trial = b.build(G_USUBO, List.of(type, S1), doubled, divisor);
        VReg remainder = b.select(trial[1], doubled, trial[0]);
        VReg quotient = b.or(b.shl(shifted.reg(0), 1), b.resize(G_ZEXT, type, b.not(trial[1])));
        VReg fewer = b.binary(G_ADD, count.reg(0), -1);
        shifted.setOperand(3, quotient);
        rest.setOperand(3, remainder);
        count.setOperand(3, fewer);
        b.branch(b.compare(NE, fewer, 0), loop, bits, tail, 1);

        b.at(tail, tail.first());
        VReg result = b.resize(G_TRUNC, left.type(), opcode == G_SDIV || opcode == G_UDIV ? quotient : remainder);
        if (signed) {
            result =
                    b.select(b.compare(SLT, opcode == G_SDIV ? b.xor(left, right) : left, 0), b.negate(result), result);
        }
        division.reg(0).replaceWith(result);
    }

    private static MachineInstr phi(Rewriter b, VReg first, MachineBasicBlock head) {
        return b.emit(G_PHI, b.function().newVReg(first.type()), first, head, first, b.block());
    }

    /** Moves what follows an instruction to a new block, with the edges that leave its own. */
    private static MachineBasicBlock splitAfter(MachineInstr last) {
        MachineBasicBlock head = last.parent();
        MachineBasicBlock tail = head.function().newBlock();
        for (MachineInstr moved = last.next(); moved != null; moved = last.next()) {
            moved.erase();
            tail.insert(moved, null);
        }
        for (int i = 0; i < head.successors().size(); i++) {
            MachineBasicBlock successor = head.successors().get(i);
            tail.addSuccessor(successor, head.weight(i));
            for (MachineInstr phi = successor.first(); phi != null && phi.isPhi(); phi = phi.next()) {
                for (int j = 2; j < phi.operandCount(); j += 2) {
                    if (phi.operand(j) == head) {
                        phi.setOperand(j, tail);
                    }
                }
            }
        }
        head.clearSuccessors();
        return tail;
    }
}
