package dev.jisel.calllowering;

import dev.jisel.ir.Attributes;
import dev.jisel.ir.CallAttributes;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.RegisterInfo;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Another target's call lowering, with further conventions or another rule for demotion. All is the base's until a method is
 * overridden. Formal arguments and returns are left to the base whole; they follow what {@code canLowerReturn} has decided.
 */
public abstract class ExtendedCallLowering extends CallLowering {
    private final CallLowering base;

    protected ExtendedCallLowering(CallLowering base, CallConv... added) {
        super(join(base.conventions(), added), base.stackAlignment(), base.memory().chunks, base.memory().unaligned);
        this.base = base;
    }

    private static List<CallConv> join(List<CallConv> inherited, CallConv... added) {
        List<CallConv> all = new ArrayList<>(inherited);
        Collections.addAll(all, added);
        return all;
    }

    @Override
    public void describeRegisters(
            RegisterInfo registers, List<PhysReg> scratch, Function<LLT, @Nullable RegisterClass> classes) {
        super.describeRegisters(registers, scratch, classes);
        base.describeRegisters(registers, scratch, classes);
    }

    @Override
    public boolean canLowerReturn(CallConv convention, List<CallingConvention.Parts> parts) {
        return !base.isDemoted(convention, parts);
    }

    @Override
    public CallConv conventionOfDefinition(CallAttributes signature) {
        CallConv named = convention(signature.convention());
        return base.conventions().contains(named) ? base.conventionOfDefinition(signature) : named;
    }

    @Override
    public void checkSignature(Attributes function, List<ArgValue> values) {
        base.checkSignature(function, values);
    }

    @Override
    public List<VReg> lowerFormalArguments(CodeBuilder builder, FunctionLoweringInfo info) {
        return base.lowerFormalArguments(builder, info);
    }

    @Override
    public void lowerReturn(CodeBuilder builder, FunctionLoweringInfo info, List<VReg> values) {
        base.lowerReturn(builder, info, values);
    }

    @Override
    public void lowerVaStart(CodeBuilder builder, FunctionLoweringInfo info, VReg list) {
        base.lowerVaStart(builder, info, list);
    }

    @Override
    public VReg lowerVaArg(CodeBuilder builder, CallConv convention, VReg list, ArgValue value, int alignment) {
        return base.lowerVaArg(builder, convention, list, value, alignment);
    }

    @Override
    public VReg lowerVaArg(CodeBuilder builder, VReg list, ArgValue value, int alignment) {
        return base.lowerVaArg(builder, list, value, alignment);
    }

    @Override
    public int vaListSize() {
        return base.vaListSize();
    }

    @Override
    public int vaListSize(CallConv convention) {
        return base.vaListSize(convention);
    }

    @Override
    public LLT intType() {
        return base.intType();
    }

    @Override
    public LLT longDouble() {
        return base.longDouble();
    }

    @Override
    protected int returnAddressBytes() {
        return base.returnAddressBytes();
    }

    @Override
    protected String libcallName(String name, List<ArgValue> arguments) {
        return base.libcallName(name, arguments);
    }

    @Override
    protected ArgValue libcallValue(LLT type, boolean signed) {
        return base.libcallValue(type, signed);
    }

    @Override
    protected boolean mayTailCall(FunctionLoweringInfo caller, CallPlan arguments, CallPlan results) {
        return base.mayTailCall(caller, arguments, results);
    }

    @Override
    protected void passExtraRegisters(CodeBuilder builder, CallLoweringInfo call, CallPlan plan, List<PhysReg> uses) {
        base.passExtraRegisters(builder, call, plan, uses);
    }

    @Override
    protected void copyToRegister(CodeBuilder builder, PhysReg register, VReg part) {
        base.copyToRegister(builder, register, part);
    }

    @Override
    protected VReg copyFromRegister(CodeBuilder builder, LLT type, PhysReg register) {
        return base.copyFromRegister(builder, type, register);
    }

    @Override
    protected LLT receivedAs(CallPlan.Assignment assignment) {
        return base.receivedAs(assignment);
    }

    @Override
    public @Nullable PhysReg resultPointerRegister(CallConv convention) {
        return base.resultPointerRegister(convention);
    }
}
