package dev.jisel.riscv;

import dev.jisel.codegen.spi.InstrInfo;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.StackObject;

/** Moves, spills and branches. */
record RISCVInstrInfo(RISCVInstructions rows, RISCVRegisters registers) implements InstrInfo {
    @Override
    public MachineInstr move(RegisterClass registerClass, PhysReg to, PhysReg from, int bits) {
        if (registerClass == registers.gpr) {
            return new MachineInstr(rows.get("addi"), 1, to, from, Imm.of(0));
        }
        return new MachineInstr(rows.get(registerClass.spillBytes() == 8 ? "fsgnj.d" : "fsgnj.s"), 1, to, from, from);
    }

    @Override
    public MachineInstr spill(RegisterClass registerClass, StackObject to, PhysReg from) {
        return new MachineInstr(
                rows.store(registerClass == registers.fpr, registerClass.spillBytes()), 0, from, to, Imm.of(0));
    }

    @Override
    public MachineInstr reload(RegisterClass registerClass, PhysReg to, StackObject from) {
        return new MachineInstr(
                rows.load(registerClass == registers.fpr, registerClass.spillBytes()), 1, to, from, Imm.of(0));
    }

    @Override
    public MachineInstr jump(MachineBasicBlock target) {
        return new MachineInstr(rows.get("j"), 0, target);
    }

    @Override
    public void invertBranch(MachineInstr branch) {
        branch.setDesc(rows.get(RISCVInstructions.branchName((((RISCVRow) branch.desc()).bits >> 12) ^ 1)));
    }
}
