package dev.jisel.irtranslator.internal;

import dev.jisel.calllowering.ArgValue;
import dev.jisel.calllowering.CallConv;
import dev.jisel.calllowering.CallLowering;
import dev.jisel.calllowering.CallLoweringInfo;
import dev.jisel.calllowering.FunctionLoweringInfo;
import dev.jisel.ir.Argument;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.Attributes.Flag;
import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.CallAttributes;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.Function;
import dev.jisel.ir.FunctionBody;
import dev.jisel.ir.FunctionType;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.InlineAsm;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.ModuleFlag;
import dev.jisel.ir.Names;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.Value;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Origin;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Describes formal arguments, returns and calls to the target's {@link CallLowering}. */
final class Calls {

    private final FunctionBody body;
    private final Attributes attributes;
    private final Values values;
    private final CodeBuilder builder;
    private final DataLayout layout;
    private final CallLowering lowering;
    private final Stack stack;
    private final Exceptions exceptions;
    private final Distances distances;
    private final ControlFlow control;
    private final Profiling profiling;
    private final Statepoints statepoints;
    private @Nullable FunctionLoweringInfo info;

    Calls(FunctionBody body, Values values, Stack stack, Exceptions exceptions, ControlFlow control) {
        this.body = body;
        this.attributes = body.function().attributes().function();
        this.values = values;
        this.builder = values.builder();
        this.layout = values.layout();
        this.lowering = values.environment().calls();
        this.stack = stack;
        this.exceptions = exceptions;
        this.distances = new Distances(body, values);
        this.control = control;
        this.profiling = new Profiling(body.function(), values);
        this.statepoints = new Statepoints(body, values, (call, patch, record) -> lower(call, call, patch, record));
    }

    private FunctionLoweringInfo info() {
        return Objects.requireNonNull(info);
    }

    void enterFunction() {
        FunctionType type = body.function().functionType();
        CallAttributes signature = body.function().attributes();
        CallConv convention = lowering.conventionOfDefinition(signature);
        values.environment().target().checkAttributes(attributes);
        if (!values.environment().target().hasBranchProtection() && asksForBranchProtection()) {
            throw new InputError("-mbranch-protection is not supported on this target");
        }
        applyAttributes();
        List<ArgValue> arguments = new ArrayList<>();
        int[] ends = new int[type.parameters().size() + 1];
        for (int i = 0; i < type.parameters().size(); i++) {
            ArgValue.split(type.parameters().get(i), signature.parameter(i), false, layout, arguments);
            ends[i + 1] = arguments.size();
        }
        lowering.checkSignature(attributes, arguments);
        List<ArgValue> results = results(type, signature.result());
        convention.check(arguments, results, type.variadic());
        boolean naked = attributes.has(Flag.NAKED);
        info = new FunctionLoweringInfo(
                convention, arguments, results, resultAlignment(type), type.variadic() && !naked);
        lowering.checkReturnTypeForCallConv(info);
        if (type.variadic() && hasMustTailCall()) {
            info.setForwardsVariadics();
        }
        List<VReg> registers = lowering.lowerFormalArguments(builder, info);
        for (Argument argument : body.arguments()) {
            values.define(argument, registers.subList(ends[argument.id()], ends[argument.id() + 1]));
        }
        if (!naked) {
            stack.enter(body);
        }
        profiling.enter();
    }

    private boolean hasMustTailCall() {
        for (BasicBlock block : body.blocks()) {
            for (Instruction instruction : block.instructions()) {
                if (instruction.detail() instanceof Instruction.Call call && call.tail() == Instruction.Tail.MUSTTAIL) {
                    return true;
                }
            }
        }
        return false;
    }

    private boolean asksForBranchProtection() {
        Origin origin = builder.function().origin();
        return attributes.has(Attributes.Key.BRANCH_TARGET_ENFORCEMENT)
                || attributes.has(Attributes.Key.SIGN_RETURN_ADDRESS)
                || attributes.has(Attributes.Key.GUARDED_CONTROL_STACK)
                || origin.has(ModuleFlag.BRANCH_TARGET_ENFORCEMENT)
                || origin.has(ModuleFlag.SIGN_RETURN_ADDRESS)
                || origin.has(ModuleFlag.GUARDED_CONTROL_STACK);
    }

    /** Translates {@code va_arg}. */
    void nextArgument(Instruction instruction) {
        if (instruction.type().isAggregate()) {
            throw new InputError("va_arg of an aggregate is not supported");
        }
        List<ArgValue> value = new ArrayList<>(1);
        ArgValue.split(instruction.type(), Attributes.NONE, true, layout, value);
        values.define(
                instruction,
                lowering.lowerVaArg(
                        builder,
                        lowering.conventionOf(info()),
                        values.operand(instruction, 0),
                        value.get(0),
                        layout.alignment(instruction.type())));
    }

    /** Whether a call or its callee has an attribute. */
    static boolean has(Instruction call, Flag flag) {
        return call.detail(Instruction.Call.class).attributes().function().has(flag)
                || (call.operand(0) instanceof Function callee
                        && callee.attributes().function().has(flag));
    }

    static boolean returnsTwice(Instruction call) {
        return has(call, Flag.RETURNS_TWICE)
                || (call.operand(0) instanceof Function callee && callee.name().equals("llvm.eh.sjlj.setjmp"));
    }

    private void applyAttributes() {

        FrameInfo frame = builder.function().frame();
        if (attributes.has(Flag.NAKED)) {
            frame.set(FrameInfo.Flag.NAKED);
            return;
        }
        frame.requireCallAlignment(Math.max(lowering.stackAlignment(), (int) attributes.stackAlignment()));
        if (realignsOnEntry()) {
            // A frame is realigned when it needs more than the convention promises.
            frame.requireCallAlignment(2 * lowering.stackAlignment());
        }
        String framePointer = attributes.get(Attributes.Key.FRAME_POINTER);
        if (framePointer != null && !framePointer.equals("none")) {
            frame.set(
                    framePointer.startsWith("non-leaf")
                            ? FrameInfo.Flag.FRAME_POINTER_IF_CALLS
                            : FrameInfo.Flag.FRAME_POINTER);
        }
        if (attributes.has(Flag.NOREDZONE)) {
            frame.set(FrameInfo.Flag.NO_RED_ZONE);
        }
    }

    /** Whether callers may leave the stack misaligned. A tail call would hand that on. */
    private boolean realignsOnEntry() {
        return (attributes.get(Attributes.Key.STACKREALIGN) != null || attributes.stackAlignment() != 0)
                && values.environment().target().realignsFrames();
    }

    /** The convention of a call. Only the hardware enters a handler. */
    static CallConv conventionOfCall(CallAttributes signature, CallLowering lowering) {
        CallConv convention = lowering.convention(signature.convention());
        if (convention.is(CallConv.Trait.HANDLER)) {
            throw new InputError("a call in the calling convention '" + convention + "' is not supported");
        }
        return convention;
    }

    private List<ArgValue> results(FunctionType type, Attributes result) {
        List<ArgValue> results = new ArrayList<>(1);
        ArgValue.split(type.result(), result, false, layout, results);
        lowering.checkSignature(attributes, results);
        return results;
    }

    private int resultAlignment(FunctionType type) {
        return type.result() == SpecialType.VOID ? 1 : layout.alignment(type.result());
    }

    void leaveFunction(Instruction ret) {
        profiling.leave();
        stack.leave();
        lowering.lowerReturn(builder, info(), ret.operandCount() == 0 ? List.of() : values.leaves(ret.operand(0)));
    }

    /** Translates a call. Returns true if it became a tail call, which ends the block. */
    boolean call(Instruction instruction, Instruction next) {
        Value callee = instruction.operand(0);
        if (has(instruction, Flag.NOMERGE)) {
            builder.function().frame().set(FrameInfo.Flag.DISTINCT_CALLS);
        }

        if (callee instanceof InlineAsm assembly) {
            InlineAssembly.translate(instruction, assembly, body.function().attributes(), values, control);
            return false;
        }
        if (statepoints.translate(instruction)) {
            return false;
        }
        if (callee instanceof Function function && function.name().startsWith("llvm.")) {
            if (instruction.kind() == Instruction.Kind.INVOKE
                    && !function.name().equals("llvm.donothing")) {
                throw new InputError("invoking @" + Names.display(function.name()) + " is not supported");
            }
            values.environment()
                    .intrinsics()
                    .translate(function, new IntrinsicCall(instruction, values, exceptions, distances, info()));
            return false;
        }
        if (callee instanceof Function function && MemoryCalls.compare(instruction, function, attributes, values)) {
            return false;
        }
        return lower(instruction, next, List.of(), List.of());
    }

    private boolean lower(
            Instruction instruction, Instruction next, List<MachineOperand> patch, List<MachineOperand> statepoint) {
        Value callee = instruction.operand(0);
        Instruction.Call call = instruction.detail(Instruction.Call.class);
        CallAttributes declared = callee instanceof Function function ? function.attributes() : call.attributes();
        CallConv convention = conventionOfCall(call.attributes(), lowering);
        if (!statepoint.isEmpty() && convention.is(CallConv.Trait.CALLEE_POPS)) {
            throw new InputError("a statepoint in the calling convention '" + convention + "' is not supported");
        }
        FrameInfo frame = builder.function().frame();
        if (returnsTwice(instruction)) {
            frame.set(FrameInfo.Flag.RETURNS_TWICE);
        }
        List<ArgValue> arguments = new ArrayList<>();
        List<VReg> registers = new ArrayList<>();
        for (int i = 0; i < instruction.argumentCount(); i++) {
            Value argument = instruction.operand(i + 1);
            Attributes stated = call.attributes().parameter(i);
            // A call inherits what it leaves unsaid from the declaration, if that is of the same type.
            boolean inherits = stated.flags() == 0
                    && declared.parameter(i).flags() != 0
                    && ((Function) callee).functionType().equals(call.type());
            ArgValue.split(
                    argument.type(),
                    inherits ? declared.parameter(i) : stated,
                    i >= call.type().parameters().size(),
                    layout,
                    arguments);
            if (argument.type().isAggregate()) {
                registers.addAll(values.leaves(argument));
            } else {
                registers.add(values.get(argument));
            }
        }
        lowering.checkSignature(attributes, arguments);
        boolean mustTail = call.tail() == Instruction.Tail.MUSTTAIL;
        boolean marked = call.tail() == Instruction.Tail.TAIL
                && !profiling.watchesExits()
                && isInTailPosition(instruction, call, next);
        boolean guaranteed = mustTail
                || (marked && convention.is(CallConv.Trait.CALLEE_POPS) && convention == lowering.conventionOf(info()));
        if (guaranteed) {
            profiling.leave();
            stack.leave();
        }
        boolean tail = guaranteed
                || (marked
                        && !frame.has(FrameInfo.Flag.RETURNS_TWICE)
                        && !stack.isProtected()
                        && !realignsOnEntry()
                        && !attributes.has(Attributes.Key.DISABLE_TAIL_CALLS));
        List<ArgValue> results = results(call.type(), call.attributes().result());
        convention.check(arguments, results, call.type().variadic());
        VReg address = values.flatten(values.get(callee));
        values.checkAddressSpace(instruction, address.type());
        if (has(instruction, Flag.NOCF_CHECK) && !(callee instanceof GlobalValue)) {
            address = values.environment().target().uncheckedCallee(builder, address);
        }
        List<VReg> returned = lowering.lowerCall(
                builder,
                new CallLoweringInfo(
                        address,
                        arguments,
                        registers,
                        results,
                        resultAlignment(call.type()),
                        call.type().variadic(),
                        tail ? info() : null,
                        mustTail,
                        patch,
                        convention,
                        instruction.kind() == Instruction.Kind.INVOKE,
                        statepoint));
        if (returned != null) {
            values.define(instruction, returned);
        }
        return returned == null;
    }

    /** Whether the function returns at once, with nothing or with the call's result, extended as the callee left it. */
    private boolean isInTailPosition(Instruction instruction, Instruction.Call call, Instruction next) {
        if (next.kind() != Instruction.Kind.RET) {
            return false;
        }
        long promised = body.function().attributes().result().flags() & (Flag.SIGNEXT.bit() | Flag.ZEROEXT.bit());
        return next.operandCount() == 0
                || (next.operand(0) == instruction
                        && (call.attributes().result().flags() & promised) == promised);
    }
}
