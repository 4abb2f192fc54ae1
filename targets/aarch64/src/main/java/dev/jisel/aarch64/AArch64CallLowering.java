package dev.jisel.aarch64;

import static dev.jisel.aarch64.AArch64Registers.*;
import static dev.jisel.mir.LLT.*;
import static dev.jisel.mir.Opcode.*;

import dev.jisel.calllowering.ArgValue;
import dev.jisel.calllowering.Breakdown;
import dev.jisel.calllowering.CallConv;
import dev.jisel.calllowering.CallLowering;
import dev.jisel.calllowering.CallPlan;
import dev.jisel.calllowering.CallingConvention;
import dev.jisel.calllowering.FunctionLoweringInfo;
import dev.jisel.calllowering.Location;
import dev.jisel.ir.Condition;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.InputError;
import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.VReg;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What AArch64 adds to plain calls: its table of conventions, vectors of 8 bytes, and the {@code va_list} of AAPCS64's appendix. */
final class AArch64CallLowering extends CallLowering {
    private static final LLT V2S64 = LLT.vector(2, S64);

    /** The offsets of a {@code va_list}'s fields. Those for the vector registers follow those for the general ones. */
    private static final int STACK = 0;

    private static final int TOPS = 8;
    private static final int OFFSETS = 24;

    /** Where the saved general registers end, and the vector registers start. */
    private static final int GENERAL_TOP = 64;

    private static final int VECTOR_TOP = GENERAL_TOP + 128;

    AArch64CallLowering(AArch64Subtarget subtarget) {
        super(table(), 16, List.of(V2S64, S64, S32, S16, S8), !subtarget.has("strict-align"));
    }

    private static List<CallConv> table() {
        CallingConvention rules = new AArch64CallingConvention();
        return List.of(
                new CallConv(ClobberSet.ofC(INFO), rules),
                new CallConv(new ClobberSet("tailcc", INFO, INFO.calleeSaved()), rules, CallConv.Trait.CALLEE_POPS),
                new CallConv(
                        new ClobberSet("preserve_mostcc", INFO, join(X.subList(9, 16), INFO.calleeSaved())), rules));
    }

    @Override
    public LLT longDouble() {
        return F128;
    }

    @Override
    public int vaListSize() {
        return 32;
    }

    private static boolean isShortVector(LLT type) {
        return type.isVector() && type.bits() == 64;
    }

    @Override
    protected void copyToRegister(CodeBuilder builder, PhysReg register, VReg part) {
        super.copyToRegister(builder, register, isShortVector(part.type()) ? builder.reinterpret(F64, part) : part);
    }

    @Override
    protected VReg copyFromRegister(CodeBuilder builder, LLT type, PhysReg register) {
        return builder.reinterpret(type, super.copyFromRegister(builder, isShortVector(type) ? F64 : type, register));
    }

    @Override
    protected Map<PhysReg, LLT> variadicRegisters() {
        Map<PhysReg, LLT> types = new LinkedHashMap<>();
        X.subList(0, 9).forEach(register -> types.put(register, S64));
        VECTOR_ARGUMENTS.forEach(register -> types.put(register, V2S64));
        return types;
    }

    /** How many of these registers the named arguments leave to the others. One that was skipped is lost. */
    private static int free(FunctionLoweringInfo info, List<PhysReg> registers) {
        int next = 0;
        for (CallPlan.Assignment assignment : info.argumentPlan().assignments()) {
            boolean alike = assignment.value().flags().byval() == null
                    && AArch64CallingConvention.registersFor(
                                    assignment.breakdown().part())
                            == registers;
            for (Location location : assignment.locations()) {
                next = Math.max(
                        next,
                        location.register() != null
                                ? registers.indexOf(location.register()) + 1
                                : alike ? registers.size() : 0);
            }
        }
        return registers.size() - next;
    }

    @Override
    protected void saveVariadicRegisters(CodeBuilder builder, FunctionLoweringInfo info) {
        info.setRegisterSaveArea(builder.function().frame().addLocal(VECTOR_TOP, 16));
        save(builder, info, INTEGER_ARGUMENTS, S64, GENERAL_TOP);
        save(builder, info, VECTOR_ARGUMENTS, V2S64, VECTOR_TOP);
    }

    private void save(CodeBuilder builder, FunctionLoweringInfo info, List<PhysReg> registers, LLT type, int top) {
        for (int left = free(info, registers); left > 0; left--) {
            VReg value = copyFromRegister(builder, type, registers.get(registers.size() - left));
            builder.storeValue(value, inSaveArea(builder, info, top - left * type.bytes()), type.bytes(), false);
        }
    }

    private static VReg inSaveArea(CodeBuilder builder, FunctionLoweringInfo info, int offset) {
        return builder.offset(builder.frameIndex(info.registerSaveArea()), offset);
    }

    @Override
    public void lowerVaStart(CodeBuilder builder, FunctionLoweringInfo info, VReg list) {
        StackObject rest = builder.function()
                .frame()
                .add(
                        StackObject.Kind.INCOMING,
                        0,
                        8,
                        DataLayout.alignTo(info.argumentPlan().stackBytes(), 8));
        builder.storeValue(builder.frameIndex(rest), builder.offset(list, STACK), 8, false);
        builder.storeValue(inSaveArea(builder, info, GENERAL_TOP), builder.offset(list, TOPS), 8, false);
        builder.storeValue(inSaveArea(builder, info, VECTOR_TOP), builder.offset(list, TOPS + 8), 8, false);
        builder.storeValue(
                builder.constant(S32, -8L * free(info, INTEGER_ARGUMENTS)), builder.offset(list, OFFSETS), 4, false);
        builder.storeValue(
                builder.constant(S32, -16L * free(info, VECTOR_ARGUMENTS)),
                builder.offset(list, OFFSETS + 4),
                4,
                false);
    }

    @Override
    public VReg lowerVaArg(CodeBuilder builder, VReg list, ArgValue value, int alignment) {
        LLT type = value.type();
        LLT pointer = list.type();
        Breakdown parts = convention().breakDown(value);
        if (type.bits() > 128 || (type.isVector() && parts.part() != type)) {
            throw new InputError("va_arg of " + type + " is not supported");
        }
        int kind = AArch64CallingConvention.registersFor(parts.part()) == INTEGER_ARGUMENTS ? 0 : 1;
        int size = type.bits() > 64 ? 16 : 8;
        VReg field = builder.offset(list, OFFSETS + 4L * kind);
        VReg offset =
                builder.binary(G_AND, builder.binary(G_ADD, builder.loadValue(S32, field, 4, false), size - 1L), -size);
        VReg inRegisters = builder.compare(Condition.SLT, offset, 0);
        VReg saved = builder.build(
                G_PTR_ADD,
                pointer,
                builder.loadValue(pointer, builder.offset(list, TOPS + 8L * kind), 8, false),
                builder.resize(G_SEXT, S64, offset));
        VReg rest = builder.loadValue(pointer, builder.offset(list, STACK), 8, false);
        VReg onStack = builder.alignUp(rest, size);
        builder.storeValue(
                builder.select(inRegisters, builder.binary(G_ADD, offset, kind == 0 ? size : 16), offset),
                field,
                4,
                false);
        builder.storeValue(
                builder.select(inRegisters, rest, builder.offset(onStack, size)),
                builder.offset(list, STACK),
                8,
                false);
        return builder.loadValue(type, builder.select(inRegisters, saved, onStack), 8, false);
    }
}
