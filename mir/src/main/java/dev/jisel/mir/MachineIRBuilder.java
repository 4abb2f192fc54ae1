package dev.jisel.mir;

import dev.jisel.ir.InputError;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Inserts instructions at a point in a function, each after the one before. */
public class MachineIRBuilder implements OperationBuilder {
    private final MachineFunction function;
    private @Nullable MachineBasicBlock block;
    private @Nullable MachineInstr before;
    private int position = InputError.NO_POSITION;

    public MachineIRBuilder(MachineFunction function) {
        this.function = function;
    }

    public final MachineFunction function() {
        return function;
    }

    public final MachineBasicBlock block() {
        return Objects.requireNonNull(block, "no insertion point");
    }

    /** Inserts in front of an instruction of the block, or at its end if that is null. */
    public final MachineIRBuilder at(MachineBasicBlock block, @Nullable MachineInstr before) {
        this.block = block;
        this.before = before;
        return this;
    }

    public final MachineIRBuilder atEnd(MachineBasicBlock block) {
        return at(block, null);
    }

    /** Inserts in front of an instruction, and takes over its source position. */
    public final MachineIRBuilder before(MachineInstr instr) {
        position = instr.position();
        return at(instr.parent(), instr);
    }

    /** Inserts behind an instruction, and takes over its source position. */
    public final MachineIRBuilder after(MachineInstr instr) {
        position = instr.position();
        return at(instr.parent(), instr.next());
    }

    public final int position() {
        return position;
    }

    /** Sets the source position of the instructions to come. */
    public final void setPosition(int position) {
        this.position = position;
    }

    /** Inserts an instruction. Everything that the builder makes passes through here. */
    public MachineInstr insert(MachineInstr instr) {
        instr.setPosition(position);
        block().insert(instr, before);
        return instr;
    }

    /** Inserts an instruction with all its operands given, results first. */
    public final MachineInstr emit(InstrDesc desc, MachineOperand... operands) {
        return insert(new MachineInstr(desc, desc.defCount(), operands));
    }

    public final MachineInstr emit(Opcode opcode, MachineOperand... operands) {
        return emit(opcode.desc(), operands);
    }

    @Override
    public VReg build(Opcode opcode, LLT type, MachineOperand... uses) {
        VReg result = function.newVReg(type);
        MachineOperand[] operands = new MachineOperand[1 + uses.length];
        operands[0] = result;
        for (int i = 0; i < uses.length; i++) {
            operands[i + 1] = uses[i];
        }
        insert(new MachineInstr(opcode.desc(), 1, operands));
        return result;
    }

    @Override
    public VReg[] build(Opcode opcode, List<LLT> types, MachineOperand... uses) {
        VReg[] results = new VReg[types.size()];
        MachineOperand[] operands = new MachineOperand[results.length + uses.length];
        for (int i = 0; i < results.length; i++) {
            results[i] = function.newVReg(types.get(i));
            operands[i] = results[i];
        }
        System.arraycopy(uses, 0, operands, results.length, uses.length);
        insert(new MachineInstr(opcode.desc(), results.length, operands));
        return results;
    }

    public final MachineInstr copy(Register to, Register from) {
        return emit(Opcode.COPY, to, from);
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
        MachineInstr load = new MachineInstr(opcode.desc(), 1, result, address);
        load.setMemory(access);
        insert(load);
        return result;
    }

    /** A {@code G_STORE}. */
    public final void store(VReg value, VReg address, MemoryAccess access) {
        MachineInstr store = new MachineInstr(Opcode.G_STORE.desc(), 0, value, address);
        store.setMemory(access);
        insert(store);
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
