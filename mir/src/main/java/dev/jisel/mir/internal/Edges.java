package dev.jisel.mir.internal;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.JumpTable;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import java.util.List;

/** Redirects many edges of a function without phis at once, in linear time. */
public final class Edges {
    /** Where an edge leads from now on. */
    public interface Redirection {
        MachineBasicBlock target(MachineBasicBlock from, MachineBasicBlock to);
    }

    private Edges() {}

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
