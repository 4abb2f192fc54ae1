package dev.jisel.codegen.spi;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.OperandInfo;
import dev.jisel.mir.PhysReg;
import java.util.List;
import java.util.Set;

/** A row that the encoder does not know. Once its operands are in their registers, it turns into rows that it does. */
public abstract class PseudoInstruction extends InstrDesc {
    protected PseudoInstruction(String name, List<OperandInfo> operands, Set<Trait> traits, List<PhysReg> clobbers) {
        super(name, operands, traits, clobbers);
    }

    /** Builds what stands for an instruction of this row. It may write only the results and the clobbers. */
    public abstract void expand(MachineInstr instr, MachineIRBuilder builder);
}
