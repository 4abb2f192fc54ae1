package dev.jisel.codegen.internal;

import dev.jisel.codegen.spi.InstrInfo;
import dev.jisel.ir.InputError;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.internal.Edges;

/** Drops the jumps to the next block, and gives a function that has no code left a few bytes. */
final class Fallthrough {
    private Fallthrough() {}

    static void run(MachineFunction function, InstrInfo target, boolean optimize) {
        for (int i = 1; i < function.blocks().size(); i++) {
            MachineBasicBlock block = function.blocks().get(i - 1);
            if (optimize || !onlyJumps(block)) {
                fallThrough(block, function.blocks().get(i), target);
            }
        }
        if (!hasCode(function)) {
            // A function of no bytes would share its address and its place in the unwind index with the next.
            new MachineIRBuilder(function)
                    .at(function.entry(), function.entry().first())
                    .emit(Opcode.NOPS, MachineOperand.Imm.of(4));
        }
    }

    /** Such a block is a statement like {@code break}, at which a debugger can stop only if it keeps its jump. */
    private static boolean onlyJumps(MachineBasicBlock block) {
        MachineInstr jump = block.last();
        MachineInstr before = jump == null ? null : jump.previous();
        return before == null || (block == block.function().entry() && before.position() == InputError.NO_POSITION);
    }

    private static void fallThrough(MachineBasicBlock block, MachineBasicBlock next, InstrInfo target) {
        MachineInstr jump = block.last();
        if (jump == null || !Edges.isJump(jump)) {
            return;
        }
        MachineBasicBlock destination = jump.block(Edges.targetOperand(jump));
        MachineInstr branch = jump.previous();
        int operand = branch == null ? -1 : Edges.targetOperand(branch);
        if (destination == next) {
            jump.erase();
        } else if (branch != null && operand >= 0 && branch.block(operand) == next) {
            target.invertBranch(branch);
            branch.setOperand(operand, destination);
            jump.erase();
        }
    }

    private static boolean hasCode(MachineFunction function) {
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.last(); instr != null; instr = instr.previous()) {
                if (instr.opcode() == Opcode.TARGET
                        || (instr.opcode() == Opcode.INLINEASM
                                && function.frame().has(FrameInfo.Flag.NAKED))) {
                    return true;
                }
            }
        }
        return false;
    }
}
