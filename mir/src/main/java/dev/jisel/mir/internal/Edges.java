package dev.jisel.mir.internal;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.JumpTable;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import java.util.List;
import java.util.Objects;

/** Changes the edges of a function, with the branches that take them. */
public final class Edges {
    /** Where an edge leads from now on. */
    public interface Redirection {
        MachineBasicBlock target(MachineBasicBlock from, MachineBasicBlock to);
    }

    private Edges() {}

    /** Redirects many edges of a function without phis at once, in linear time. */
    public static void redirect(MachineFunction function, Redirection redirection) {
        for (MachineBasicBlock block : function.blocks()) {
            block.predecessors().clear();
        }
        for (MachineBasicBlock block : function.blocks()) {
            MachineBasicBlock[] targets =
                    new MachineBasicBlock[block.successors().size()];
            int[] weights = new int[targets.length];
            for (int i = 0; i < targets.length; i++) {
                targets[i] = redirection.target(block, block.successors().get(i));
                weights[i] = block.weight(i);
            }
            block.successors().clear();
            for (int i = 0; i < targets.length; i++) {
                List<MachineBasicBlock> sources = targets[i].predecessors();
                if (sources.isEmpty() || sources.get(sources.size() - 1) != block) {
                    block.addSuccessor(targets[i], weights[i]);
                }
            }
            for (MachineInstr branch = block.firstTerminator(); branch != null; branch = branch.next()) {
                redirect(branch, redirection);
            }
        }
    }

    private static void redirect(MachineInstr branch, Redirection redirection) {
        for (int i = 0; i < branch.operandCount(); i++) {
            if (branch.operand(i) instanceof MachineBasicBlock target) {
                branch.setOperand(i, redirection.target(branch.parent(), target));
            } else if (branch.operand(i) instanceof JumpTable table) {
                table.targets().replaceAll(target -> redirection.target(branch.parent(), target));
            }
        }
    }

    /** Lets one edge, which plain branches take, lead to a block that is no successor yet. Phis are the caller's to mend. */
    public static void retarget(MachineBasicBlock from, MachineBasicBlock old, MachineBasicBlock other) {
        for (MachineInstr branch = from.firstTerminator(); branch != null; branch = branch.next()) {
            redirect(branch, (source, to) -> to == old ? other : to);
        }
        from.successors().set(from.successors().indexOf(old), other);
        old.predecessors().remove(from);
        other.predecessors().add(from);
        from.function().controlFlowChanged();
    }

    /** Puts a new block with this jump on an edge that plain branches take. The caller gives it a place in the function. */
    public static MachineBasicBlock split(MachineBasicBlock from, MachineBasicBlock to, MachineInstr jump) {
        MachineBasicBlock middle = from.function().newBlock();
        jump.setPosition(Objects.requireNonNull(from.last()).position());
        middle.insert(jump, null);
        retarget(from, to, middle);
        middle.addSuccessor(to, 1);
        for (MachineInstr phi = to.first(); phi != null && phi.isPhi(); phi = phi.next()) {
            for (int i = 2; i < phi.operandCount(); i += 2) {
                if (phi.operand(i) == from) {
                    phi.setOperand(i, middle);
                }
            }
        }
        return middle;
    }

    /** The index of the operand that names the block to which an instruction branches, or -1. */
    public static int targetOperand(MachineInstr instr) {
        for (int i = 0; instr.is(InstrDesc.Trait.TERMINATOR) && i < instr.operandCount(); i++) {
            if (instr.operand(i) instanceof MachineBasicBlock) {
                return i;
            }
        }
        return -1;
    }

    public static boolean isJump(MachineInstr instr) {
        return instr.is(InstrDesc.Trait.BARRIER) && targetOperand(instr) >= 0;
    }
}
