package dev.jisel.codegen.internal;

import dev.jisel.codegen.spi.PseudoInstruction;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;

/** Replaces each {@link PseudoInstruction}, whose operands have their registers now, by rows that the encoder knows. */
final class PseudoExpansion {
    private PseudoExpansion() {}

    static void run(MachineFunction function) {
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                if (instr.desc() instanceof PseudoInstruction pseudo) {
                    MachineInstr above = instr.previous();
                    pseudo.expand(instr, new MachineIRBuilder(function).before(instr));
                    for (MachineInstr built = instr.previous();
                            built != null && built != above;
                            built = built.previous()) {
                        built.inheritCallEffects(instr);
                    }
                    instr.erase();
                }
            }
        }
    }
}
