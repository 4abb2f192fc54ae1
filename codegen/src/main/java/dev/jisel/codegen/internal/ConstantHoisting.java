package dev.jisel.codegen.internal;

import dev.jisel.codegen.spi.InstrInfo;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.VReg;
import dev.jisel.mir.analysis.BlockFrequencies;
import dev.jisel.mir.analysis.MachineLoops;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Computes the constants of each innermost loop without calls once, in front of it, and other constants once between
 * two calls, in a block and those that only it leads to. This costs no spill: where registers run out, the allocator computes a constant again.
 */
final class ConstantHoisting {
    /** More than this many would not stay in registers anyway. */
    private static final int MOST = 16;

    private ConstantHoisting() {}

    static void run(MachineFunction function, InstrInfo target) {
        for (SimpleLoop loop : SimpleLoop.withEntries(function, target::jump)) {
            hoist(loop.body(), loop.entry(), function.analyses().frequencies());
        }
        MachineLoops loops = function.analyses().loops();
        List<List<MachineInstr>> atEnd = new ArrayList<>(Collections.nCopies(function.blockIdCount(), List.of()));
        for (MachineBasicBlock block : loops.order()) {
            MachineBasicBlock before =
                    block.predecessors().size() == 1 ? block.predecessors().get(0) : block;
            boolean inherits = loops.loop(before) == loops.loop(block) && before.unwindSuccessor() == null;
            atEnd.set(block.id(), share(block, inherits ? atEnd.get(before.id()) : List.of()));
        }
    }

    /** Returns the constants that are at hand at the end of the block, and leaves the given list as it is. */
    private static List<MachineInstr> share(MachineBasicBlock block, List<MachineInstr> atStart) {
        List<MachineInstr> known = atStart;
        for (MachineInstr user = block.firstNonPhi(); user != null; user = user.next()) {
            for (int i = user.defCount(); i < user.operandCount(); i++) {
                MachineInstr constant = constantAt(user, i);
                VReg earlier = constant == null ? null : find(constant, known);
                if (earlier != null) {
                    replace(user, i, earlier);
                } else if (constant != null && constant.opcode() == Opcode.TARGET) {
                    known = new ArrayList<>(known.subList(known.size() == MOST ? 1 : 0, known.size()));
                    known.add(constant);
                }
            }
            known = user.is(InstrDesc.Trait.CALL) ? List.of() : known;
        }
        return known;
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
