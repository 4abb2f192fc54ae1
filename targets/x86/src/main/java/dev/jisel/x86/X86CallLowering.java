package dev.jisel.x86;

import static dev.jisel.mir.LLT.*;
import static dev.jisel.x86.X86CallingConvention.*;
import static dev.jisel.x86.X86Registers.*;

import dev.jisel.calllowering.ArgFlags;
import dev.jisel.calllowering.ArgValue;
import dev.jisel.calllowering.CallConv;
import dev.jisel.calllowering.CallLowering;
import dev.jisel.calllowering.CallLoweringInfo;
import dev.jisel.calllowering.CallPlan;
import dev.jisel.calllowering.CallingConvention;
import dev.jisel.calllowering.FunctionLoweringInfo;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.Condition;
import dev.jisel.ir.InputError;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What x86-64 adds to plain calls: the result pointer in {@code rax}, results on the x87 stack, and variadics. */
final class X86CallLowering extends CallLowering {
    private static final LLT V2S64 = LLT.vector(2, S64);
    private static final LLT V4S64 = LLT.vector(4, S64);
    private static final List<LLT> CHUNKS = List.of(V4S64, V2S64, S64, S32, S16, S8);
    private static final int INTEGER_SAVE_BYTES = 8 * INTEGER_ARGUMENTS.size();

    private final X86Subtarget subtarget;

    X86CallLowering(X86Subtarget subtarget) {
        this(subtarget, X86Conventions.of(subtarget));
    }

    X86CallLowering(X86Subtarget subtarget, List<CallConv> conventions) {
        super(conventions, 16, CHUNKS.subList(subtarget.avx() ? 0 : subtarget.sse() ? 1 : 2, CHUNKS.size()), true);
        this.subtarget = subtarget;
    }

    private static boolean isWindows(CallConv convention) {
        return convention.rules() instanceof Win64CallingConvention;
    }

    /** Floats that find no XMM register are returned on the x87 stack, and never demoted for the lack of one. */
    @Override
    public boolean canLowerReturn(CallConv convention, List<CallingConvention.Parts> parts) {
        boolean fits = checkReturn(convention, parts);
        if (fits
                && !subtarget.x87()
                && Objects.requireNonNull(convention.rules().planResults(parts)).countAmong(ST) > 0) {
            throw new InputError("returning this many floats is not supported without the feature 'x87'");
        }
        return fits;
    }

    @Override
    protected int returnAddressBytes() {
        return 8;
    }

    @Override
    public LLT longDouble() {
        return F80;
    }

    @Override
    public @Nullable PhysReg resultPointerRegister(CallConv convention) {
        return convention.preserves(RAX) || convention.rules() instanceof X86Conventions.Swift ? null : RAX;
    }

    @Override
    public void checkSignature(Attributes function, List<ArgValue> values) {
        for (int i = 0; subtarget.hasForVectors("avx512f") && i < values.size(); i++) {
            LLT type = values.get(i).type();
            if (type.isVector() && X86CallingConvention.takesZmm(type, subtarget)) {
                throw new InputError("passing " + type + " in the registers of AVX-512 is not supported");
            }
        }
    }

    @Override
    public List<VReg> lowerFormalArguments(CodeBuilder builder, FunctionLoweringInfo info) {
        List<VReg> passed = super.lowerFormalArguments(builder, info);
        return conventionOf(info).is(CallConv.Trait.HANDLER)
                ? InterruptHandlers.enter(builder, info, subtarget)
                : passed;
    }

    @Override
    public void lowerReturn(CodeBuilder builder, FunctionLoweringInfo info, List<VReg> values) {
        if (conventionOf(info).is(CallConv.Trait.HANDLER)) {
            InterruptHandlers.leave(builder, info);
            return;
        }
        VReg pointer = info.sretPointer();
        if (pointer == null
                || resultPointerRegister(conventionOf(info)) == null
                || (info.canLowerReturn() && !values.isEmpty())) {
            super.lowerReturn(builder, info, values);
            return;
        }
        insertSRetStores(builder, info, values);
        returnInRegisters(builder, info, List.of(new ArgValue(pointer.type(), 0, ArgFlags.PLAIN)), List.of(pointer));
    }

    @Override
    protected boolean mayTailCall(FunctionLoweringInfo caller, CallPlan arguments, CallPlan results) {
        // The callee would not leave our result pointer in rax, and nobody would pop an x87 result that we drop.
        // A jump through a register needs r11, which the epilogue must leave alone.
        return caller.sretPointer() == null
                && results.countAmong(ST) == 0
                && !conventionOf(caller).preserves(X86Registers.R11);
    }

    @Override
    protected void passExtraRegisters(CodeBuilder builder, CallLoweringInfo call, CallPlan plan, List<PhysReg> uses) {
        if (call.variadic() && isWindows(conventionOf(call))) {
            Win64CallingConvention.duplicateFloats(builder, call, plan, uses);
        } else if (call.variadic()) {
            if (uses.contains(RAX)) {
                throw new InputError("a variadic call is not supported where an argument takes rax");
            }
            builder.copy(RAX, builder.constant(S32, plan.countAmong(VECTOR_ARGUMENTS)));
            uses.add(RAX);
        }
    }

    @Override
    protected void copyToRegister(CodeBuilder builder, PhysReg register, VReg part) {
        if (ST.contains(register)) {
            StackObject slot = builder.function().frame().addLocal(16, 16);
            builder.storeValue(part, builder.frameIndex(slot), 16, false);
            builder.emit(X87Instructions.load(part.type()), X86Addresses.inFrame(slot, 0));
        } else {
            super.copyToRegister(builder, register, part);
        }
    }

    @Override
    protected VReg copyFromRegister(CodeBuilder builder, LLT type, PhysReg register) {
        if (!ST.contains(register)) {
            return super.copyFromRegister(builder, type, register);
        }
        StackObject slot = builder.function().frame().addLocal(16, 16);
        builder.emit(X87Instructions.store(type), X86Addresses.inFrame(slot, 0));
        // Volatile, so that no user is folded into it while other results still wait in their registers.
        return builder.loadValue(type, builder.frameIndex(slot), 16, true);
    }

    /** Saves the vector registers whatever {@code al} says, unless the function may run with them turned off. */
    @Override
    protected void saveVariadicRegisters(CodeBuilder builder, FunctionLoweringInfo info) {
        if (isWindows(conventionOf(info))) {
            Win64CallingConvention.saveVariadicRegisters(builder, info);
            return;
        }
        StackObject area = builder.function()
                .frame()
                .addLocal(INTEGER_SAVE_BYTES + 16L * vectorArguments().size(), 16);
        info.setRegisterSaveArea(area);
        save(builder, info, INTEGER_ARGUMENTS, S64, 0);
        if (subtarget.sse() && builder.function().origin().attributes().has(Attributes.Flag.NOIMPLICITFLOAT)) {
            List<MachineOperand> uses =
                    new ArrayList<>(List.of(builder.offset(builder.frameIndex(area), INTEGER_SAVE_BYTES), RAX));
            uses.addAll(VECTOR_ARGUMENTS.subList(
                    info.argumentPlan().countAmong(VECTOR_ARGUMENTS), VECTOR_ARGUMENTS.size()));
            builder.emit(Sequences.SAVE_VECTORS, uses.toArray(new MachineOperand[0]));
        } else {
            save(builder, info, vectorArguments(), V2S64, INTEGER_SAVE_BYTES);
        }
    }

    private List<PhysReg> vectorArguments() {
        return subtarget.sse() ? VECTOR_ARGUMENTS : List.of();
    }

    private void save(CodeBuilder builder, FunctionLoweringInfo info, List<PhysReg> registers, LLT type, int start) {
        for (int i = info.argumentPlan().countAmong(registers); i < registers.size(); i++) {
            VReg value = copyFromRegister(builder, type, registers.get(i));
            builder.storeValue(
                    value,
                    builder.offset(builder.frameIndex(info.registerSaveArea()), start + (long) i * type.bytes()),
                    type.bytes(),
                    false);
        }
    }

    /**
     * Fills in {@code gp_offset}, {@code fp_offset}, {@code overflow_arg_area} and {@code reg_save_area} (psABI 3.5.7).
     */
    @Override
    public void lowerVaStart(CodeBuilder builder, FunctionLoweringInfo info, VReg list) {
        if (isWindows(conventionOf(info))) {
            builder.storeValue(builder.frameIndex(info.registerSaveArea()), list, 8, false);
            return;
        }
        CallPlan plan = info.argumentPlan();
        StackObject overflow = builder.function().frame().add(StackObject.Kind.INCOMING, 0, 8, plan.stackBytes());
        builder.storeValue(builder.constant(S32, 8L * plan.countAmong(INTEGER_ARGUMENTS)), list, 8, false);
        builder.storeValue(
                builder.constant(S32, INTEGER_SAVE_BYTES + 16L * plan.countAmong(VECTOR_ARGUMENTS)),
                builder.offset(list, 4),
                4,
                false);
        builder.storeValue(builder.frameIndex(overflow), builder.offset(list, 8), 8, false);
        builder.storeValue(builder.frameIndex(info.registerSaveArea()), builder.offset(list, 16), 8, false);
    }

    @Override
    protected Map<PhysReg, LLT> variadicRegisters() {
        Map<PhysReg, LLT> types = new LinkedHashMap<>(Map.of(RAX, S32));
        INTEGER_ARGUMENTS.forEach(register -> types.put(register, S64));
        (subtarget.avx() ? X86Registers.YMM.subList(0, 8) : vectorArguments())
                .forEach(register -> types.put(register, subtarget.avx() ? V4S64 : V2S64));
        return types;
    }

    @Override
    public VReg lowerVaArg(CodeBuilder builder, CallConv convention, VReg list, ArgValue value, int alignment) {
        return isWindows(convention)
                ? nextOnStack(builder, convention, list, value, 8)
                : lowerVaArg(builder, list, value, alignment);
    }

    @Override
    public VReg lowerVaArg(CodeBuilder builder, VReg list, ArgValue value, int alignment) {
        LLT type = value.type();
        LLT pointer = list.type();
        if (type.isVector()
                ? (type.bits() != 128 && (type.bits() != 256 || !subtarget.avx()))
                        || type.element().bits() < 8
                        || type.element().bits() > 64
                : type.bits() > 64 && type.isScalar() && type != LLT.S128) {
            throw new InputError("va_arg of " + type + " is not supported");
        }
        if (!subtarget.sse() && (type.isVector() || (type.isFloat() && type.bits() > 64))) {
            throw new InputError("va_arg of " + type + " is not supported without the feature 'sse2'");
        }
        boolean integer = convention().breakDown(value).part().isScalar() || type.isPointer();
        int size = type.bits() > 128 ? 32 : type.bits() > 64 ? 16 : 8;
        int step = integer ? size : 16;
        VReg field = builder.offset(list, integer ? 0 : 4);
        VReg used = builder.loadValue(S32, field, 4, false);
        VReg inRegisters = type == F80 || size == 32
                ? builder.constant(LLT.S1, 0)
                : builder.compare(
                        Condition.ULE, used, INTEGER_SAVE_BYTES + (integer ? 0 : 16L * VECTOR_ARGUMENTS.size()) - step);
        VReg saved = builder.build(
                Opcode.G_PTR_ADD,
                pointer,
                builder.loadValue(pointer, builder.offset(list, 16), 8, false),
                builder.resize(Opcode.G_ZEXT, S64, used));
        VReg overflow = builder.loadValue(pointer, builder.offset(list, 8), 8, false);
        VReg onStack = builder.alignUp(overflow, size);
        builder.storeValue(
                builder.select(inRegisters, builder.binary(Opcode.G_ADD, used, step), used), field, 4, false);
        builder.storeValue(
                builder.select(inRegisters, overflow, builder.offset(onStack, size)),
                builder.offset(list, 8),
                8,
                false);
        return builder.loadValue(type, builder.select(inRegisters, saved, onStack), 8, false);
    }

    @Override
    public int vaListSize() {
        return 24;
    }

    @Override
    public int vaListSize(CallConv convention) {
        return isWindows(convention) ? 8 : vaListSize();
    }
}
