package dev.jisel.x86;

import static dev.jisel.x86.SseInstructions.*;
import static dev.jisel.x86.X86Addresses.inFrame;
import static dev.jisel.x86.X86Addresses.join;
import static dev.jisel.x86.X86Instructions.*;
import static dev.jisel.x86.X86Registers.*;
import static dev.jisel.x86.X86Registers.FP80;
import static dev.jisel.x86.X86Registers.VR256;

import dev.jisel.codegen.spi.InstrInfo;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.SymbolRef;
import java.util.ArrayList;
import java.util.List;

/** Moves, spills and branches. */
final class X86InstrInfo implements InstrInfo {
    @Override
    public MachineInstr move(RegisterClass registerClass, PhysReg to, PhysReg from, int bits) {
        if (registerClass == FP80) {
            return new MachineInstr(X87Transfer.MOVE, 1, to, from);
        }
        return new MachineInstr(
                registerClass == GR64
                        ? MOV_RR.at(bits <= 32 ? 32 : 64)
                        : MOVAPS.at(VR256.contains(to) && VR256.contains(from) ? 256 : 128),
                1,
                to,
                from);
    }

    @Override
    public MachineInstr spill(RegisterClass registerClass, StackObject to, PhysReg from) {
        if (registerClass == FP80) {
            return new MachineInstr(X87Transfer.SPILL, 0, join(inFrame(to, 0), from));
        }
        return new MachineInstr(
                registerClass == GR64
                        ? MOV_MR.at(64)
                        : registerClass == FR64 ? MOVS_MR.at(64) : MOVUPS_MR.at(8 * registerClass.spillBytes()),
                0,
                join(inFrame(to, 0), from));
    }

    @Override
    public MachineInstr reload(RegisterClass registerClass, PhysReg to, StackObject from) {
        if (registerClass == FP80) {
            return new MachineInstr(X87Transfer.RELOAD, 1, join(to, inFrame(from, 0)));
        }
        return new MachineInstr(
                registerClass == GR64
                        ? MOV_RM.at(64)
                        : registerClass == FR64 ? MOVS_RM.at(64) : MOVUPS_RM.at(8 * registerClass.spillBytes()),
                1,
                join(to, inFrame(from, 0)));
    }

    @Override
    public MachineInstr reload(RegisterClass registerClass, PhysReg to, StackObject from, int bits) {
        return registerClass == GR64 && bits <= 32
                ? new MachineInstr(MOV_RM.at(32), 1, join(to, inFrame(from, 0)))
                : reload(registerClass, to, from);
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
        return new MachineInstr(JMP, 0, target);
    }

    @Override
    public void invertBranch(MachineInstr branch) {
        branch.setOperand(1, Imm.of(branch.imm(1) ^ 1));
    }

    @Override
    public boolean canReadFromStack(MachineInstr instr, int operand) {
        return instr.desc() instanceof X86Row row
                && row.memoryForm != null
                && row.memoryForm.fields[operand] == X86Row.MEMORY
                && row.memoryBytes <= instr.reg(operand).registerClass().spillBytes();
    }

    @Override
    public MachineInstr readFromStack(MachineInstr instr, int operand, StackObject slot) {
        return readFrom(instr, operand, inFrame(slot, 0));
    }

    /** The form of an instruction that reads an operand from an address. */
    static MachineInstr readFrom(MachineInstr instr, int operand, MachineOperand[] address) {
        List<MachineOperand> operands = new ArrayList<>(List.of(instr.operands()));
        operands.remove(operand);
        operands.addAll(operand, List.of(address));
        return new MachineInstr(
                ((X86Row) instr.desc()).fromMemory(), instr.defCount(), operands.toArray(new MachineOperand[0]));
    }

    @Override
    public PhysReg patchScratch() {
        return R11;
    }

    @Override
    public List<MachineInstr> patchCall(MachineOperand target) {
        return target instanceof SymbolRef
                ? List.of(new MachineInstr(CALL64, 0, target))
                : List.of(new MachineInstr(MOV64RI, 1, R11, target), new MachineInstr(CALL64R, 0, R11));
    }

    @Override
    public int loopAlignment() {
        return 16;
    }

    @Override
    public void fuse(MachineBasicBlock block) {
        X86Fusion.run(block);
    }

    @Override
    public void peephole(MachineBasicBlock block) {
        X86Peephole.run(block);
    }
}
