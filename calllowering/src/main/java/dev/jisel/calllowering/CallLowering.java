package dev.jisel.calllowering;

import dev.jisel.calllowering.CallPlan.Assignment;
import dev.jisel.calllowering.CallingConvention.Parts;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.InputError;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MemoryAccess;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.Site;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns a convention's plans into generic MIR: formal arguments, returns and calls. The three {@code lower} hooks work
 * as they are for a plain convention; a target overrides them to add what is particular to it.
 *
 * <p>A result that does not fit the return registers is <em>demoted</em>: the caller passes a hidden pointer as the
 * first argument, and the callee stores the result through it.
 */
public abstract class CallLowering implements LibcallLowering {
    private final CallingConvention convention;
    private final int stackAlignment;
    private final MemoryIntrinsics memory;
    private final Marshaller marshaller = new Marshaller(this);

    /** The chunks are the types to copy memory with, widest first; {@code unaligned} says if any address will do. */
    protected CallLowering(CallingConvention convention, int stackAlignment, List<LLT> chunks, boolean unaligned) {
        this.convention = convention;
        this.stackAlignment = stackAlignment;
        this.memory = new MemoryIntrinsics(chunks, unaligned, this);
    }

    public final CallingConvention convention() {
        return convention;
    }

    public final MemoryIntrinsics memory() {
        return memory;
    }

    /** The alignment of the stack pointer at every call. */
    public final int stackAlignment() {
        return stackAlignment;
    }

    /** Whether these parts fit the return registers. */
    public boolean canLowerReturn(List<Parts> parts) {
        return checkReturn(parts);
    }

    /** Fills in the {@code va_list} at an address. By default it is one pointer, to the register save area. */
    public void lowerVaStart(CodeBuilder builder, FunctionLoweringInfo info, VReg list) {
        builder.storeValue(
                builder.frameIndex(info.registerSaveArea()), list, Math.min(vaListSize(), stackAlignment), false);
    }

    /** The size of a {@code va_list} in bytes. */
    public abstract int vaListSize();

    /** Refuses a signature that a function with these attributes would pass in a way that this target cannot. */
    public void checkSignature(Attributes function, List<ArgValue> values) {}

    /** Splits the values of a result into register-sized parts. */
    public final List<Parts> getReturnInfo(List<ArgValue> results) {
        List<Parts> parts = new ArrayList<>(results.size());
        for (ArgValue result : results) {
            parts.add(new Parts(result, convention.breakDown(result)));
        }
        return parts;
    }

    /** A dry run of the return convention. */
    protected final boolean checkReturn(List<Parts> parts) {
        return convention.planResults(parts) != null;
    }

    /** Decides, once for a function, whether its result is demoted. */
    public final void checkReturnTypeForCallConv(FunctionLoweringInfo info) {
        info.setCanLowerReturn(canLowerReturn(getReturnInfo(info.results())));
    }

    /** Emits the start of a function, and returns a register for each of its arguments. */
    public List<VReg> lowerFormalArguments(CodeBuilder builder, FunctionLoweringInfo info) {
        List<ArgValue> arguments = info.canLowerReturn() ? info.arguments() : insertSRetIncomingArgument(builder, info);
        CallPlan plan = convention.planArguments(arguments, info.isVariadic());
        info.setArgumentPlan(plan);
        if (info.forwardsVariadics()) {
            variadicRegisters().forEach((register, type) -> {
                if (!plan.registers().contains(register)) {
                    info.forwarded().put(register, copyFromRegister(builder, type, register));
                }
            });
        }
        if (info.isVariadic()) {
            saveVariadicRegisters(builder, info);
        }
        List<VReg> values = marshaller.receive(builder, plan, info.references());
        for (int i = 0; i < values.size(); i++) {
            if (arguments.get(i).flags().sret()) {
                info.setSretPointer(values.get(i));
            }
        }
        return info.canLowerReturn() ? values : values.subList(1, values.size());
    }

    /** The registers that may carry something to a variadic function, each with a type that covers it. */
    protected Map<PhysReg, LLT> variadicRegisters() {
        return Map.of();
    }

    /** Takes the next argument from a {@code va_list} that is one pointer into the arguments. */
    public VReg lowerVaArg(CodeBuilder builder, VReg list, ArgValue value, int alignment) {
        LLT pointer = builder.function().pointerType();
        int slot = Math.min(pointer.bytes(), stackAlignment);
        Assignment assignment =
                convention.planArguments(List.of(value), true).assignments().get(0);
        LLT passed = assignment.byReference() ? pointer : value.type();
        VReg next = builder.loadValue(pointer, list, slot, false);
        if (!assignment.byReference() && alignment > slot && stackAlignment > slot) {
            next = builder.alignUp(next, Math.min(alignment, 2 * slot));
        }
        if (passed.isVector()) {
            throw new InputError("va_arg of a vector is not supported on this target");
        }
        builder.storeValue(builder.offset(next, DataLayout.alignTo(passed.bytes(), slot)), list, slot, false);
        VReg loaded = builder.loadValue(passed, next, slot, false);
        return assignment.byReference() ? builder.loadValue(value.type(), loaded, slot, false) : loaded;
    }

    /** Receives the exception and its selector, which the unwinder leaves in the first two result registers. */
    public final List<VReg> lowerLandingPad(CodeBuilder builder) {
        LLT pointer = builder.function().pointerType();
        return marshaller.receive(
                builder,
                planResults(List.of(
                        new ArgValue(pointer, 0, ArgFlags.PLAIN), new ArgValue(pointer.asScalar(), 0, ArgFlags.PLAIN))),
                new HashMap<>());
    }

    /**
     * Stores the argument registers that the named arguments leave free, where {@code va_arg} will find them. By
     * default there are none, and the area starts behind the named arguments on the stack.
     */
    protected void saveVariadicRegisters(CodeBuilder builder, FunctionLoweringInfo info) {
        info.setRegisterSaveArea(builder.function()
                .frame()
                .add(StackObject.Kind.INCOMING, 0, 1, info.argumentPlan().stackBytes()));
    }

    /** Emits a return of these values, one for each of the function's results. */
    public void lowerReturn(CodeBuilder builder, FunctionLoweringInfo info, List<VReg> values) {
        if (info.canLowerReturn()) {
            returnInRegisters(builder, info.results(), values);
        } else {
            insertSRetStores(builder, info, values);
            returnInRegisters(builder, List.of(), List.of());
        }
    }

    protected final void returnInRegisters(CodeBuilder builder, List<ArgValue> results, List<VReg> values) {
        CallPlan plan = planResults(results);
        List<PhysReg> registers = plan.registers();
        List<VReg> parts = marshaller.prepare(builder, plan, values, null);
        // Backwards, so that a stack of registers ends up with the first part on top.
        for (int i = parts.size() - 1; i >= 0; i--) {
            copyToRegister(builder, registers.get(i), parts.get(i));
        }
        builder.emit(Opcode.G_RETURN, registers.toArray(new MachineOperand[0]));
    }

    /** Emits a call, and returns a register for each of its results; or null if it became a tail call. */
    public @Nullable List<VReg> lowerCall(CodeBuilder builder, CallLoweringInfo call) {
        if (canLowerReturn(getReturnInfo(call.results()))) {
            return emitCall(builder, call);
        }
        FunctionLoweringInfo caller = call.tailOf();
        if (call.mustTail() && caller != null) {
            return emitCall(builder, call.demoted(Objects.requireNonNull(caller.sretPointer()), caller));
        }
        StackObject buffer = insertSRetOutgoingArgument(builder, call);
        emitCall(builder, call.demoted(builder.frameIndex(buffer), null));
        return insertSRetLoads(builder, call, buffer);
    }

    @Override
    public final @Nullable VReg lowerLibcall(
            CodeBuilder builder, String name, @Nullable LLT result, boolean signed, VReg... arguments) {
        List<ArgValue> values = new ArrayList<>(arguments.length);
        for (VReg argument : arguments) {
            values.add(libcallValue(argument.type(), signed));
        }
        List<ArgValue> results = result == null ? List.of() : List.of(libcallValue(result, signed));
        VReg callee = builder.symbolAddress(Symbol.external(libcallName(name, values)));
        List<VReg> returned = lowerCall(
                builder,
                new CallLoweringInfo(
                        callee, values, List.of(arguments), results, stackAlignment, false, null, false, List.of()));
        return returned == null || returned.isEmpty() ? null : returned.get(0);
    }

    /** The name that this target's libraries give to a function of libgcc or of the C library. */
    protected String libcallName(String name, List<ArgValue> arguments) {
        return name;
    }

    /** How a value of a C type crosses a libcall. */
    protected ArgValue libcallValue(LLT type, boolean signed) {
        return new ArgValue(
                type, 0, type.isScalar() ? ArgFlags.extending(signed ? Opcode.G_SEXT : Opcode.G_ZEXT) : ArgFlags.PLAIN);
    }

    /** The function's arguments with the hidden pointer in front. */
    protected final List<ArgValue> insertSRetIncomingArgument(CodeBuilder builder, FunctionLoweringInfo info) {
        List<ArgValue> arguments = new ArrayList<>(info.arguments());
        arguments.add(0, new ArgValue(builder.function().pointerType(), 0, ArgFlags.SRET));
        return arguments;
    }

    /** Stores each value of a demoted result at its offset from the hidden pointer. */
    protected final void insertSRetStores(CodeBuilder builder, FunctionLoweringInfo info, List<VReg> values) {
        VReg pointer = Objects.requireNonNull(info.sretPointer());
        for (int i = 0; i < values.size(); i++) {
            long offset = info.results().get(i).offset();
            builder.storeValue(
                    values.get(i),
                    builder.offset(pointer, offset),
                    MemoryAccess.alignmentAt(info.resultAlignment(), offset),
                    false);
        }
    }

    /** Reserves the buffer for a demoted result. The callee may write the padding at its end too. */
    protected final StackObject insertSRetOutgoingArgument(CodeBuilder builder, CallLoweringInfo call) {
        ArgValue last = call.results().get(call.results().size() - 1);
        long size = DataLayout.alignTo(last.offset() + last.type().bytes(), call.resultAlignment());
        return builder.function().frame().addLocal(size, call.resultAlignment());
    }

    /** Loads each value of a demoted result from the buffer. */
    protected final List<VReg> insertSRetLoads(CodeBuilder builder, CallLoweringInfo call, StackObject buffer) {
        List<VReg> values = new ArrayList<>();
        for (ArgValue result : call.results()) {
            VReg address = builder.offset(builder.frameIndex(buffer), result.offset());
            values.add(builder.loadValue(
                    result.type(), address, MemoryAccess.alignmentAt(buffer.alignment(), result.offset()), false));
        }
        return values;
    }

    /** Whether a call in tail position, whose arguments all lie in registers, may become a jump. */
    protected boolean mayTailCall(FunctionLoweringInfo caller, CallPlan arguments, CallPlan results) {
        return true;
    }

    /** Sets the registers that a call reads besides its arguments, and adds them to {@code uses}. */
    protected void passExtraRegisters(CodeBuilder builder, CallLoweringInfo call, CallPlan plan, List<PhysReg> uses) {}

    protected void copyToRegister(CodeBuilder builder, PhysReg register, VReg part) {
        builder.copy(register, part);
    }

    /** The type to read a value's registers as: that of its parts, or a narrower one that its extension makes right. */
    protected LLT receivedAs(Assignment assignment) {
        return assignment.breakdown().part();
    }

    protected VReg copyFromRegister(CodeBuilder builder, LLT type, PhysReg register) {
        return builder.build(Opcode.COPY, type, register);
    }

    private CallPlan planResults(List<ArgValue> results) {
        return Objects.requireNonNull(
                convention.planResults(getReturnInfo(results)), "canLowerReturn accepts what the convention does not");
    }

    private @Nullable List<VReg> emitCall(CodeBuilder builder, CallLoweringInfo call) {
        CallPlan plan = convention.planArguments(call.arguments(), call.variadic());
        CallPlan results = planResults(call.results());
        FunctionLoweringInfo caller = call.tailOf();
        boolean tail =
                caller != null && (call.mustTail() || (plan.fitsRegisters() && mayTailCall(caller, plan, results)));
        MachineOperand area = MachineOperand.Imm.of(plan.stackBytes());
        if (!tail) {
            builder.function().frame().requireCallAlignment(Math.max(stackAlignment, plan.stackAlignment()));
            builder.emit(Opcode.ADJCALLSTACKDOWN, area);
        }
        List<VReg> parts = marshaller.prepare(builder, plan, call.values(), tail ? caller : null);
        List<PhysReg> uses = plan.registers();
        for (int i = 0; i < parts.size(); i++) {
            copyToRegister(builder, uses.get(i), parts.get(i));
        }
        if (call.mustTail() && caller != null) {
            caller.forwarded().forEach((register, value) -> {
                copyToRegister(builder, register, value);
                uses.add(register);
            });
        } else {
            passExtraRegisters(builder, call, plan, uses);
        }
        List<MachineOperand> operands = new ArrayList<>(tail ? List.of() : results.registers());
        int defs = operands.size();
        if (call.site().isEmpty()) {
            operands.add(call.callee());
            operands.addAll(uses);
        } else {
            operands.addAll(call.site());
            uses.forEach(register -> Site.addEntry(operands, Site.Kind.ARGUMENT, 0, register, 0));
        }
        Opcode opcode = tail ? Opcode.G_TAIL_CALL : call.site().isEmpty() ? Opcode.G_CALL : Opcode.G_PATCHPOINT;
        builder.insert(opcode.desc(), defs, null, operands.toArray(new MachineOperand[0]));
        if (tail) {
            return null;
        }
        builder.emit(Opcode.ADJCALLSTACKUP, area);
        return marshaller.receive(builder, results, new HashMap<>());
    }
}
