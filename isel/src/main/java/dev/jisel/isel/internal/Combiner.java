package dev.jisel.isel.internal;

import dev.jisel.legalizer.LegalizerInfo;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.util.Objects;

/** Simplifies generic MIR before it is legalized. */
public final class Combiner {
    private Combiner() {}

    /** A pattern folds a load only into its own user. */
    private static void loadAsInteger(MachineInstr cast) {
        Operation load = cast.reg(1).definedBy(Opcode.G_LOAD);
        if (load != null && cast.reg(1).useCount() == 1 && cast.reg(0).type().isScalar()) {
            cast.erase();
            load.setOperand(0, cast.reg(0));
        }
    }

    public static void run(MachineFunction function, LegalizerInfo legality) {
        MachineIRBuilder builder = new MachineIRBuilder(function);
        Simplifier simplifier = new Simplifier(builder, legality);
        for (MachineBasicBlock block : function.blocks()) {
            TwinPhis.join(block);
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                DivisionPairs.join(instr, builder);
                builder.before(instr);
                VReg simpler = simplifier.simplify(instr);
                if (simpler != null) {
                    instr.reg(0).replaceWith(simpler);
                    instr.erase();
                } else if (instr.opcode() == Opcode.G_BRCOND) {
                    Simplifier.branchOnUninverted(instr, Objects.requireNonNull(instr.next()));
                } else if (instr.opcode() == Opcode.G_PTRTOINT) {
                    loadAsInteger(instr);
                }
            }
        }
    }
}
