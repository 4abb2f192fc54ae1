package dev.jisel.codegen.internal;

import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.FrameInfo.Flag;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterInfo;
import dev.jisel.mir.RegisterSet;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.internal.Edges;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The first blocks of a function, if they need no frame and often lead to a return. All other ways out of them meet in one
 * block, which no later one leads back to, and which can build the frame.
 */
final class FastPath {
    private static final int MOST_BLOCKS = 12;
    private static final int LONGEST_SHARED_RETURN = 8;

    /** The share of the calls that must return early to make up for the branch that the others take. */
    private static final float LEAST_SHARE = 0.25f;

    /** With each block behind its predecessors. */
    final List<MachineBasicBlock> blocks = new ArrayList<>();

    private final RegisterInfo registers;
    private final RegisterSet preserved;
    private final boolean mayAddBlocks;
    private MachineBasicBlock framed;

    private FastPath(MachineFunction function, RegisterInfo registers, boolean mayAddBlocks) {
        this.registers = registers;
        this.preserved = RegisterSet.of(registers.calleeSaved());
        this.mayAddBlocks = mayAddBlocks;
        this.framed = function.entry();
    }

    /**
     * With {@code mayAddBlocks}, the path may end in a short return that the rest of the function leads to as well, and one of its
     * blocks may enter a loop directly.
     */
    static @Nullable FastPath find(MachineFunction function, TargetMachine machine, boolean mayAddBlocks) {
        if (function.blocks().size() < 3 || !hasPlainFrame(function, machine)) {
            return null;
        }
        FastPath path = new FastPath(function, machine.registers(), mayAddBlocks);
        path.grow(function.entry());
        while (!path.blocks.isEmpty() && !path.hasOneWayOn()) {
            path.shorten();
        }
        return !path.blocks.isEmpty() && path.shareOfFramed() <= 1 - LEAST_SHARE && path.needsFrame(function)
                ? path
                : null;
    }

    private static boolean hasPlainFrame(MachineFunction function, TargetMachine machine) {
        FrameInfo frame = function.frame();
        ClobberSet own = function.convention();
        return !frame.has(Flag.DYNAMIC)
                && !frame.has(Flag.FRAME_POINTER)
                && !frame.has(Flag.RETURNS_TWICE)
                && !frame.has(Flag.SITES)
                && !frame.has(Flag.NAKED)
                && frame.reserved().isEmpty()
                && (own == null || own.preserved().equals(machine.registers().calleeSaved()))
                && machine.frameLowering().mayBuildLate(function);
    }

    /** The block in which the frame is built. */
    MachineBasicBlock framed() {
        return framed;
    }

    private void grow(MachineBasicBlock block) {
        if (blocks.size() < MOST_BLOCKS
                && block.successors().size() <= 2
                && block.predecessors().size() <= MOST_BLOCKS
                && !blocks.contains(block)
                && blocks.containsAll(block.predecessors())
                && isFrameless(block, Integer.MAX_VALUE)) {
            blocks.add(block);
            block.successors().forEach(this::grow);
        }
    }

    /** Whether a block has at most so many instructions besides its phis, needs no frame, and is linked by plain branches. */
    private boolean isFrameless(MachineBasicBlock block, int longest) {
        int length = 0;
        for (MachineInstr instr = block.firstNonPhi(); instr != null; instr = instr.next()) {
            if (++length > longest || needsFrame(instr)) {
                return false;
            }
        }
        MachineInstr last = block.last();
        return block.addressLabel() == null
                && last != null
                && (block.successors().isEmpty() || Edges.isJump(last));
    }

    private boolean needsFrame(MachineFunction function) {
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                if (needsFrame(instr)) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean needsFrame(MachineInstr instr) {
        if (FrameRegisters.mayCall(instr)
                || instr.opcode() == Opcode.ADJCALLSTACKDOWN
                || instr.poppedBytes() != 0
                || instr.desc().clobbers().overlaps(preserved)) {
            return true;
        }
        for (int i = 0; i < instr.operandCount(); i++) {
            if (instr.operand(i) instanceof StackObject
                    || (instr.operand(i) instanceof PhysReg register
                            && (register == registers.stackPointer() || preserved.overlaps(register)))) {
                return true;
            }
        }
        return false;
    }

    /** Whether an edge from the path to a block leads neither along it nor to a return. */
    private boolean leadsOn(MachineBasicBlock to) {
        return !blocks.contains(to) && !(mayAddBlocks && isShortReturn(to));
    }

    private boolean isShortReturn(MachineBasicBlock block) {
        MachineInstr last = block.last();
        return last != null && last.is(Trait.RETURN) && isFrameless(block, LONGEST_SHARED_RETURN);
    }

    /** Also true if there is none. Then the entry stays the framed block. */
    private boolean hasOneWayOn() {
        MachineBasicBlock entry = blocks.get(0);
        framed = entry;
        for (MachineBasicBlock block : blocks) {
            for (MachineBasicBlock successor : block.successors()) {
                if (successor != framed && leadsOn(successor)) {
                    if (framed != entry
                            || !(blocks.containsAll(successor.predecessors())
                                    || (mayAddBlocks && sourcesOf(successor).size() == 1))) {
                        return false;
                    }
                    framed = successor;
                }
            }
        }
        return true;
    }

    /** The blocks of the path that lead to a block. */
    List<MachineBasicBlock> sourcesOf(MachineBasicBlock target) {
        List<MachineBasicBlock> sources = new ArrayList<>(blocks);
        sources.removeIf(block -> !block.successors().contains(target));
        return sources;
    }

    /** Gives up the last block that leads on, and all that lie behind it. */
    private void shorten() {
        int last = 0;
        for (int i = 0; i < blocks.size(); i++) {
            for (MachineBasicBlock successor : blocks.get(i).successors()) {
                last = leadsOn(successor) ? i : last;
            }
        }
        blocks.remove(last);
        for (int i = last; i < blocks.size(); i++) {
            if (!blocks.containsAll(blocks.get(i).predecessors())) {
                blocks.remove(i--);
            }
        }
    }

    private float shareOfFramed() {
        List<MachineBasicBlock> reached = new ArrayList<>(blocks);
        reached.add(framed);
        float[] shares = new float[reached.size()];
        shares[0] = 1;
        for (int i = 0; i < blocks.size(); i++) {
            MachineBasicBlock block = blocks.get(i);
            int count = block.successors().size();
            for (int edge = 0; edge < count; edge++) {
                int to = reached.indexOf(block.successors().get(edge));
                float others = count == 1 ? 0 : block.weight(1 - edge);
                if (to >= 0) {
                    shares[to] += shares[i] * block.weight(edge) / (block.weight(edge) + others);
                }
            }
        }
        return shares[reached.indexOf(framed)];
    }
}
