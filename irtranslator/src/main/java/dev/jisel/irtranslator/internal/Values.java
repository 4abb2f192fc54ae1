package dev.jisel.irtranslator.internal;

import static dev.jisel.mir.Opcode.*;

import dev.jisel.calllowering.Leaf;
import dev.jisel.ir.Argument;
import dev.jisel.ir.Constant;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.Function;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.LocalValue;
import dev.jisel.ir.Type;
import dev.jisel.ir.Value;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MemoryAccess;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The registers that hold the values of a function; an aggregate has one for each leaf. Constants and the addresses of
 * stack objects are built anew at each use, where the selector can fold them and they tie up no register.
 */
public final class Values {
    private final CodeBuilder builder;
    private final Environment environment;
    private final DataLayout layout;
    private final @Nullable VReg[] single;
    private final @Nullable MachineBasicBlock[] homes;
    private final @Nullable StackObject[] stackObjects;
    private final @Nullable VReg[] sharedAddresses;
    private final Map<LocalValue, List<VReg>> aggregates = new HashMap<>();
    private final Operators operators;
    private @Nullable StackObject scratch;

    public Values(CodeBuilder builder, Environment environment, int count) {
        this.environment = environment;
        this.builder = builder;
        this.layout = environment.layout();
        this.single = new VReg[count];
        this.homes = new MachineBasicBlock[count];
        this.stackObjects = new StackObject[count];
        this.sharedAddresses = new VReg[count];
        this.operators = new Operators(this, builder, layout);
    }

    CodeBuilder builder() {
        return builder;
    }

    DataLayout layout() {
        return layout;
    }

    Environment environment() {
        return environment;
    }

    List<LLT> leafTypes(Value value) {
        List<LLT> types = new ArrayList<>(2);
        for (Leaf leaf : Leaf.of(value.type(), layout)) {
            types.add(leaf.type());
        }
        return types;
    }

    /** The alignment that an instruction states, or else that of the type. */
    int alignment(long stated, Type type) {
        return stated != 0 ? MemoryAccess.alignmentAt(stated, 0) : layout.alignment(type);
    }

    /** Stores a value of any type in its memory layout. */
    void store(Value value, VReg address, int alignment, boolean isVolatile) {
        if (!value.type().isAggregate()) {
            builder.storeValue(get(value), address, alignment, isVolatile);
            return;
        }
        List<VReg> registers = leaves(value);
        List<Leaf> leaves = Leaf.of(value.type(), layout);
        for (int i = 0; i < leaves.size(); i++) {
            long offset = leaves.get(i).offset();
            builder.storeValue(
                    registers.get(i),
                    builder.offset(address, offset),
                    MemoryAccess.alignmentAt(alignment, offset),
                    isVolatile);
        }
    }

    Operators operators() {
        return operators;
    }

    /** The one slot of the function through which values pass, each for no longer than its instruction. */
    StackObject scratch(int bytes, int alignment) {
        if (scratch == null) {
            scratch = builder.function().frame().addLocal(bytes, alignment);
        }
        return scratch;
    }

    LLT typeOf(Value value) {
        return LLT.of(value.type(), layout);
    }

    void define(LocalValue value, VReg register) {
        single[value.id()] = register;
        homes[value.id()] = builder.block();
    }

    void define(LocalValue value, StackObject object) {
        stackObjects[value.id()] = object;
        if (builder.foldsAcrossBlocks() && environment.isLegal().test(G_FRAME_INDEX, typeOf(value))) {
            sharedAddresses[value.id()] = builder.frameIndex(object);
        }
    }

    void define(LocalValue value, List<VReg> leaves) {
        if (value.type().isAggregate()) {
            aggregates.put(value, leaves);
        } else if (!leaves.isEmpty()) {
            define(value, leaves.get(0));
        }
    }

    /** The object in the frame whose address a value is, if any. */
    @Nullable
    StackObject stackObject(Value value) {
        return value instanceof Instruction variable ? stackObjects[variable.id()] : null;
    }

    /** The register that a value has, or the stack object whose address it is; null for an aggregate. Nothing is built. */
    @Nullable
    MachineOperand standIn(LocalValue value) {
        return single[value.id()] != null ? single[value.id()] : stackObjects[value.id()];
    }

    /** A boolean for a branch or a select. A comparison is repeated in each block, where its user can fold it. */
    VReg condition(Value value) {
        return value instanceof Instruction comparison
                        && (comparison.kind() == Instruction.Kind.ICMP || comparison.kind() == Instruction.Kind.FCMP)
                        && !isInCurrentBlock(comparison)
                        && isCheap(comparison.operand(0))
                ? operators.compute(comparison)
                : get(value);
    }

    boolean isInCurrentBlock(Instruction value) {
        return homes[value.id()] == builder.block();
    }

    private boolean isCheap(Value compared) {
        LLT type = typeOf(compared);
        return type.isVector()
                ? environment.isLegal().test(G_ADD, type)
                : type.isFloat()
                        ? environment.isLegal().test(G_FADD, type)
                        : type.bits() <= builder.function().pointerType().bits();
    }

    /** The register of an operand that is no aggregate. */
    VReg operand(Instruction instruction, int index) {
        return get(instruction.operand(index));
    }

    /** The address of a load or a store. Those of a stack object share one, since they all fold it. */
    VReg accessed(Value pointer) {
        VReg shared = pointer instanceof Instruction object ? sharedAddresses[object.id()] : null;
        return shared != null ? shared : flatten(get(pointer));
    }

    /** A pointer into a space that is another name for space 0, as one into space 0. Any other value stays as it is. */
    VReg flatten(VReg pointer) {
        LLT plain = builder.function().pointerType();
        return pointer.type().isPointer() && isFlat(pointer.type())
                ? builder.reinterpret(plain, builder.reinterpret(plain.asScalar(), pointer))
                : pointer;
    }

    private boolean isFlat(LLT pointer) {
        int space = pointer.addressSpace();
        return space != 0
                && space < 256
                && pointer.bits() == builder.function().pointerType().bits()
                && environment.target().hasFlatAddressSpaces()
                && !environment.target().hasAddressSpace(space);
    }

    VReg get(Value value) {
        if (value instanceof Instruction local) {
            VReg register = single[local.id()];
            return register != null ? register : builder.frameIndex(Objects.requireNonNull(stackObjects[local.id()]));
        }
        if (value instanceof Argument argument) {
            return Objects.requireNonNull(single[argument.id()]);
        }
        LLT type = typeOf(value);
        if (value instanceof Constant.Int integer) {
            return builder.constant(type, integer.value());
        }
        if (value instanceof GlobalValue global) {
            return address(type, global);
        }
        if (value instanceof Constant.Zero) {
            return builder.constant(type, 0);
        }
        if (value instanceof Constant.Undefined) {
            return builder.undefined(type);
        }
        if (value instanceof Constant.Real real) {
            return builder.constant(type, real.bits());
        }
        if (value instanceof Constant.WideInt integer) {
            return builder.constant(type, integer.value());
        }
        if (value instanceof Constant.Expression expression) {
            return operators.compute(expression.operation());
        }
        if (value instanceof Constant.BlockAddress address) {
            return codeAddress(type, Symbol.of(address));
        }
        if (value instanceof Constant.Aggregate vector) {
            return builder.merge(type, leaves(vector.elements()).toArray(new VReg[0]));
        }
        throw new InputError("this kind of operand is not supported");
    }

    private VReg address(LLT type, GlobalValue global) {
        GlobalValue.ThreadLocalModel model = global.header().threadLocal();
        if (model != GlobalValue.ThreadLocalModel.NONE) {
            boolean dynamic =
                    environment.sharedObject() && model.compareTo(GlobalValue.ThreadLocalModel.INITIAL_EXEC) < 0;
            return builder.reinterpret(
                    type, environment.target().threadLocalAddress(builder, Symbol.of(global), dynamic));
        }
        if (global instanceof Function && global.name().startsWith("llvm.")) {
            throw new InputError("an intrinsic has no address");
        }
        return global.isCode()
                ? codeAddress(type, Symbol.of(global))
                : builder.build(G_GLOBAL_VALUE, type, new SymbolRef(Symbol.of(global)));
    }

    VReg codeAddress(LLT type, Symbol symbol) {
        return builder.build(
                G_GLOBAL_VALUE,
                type,
                new SymbolRef(symbol, 0, environment.target().codeModifier()));
    }

    /** Refuses an instruction that uses a pointer into an address space that the target does not have. */
    void checkAddressSpace(Instruction instruction, LLT pointer) {
        int space = pointer.element().addressSpace();
        if (!environment.target().hasAddressSpace(space) && !isFlat(pointer.element())) {
            String subject = instruction.kind() == Instruction.Kind.ADDRSPACECAST
                    ? "an addrspacecast to or from"
                    : "a " + instruction.kind() + " in";
            throw new InputError(subject + " address space " + space + " is not supported");
        }
    }

    /** The registers of a value of any type. The list must not be changed. */
    List<VReg> leaves(Value value) {
        if (!value.type().isAggregate()) {
            return List.of(get(value));
        }
        if (value instanceof LocalValue local) {
            return Objects.requireNonNull(aggregates.get(local));
        }
        if (value instanceof Constant.Aggregate aggregate) {
            return leaves(aggregate.elements());
        }
        List<VReg> leaves = new ArrayList<>();
        for (Leaf leaf : Leaf.of(value.type(), layout)) {
            long bits = value instanceof Constant.Bytes bytes ? bytes.bytes().charAt(leaves.size()) : 0;
            leaves.add(
                    value instanceof Constant.Undefined
                            ? builder.undefined(leaf.type())
                            : builder.constant(leaf.type(), bits));
        }
        return leaves;
    }

    private List<VReg> leaves(List<Constant> elements) {
        List<VReg> leaves = new ArrayList<>();
        for (Constant element : elements) {
            leaves.addAll(leaves(element));
        }
        return leaves;
    }
}
