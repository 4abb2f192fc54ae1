package dev.jisel.codegen.internal;

import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Register;
import dev.jisel.mir.RegisterSet;
import dev.jisel.mir.VReg;
import dev.jisel.mir.analysis.MachineLoops;
import java.util.BitSet;
import org.jspecify.annotations.Nullable;

/**
 * Moves down the selected instructions of loops that make one value of one other: into the only block that uses the result, or, if
 * only phis do, behind the last use of the source, whose register it can then take.
 */
final class Deferral {
    private final MachineLoops loops;

    /** By value: the one block that uses it, where a phi counts for its predecessor; and whether there are more. */
    private final @Nullable MachineBasicBlock[] userBlocks;

    private final BitSet scattered = new BitSet();

    /** By value: its last user in the block that is being walked. */
    private final @Nullable MachineInstr[] lastUsers;

    private Deferral(MachineFunction function) {
        this.loops = function.analyses().loops();
        this.userBlocks = new MachineBasicBlock[function.vregCount()];
        this.lastUsers = new MachineInstr[userBlocks.length];
    }

    static void run(MachineFunction function) {
        if (!function.analyses().loops().hasAny()) {
            return;
        }
        Deferral deferral = new Deferral(function);
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                for (int i = instr.defCount(); i < instr.operandCount(); i++) {
                    if (instr.operand(i) instanceof VReg value) {
                        deferral.noteUse(value, instr.isPhi() ? instr.block(i + 1) : block);
                    }
                }
            }
        }
        for (MachineBasicBlock block : function.blocks()) {
            if (deferral.loops.loop(block) != null && block.unwindSuccessor() == null) {
                deferral.walkUp(block);
            }
        }
    }

    private void noteUse(VReg value, MachineBasicBlock block) {
        if (userBlocks[value.id()] != null && userBlocks[value.id()] != block) {
            scattered.set(value.id());
        }
        userBlocks[value.id()] = block;
    }

    private @Nullable MachineInstr lastUser(VReg value, MachineBasicBlock block) {
        MachineInstr user = lastUsers[value.id()];
        return user != null && user.parent() == block ? user : null;
    }

    /** Each instruction's mark says whether the flags are live behind it. */
    private void walkUp(MachineBasicBlock block) {
        boolean flags = false;
        for (MachineInstr instr = block.last(); instr != null && !instr.isPhi(); ) {
            MachineInstr above = instr.previous();
            instr.setMark(flags ? 1 : 0);
            VReg source = flags && instr.is(Trait.WRITES_FLAGS) ? null : onlySource(instr);
            if (source == null || lastUser(instr.reg(0), block) != null || !move(instr, source)) {
                flags = instr.is(Trait.READS_FLAGS) || (flags && !instr.is(Trait.WRITES_FLAGS));
                for (int i = instr.defCount(); i < instr.operandCount(); i++) {
                    if (instr.operand(i) instanceof VReg value && lastUser(value, block) == null) {
                        lastUsers[value.id()] = instr;
                    }
                }
            }
            instr = above;
        }
    }

    private static @Nullable VReg onlySource(MachineInstr instr) {
        if (instr.opcode() != Opcode.TARGET
                || instr.defCount() != 1
                || !(instr.operand(0) instanceof VReg)
                || instr.hasEffects()
                || instr.is(Trait.LOADS)
                || instr.is(Trait.READS_FLAGS)
                || instr.is(Trait.TERMINATOR)
                || !RegisterSet.NONE.containsAll(instr.desc().clobbers())) {
            return null;
        }
        VReg source = null;
        for (int i = 1; i < instr.operandCount(); i++) {
            if (instr.operand(i) instanceof Register register) {
                if (!(register instanceof VReg value) || (source != null && source != value)) {
                    return null;
                }
                source = value;
            }
        }
        // Float operations depend on the rounding mode, and raise exceptions.
        return source == null || isFloating(source) || isFloating(instr.reg(0)) ? null : source;
    }

    private static boolean isFloating(VReg value) {
        return value.type().element().isFloat() || value.type().isVector();
    }

    private boolean move(MachineInstr instr, VReg source) {
        MachineBasicBlock block = instr.parent();
        MachineBasicBlock to = scattered.get(instr.reg(0).id())
                ? null
                : userBlocks[instr.reg(0).id()];
        if (to != null && to != block && to.predecessors().size() == 1 && loops.loop(to) == loops.loop(block)) {
            instr.erase();
            to.insert(instr, to.firstNonPhi());
            userBlocks[source.id()] = source.useCount() == 1 ? to : userBlocks[source.id()];
            noteUse(source, to);
            return true;
        }
        MachineInstr last = lastUser(source, block);
        if (last == null || last.is(Trait.TERMINATOR) || (last.mark() == 1 && instr.is(Trait.WRITES_FLAGS))) {
            return false;
        }
        instr.erase();
        block.insert(instr, last.next());
        instr.setMark(last.mark());
        lastUsers[source.id()] = instr;
        return true;
    }
}
