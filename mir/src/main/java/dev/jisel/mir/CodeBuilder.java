package dev.jisel.mir;

import dev.jisel.ir.InputError;
import java.math.BigInteger;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Builds the code of a function in program order, as MIR or as the nodes of DAGs. The meaning of IR, call lowering and
 * the steps of legalization are written against this class, so each exists once for both selectors.
 */
public abstract class CodeBuilder implements OperationBuilder {
    private final MachineFunction function;
    private int position = InputError.NO_POSITION;

    protected CodeBuilder(MachineFunction function) {
        this.function = function;
    }

    public final MachineFunction function() {
        return function;
    }

    /** The block that is being built. */
    public abstract MachineBasicBlock block();

    /** Whether a pattern can fold a constant that was built in another block. */
    public boolean foldsAcrossBlocks() {
        return false;
    }

    /** Goes on at the end of a block. */
    public CodeBuilder atEnd(MachineBasicBlock block) {
        throw staysInBlock();
    }

    /** Goes on in front of the branches that end a block. */
    public CodeBuilder beforeBranch(MachineBasicBlock block) {
        throw staysInBlock();
    }

    /** The result of a phi of the current block, to be asked for before anything else is built there. */
    public VReg phi(LLT type) {
        throw staysInBlock();
    }

    /** Gives a phi an input for each predecessor of its block, in their order. This may move the builder. */
    public void completePhi(MachineBasicBlock block, VReg phi, List<VReg> inputs) {
        throw staysInBlock();
    }

    private static InputError staysInBlock() {
        return new InputError("blocks and phis can be added only while IR is translated");
    }

    /** Adds an operation. Everything that the builder makes passes through here. */
    public abstract Operation insert(
            InstrDesc desc, int defCount, @Nullable MemoryAccess memory, MachineOperand... operands);

    public final int position() {
        return position;
    }

    /** Sets the source position of the instructions to come. */
    public final void setPosition(int position) {
        this.position = position;
    }

    /** Adds an operation with all its operands given, results first. */
    public Operation emit(InstrDesc desc, MachineOperand... operands) {
        return insert(desc, desc.defCount(), null, operands);
    }

    public Operation emit(Opcode opcode, MachineOperand... operands) {
        return emit(opcode.desc(), operands);
    }

    /** Adds a block to the end of the function, and goes on there. */
    public final void enter(MachineBasicBlock block) {
        function.blocks().add(block);
        atEnd(block);
    }

    @Override
    public final VReg build(Opcode opcode, LLT type, MachineOperand... uses) {
        return compute(opcode.desc(), type, uses);
    }

    /** Adds an operation with one result of this type, and returns that. */
    public final VReg compute(InstrDesc desc, LLT type, MachineOperand... uses) {
        VReg result = function.newVReg(type);
        MachineOperand[] operands = new MachineOperand[1 + uses.length];
        operands[0] = result;
        for (int i = 0; i < uses.length; i++) {
            operands[i + 1] = uses[i];
        }
        insert(desc, 1, null, operands);
        return result.resolve();
    }

    @Override
    public final VReg[] build(Opcode opcode, List<LLT> types, MachineOperand... uses) {
        return compute(opcode.desc(), types, null, uses);
    }

    /** Adds an operation with results of these types, and returns them. */
    public final VReg[] compute(
            InstrDesc desc, List<LLT> types, @Nullable MemoryAccess memory, MachineOperand... uses) {
        VReg[] results = new VReg[types.size()];
        MachineOperand[] operands = new MachineOperand[results.length + uses.length];
        for (int i = 0; i < results.length; i++) {
            results[i] = function.newVReg(types.get(i));
            operands[i] = results[i];
        }
        System.arraycopy(uses, 0, operands, results.length, uses.length);
        insert(desc, results.length, memory, operands);
        for (int i = 0; i < results.length; i++) {
            results[i] = results[i].resolve();
        }
        return results;
    }

    /** The bits of a value as an unsigned number, if it is known to be a constant that is no vector. */
    public @Nullable BigInteger constantValue(VReg value) {
        Operation constant = value.definedBy(Opcode.G_CONSTANT);
        return constant == null
                ? null
                : constant.wideImm(1).mod(BigInteger.ONE.shiftLeft(value.type().bits()));
    }

    public final void copy(Register to, Register from) {
        emit(Opcode.COPY, to, from);
    }

    public final VReg frameIndex(StackObject object) {
        return build(Opcode.G_FRAME_INDEX, function.pointerType(), object);
    }

    public final VReg symbolAddress(Symbol symbol) {
        return build(Opcode.G_GLOBAL_VALUE, function.pointerType(), new SymbolRef(symbol));
    }

    /** A {@code G_LOAD}, {@code G_ZEXTLOAD} or {@code G_SEXTLOAD}. */
    public final VReg load(Opcode opcode, LLT type, VReg address, MemoryAccess access) {
        VReg result = function.newVReg(type);
        insert(opcode.desc(), 1, access, result, address);
        return result.resolve();
    }

    /** A {@code G_STORE}. */
    public final void store(VReg value, VReg address, MemoryAccess access) {
        insert(Opcode.G_STORE.desc(), 0, access, value, address);
    }

    /** Loads a value of any type from its memory layout, in which it is packed and padded to whole bytes. */
    public final VReg loadValue(LLT type, VReg address, int alignment, boolean isVolatile) {
        MemoryAccess access = new MemoryAccess(type.bytes(), alignment, isVolatile);
        if (type.element().bits() % 8 == 0) {
            return load(Opcode.G_LOAD, type, address, access);
        }
        VReg padded = load(Opcode.G_LOAD, LLT.scalar(8 * type.bytes()), address, access);
        return reinterpret(type, resize(Opcode.G_TRUNC, type.asScalar(), padded));
    }

    /** Stores a value of any type in its memory layout, with zeros for padding bits. */
    public final void storeValue(VReg value, VReg address, int alignment, boolean isVolatile) {
        LLT type = value.type();
        VReg padded = type.element().bits() % 8 == 0
                ? value
                : resize(Opcode.G_ZEXT, LLT.scalar(8 * type.bytes()), reinterpret(type.asScalar(), value));
        store(padded, address, new MemoryAccess(type.bytes(), alignment, isVolatile));
    }

    /** Ends the block with a branch, and adds the edge. */
    public final void branch(MachineBasicBlock target) {
        emit(Opcode.G_BR, target);
        block().addSuccessor(target, 1);
    }

    /** Ends the block with a branch to one of two different blocks, and adds the edges. */
    public final void branch(
            VReg condition, MachineBasicBlock ifTrue, int trueWeight, MachineBasicBlock ifFalse, int falseWeight) {
        emit(Opcode.G_BRCOND, condition, ifTrue);
        emit(Opcode.G_BR, ifFalse);
        block().addSuccessor(ifTrue, trueWeight);
        block().addSuccessor(ifFalse, falseWeight);
    }
}
