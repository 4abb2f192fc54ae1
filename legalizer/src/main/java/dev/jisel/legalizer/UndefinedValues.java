package dev.jisel.legalizer;

import static dev.jisel.mir.Opcode.G_ANYEXT;
import static dev.jisel.mir.Opcode.G_FREEZE;
import static dev.jisel.mir.Opcode.G_IMPLICIT_DEF;
import static dev.jisel.mir.Opcode.G_LOAD;
import static dev.jisel.mir.Opcode.G_SELECT;
import static dev.jisel.mir.Opcode.G_ZEXT;
import static dev.jisel.mir.Opcode.G_ZEXTLOAD;

import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.VReg;
import java.util.ArrayDeque;
import java.util.BitSet;

/**
 * Turns undefined values into zero where they must be one value: each use of a {@code G_IMPLICIT_DEF} may see another.
 * That holds for all that flows into a {@code G_FREEZE}, which then has nothing left to do, and for the operands of
 * arithmetic and extensions, which a step may read twice.
 */
final class UndefinedValues {
    private final MachineIRBuilder b;
    private final BitSet seen = new BitSet();
    private final ArrayDeque<MachineInstr> work = new ArrayDeque<>();

    private UndefinedValues(MachineIRBuilder b) {
        this.b = b;
    }

    static void pin(MachineIRBuilder b) {
        UndefinedValues values = new UndefinedValues(b);
        values.pinOperands(true);
        values.pinOperands(false);
    }

    private void pinOperands(boolean frozen) {
        for (MachineBasicBlock block : b.function().blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                if (frozen ? instr.opcode() == G_FREEZE : computes(instr)) {
                    reachOperands(instr);
                } else if (!frozen && instr.opcode() == G_SELECT) {
                    reach(instr.reg(1));
                }
            }
        }
        for (MachineInstr instr = work.poll(); instr != null; instr = work.poll()) {
            if (instr.opcode() == G_IMPLICIT_DEF) {
                VReg value = instr.reg(0);
                value.replaceWith(b.before(instr).constant(value.type(), 0));
                instr.erase();
            } else if (frozen || !(instr.isPhi() || instr.opcode() == Opcode.TARGET)) {
                boolean partLoad = instr.opcode() == G_LOAD
                        && 8L * instr.access().bytes() < instr.reg(0).type().bits();
                if (frozen && (partLoad || instr.opcode() == G_ANYEXT)) {
                    instr.setDesc((partLoad ? G_ZEXTLOAD : G_ZEXT).desc());
                }
                reachOperands(instr);
            }
        }
    }

    private void reachOperands(MachineInstr instr) {
        for (int i = instr.defCount(); i < instr.operandCount(); i++) {
            if (instr.operand(i) instanceof VReg value) {
                reach(value);
            }
        }
    }

    private void reach(VReg value) {
        MachineInstr definition = value.definingInstr();
        if (definition != null && definition.operand(0) instanceof VReg first && !seen.get(first.id())) {
            seen.set(first.id());
            work.add(definition);
        }
    }

    /** Whether an instruction does more with its operands than to pass their bits on. */
    private static boolean computes(MachineInstr instr) {
        return switch (instr.opcode()) {
            case G_PHI,
                    G_SELECT,
                    G_STORE,
                    G_ANYEXT,
                    G_TRUNC,
                    G_BITCAST,
                    G_PTRTOINT,
                    G_INTTOPTR,
                    G_MERGE_VALUES,
                    G_UNMERGE_VALUES,
                    G_BUILD_VECTOR,
                    G_CONCAT_VECTORS,
                    G_EXTRACT_VECTOR_ELT,
                    G_INSERT_VECTOR_ELT -> false;
            default -> instr.opcode().isGeneric();
        };
    }
}
