package dev.jisel.aarch64;

import static dev.jisel.aarch64.AArch64Instructions.*;
import static dev.jisel.aarch64.AArch64Registers.*;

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
record AArch64InstrInfo() implements InstrInfo {
    /** A general register is always moved whole, since an {@code s32} may stand for its own zero extension. */
    @Override
    public MachineInstr move(RegisterClass registerClass, PhysReg to, PhysReg from, int bits) {
        if (registerClass == VECTOR) {
            return Neon.get("orr").at(Size.V16B).with(to, from, from);
        }
        return (registerClass == FPR ? FMOV.at(Size.D) : to == SP || from == SP ? MOV_SP : MOV.at(Size.D))
                .with(to, from);
    }

    @Override
    public MachineInstr spill(RegisterClass registerClass, StackObject to, PhysReg from) {
        return access(true, registerClass, from, to);
    }

    @Override
    public MachineInstr reload(RegisterClass registerClass, PhysReg to, StackObject from) {
        return access(false, registerClass, to, from);
    }

    private static MachineInstr access(boolean store, RegisterClass registerClass, PhysReg register, StackObject slot) {
        return Access.of(store, registerClass != GPR)
                .at(Size.ofBytes(registerClass.spillBytes()), 0, false)
                .with(register, slot, Imm.of(0));
    }

    @Override
    public boolean scalesIndexBy(long scale) {
        return scale == 1 || scale == 2 || scale == 4 || scale == 8;
    }

    @Override
    public boolean predictsIndirectBranches() {
        return true;
    }

    @Override
    public MachineInstr jump(MachineBasicBlock target) {
        return BRANCH.with(target);
    }

    @Override
    public void invertBranch(MachineInstr branch) {
        AArch64Row row = (AArch64Row) branch.desc();
        if (row == BRANCH_IF) {
            branch.setOperand(0, Imm.of(branch.imm(0) ^ 1));
        } else {
            branch.setDesc((row.family == CBZ ? CBNZ : row.family == CBNZ ? CBZ : row.family == TBZ ? TBNZ : TBZ)
                    .at(row.size));
        }
    }

    @Override
    public PhysReg patchScratch() {
        return IP0;
    }

    @Override
    public List<MachineInstr> patchCall(MachineOperand target) {
        return target instanceof SymbolRef
                ? List.of(new MachineInstr(Sequence.CALL, 0, target))
                : List.of(new MachineInstr(Sequence.CONSTANT, 1, IP0, target), BLR.with(IP0));
    }
}
