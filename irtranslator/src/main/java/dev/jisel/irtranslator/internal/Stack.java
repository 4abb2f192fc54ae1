package dev.jisel.irtranslator.internal;

import static dev.jisel.mir.Opcode.*;

import dev.jisel.ir.Argument;
import dev.jisel.ir.ArrayType;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.CallAttributes;
import dev.jisel.ir.Condition;
import dev.jisel.ir.Constant;
import dev.jisel.ir.FunctionBody;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.LocalValue;
import dev.jisel.ir.StructType;
import dev.jisel.ir.Type;
import dev.jisel.irtranslator.TargetLowering;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.VReg;
import dev.jisel.mir.internal.debug.MachineDebugInfo;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Translates allocations on the stack, with the probes and the protector that a function's attributes ask for. */
final class Stack {
    private final Values values;
    private final CodeBuilder builder;
    private final FrameInfo frame;
    private final LLT pointer;
    private @Nullable StackObject guard;
    /** The variables that share an object, each with all those that do. */
    private final Map<Instruction, List<Instruction>> groups = new HashMap<>();
    /** The object of a group, by its first variable. */
    private final Map<Instruction, StackObject> objects = new HashMap<>();

    Stack(Values values) {
        this.values = values;
        this.builder = values.builder();
        this.frame = builder.function().frame();
        this.pointer = builder.function().pointerType();
    }

    /** Starts a function, whose arguments have been received. */
    void enter(FunctionBody body) {
        Attributes attributes = body.function().attributes().function();
        String probe = attributes.get(Attributes.Key.PROBE_STACK);
        String interval = attributes.get(Attributes.Key.STACK_PROBE_SIZE);
        if (probe != null) {
            if (interval != null && !(interval.matches("\\d{4,9}") && Integer.parseInt(interval) >= FrameInfo.PAGE)) {
                throw new InputError("a stack-probe-size below " + FrameInfo.PAGE + " is not supported");
            }
            frame.set(FrameInfo.Flag.PROBED);
        }
        boolean strong = attributes.has(Attributes.Flag.SSPSTRONG);
        if (attributes.has(Attributes.Flag.SSPREQ)
                || ((strong || attributes.has(Attributes.Flag.SSP)) && hasBuffer(body, strong))) {
            if (builder.function().origin().isFor("openbsd")) {
                throw new InputError("OpenBSD's stack protector is not supported");
            }
            guard = frame.add(StackObject.Kind.GUARD, pointer.bytes(), pointer.bytes(), 0);
            builder.storeValue(
                    values.environment().target().stackGuard(builder),
                    builder.frameIndex(guard),
                    pointer.bytes(),
                    true);
        }
    }

    /** With {@code strong}, any variable on the stack counts. */
    private static boolean hasBuffer(FunctionBody body, boolean strong) {
        for (BasicBlock block : body.blocks()) {
            for (Instruction instruction : block.instructions()) {
                if (instruction.detail() instanceof Instruction.Allocation allocation
                        && (strong
                                || allocation.type().isAggregate()
                                || !(instruction.operand(0) instanceof Constant.Int count && count.value() == 1))) {
                    return true;
                }
            }
        }
        return false;
    }

    boolean isProtected() {
        return guard != null;
    }

    /** Checks the guard, in front of a return or a tail call. */
    void leave() {
        if (guard == null) {
            return;
        }
        MachineBasicBlock intact = builder.function().newBlock();
        MachineBasicBlock smashed = builder.function().newBlock();
        VReg kept = builder.loadValue(pointer, builder.frameIndex(guard), pointer.bytes(), true);
        builder.branch(
                builder.compare(
                        Condition.EQ, kept, values.environment().target().stackGuard(builder)),
                intact,
                ControlFlow.LIKELY,
                smashed,
                1);
        builder.enter(smashed);
        values.environment().calls().lowerLibcall(builder, "__stack_chk_fail", null, false);
        builder.enter(intact);
    }

    /**
     * Unoptimized code keeps the address of each variable that is no object of its own frame, so that a debugger finds
     * the variable after its last use too. Those of arguments are known by their attributes, unless the IR stores them
     * itself. Whether there is debug info must not matter.
     */
    void keepArguments(FunctionBody body) {
        CallAttributes signature = body.function().attributes();
        if (values.environment().optimize() || signature.function().has(Attributes.Flag.NAKED)) {
            return;
        }
        boolean[] stored = new boolean[body.arguments().size()];
        for (Instruction instruction : body.blocks().get(0).instructions()) {
            if (instruction.kind() == Instruction.Kind.STORE && instruction.operand(0) instanceof Argument argument) {
                stored[argument.id()] = true;
            }
        }
        for (Argument argument : body.arguments()) {
            Attributes own = signature.parameter(argument.id());
            if (!stored[argument.id()]
                    && (own.alignment() > 0 || own.has(Attributes.Flag.SRET))
                    && values.typeOf(argument) == pointer) {
                keep(argument);
            }
        }
    }

    private void keep(LocalValue address) {
        if (!values.environment().optimize()) {
            StackObject slot = frame.addLocal(pointer.bytes(), values.alignment(0, address.type()));
            builder.storeValue(values.get(address), builder.frameIndex(slot), slot.alignment(), false);
            MachineDebugInfo debug = builder.function().debug();
            if (debug != null) {
                debug.links.kept.put(address.id(), slot);
            }
        }
    }

    /** Lets variables that are never alive together share their objects. */
    void share(FunctionBody body, List<BasicBlock> order) {
        if (values.environment().optimize()) {
            for (List<Instruction> group : Lifetimes.groups(
                    body,
                    order,
                    variable -> isAligned(variable) ? fixedSize(variable) : 0,
                    (one, other) -> isBuffer(one) == isBuffer(other))) {
                group.forEach(variable -> groups.put(variable, group));
            }
        }
    }

    /** The size of a variable, or 0 if it is not known or too large for a frame. */
    private long fixedSize(Instruction variable) {
        long elementSize = values.layout()
                .allocSize(variable.detail(Instruction.Allocation.class).type());
        return variable.operand(0) instanceof Constant.Int count
                        && count.value() >= 0
                        && count.value() <= Integer.MAX_VALUE
                        && elementSize <= Integer.MAX_VALUE
                ? Math.max(1, count.value() * elementSize)
                : 0;
    }

    private int alignment(Instruction variable) {
        Instruction.Allocation allocation = variable.detail(Instruction.Allocation.class);
        return values.alignment(allocation.alignment(), allocation.type());
    }

    /** Whether the frame can give a variable its alignment. */
    private boolean isAligned(Instruction variable) {
        return alignment(variable) <= values.environment().calls().stackAlignment()
                || values.environment().target().realignsFrames();
    }

    /** Whether a variable holds an array that the guard is there for. */
    private boolean isBuffer(Instruction variable) {
        return guard != null
                && (!(variable.operand(0) instanceof Constant.Int count && count.value() == 1)
                        || holdsArray(
                                variable.detail(Instruction.Allocation.class).type(), new HashSet<>()));
    }

    private static boolean holdsArray(Type type, Set<Type> seen) {
        return type instanceof ArrayType
                || (type instanceof StructType struct
                        && seen.add(struct)
                        && struct.members().stream().anyMatch(member -> holdsArray(member, seen)));
    }

    private StackObject newObject(Instruction variable, long size, int alignment) {
        StackObject object = frame.addLocal(size, alignment);
        object.setBuffer(isBuffer(variable));
        return object;
    }

    private StackObject objectOf(Instruction variable) {
        List<Instruction> group = groups.isEmpty() ? null : groups.get(variable);
        if (group == null) {
            return newObject(variable, fixedSize(variable), alignment(variable));
        }
        return objects.computeIfAbsent(group.get(0), largest -> {
            int alignment = 1;
            for (Instruction member : group) {
                alignment = Math.max(alignment, alignment(member));
            }
            return newObject(largest, fixedSize(largest), alignment);
        });
    }

    void allocate(Instruction instruction, boolean inEntry) {
        long elementSize = values.layout()
                .allocSize(instruction.detail(Instruction.Allocation.class).type());
        int alignment = alignment(instruction);
        if (values.typeOf(instruction) != pointer) {
            throw new InputError("an alloca outside address space 0 is not supported");
        }
        if (inEntry && fixedSize(instruction) > 0) {
            if (isAligned(instruction)) {
                values.define(instruction, objectOf(instruction));
            } else {
                StackObject larger = newObject(instruction, fixedSize(instruction) + alignment - 1, 1);
                values.define(instruction, builder.alignUp(builder.frameIndex(larger), alignment));
                keep(instruction);
            }
            return;
        }
        frame.set(FrameInfo.Flag.DYNAMIC);
        VReg size = builder.binary(
                G_MUL, builder.resize(G_ZEXT, pointer.asScalar(), values.operand(instruction, 0)), elementSize);
        if (frame.has(FrameInfo.Flag.PROBED)) {
            probe(builder.binary(G_ADD, size, alignment));
        }
        values.define(instruction, builder.build(G_DYN_STACKALLOC, pointer, size, MachineOperand.Imm.of(alignment)));
        keep(instruction);
    }

    /** Touches each page of this many bytes below the stack pointer, top first, so that none jumps a guard page. */
    private void probe(VReg bytes) {
        VReg top = builder.build(G_STACKSAVE, pointer);
        VReg none = builder.constant(bytes.type(), 0);
        MachineBasicBlock loop = builder.function().newBlock();
        MachineBasicBlock done = builder.function().newBlock();
        builder.branch(loop);
        builder.enter(loop);
        VReg depth = builder.phi(bytes.type());
        VReg page = builder.build(G_PTR_ADD, pointer, top, builder.negate(depth));
        builder.emit(G_STACKRESTORE, page);
        builder.loadValue(LLT.S8, page, 1, true);
        VReg deeper = builder.binary(G_ADD, depth, FrameInfo.PAGE);
        builder.branch(builder.compare(Condition.ULT, depth, bytes), loop, 1, done, 1);
        builder.completePhi(loop, depth, List.of(none, deeper));
        builder.enter(done);
        builder.emit(G_STACKRESTORE, top);
    }

    /** Translates {@code llvm.frameaddress} or {@code llvm.returnaddress}. The callers must keep frame pointers too. */
    static void walk(IntrinsicCall call, boolean returnAddress) {
        if (call.constant(0) < 0 || call.constant(0) > Short.MAX_VALUE) {
            throw new InputError("the depth must be from 0 to " + Short.MAX_VALUE);
        }
        call.define(walk(call.values(), call.constant(0), returnAddress));
    }

    static VReg walk(Values values, long callers, boolean returnAddress) {
        CodeBuilder builder = values.builder();
        LLT pointer = builder.function().pointerType();
        TargetLowering target = values.environment().target();
        TargetLowering.FrameRecord record = target.frameRecord();
        builder.function().frame().set(FrameInfo.Flag.FRAME_POINTER);
        VReg frame = builder.build(COPY, pointer, record.framePointer());
        for (long depth = callers; depth > 0; depth--) {
            frame = builder.loadValue(pointer, builder.offset(frame, record.callerOffset()), pointer.bytes(), false);
        }
        return returnAddress
                ? target.plainReturnAddress(
                        builder,
                        builder.loadValue(
                                pointer, builder.offset(frame, record.returnAddressOffset()), pointer.bytes(), false))
                : frame;
    }
}
