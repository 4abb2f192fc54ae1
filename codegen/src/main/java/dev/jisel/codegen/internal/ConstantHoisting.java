package dev.jisel.codegen.internal;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.SymbolRef;
import dev.jisel.mir.VReg;
import dev.jisel.mir.analysis.BlockFrequencies;
import dev.jisel.mir.analysis.MachineLoops;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Computes the constants of each innermost loop without calls once, in front of it, and other addresses once between
 * two calls of a block. This costs no spill: where registers run out, the allocator computes a constant again.
 */
final class ConstantHoisting {
    /** More than this many would not stay in registers anyway. */
    private static final int MOST = 16;

    private ConstantHoisting() {}

    static void run(MachineFunction function) {
        MachineLoops loops = function.analyses().loops();
        Map<MachineLoops.Loop, List<MachineBasicBlock>> bodies = new LinkedHashMap<>();
        for (MachineBasicBlock block : loops.order()) {
            MachineLoops.Loop loop = loops.loop(block);
            if (loop != null) {
                bodies.computeIfAbsent(loop, key -> new ArrayList<>()).add(block);
            }
        }
        for (List<MachineBasicBlock> body : bodies.values()) {
            MachineBasicBlock entry = onlyEntry(body, loops);
            if (entry != null && !makesCalls(body)) {
                hoist(body, entry, function.analyses().frequencies());
            }
        }
        List<MachineInstr> known = new ArrayList<>();
        for (MachineBasicBlock block : loops.order()) {
            share(block, known);
        }
    }

    private static void share(MachineBasicBlock block, List<MachineInstr> known) {
        known.clear();
        for (MachineInstr user = block.firstNonPhi(); user != null; user = user.next()) {
            for (int i = user.defCount(); i < user.operandCount(); i++) {
                MachineInstr constant = constantAt(user, i);
                if (constant != null && namesSymbol(constant)) {
                    VReg earlier = find(constant, known);
                    if (earlier != null) {
                        replace(user, i, earlier);
                    } else if (known.size() < MOST) {
                        known.add(constant);
                    }
                }
            }
            if (user.is(InstrDesc.Trait.CALL)) {
                known.clear();
            }
        }
    }

    private static boolean namesSymbol(MachineInstr constant) {
        return constant.operand(constant.operandCount() - 1) instanceof SymbolRef;
    }

    /** The constant of the same block that an instruction only reads as an operand, if any. */
    private static @Nullable MachineInstr constantAt(MachineInstr user, int operand) {
        MachineInstr constant = user.operand(operand) instanceof VReg value ? value.definingInstr() : null;
        return constant != null
                        && constant.is(InstrDesc.Trait.REMATERIALIZABLE)
                        && constant.parent() == user.parent()
                        && user.opcode() == Opcode.TARGET
                        && user.info(operand).tiedTo() < 0
                ? constant
                : null;
    }

    private static void replace(MachineInstr user, int operand, VReg value) {
        MachineInstr constant = Objects.requireNonNull(user.reg(operand).definingInstr());
        user.setOperand(operand, value);
        if (constant.isDead()) {
            constant.erase();
        }
    }

    private static @Nullable VReg find(MachineInstr constant, List<MachineInstr> known) {
        for (MachineInstr other : known) {
            if (other.hasSameUses(constant)
                    && other.reg(0).registerClass() == constant.reg(0).registerClass()) {
                return other.reg(0);
            }
        }
        return null;
    }

    /** The one block outside that leads to these, if there is just one such edge. An inner loop's exit is another. */
    private static @Nullable MachineBasicBlock onlyEntry(List<MachineBasicBlock> body, MachineLoops loops) {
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

    private static void hoist(List<MachineBasicBlock> body, MachineBasicBlock entry, BlockFrequencies frequencies) {
        List<MachineInstr> hoisted = new ArrayList<>();
        for (MachineBasicBlock block : body) {
            for (MachineInstr user = block.firstNonPhi();
                    user != null && frequencies.of(block) > frequencies.of(entry);
                    user = user.next()) {
                for (int i = user.defCount(); i < user.operandCount(); i++) {
                    MachineInstr constant = constantAt(user, i);
                    VReg copy = constant == null ? null : copyOf(constant, hoisted, entry);
                    if (copy != null) {
                        replace(user, i, copy);
                    }
                }
            }
        }
    }

    private static @Nullable VReg copyOf(MachineInstr constant, List<MachineInstr> hoisted, MachineBasicBlock entry) {
        VReg known = find(constant, hoisted);
        if (known != null || hoisted.size() == MOST) {
            return known;
        }
        MachineOperand[] operands = constant.operands();
        operands[0] = entry.function().newVReg(constant.reg(0).registerClass());
        MachineInstr copy = new MachineInstr(constant.desc(), 1, operands);
        copy.setPosition(constant.position());
        entry.insert(copy, entry.firstTerminator());
        hoisted.add(copy);
        return copy.reg(0);
    }
}
