package dev.jisel.legalizer;

import static dev.jisel.mir.Opcode.G_FREEZE;
import static dev.jisel.mir.Opcode.G_IMPLICIT_DEF;
import static dev.jisel.mir.Opcode.G_LOAD;
import static dev.jisel.mir.Opcode.G_UNMERGE_VALUES;

import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;

/** The work that needs to see the function as it came: it removes what is dead and runs the passes that are called for. */
final class Preparation {
    private Preparation() {}

    /** Returns the ids of the vectors that are loaded only to be taken apart. */
    static BitSet run(Rewriter b) {
        List<MachineBasicBlock> blocks = b.function().blocks();
        List<MachineInstr> divisions = new ArrayList<>();
        BitSet vectorLoads = new BitSet();
        boolean undefined = false;
        for (int i = blocks.size() - 1; i >= 0; i--) {
            for (MachineInstr instr = blocks.get(i).last(); instr != null; instr = instr.previous()) {
                Opcode opcode = instr.opcode();
                if (instr.isDead()) {
                    instr.erase();
                } else if (opcode == G_IMPLICIT_DEF || opcode == G_FREEZE) {
                    undefined = true;
                } else if (opcode == G_LOAD && instr.reg(0).type().isVector()) {
                    vectorLoads.set(instr.reg(0).id());
                } else if (DivisionLoops.needsLoop(b.info(), instr)) {
                    divisions.add(instr);
                }
            }
        }
        if (undefined) {
            UndefinedValues.pin(b);
        }
        if (!divisions.isEmpty()) {
            DivisionLoops.expand(b, divisions);
        }
        if (!vectorLoads.isEmpty()) {
            dropThoseUsedWhole(b, vectorLoads);
        }
        return vectorLoads;
    }

    private static void dropThoseUsedWhole(Rewriter b, BitSet vectors) {
        for (MachineBasicBlock block : b.function().blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                if (instr.opcode() != G_UNMERGE_VALUES && b.info().isLegal(instr)) {
                    for (int i = instr.defCount(); i < instr.operandCount(); i++) {
                        if (instr.operand(i) instanceof VReg value) {
                            vectors.clear(value.id());
                        }
                    }
                }
            }
        }
    }
}
