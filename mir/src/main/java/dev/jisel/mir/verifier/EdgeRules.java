package dev.jisel.mir.verifier;

import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.JumpTable;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import java.util.ArrayList;
import java.util.List;

/** Checks that branches, successor lists, predecessor lists and phis describe one graph. */
final class EdgeRules {
    private final Subject subject;
    private final List<MachineBasicBlock> blocks;
    private final boolean framed;
    /** Two sets of block ids. A block is in a set if its entry equals the stamp that the set was begun with. */
    private final int[] listed;

    private final int[] named;
    private int stamp;

    EdgeRules(Subject subject) {
        this.subject = subject;
        this.blocks = subject.function.blocks();
        this.framed = subject.has(MachineFunction.Property.FRAMED);
        this.listed = new int[subject.function.blockIdCount()];
        this.named = new int[listed.length];
    }

    void check() {
        List<List<MachineBasicBlock>> sources = new ArrayList<>();
        for (int i = 0; i < blocks.size(); i++) {
            sources.add(new ArrayList<>(2));
        }
        for (MachineBasicBlock block : blocks) {
            order(block);
            branches(block, list(block, block.successors(), "successor"));
            for (int i = 0; i < block.successors().size(); i++) {
                if (block.weight(i) <= 0) {
                    throw subject.fault(block, "the weight of an edge must be positive");
                }
                sources.get(subject.place(block.successors().get(i))).add(block);
            }
        }
        if (!blocks.get(0).predecessors().isEmpty()) {
            throw subject.fault(blocks.get(0), "the entry block has a predecessor");
        }
        for (MachineBasicBlock block : blocks) {
            int predecessors = list(block, block.predecessors(), "predecessor");
            List<MachineBasicBlock> expected = sources.get(subject.place(block));
            boolean same = expected.size() == block.predecessors().size();
            for (MachineBasicBlock source : expected) {
                same &= listed[source.id()] == predecessors;
            }
            if (!same) {
                throw subject.fault(
                        block,
                        "its predecessors are " + block.predecessors() + ", but it is a successor of " + expected);
            }
            for (MachineInstr phi = block.first(); phi != null && phi.isPhi(); phi = phi.next()) {
                phi(phi, predecessors);
            }
        }
    }

    /** Begins the set {@link #listed} with these blocks, and returns its stamp. */
    private int list(MachineBasicBlock block, List<MachineBasicBlock> neighbours, String role) {
        stamp++;
        for (MachineBasicBlock neighbour : neighbours) {
            if (subject.place(neighbour) < 0) {
                throw subject.fault(block, "its " + role + " " + neighbour + " is not in the function");
            }
            if (listed[neighbour.id()] == stamp) {
                throw subject.fault(block, "its " + role + " " + neighbour + " is listed twice");
            }
            listed[neighbour.id()] = stamp;
        }
        return stamp;
    }

    private void order(MachineBasicBlock block) {
        for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
            MachineInstr next = instr.next();
            if (instr.opcode() == Opcode.G_BRCOND && (next == null || next.opcode() != Opcode.G_BR)) {
                throw subject.fault(instr, "a G_BR must follow it");
            }
            if (next == null) {
                break;
            }
            if (next.isPhi() && !instr.isPhi()) {
                throw subject.fault(next, "phis must come first in a block");
            }
            if (instr.is(Trait.BARRIER) || (instr.is(Trait.TERMINATOR) && !next.is(Trait.TERMINATOR))) {
                throw subject.fault(next, "it follows the terminator " + instr.desc());
            }
        }
    }

    private void branches(MachineBasicBlock block, int successors) {
        boolean indirect = false;
        for (MachineInstr instr = block.firstTerminator(); instr != null; instr = instr.next()) {
            boolean direct = instr.is(Trait.RETURN);
            for (int i = 0; i < instr.operandCount(); i++) {
                if (instr.operand(i) instanceof MachineBasicBlock target) {
                    reach(instr, target, successors);
                    direct = true;
                } else if (instr.operand(i) instanceof JumpTable table) {
                    for (MachineBasicBlock target : table.targets()) {
                        reach(instr, target, successors);
                    }
                    direct = true;
                }
            }
            indirect |= !direct;
        }
        MachineInstr last = block.last();
        if (!block.successors().isEmpty() && (last == null || !last.is(Trait.BARRIER))) {
            int next = subject.place(block) + 1;
            if (!framed) {
                throw subject.fault(block, "it has successors, and falls through before the frame is built");
            }
            if (next == blocks.size() || listed[blocks.get(next).id()] != successors) {
                throw subject.fault(block, "it does not fall through to a successor");
            }
            named[blocks.get(next).id()] = successors;
        }
        for (MachineBasicBlock successor : block.successors()) {
            if (!indirect && named[successor.id()] != successors && successor != block.unwindSuccessor()) {
                throw subject.fault(block, "no branch leads to its successor " + successor);
            }
        }
    }

    private void reach(MachineInstr branch, MachineBasicBlock target, int successors) {
        if (subject.place(target) < 0 || listed[target.id()] != successors) {
            throw subject.fault(branch, target + " is not listed as a successor");
        }
        named[target.id()] = successors;
    }

    private void phi(MachineInstr phi, int predecessors) {
        stamp++;
        for (int i = 2; i < phi.operandCount(); i += 2) {
            MachineBasicBlock from = phi.block(i);
            if (listed[from.id()] != predecessors) {
                throw subject.fault(phi, from + " is not a predecessor");
            }
            if (named[from.id()] == stamp) {
                throw subject.fault(phi, "it has two values for " + from);
            }
            named[from.id()] = stamp;
        }
        for (MachineBasicBlock from : phi.parent().predecessors()) {
            if (named[from.id()] != stamp) {
                throw subject.fault(phi, "it has no value for " + from);
            }
        }
    }
}
