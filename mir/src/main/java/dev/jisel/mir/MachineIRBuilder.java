package dev.jisel.mir;

import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Inserts instructions at a point in a function, each after the one before. */
public class MachineIRBuilder extends CodeBuilder {
    private @Nullable MachineBasicBlock block;
    private @Nullable MachineInstr before;

    public MachineIRBuilder(MachineFunction function) {
        super(function);
    }

    @Override
    public final MachineBasicBlock block() {
        return Objects.requireNonNull(block, "no insertion point");
    }

    @Override
    public final boolean foldsAcrossBlocks() {
        return true;
    }

    /** Inserts in front of an instruction of the block, or at its end if that is null. */
    public final MachineIRBuilder at(MachineBasicBlock block, @Nullable MachineInstr before) {
        this.block = block;
        this.before = before;
        return this;
    }

    @Override
    public final MachineIRBuilder atEnd(MachineBasicBlock block) {
        return at(block, null);
    }

    @Override
    public final MachineIRBuilder beforeBranch(MachineBasicBlock block) {
        return at(block, block.firstTerminator());
    }

    @Override
    public final VReg phi(LLT type) {
        return function().newVReg(type);
    }

    @Override
    public final void completePhi(MachineBasicBlock block, VReg phi, List<VReg> inputs) {
        MachineInstr instr = MachineInstr.phi(Opcode.G_PHI, phi, inputs, block.predecessors());
        instr.setPosition(position());
        block.insert(instr, block.first());
    }

    @Override
    public final MachineInstr insert(
            InstrDesc desc, int defCount, @Nullable MemoryAccess memory, MachineOperand... operands) {
        MachineInstr instr = new MachineInstr(desc, defCount, operands);
        instr.setMemory(memory);
        return insert(instr);
    }

    /** Inserts in front of an instruction, and takes over its source position. */
    public final MachineIRBuilder before(MachineInstr instr) {
        setPosition(instr.position());
        return at(instr.parent(), instr);
    }

    /** Inserts behind an instruction, and takes over its source position. */
    public final MachineIRBuilder after(MachineInstr instr) {
        setPosition(instr.position());
        return at(instr.parent(), instr.next());
    }

    /** Inserts an instruction. Everything that the builder makes passes through here. */
    public MachineInstr insert(MachineInstr instr) {
        instr.setPosition(position());
        block().insert(instr, before);
        return instr;
    }

    @Override
    public final MachineInstr emit(InstrDesc desc, MachineOperand... operands) {
        return insert(new MachineInstr(desc, desc.defCount(), operands));
    }

    @Override
    public final MachineInstr emit(Opcode opcode, MachineOperand... operands) {
        return emit(opcode.desc(), operands);
    }
}
