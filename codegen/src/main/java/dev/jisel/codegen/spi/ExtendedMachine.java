package dev.jisel.codegen.spi;

import dev.jisel.calllowering.CallLowering;
import dev.jisel.calllowering.abi.CAbi;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.DataLayout;
import dev.jisel.irtranslator.AssemblyDialect;
import dev.jisel.irtranslator.TargetLowering;
import dev.jisel.irtranslator.TargetLowering.Intrinsic;
import dev.jisel.isel.PatternTable;
import dev.jisel.legalizer.LegalizerInfo;
import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.RegisterInfo;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.VReg;
import dev.jisel.regbank.BankMappings;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A target that is another with additions. All is the base's until a method is overridden. Rules and patterns are added
 * to the base's tables, so the base must be a machine that {@link Target#createMachine} has made for this one alone.
 */
public abstract class ExtendedMachine implements TargetMachine, TargetLowering {
    private final TargetMachine base;

    protected ExtendedMachine(TargetMachine base) {
        this.base = base;
    }

    @Override
    public DataLayout dataLayout() {
        return base.dataLayout();
    }

    @Override
    public RegisterInfo registers() {
        return base.registers();
    }

    @Override
    public List<? extends InstrDesc> instructions() {
        return base.instructions();
    }

    @Override
    public RegisterClass classOf(LLT type) {
        return base.classOf(type);
    }

    @Override
    public BankMappings bankMappings() {
        return base.bankMappings();
    }

    @Override
    public CallLowering callLowering() {
        return base.callLowering();
    }

    /** Those of this machine's own call lowering. */
    @Override
    public List<ClobberSet> clobberSets() {
        return TargetMachine.super.clobberSets();
    }

    @Override
    public String abi() {
        return base.abi();
    }

    @Override
    public LegalizerInfo legalizerInfo() {
        return base.legalizerInfo();
    }

    @Override
    public PatternTable patterns() {
        return base.patterns();
    }

    @Override
    public InstrInfo instrInfo() {
        return base.instrInfo();
    }

    @Override
    public FrameLowering frameLowering() {
        return base.frameLowering();
    }

    @Override
    public Encoder encoder() {
        return base.encoder();
    }

    @Override
    public void addPasses(PassList passes) {
        base.addPasses(passes);
    }

    @Override
    public ModuleConventions moduleConventions() {
        return base.moduleConventions();
    }

    @Override
    public @Nullable CAbi cAbi() {
        return base.cAbi();
    }

    @Override
    public @Nullable Toolchain toolchain() {
        return base.toolchain();
    }

    /** This machine itself, so that a subclass can override single hooks. */
    @Override
    public TargetLowering targetLowering() {
        return this;
    }

    @Override
    public VReg threadLocalAddress(CodeBuilder builder, Symbol variable, boolean dynamic) {
        return base.targetLowering().threadLocalAddress(builder, variable, dynamic);
    }

    @Override
    public void checkAttributes(Attributes function) {
        base.targetLowering().checkAttributes(function);
    }

    @Override
    public @Nullable AtomicAccess atomicAccess(int bits) {
        return base.targetLowering().atomicAccess(bits);
    }

    @Override
    public boolean hasBranchProtection() {
        return base.targetLowering().hasBranchProtection();
    }

    @Override
    public VReg plainReturnAddress(CodeBuilder builder, VReg stored) {
        return base.targetLowering().plainReturnAddress(builder, stored);
    }

    @Override
    public @Nullable VReg maskedLoad(CodeBuilder builder, LLT type, VReg address, VReg mask) {
        return base.targetLowering().maskedLoad(builder, type, address, mask);
    }

    @Override
    public boolean maskedStore(CodeBuilder builder, VReg value, VReg address, VReg mask) {
        return base.targetLowering().maskedStore(builder, value, address, mask);
    }

    @Override
    public @Nullable BinaryOperator<VReg> sumOfDistances(CodeBuilder builder) {
        return base.targetLowering().sumOfDistances(builder);
    }

    @Override
    public boolean usesJumpTables() {
        return base.targetLowering().usesJumpTables();
    }

    @Override
    public VReg stackGuard(CodeBuilder builder) {
        return base.targetLowering().stackGuard(builder);
    }

    @Override
    public boolean hasAddressSpace(int addressSpace) {
        return base.targetLowering().hasAddressSpace(addressSpace);
    }

    @Override
    public boolean hasFlatAddressSpaces() {
        return base.targetLowering().hasFlatAddressSpaces();
    }

    @Override
    public VReg castAddress(CodeBuilder builder, LLT type, VReg address) {
        return base.targetLowering().castAddress(builder, type, address);
    }

    @Override
    public String codeModifier() {
        return base.targetLowering().codeModifier();
    }

    @Override
    public boolean realignsFrames() {
        return base.targetLowering().realignsFrames();
    }

    @Override
    public FrameRecord frameRecord() {
        return base.targetLowering().frameRecord();
    }

    @Override
    public boolean fencesBeforeLoads() {
        return base.targetLowering().fencesBeforeLoads();
    }

    @Override
    public boolean hasSyncFunctions() {
        return base.targetLowering().hasSyncFunctions();
    }

    @Override
    public VReg uncheckedCallee(CodeBuilder builder, VReg address) {
        return base.targetLowering().uncheckedCallee(builder, address);
    }

    @Override
    public @Nullable CriticalSection criticalSection() {
        return base.targetLowering().criticalSection();
    }

    @Override
    public AssemblyDialect assemblyDialect(boolean intel) {
        return base.targetLowering().assemblyDialect(intel);
    }

    @Override
    public @Nullable Intrinsic intrinsic(String name) {
        return base.targetLowering().intrinsic(name);
    }

    @Override
    public boolean passesCallerToProfiler() {
        return base.targetLowering().passesCallerToProfiler();
    }
}
