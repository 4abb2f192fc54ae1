package dev.jisel.codegen.internal;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Computes the constants of each innermost loop without calls once, in front of it. This costs no spill: where
 * registers run out, the allocator computes a constant again.
 */
public final class ConstantHoisting {
    /** More than this many would not stay in registers anyway. */
    private static final int MOST = 16;

    private ConstantHoisting() {}

    public static void run(Loops loops) {
        Map<Loops.Loop, List<MachineBasicBlock>> bodies = new LinkedHashMap<>();
        for (MachineBasicBlock block : loops.order()) {
            Loops.Loop loop = loops.loop(block);
            if (loop != null) {
                bodies.computeIfAbsent(loop, key -> new ArrayList<>()).add(block);
            }
        }
        for (List<MachineBasicBlock> body : bodies.values()) {
            MachineBasicBlock entry = onlyEntry(body, loops);
            if (entry != null && !makesCalls(body)) {
                hoist(body, entry, loops);
            }
        }
    }

    /** The one block outside that leads to these, if there is just one such edge. An inner loop's exit is another. */
    private static @Nullable MachineBasicBlock onlyEntry(List<MachineBasicBlock> body, Loops loops) {
        MachineBasicBlock entry = null;
        for (MachineBasicBlock block : body) {
            for (MachineBasicBlock predecessor : block.predecessors()) {
                if (loops.loop(predecessor) != loops.loop(block)) {
                    if (entry != null || predecessor.unwindSuccessor() != null) {
                        return null;
                    }
                    entry = predecessor;
                }
            }
        }
        return entry;
    }

    private static boolean makesCalls(List<MachineBasicBlock> body) {
        for (MachineBasicBlock block : body) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                if (instr.is(InstrDesc.Trait.CALL)) {
                    return true;
                }
            }
        }
        return false;
    }

    private static void hoist(List<MachineBasicBlock> body, MachineBasicBlock entry, Loops loops) {
        List<MachineInstr> hoisted = new ArrayList<>();
        for (MachineBasicBlock block : body) {
            for (MachineInstr user = block.firstNonPhi();
                    user != null && loops.frequency(block) > loops.frequency(entry);
                    user = user.next()) {
                for (int i = user.defCount(); i < user.operandCount() && user.opcode() == Opcode.TARGET; i++) {
                    MachineInstr constant = user.operand(i) instanceof VReg value
                                    && user.info(i).tiedTo() < 0
                            ? value.definingInstr()
                            : null;
                    VReg copy = constant != null
                                    && constant.is(InstrDesc.Trait.REMATERIALIZABLE)
                                    && constant.parent() == block
                            ? copyOf(constant, hoisted, entry)
                            : null;
                    if (constant != null && copy != null) {
                        user.setOperand(i, copy);
                        if (constant.isDead()) {
                            constant.erase();
                        }
                    }
                }
            }
        }
    }

    private static @Nullable VReg copyOf(MachineInstr constant, List<MachineInstr> hoisted, MachineBasicBlock entry) {
        VReg value = constant.reg(0);
        for (MachineInstr known : hoisted) {
            if (known.hasSameUses(constant) && known.reg(0).registerClass() == value.registerClass()) {
                return known.reg(0);
            }
        }
        if (hoisted.size() == MOST) {
            return null;
        }
        MachineOperand[] operands = constant.operands();
        operands[0] = entry.function().newVReg(value.registerClass());
        MachineInstr copy = new MachineInstr(constant.desc(), 1, operands);
        copy.setPosition(constant.position());
        entry.insert(copy, entry.firstTerminator());
        hoisted.add(copy);
        return copy.reg(0);
    }
}
