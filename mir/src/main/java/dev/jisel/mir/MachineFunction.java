package dev.jisel.mir;

import dev.jisel.mir.analysis.Analyses;
import dev.jisel.mir.internal.debug.MachineDebugInfo;
import java.math.BigInteger;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** A function on its way from generic instructions to machine code. */
public final class MachineFunction {
    /** An invariant that a stage establishes and that the verifier checks. */
    public enum Property {
        /** Each virtual register has one definition, which dominates its uses. */
        SSA,
        /** The target's rules call every generic instruction legal. */
        LEGALIZED,
        /** Each virtual register has a bank or a class. */
        BANKED,
        /** No generic instruction is left, and each virtual register has a class. */
        SELECTED,
        NO_VREGS,
        /** Stack objects have become addresses, and a block may fall through to the next one. */
        FRAMED
    }

    /** Read-only data of this function: {@code size} bytes, little-endian, aligned to their size. */
    public record PoolEntry(Symbol symbol, BigInteger bits, int size) {}

    private final Symbol symbol;
    private final int number;
    private final LLT pointerType;
    private final List<MachineBasicBlock> blocks = new ArrayList<>();
    private VReg[] vregs = new VReg[64];
    private int vregCount;
    private final FrameInfo frame = new FrameInfo();
    private final List<JumpTable> jumpTables = new ArrayList<>();
    private final Map<BigInteger, PoolEntry> constantPool = new LinkedHashMap<>();
    private final Set<Property> properties = EnumSet.of(Property.SSA);
    private int blockIdCount;
    private Origin origin = Origin.NONE;

    private @Nullable ClobberSet convention;
    private @Nullable String lastPass;
    private @Nullable Analyses analyses;
    private @Nullable MachineDebugInfo debug;

    /** The number tells this function's labels from those of the others in its module. */
    public MachineFunction(Symbol symbol, int number, LLT pointerType) {
        this.symbol = symbol;
        this.number = number;
        this.pointerType = pointerType;
    }

    public Symbol symbol() {
        return symbol;
    }

    public int number() {
        return number;
    }

    /** The type of a pointer in address space 0. */
    public LLT pointerType() {
        return pointerType;
    }

    public Origin origin() {
        return origin;
    }

    public void setOrigin(Origin origin) {
        this.origin = origin;
    }

    /** Null if the function has no debug info. */
    public @Nullable MachineDebugInfo debug() {
        return debug;
    }

    public void setDebug(@Nullable MachineDebugInfo debug) {
        this.debug = debug;
    }

    public FrameInfo frame() {
        return frame;
    }

    /** What this function's callers expect it to overwrite at most; null for C's set. */
    public @Nullable ClobberSet convention() {
        return convention;
    }

    public void setConvention(@Nullable ClobberSet convention) {
        this.convention = convention;
    }

    /** The pass that ran last, if the pipeline has stopped within a stage, where the properties do not tell. */
    public @Nullable String lastPass() {
        return lastPass;
    }

    public void setLastPass(@Nullable String lastPass) {
        this.lastPass = lastPass;
    }

    /** What is known of the control flow. Each analysis is computed when first asked for, and kept until an edge changes. */
    public Analyses analyses() {
        if (analyses == null) {
            analyses = new Analyses(this);
        }
        return analyses;
    }

    /** Forgets the analyses. Adding a block or an edge does so itself; a pass that edits a list of edges calls this. */
    public void controlFlowChanged() {
        analyses = null;
    }

    /** The properties that hold now; passes change the set in place. */
    public Set<Property> properties() {
        return properties;
    }

    /** The blocks in layout order, entry first; passes change the list in place. */
    public List<MachineBasicBlock> blocks() {
        return blocks;
    }

    public MachineBasicBlock entry() {
        return blocks.get(0);
    }

    /** A block that is not yet in {@link #blocks()}. */
    public MachineBasicBlock newBlock() {
        controlFlowChanged();
        return new MachineBasicBlock(this, blockIdCount++);
    }

    /** A new block at the end of the function. */
    public MachineBasicBlock addBlock() {
        MachineBasicBlock block = newBlock();
        blocks.add(block);
        return block;
    }

    /** A bound on the ids of the blocks. */
    public int blockIdCount() {
        return blockIdCount;
    }

    public VReg newVReg(LLT type) {
        if (vregCount == vregs.length) {
            vregs = Arrays.copyOf(vregs, 2 * vregCount);
        }
        VReg register = new VReg(vregCount, type);
        vregs[vregCount++] = register;
        return register;
    }

    /** A register for selected code, where the class matters and the type no longer does. */
    public VReg newVReg(RegisterClass registerClass) {
        VReg register = newVReg(LLT.scalar(8 * registerClass.spillBytes()));
        register.setRegisterClass(registerClass);
        return register;
    }

    public int vregCount() {
        return vregCount;
    }

    public VReg vreg(int id) {
        return vregs[Objects.checkIndex(id, vregCount)];
    }

    public List<JumpTable> jumpTables() {
        return jumpTables;
    }

    public JumpTable addJumpTable(List<MachineBasicBlock> targets) {
        JumpTable table = new JumpTable(jumpTables.size(), label(".LJTI", jumpTables.size()), targets);
        jumpTables.add(table);
        return table;
    }

    public Collection<PoolEntry> constantPool() {
        return constantPool.values();
    }

    /** The label of read-only data with the low {@code size} bytes of this number. The size is a power of two. */
    public Symbol poolConstant(BigInteger bits, int size) {
        BigInteger end = BigInteger.ONE.shiftLeft(8 * size);
        BigInteger unsigned = bits.mod(end);
        return constantPool
                .computeIfAbsent(
                        end.or(unsigned), key -> new PoolEntry(label(".LCPI", constantPool.size()), unsigned, size))
                .symbol();
    }

    private Symbol label(String prefix, int index) {
        return new Symbol(prefix + number + "_" + index, Symbol.Reach.LOCAL);
    }
}
