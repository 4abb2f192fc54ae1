package dev.jisel.x86;

import static dev.jisel.x86.X86Registers.YMM;

import dev.jisel.codegen.spi.MachinePass;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.mir.CallEffects;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.PhysReg;
import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.List;

/**
 * Code without VEX runs slowly while the upper half of any YMM register is in use. This pass clears those halves in front of each call
 * and each return that a 256-bit instruction can reach, unless it passes such a register. It also gives VEX to what has been added since
 * selection.
 */
final class UpperHalves implements MachinePass {
    @Override
    public String name() {
        return "x86-clear-upper";
    }

    @Override
    public void run(MachineFunction function, TargetMachine machine) {
        new VexForms().run(function, machine);
        if (function.convention() != null && function.convention().preserved().contains(YMM.get(0))) {
            return;
        }
        BitSet entered = new BitSet();
        ArrayDeque<MachineBasicBlock> work = new ArrayDeque<>(function.blocks());
        for (MachineBasicBlock block = work.poll(); block != null; block = work.poll()) {
            for (MachineBasicBlock next :
                    walk(block, entered.get(block.id()), false) ? block.successors() : List.<MachineBasicBlock>of()) {
                if (!entered.get(next.id())) {
                    entered.set(next.id());
                    work.add(next);
                }
            }
        }
        for (MachineBasicBlock block : function.blocks()) {
            walk(block, entered.get(block.id()), true);
        }
    }

    /** Returns whether upper halves are in use at the block's end. */
    private static boolean walk(MachineBasicBlock block, boolean atStart, boolean change) {
        boolean used = atStart;
        for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
            boolean leaves = (instr.is(Trait.CALL) && !instr.is(Trait.SITE)) || instr.is(Trait.RETURN);
            if (instr.desc() == LaterInstructions.VZEROUPPER || instr.desc() == LaterInstructions.VZEROALL) {
                used = false;
            } else if (leaves && !names(instr, instr.defCount(), instr.operandCount()) && !keepsUpperHalves(instr)) {
                if (used && change) {
                    new MachineIRBuilder(block.function()).before(instr).emit(LaterInstructions.VZEROUPPER);
                }
                used = names(instr, 0, instr.defCount());
            } else {
                used |= (instr.desc() instanceof X86Row row && row.code.vex() == 256)
                        || names(instr, 0, instr.operandCount());
            }
        }
        return used;
    }

    private static boolean names(MachineInstr instr, int from, int to) {
        for (int i = from; i < to; i++) {
            if (instr.operand(i) instanceof PhysReg register && register == YMM.get(register.encoding())) {
                return true;
            }
        }
        return false;
    }

    private static boolean keepsUpperHalves(MachineInstr call) {
        CallEffects effects = call.callEffects();
        return effects != null
                && effects.clobbers() != null
                && effects.clobbers().preserved().contains(YMM.get(0));
    }
}
