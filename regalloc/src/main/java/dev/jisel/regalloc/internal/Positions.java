package dev.jisel.regalloc.internal;

import dev.jisel.ir.internal.IntList;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import java.util.ArrayList;
import java.util.List;

/**
 * Numbers the points of a function. A block's label and each instruction get three positions: where a tied operand is
 * read, where the others are read, and where results are written. A block's terminators count as one instruction, since
 * nothing can go between them; its phis belong to the label.
 */
final class Positions {
    static final int EARLY = 0;
    static final int USE = 1;
    static final int DEF = 2;
    static final int STEP = 3;

    private final int[] starts;
    private final int[] ends;
    private final List<MachineBasicBlock> blocks = new ArrayList<>();
    /** The {@link #DEF} position of each call, in order. */
    final IntList calls = new IntList();

    Positions(MachineFunction function) {
        starts = new int[function.blockIdCount()];
        ends = new int[starts.length];
        for (MachineBasicBlock block : function.blocks()) {
            starts[block.id()] = count();
            blocks.add(block);
            boolean terminated = false;
            for (MachineInstr instr = block.firstNonPhi(); instr != null; instr = instr.next()) {
                if (!terminated) {
                    blocks.add(block);
                }
                terminated = instr.is(InstrDesc.Trait.TERMINATOR);
                instr.setMark(count() - STEP);
                if (instr.is(InstrDesc.Trait.CALL)) {
                    calls.add(of(instr) + DEF);
                }
            }
            ends[block.id()] = count();
        }
    }

    /** The first position of an instruction. */
    static int of(MachineInstr instr) {
        return instr.mark();
    }

    /** The first position of the instruction or label that a position belongs to. */
    static int floor(int position) {
        return position - position % STEP;
    }

    int count() {
        return STEP * blocks.size();
    }

    /** How many steps a search may take in all before it settles for less, so that time stays linear. */
    long effort() {
        return 200_000 + 3L * count();
    }

    int start(MachineBasicBlock block) {
        return starts[block.id()];
    }

    int end(MachineBasicBlock block) {
        return ends[block.id()];
    }

    /** Where the last call of a block has clobbered its registers: the state in which its landing pad is entered. */
    int lastCall(MachineBasicBlock block) {
        int index = calls.countUpTo(end(block)) - 1;
        return index >= 0 && calls.get(index) > start(block) ? calls.get(index) : end(block) - 1;
    }

    /** Whether two positions are in one block, with no call between them. */
    boolean areInOneRun(int one, int other) {
        return block(one) == block(other) && calls.countUpTo(one) == calls.countUpTo(other);
    }

    MachineBasicBlock block(int position) {
        return blocks.get(position / STEP);
    }
}
