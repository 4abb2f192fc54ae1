package org.example.toy;

import static org.example.toy.ToyInstructions.ADDI;
import static org.example.toy.ToyInstructions.BEQ;
import static org.example.toy.ToyInstructions.BNE;
import static org.example.toy.ToyInstructions.J;
import static org.example.toy.ToyInstructions.LW;
import static org.example.toy.ToyInstructions.SW;
import static org.example.toy.ToyRegisters.SCRATCH;

import dev.jisel.codegen.spi.InstrInfo;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.StackObject;
import java.util.Map;
import java.util.Objects;

/** The instructions that the shared passes make themselves. On a processor with flags, none may change them. */
final class ToyInstrInfo implements InstrInfo {
    @Override
    public MachineInstr move(RegisterClass registerClass, PhysReg to, PhysReg from, int bits) {
        return new MachineInstr(ADDI, 1, to, from, Imm.of(0));
    }

    @Override
    public MachineInstr spill(RegisterClass registerClass, StackObject to, PhysReg from) {
        return new MachineInstr(SW, 0, from, to, Imm.of(0));
    }

    @Override
    public MachineInstr reload(RegisterClass registerClass, PhysReg to, StackObject from) {
        return new MachineInstr(LW, 1, to, from, Imm.of(0));
    }

    @Override
    public MachineInstr jump(MachineBasicBlock target) {
        return new MachineInstr(J, 0, target);
    }

    @Override
    public void invertBranch(MachineInstr branch) {
        branch.setDesc(inverse(branch.desc()));
    }

    static InstrDesc inverse(InstrDesc branch) {
        return Objects.requireNonNull(Map.of(BEQ, BNE, BNE, BEQ).get(branch), "a branch has no inverse");
    }

    @Override
    public PhysReg patchScratch() {
        return SCRATCH;
    }
}
