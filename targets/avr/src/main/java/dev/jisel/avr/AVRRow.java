package dev.jisel.avr;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.OperandInfo;
import dev.jisel.mir.PhysReg;
import java.util.List;
import java.util.Set;

/** The row of an instruction: operands, effects, and the one or few forms that give its text and its bits. */
final class AVRRow extends InstrDesc {
    /** Takes forms, to print them or to encode them. */
    interface Code {
        AVRSubtarget subtarget();

        void put(AVRForm form, MachineOperand... fields);
    }

    /** The forms of an instruction whose operands are in their registers. */
    interface Expansion {
        void expand(MachineOperand[] operands, Code code);
    }

    final Expansion expansion;

    AVRRow(String name, List<OperandInfo> operands, Set<Trait> traits, List<PhysReg> clobbers, Expansion expansion) {
        super(name, operands, traits, clobbers);
        this.expansion = expansion;
    }
}
