package dev.jisel.isel.internal;

import dev.jisel.legalizer.LegalizerInfo;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.VReg;
import java.util.Objects;

/** Simplifies generic MIR before it is legalized. */
public final class Combiner {
    private Combiner() {}

    public static void run(MachineFunction function, LegalizerInfo legality) {
        MachineIRBuilder builder = new MachineIRBuilder(function);
        Simplifier simplifier = new Simplifier(builder, legality);
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                DivisionPairs.join(instr, builder);
                builder.before(instr);
                VReg simpler = simplifier.simplify(instr);
                if (simpler != null) {
                    instr.reg(0).replaceWith(simpler);
                    instr.erase();
                } else if (instr.opcode() == Opcode.G_BRCOND) {
                    Simplifier.branchOnUninverted(instr, Objects.requireNonNull(instr.next()));
                }
            }
        }
    }
}
