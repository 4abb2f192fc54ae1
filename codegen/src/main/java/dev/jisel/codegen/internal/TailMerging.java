package dev.jisel.codegen.internal;

import dev.jisel.codegen.spi.InstrInfo;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.mir.CallEffects;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.internal.Edges;
import dev.jisel.mir.internal.debug.MachineDebugInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Lets blocks that end in the same instructions share them. Successors come first, so that once a whole block has
 * given way to its twin, the blocks that lead to the two may turn out to be twins as well.
 */
final class TailMerging {
    /** Fewer instructions than this, besides the branches, do not pay for a jump to them. */
    private static final int SHORTEST = 2;

    private static final int MOST_CANDIDATES = 12;

    private final MachineFunction function;
    private final InstrInfo target;
    /** The blocks seen so far, by a hash of their branches and of the instruction before those. */
    private final Map<Integer, List<MachineBasicBlock>> byEnding = new HashMap<>();

    private boolean changed;

    private TailMerging(MachineFunction function, InstrInfo target) {
        this.function = function;
        this.target = target;
    }

    static void run(MachineFunction function, TargetMachine machine) {
        if (function.blocks().size() < 3
                || function.frame().has(FrameInfo.Flag.DISTINCT_CALLS)
                || !BlockPlacement.maySkipBlocks(function)) {
            return;
        }
        TailMerging merging = new TailMerging(function, machine.instrInfo());
        FastPath frameless = FastPath.find(function, machine, false);
        for (int i = function.blocks().size() - 1; i > 0; i--) {
            MachineBasicBlock block = function.blocks().get(i);
            if (block.unwindSuccessor() == null && (frameless == null || !frameless.blocks.contains(block))) {
                merging.merge(block);
            }
        }
        if (merging.changed) {
            Edges.redirect(function, (from, to) -> to);
        }
    }

    private void merge(MachineBasicBlock block) {
        for (List<MachineBasicBlock> candidates = candidates(block);
                candidates != null;
                candidates = candidates(block)) {
            int best = -1;
            int longest = 0;
            for (int i = Math.max(0, candidates.size() - MOST_CANDIDATES); i < candidates.size(); i++) {
                int length = commonTail(block, candidates.get(i));
                if (length > longest) {
                    best = i;
                    longest = length;
                }
            }
            if (best < 0) {
                candidates.add(block);
                return;
            }
            MachineBasicBlock owner = candidates.get(best);
            MachineBasicBlock shared = splitOff(owner, longest);
            candidates.set(best, shared);
            changed = true;
            MachineDebugInfo debug = function.debug();
            for (MachineInstr kept = shared.last(); kept != null; kept = kept.previous()) {
                MachineInstr dropped = Objects.requireNonNull(block.last());
                if (debug != null) {
                    debug.merge(kept, dropped);
                }
                dropped.erase();
            }
            jump(block, shared);
            List<MachineBasicBlock> others = shared == owner ? null : candidates(owner);
            if (others != null) {
                others.add(owner);
            }
        }
    }

    /** Null for a block that only jumps, or is empty. */
    private @Nullable List<MachineBasicBlock> candidates(MachineBasicBlock block) {
        MachineInstr first = block.first();
        if (first == null || Edges.isJump(first)) {
            return null;
        }
        int hash = 0;
        for (MachineInstr instr = block.last(); instr != null; instr = instr.previous()) {
            hash = 31 * hash + instr.desc().name().hashCode();
            for (int i = 0; i < instr.operandCount(); i++) {
                hash = 31 * hash + MachineOperand.hash(destination(instr.operand(i)));
            }
            if (instr.opcode() == Opcode.TARGET && !instr.is(InstrDesc.Trait.TERMINATOR)) {
                break;
            }
        }
        return byEnding.computeIfAbsent(hash, key -> new ArrayList<>(2));
    }

    /** Looks through a few blocks that only jump. */
    private static MachineOperand destination(MachineOperand operand) {
        MachineOperand end = operand;
        for (int i = 0;
                i < 4 && end instanceof MachineBasicBlock block && block.first() != null && Edges.isJump(block.first());
                i++) {
            end = block.successors().get(0);
        }
        return end;
    }

    /** How many instructions to share; 0 if that does not pay. */
    private static int commonTail(MachineBasicBlock block, MachineBasicBlock other) {
        MachineInstr ours = block.last();
        MachineInstr theirs = other.last();
        int length = 0;
        int saved = 0;
        for (;
                ours != null && theirs != null && areEqual(ours, theirs);
                ours = ours.previous(), theirs = theirs.previous()) {
            length++;
            saved += ours.is(InstrDesc.Trait.RETURN) || ours.is(InstrDesc.Trait.CALL)
                    ? SHORTEST
                    : ours.opcode() == Opcode.TARGET && !ours.is(InstrDesc.Trait.TERMINATOR) ? 1 : 0;
        }
        boolean splitsBranches = (ours != null && ours.is(InstrDesc.Trait.TERMINATOR))
                || (theirs != null && theirs.is(InstrDesc.Trait.TERMINATOR));
        return splitsBranches || (saved < SHORTEST && (ours != null || theirs != null)) ? 0 : length;
    }

    private static boolean areEqual(MachineInstr one, MachineInstr other) {
        boolean indirect =
                one.is(InstrDesc.Trait.TERMINATOR) && !one.is(InstrDesc.Trait.RETURN) && Edges.targetOperand(one) < 0;
        if (one.desc() != other.desc()
                || one.operandCount() != other.operandCount()
                || !haveSameEffects(one.callEffects(), other.callEffects())
                || one.is(InstrDesc.Trait.SITE)
                || one.opcode() == Opcode.INLINEASM
                || indirect) {
            return false;
        }
        for (int i = 0; i < one.operandCount(); i++) {
            if (!MachineOperand.areEqual(destination(one.operand(i)), destination(other.operand(i)))) {
                return false;
            }
        }
        return true;
    }

    private static boolean haveSameEffects(@Nullable CallEffects one, @Nullable CallEffects other) {
        return one == other
                || (one != null
                        && other != null
                        && one.clobbers() == other.clobbers()
                        && one.popped() == other.popped());
    }

    /** The block that holds just the last instructions of another. */
    private MachineBasicBlock splitOff(MachineBasicBlock block, int length) {
        MachineInstr start = block.last();
        for (int i = 1; i < length; i++) {
            start = Objects.requireNonNull(start).previous();
        }
        if (start == block.first()) {
            return block;
        }
        MachineBasicBlock tail = function.addBlock();
        for (int i = 0; i < length; i++) {
            Objects.requireNonNull(block.last()).moveTo(tail, tail.first());
        }
        for (int i = 0; i < block.successors().size(); i++) {
            tail.addSuccessor(block.successors().get(i), block.weight(i));
        }
        jump(block, tail);
        return tail;
    }

    private void jump(MachineBasicBlock from, MachineBasicBlock to) {
        from.insert(target.jump(to), null);
        from.successors().clear();
        from.addSuccessor(to, 1);
    }
}
