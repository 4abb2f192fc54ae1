package dev.jisel.riscv;

import dev.jisel.codegen.spi.InstrInfo;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.SymbolRef;
import java.util.List;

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
    public boolean predictsIndirectBranches() {
        return true;
    }

    @Override
    public MachineInstr jump(MachineBasicBlock target) {
        return new MachineInstr(rows.get("j"), 0, target);
    }

    @Override
    public PhysReg patchScratch() {
        return RISCVRegisters.SCRATCH;
    }

    @Override
    public List<MachineInstr> patchCall(MachineOperand target) {
        if (target instanceof SymbolRef) {
            return List.of(new MachineInstr(rows.get("call"), 0, target));
        }
        return List.of(
                new MachineInstr(rows.get("li"), 1, patchScratch(), target),
                new MachineInstr(rows.get("call.indirect"), 0, patchScratch()));
    }

    @Override
    public void invertBranch(MachineInstr branch) {
        branch.setDesc(rows.get(RISCVInstructions.branchName((((RISCVRow) branch.desc()).bits >> 12) ^ 1)));
    }
}
