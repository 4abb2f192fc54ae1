package dev.jisel.codegen.internal;

import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.VReg;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Moves generic instructions down to their one use, where that keeps no more registers alive than it frees. Unrolled
 * and vectorized code often loads all its inputs first, and so would spill them. The step of a loop counter moves below
 * the uses of the old value, so that the two can share a register.
 */
final class Sinking {
    /** A value that crosses fewer instructions is seldom the cause of a spill. */
    private static final int SHORTEST_WAY = 12;

    /** By value: the user that comes first of those met so far, and the place of the one that comes last. */
    private final @Nullable MachineInstr[] users;

    private final int[] lastUses;

    private Sinking(MachineFunction function) {
        users = new MachineInstr[function.vregCount()];
        lastUses = new int[users.length];
    }

    static void run(MachineFunction function) {
        Sinking sinking = new Sinking(function);
        int place = 0;
        for (MachineBasicBlock block : function.blocks()) {
            place = sinking.walkUp(block, place);
        }
    }

    /** Each instruction is marked with its place, counted upwards. One that moves takes the place of its user. */
    private int walkUp(MachineBasicBlock block, int start) {
        int place = start;
        int lastBarrier = start;
        int lastEffect = start;
        for (MachineInstr instr = block.last(); instr != null && !instr.isPhi(); ) {
            MachineInstr above = instr.previous();
            instr.setMark(++place);
            MachineInstr to = destination(instr, start);
            if (to != null && to.mark() >= (instr.is(Trait.LOADS) ? lastEffect : lastBarrier)) {
                instr.erase();
                block.insert(instr, to);
                instr.setMark(to.mark());
            }
            for (int i = instr.defCount(); i < instr.operandCount(); i++) {
                if (instr.operand(i) instanceof VReg value) {
                    int known = lastUses[value.id()];
                    lastUses[value.id()] = known > start ? Math.min(known, instr.mark()) : instr.mark();
                    MachineInstr first = firstUser(value, block);
                    users[value.id()] = first == null || instr.mark() >= first.mark() ? instr : first;
                }
            }
            // What is selected for a moved instruction might overwrite a register that has been set.
            boolean setsRegister = instr.defCount() > 0 && instr.operand(0) instanceof PhysReg;
            lastBarrier = setsRegister || instr.is(Trait.SIDE_EFFECTS) ? place : lastBarrier;
            lastEffect = lastBarrier == place || instr.hasEffects() ? place : lastEffect;
            instr = above;
        }
        return place;
    }

    private @Nullable MachineInstr firstUser(VReg value, MachineBasicBlock block) {
        MachineInstr user = users[value.id()];
        return user != null && user.parent() == block ? user : null;
    }

    /** The instruction in front of which another is better off, if any. */
    private @Nullable MachineInstr destination(MachineInstr instr, int start) {
        if (!instr.opcode().isGeneric()
                || instr.defCount() != 1
                || !(instr.operand(0) instanceof VReg value)
                || instr.hasEffects()) {
            return null;
        }
        MachineInstr user = firstUser(value, instr.parent());
        if (instr.advancesPhi()) {
            MachineInstr to = user != null ? user : instr.parent().firstTerminator();
            int lastUse = lastUses[instr.reg(1).id()];
            if (to == null || lastUse <= to.mark()) {
                return null;
            }
            return user != null ? firstAtPlaceOf(user) : to;
        }
        return user != null
                        && value.useCount() == 1
                        && instr.mark() - user.mark() >= SHORTEST_WAY
                        && user.opcode().isGeneric()
                        && !user.is(Trait.TERMINATOR)
                        && !user.is(Trait.SIDE_EFFECTS)
                        && paysToSink(instr, user.mark(), start)
                ? user
                : null;
    }

    private static MachineInstr firstAtPlaceOf(MachineInstr instr) {
        MachineInstr first = instr;
        for (MachineInstr above = instr.previous();
                above != null && above.mark() == instr.mark();
                above = above.previous()) {
            first = above;
        }
        return first;
    }

    /** A value from another block is taken to live throughout this one. */
    private boolean paysToSink(MachineInstr instr, int to, int start) {
        int prolonged = 0;
        for (int i = 1; i < instr.operandCount(); i++) {

            if (instr.operand(i) instanceof VReg value
                    && isComputedIn(value, instr.parent())
                    && (lastUses[value.id()] <= start || lastUses[value.id()] > to)) {
                prolonged++;
            }
        }
        return prolonged <= 1;
    }

    private static boolean isComputedIn(VReg value, MachineBasicBlock block) {
        MachineInstr definition = Objects.requireNonNull(value.definingInstr());
        return definition.parent() == block
                && definition.operandCount() > 1
                && definition.opcode() != Opcode.G_CONSTANT;
    }
}
