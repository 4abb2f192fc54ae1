package dev.jisel.calllowering;

import dev.jisel.calllowering.CallPlan.Assignment;
import dev.jisel.calllowering.CallingConvention.Parts;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.CallAttributes;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Names;
import dev.jisel.mir.CallEffects;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MemoryAccess;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.RegisterInfo;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Turns a convention's plans into generic MIR: formal arguments, returns and calls. The three {@code lower} hooks work
 * as they are for a plain convention; a target overrides them to add what is particular to it.
 *
 * <p>A result that does not fit the return registers is <em>demoted</em>: the caller passes a hidden pointer as the
 * first argument, and the callee stores the result through it.
 */
public abstract class CallLowering implements LibcallLowering {
    private final List<CallConv> conventions;
    private final CallConv c;
    private final int stackAlignment;
    private final MemoryIntrinsics memory;
    private final Marshaller marshaller = new Marshaller(this);
    private volatile PlanRules planRules = PlanRules.WITHOUT_REGISTERS;
    private volatile CallPlans plans = new CallPlans(this);

    /** For a target whose one convention also serves as {@code fastcc} and {@code coldcc}. */
    protected CallLowering(CallingConvention convention, int stackAlignment, List<LLT> chunks, boolean unaligned) {
        this(List.of(new CallConv(convention)), stackAlignment, chunks, unaligned);
    }

    /**
     * For a table of conventions, with C's first. The chunks are the types to copy memory with, widest first; {@code unaligned}
     * says if any address will do.
     */
    protected CallLowering(List<CallConv> conventions, int stackAlignment, List<LLT> chunks, boolean unaligned) {
        this.conventions = List.copyOf(conventions);
        this.c = conventions.get(0);
        this.stackAlignment = stackAlignment;
        this.memory = new MemoryIntrinsics(chunks, unaligned, this);
    }

    /** The rules of the C convention. */
    public final CallingConvention convention() {
        return c.rules();
    }

    /** The target's conventions, with C's first. */
    public final List<CallConv> conventions() {
        return conventions;
    }

    /**
     * The convention that IR calls by this name. Where a target has no row for {@code fastcc} or {@code coldcc}, they are C's.
     *
     * @throws InputError if the target does not have it
     */
    public final CallConv convention(String name) {
        for (int i = 0; i < conventions.size(); i++) {
            if (conventions.get(i).name().equals(name)) {
                return conventions.get(i);
            }
        }
        if (name.equals("fastcc") || name.equals("coldcc")) {
            return c;
        }
        throw new InputError("the calling convention '" + Names.display(name) + "' is not supported");
    }

    /** The convention of a function that is being defined. A target overrides this where an attribute chooses one. */
    public CallConv conventionOfDefinition(CallAttributes signature) {
        return convention(signature.convention());
    }

    public final CallConv conventionOf(FunctionLoweringInfo function) {
        return Objects.requireNonNullElse(function.convention(), c);
    }

    public final CallConv conventionOf(CallLoweringInfo call) {
        return Objects.requireNonNullElse(call.convention(), c);
    }

    final CallPlans plans() {
        return plans;
    }

    final Marshaller marshaller() {
        return marshaller;
    }

    public final MemoryIntrinsics memory() {
        return memory;
    }

    /** The alignment of the stack pointer at every call. */
    public final int stackAlignment() {
        return stackAlignment;
    }

    /**
     * Tells the check of plans what the registers can hold. The compiler calls this when it has made a machine.
     *
     * @param scratch the registers that any code may overwrite
     * @param classes the class for values of a type, or null if the type is no register type
     */
    public void describeRegisters(
            RegisterInfo registers, List<PhysReg> scratch, Function<LLT, @Nullable RegisterClass> classes) {
        planRules = new PlanRules(registers, scratch, classes);
        plans = new CallPlans(this);
    }

    /**
     * Checks that lowering can carry out a plan for arguments, or for {@code results}. It makes the same checks itself of each
     * plan that it follows.
     *
     * @throws InputError if it cannot; the message names the value and says what the convention has to do
     */
    public final void checkPlan(CallConv convention, CallPlan plan, boolean results, LLT pointer) {
        checkLocations(convention, plan, results, pointer);
        MachineFunction trial = new MachineFunction(Symbol.external("trial"), 0, pointer);
        marshaller.readRegisters(new MachineIRBuilder(trial).atEnd(trial.addBlock()), plan);
    }

    final void checkLocations(CallConv convention, CallPlan plan, boolean results, LLT pointer) {
        planRules.check(convention, plan, results, pointer, stackAlignment);
    }

    /**
     * The target's hook: whether a function of a convention returns these parts in registers. Callers, callees and libcalls
     * all follow it. It may be stricter than {@link #checkReturn}, and must not be more lenient.
     */
    public boolean canLowerReturn(CallConv convention, List<Parts> parts) {
        return checkReturn(convention, parts);
    }

    /** The same for the C convention, which is all that a target with no table has to override. */
    public boolean canLowerReturn(List<Parts> parts) {
        return canLowerReturn(c, parts);
    }

    /** Asks the hook whether a result goes through a hidden pointer. */
    public final boolean isDemoted(CallConv convention, List<Parts> parts) {
        return !(convention == c ? canLowerReturn(parts) : canLowerReturn(convention, parts));
    }

    /** Fills in the {@code va_list} at an address. By default it is one pointer, to the register save area. */
    public void lowerVaStart(CodeBuilder builder, FunctionLoweringInfo info, VReg list) {
        builder.storeValue(
                builder.frameIndex(info.registerSaveArea()),
                list,
                Math.min(vaListSize(conventionOf(info)), stackAlignment),
                false);
    }

    /** The size of a {@code va_list} in bytes. */
    public abstract int vaListSize();

    /** The size of a {@code va_list} in a function of a convention. */
    public int vaListSize(CallConv convention) {
        return vaListSize();
    }

    /** The register in which a callee hands back the pointer to its result, if the convention has one. */
    public @Nullable PhysReg resultPointerRegister(CallConv convention) {
        return null;
    }

    /** How many bytes a call pushes on the stack. Only conventions in which the callee pops ask. */
    protected int returnAddressBytes() {
        return 0;
    }

    /** The room for the arguments, if the callee pops it. With the return address, it keeps the stack aligned. */
    final long poppedBytes(CallConv convention, CallPlan arguments) {
        return convention.is(CallConv.Trait.CALLEE_POPS)
                ? DataLayout.alignTo(arguments.stackBytes() + returnAddressBytes(), stackAlignment)
                        - returnAddressBytes()
                : 0;
    }

    /** Refuses a signature that a function with these attributes would pass in a way that this target cannot. */
    public void checkSignature(Attributes function, List<ArgValue> values) {}

    /** As {@link #getReturnInfo(CallConv, List)}, for the C convention. */
    public final List<Parts> getReturnInfo(List<ArgValue> results) {
        return getReturnInfo(c, results);
    }

    /** Splits the values of a result into register-sized parts. */
    public final List<Parts> getReturnInfo(CallConv convention, List<ArgValue> results) {
        List<Parts> parts = new ArrayList<>(results.size());
        for (ArgValue result : results) {
            parts.add(new Parts(result, convention.rules().breakDown(result)));
        }
        return parts;
    }

    /** A dry run of a convention's rules for results. */
    protected final boolean checkReturn(CallConv convention, List<Parts> parts) {
        return convention.rules().planResults(parts) != null;
    }

    /** The same for the C convention. */
    protected final boolean checkReturn(List<Parts> parts) {
        return checkReturn(c, parts);
    }

    /** Decides, once for a function, whether its result is demoted. */
    public final void checkReturnTypeForCallConv(FunctionLoweringInfo info) {
        CallConv convention = conventionOf(info);
        info.setCanLowerReturn(!isDemoted(convention, getReturnInfo(convention, info.results())));
    }

    /** Emits the start of a function, and returns a register for each of its arguments. */
    public List<VReg> lowerFormalArguments(CodeBuilder builder, FunctionLoweringInfo info) {
        List<ArgValue> arguments = info.canLowerReturn() ? info.arguments() : insertSRetIncomingArgument(builder, info);
        CallConv convention = conventionOf(info);
        builder.function().setConvention(convention.clobbers());
        if (convention.is(CallConv.Trait.NO_RED_ZONE)) {
            builder.function().frame().set(FrameInfo.Flag.NO_RED_ZONE);
        }
        CallPlan plan = plans.forArguments(
                convention, arguments, info.isVariadic(), builder.function().pointerType());
        info.setArgumentPlan(plan);
        if (info.forwardsVariadics()) {
            variadicRegisters().forEach((register, type) -> {
                if (!register.overlapsAny(plan.registers())) {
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
            List<Location> places = plan.assignments().get(i).locations();
            PhysReg only = places.size() == 1 ? places.get(0).register() : null;
            if (only != null && convention.preserves(only)) {
                info.preservedArguments().put(only, values.get(i));
            }
        }
        int error = OutgoingCall.swiftErrorAmong(arguments);
        if (error >= 0) {
            int bytes = values.get(error).type().bytes();
            StackObject slot = builder.function().frame().addLocal(bytes, bytes);
            builder.storeValue(values.get(error), builder.frameIndex(slot), bytes, false);
            values.set(error, builder.frameIndex(slot));
            info.setSwiftError(new FunctionLoweringInfo.SwiftError(slot, OutgoingCall.registerOf(plan, error)));
        }
        return info.canLowerReturn() ? values : values.subList(1, values.size());
    }

    /**
     * The registers that take the first words of the arguments, in order, where a {@code va_list} is one pointer that walks
     * through them and on into the stack. By default variadic arguments lie on the stack alone.
     */
    protected List<PhysReg> variadicWords() {
        return List.of();
    }

    /** The registers that may carry something to a variadic function, each with a type that covers it. */
    protected Map<PhysReg, LLT> variadicRegisters() {
        Map<PhysReg, LLT> types = new LinkedHashMap<>();
        for (PhysReg register : variadicWords()) {
            types.put(register, LLT.scalar(8 * vaListSize()));
        }
        return types;
    }

    /** Translates {@code va_arg} in a function of a convention. By default all have C's {@code va_list}. */
    public VReg lowerVaArg(CodeBuilder builder, CallConv convention, VReg list, ArgValue value, int alignment) {
        return lowerVaArg(builder, list, value, alignment);
    }

    /** Takes the next argument from C's {@code va_list}. By default that is one pointer into the arguments. */
    public VReg lowerVaArg(CodeBuilder builder, VReg list, ArgValue value, int alignment) {
        return nextOnStack(builder, c, list, value, alignment);
    }

    /** Takes the next argument from a {@code va_list} that is one pointer into the arguments. */
    protected final VReg nextOnStack(
            CodeBuilder builder, CallConv convention, VReg list, ArgValue value, int alignment) {
        LLT pointer = builder.function().pointerType();
        int slot = Math.min(pointer.bytes(), stackAlignment);
        Assignment assignment = convention
                .rules()
                .planArguments(List.of(value), true)
                .assignments()
                .get(0);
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
                planResults(
                        c,
                        List.of(
                                new ArgValue(pointer, 0, ArgFlags.PLAIN),
                                new ArgValue(pointer.asScalar(), 0, ArgFlags.PLAIN))),
                new HashMap<>());
    }

    /**
     * Stores the argument registers that the named arguments leave free, where {@code va_arg} will find them. By
     * default those among {@link #variadicWords} go right below the stack arguments.
     */
    protected void saveVariadicRegisters(CodeBuilder builder, FunctionLoweringInfo info) {
        int word = vaListSize();
        CallPlan plan = info.argumentPlan();
        List<PhysReg> words = variadicWords();
        List<PhysReg> free = words.subList(plan.countAmong(words), words.size());
        long bytes = (long) word * free.size();
        StackObject area = builder.function()
                .frame()
                .add(
                        StackObject.Kind.INCOMING,
                        bytes,
                        words.isEmpty() ? 1 : word,
                        free.isEmpty() ? plan.stackBytes() : -bytes);
        info.setRegisterSaveArea(area);
        for (int i = 0; i < free.size(); i++) {
            builder.storeValue(
                    copyFromRegister(builder, LLT.scalar(8 * word), free.get(i)),
                    builder.offset(builder.frameIndex(area), (long) i * word),
                    word,
                    false);
        }
    }

    /** Emits a return of these values, one for each of the function's results. */
    public void lowerReturn(CodeBuilder builder, FunctionLoweringInfo info, List<VReg> values) {
        if (info.canLowerReturn()) {
            returnInRegisters(builder, info, info.results(), values);
        } else {
            insertSRetStores(builder, info, values);
            returnInRegisters(builder, info, List.of(), List.of());
        }
    }

    /** Returns from a function of the C convention. */
    protected final void returnInRegisters(CodeBuilder builder, List<ArgValue> results, List<VReg> values) {
        returnInRegisters(builder, c, null, results, values);
    }

    protected final void returnInRegisters(
            CodeBuilder builder, FunctionLoweringInfo info, List<ArgValue> results, List<VReg> values) {
        CallConv convention = conventionOf(info);
        long popped = poppedBytes(convention, info.argumentPlan());
        Operation exit = returnInRegisters(builder, convention, info.swiftError(), results, values);
        if (popped != 0) {
            exit.setCallEffects(new CallEffects(null, popped));
        }
    }

    private Operation returnInRegisters(
            CodeBuilder builder,
            CallConv convention,
            FunctionLoweringInfo.@Nullable SwiftError error,
            List<ArgValue> results,
            List<VReg> values) {
        CallPlan plan = plans.forResults(convention, results, builder.function().pointerType());
        List<PhysReg> registers = plan.registers();
        List<VReg> parts = marshaller.prepare(builder, plan, values, null, 0);
        if (error != null) {
            registers.add(error.register());
            parts.add(builder.loadValue(
                    builder.function().pointerType(),
                    builder.frameIndex(error.slot()),
                    error.slot().alignment(),
                    false));
        }
        // Backwards, so that a stack of registers ends up with the first part on top.
        for (int i = parts.size() - 1; i >= 0; i--) {
            copyToRegister(builder, registers.get(i), parts.get(i));
        }
        return builder.emit(Opcode.G_RETURN, registers.toArray(new MachineOperand[0]));
    }

    /** Emits a call, and returns a register for each of its results; or null if it became a tail call. */
    public @Nullable List<VReg> lowerCall(CodeBuilder builder, CallLoweringInfo call) {
        CallConv convention = conventionOf(call);
        FunctionLoweringInfo caller = call.tailOf();
        if (!isDemoted(convention, getReturnInfo(convention, call.results()))) {
            // Conventions may differ in what they demote.
            boolean lost = caller != null && !caller.canLowerReturn() && !call.mustTail();
            return new OutgoingCall(this, builder, lost ? call.notInTailPosition() : call).emit();
        }
        if (caller != null
                && (call.mustTail()
                        || (convention.is(CallConv.Trait.CALLEE_POPS)
                                && convention == conventionOf(caller)
                                && !caller.canLowerReturn()))) {
            return new OutgoingCall(this, builder, call.demoted(Objects.requireNonNull(caller.sretPointer()), caller))
                    .emit();
        }
        StackObject buffer = insertSRetOutgoingArgument(builder, call);
        new OutgoingCall(this, builder, call.demoted(builder.frameIndex(buffer), null)).emit();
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
        planRules.checkCopy(builder.function(), register, part.type());
        builder.copy(register, part);
    }

    /** The type to read a value's registers as: that of its parts, or a narrower one that its extension makes right. */
    protected LLT receivedAs(Assignment assignment) {
        return assignment.breakdown().part();
    }

    protected VReg copyFromRegister(CodeBuilder builder, LLT type, PhysReg register) {
        planRules.checkCopy(builder.function(), register, type);
        return builder.build(Opcode.COPY, type, register);
    }

    final CallPlan planResults(CallConv convention, List<ArgValue> results) {
        return Objects.requireNonNull(
                convention.rules().planResults(getReturnInfo(convention, results)),
                "canLowerReturn accepts what the convention does not");
    }
}
