package dev.jisel.x86;

import static dev.jisel.x86.X86Registers.*;

import dev.jisel.ir.Attributes;
import dev.jisel.ir.Condition;
import dev.jisel.ir.InputError;
import dev.jisel.ir.ModuleFlag;
import dev.jisel.irtranslator.AssemblyDialect;
import dev.jisel.irtranslator.TargetLowering;
import dev.jisel.irtranslator.TargetLowering.Intrinsic;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.Origin;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import dev.jisel.mir.VReg;
import java.util.List;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/** Thread-local storage, which lies behind {@code fs}, and the intrinsics of the processor. */
record X86TargetLowering(X86Subtarget subtarget) implements TargetLowering {

    private static final String OWN = "llvm.x86.";

    private static VReg threadPointer(CodeBuilder builder) {
        return builder.compute(
                SystemInstructions.MOV64FS,
                X86Patterns.P0,
                X86Addresses.at(MachineOperand.Absent.NO_REGISTER, MachineOperand.Imm.of(0)));
    }

    /** In an executable, the linker turns both sequences into constant offsets. */
    @Override
    public VReg threadLocalAddress(CodeBuilder builder, Symbol variable, boolean dynamic) {
        if (!dynamic) {
            VReg offset = builder.compute(
                    X86Instructions.MOV64GOT, LLT.S64, X86Addresses.at(RIP, new SymbolRef(variable, 0, "GOTTPOFF")));
            return builder.build(Opcode.G_PTR_ADD, X86Patterns.P0, threadPointer(builder), offset);
        }
        builder.emit(Opcode.ADJCALLSTACKDOWN, MachineOperand.Imm.of(0));
        builder.insert(SystemInstructions.TLS_ADDRESS, 1, null, RAX, new SymbolRef(variable));
        builder.emit(Opcode.ADJCALLSTACKUP, MachineOperand.Imm.of(0));
        return builder.build(Opcode.COPY, X86Patterns.P0, RAX);
    }

    @Override
    public @Nullable Intrinsic intrinsic(String name) {
        return switch (name) {
            case "llvm.readcyclecounter", "llvm.x86.rdtsc" ->
                Intrinsic.value(LLT.S64, List.of(), (builder, given) -> readPair(builder, SystemInstructions.RDTSC));
            case "llvm.x86.xgetbv" ->
                Intrinsic.value(
                        LLT.S64,
                        List.of(LLT.S32),
                        (builder, given) -> readPair(builder, LaterInstructions.XGETBV, given));
            case "llvm.get.rounding" -> Intrinsic.value(LLT.S32, List.of(), (builder, given) -> readRounding(builder));
            case "llvm.set.rounding" ->
                Intrinsic.effect(List.of(LLT.S32), (builder, given) -> writeRounding(builder, given[0]));
            case "llvm.eh.sjlj.setjmp" ->
                Intrinsic.value(LLT.S32, List.of(X86Patterns.P0), (builder, given) -> setjmp(builder, given[0]));
            case "llvm.eh.sjlj.longjmp" ->
                Intrinsic.effect(List.of(X86Patterns.P0), (builder, given) -> longjmp(builder, given[0]));
            case "llvm.x86.mmx.emms" ->
                Intrinsic.effect(List.of(), (builder, given) -> builder.emit(SystemInstructions.EMMS));
            case "llvm.x86.addcarry.32", "llvm.x86.addcarry.64" -> withCarry(Opcode.G_UADDE, name);
            case "llvm.x86.subborrow.32", "llvm.x86.subborrow.64" -> withCarry(Opcode.G_USUBE, name);
            case "llvm.clear_cache", "llvm.clear_cache.p0" ->
                Intrinsic.effect(List.of(X86Patterns.P0, X86Patterns.P0), (builder, given) -> {});
            case "llvm.thread.pointer", "llvm.thread.pointer.p0" ->
                Intrinsic.value(X86Patterns.P0, List.of(), (builder, given) -> threadPointer(builder));
            default -> name.startsWith(OWN) ? new X86Intrinsics(subtarget, name.substring(OWN.length())).find() : null;
        };
    }

    @Override
    public @Nullable BinaryOperator<VReg> sumOfDistances(CodeBuilder builder) {
        return subtarget.sse()
                ? (one, other) -> builder.compute(PackedInstructions.get("psadbw"), LLT.vector(2, LLT.S64), one, other)
                : null;
    }

    /** The row for a masked access to a vector that fills a register; null if there is none. */
    private @Nullable X86Row masked(LLT type, String direction) {
        int lane = type.element().bits();
        return subtarget.avx() && (type.bits() == 128 || type.bits() == 256) && (lane == 32 || lane == 64)
                ? PackedInstructions.get((lane == 32 ? "vmaskmovps/" : "vmaskmovpd/") + direction)
                        .at(type.bits())
                : null;
    }

    @Override
    public @Nullable VReg maskedLoad(CodeBuilder builder, LLT type, VReg address, VReg mask) {
        X86Row row = masked(type, "load");
        LLT integers = type.withElement(type.element().asScalar());
        return row == null
                ? null
                : builder.reinterpret(
                        type,
                        builder.compute(
                                row,
                                integers,
                                X86Addresses.join(
                                        builder.resize(Opcode.G_SEXT, integers, mask),
                                        X86Addresses.at(address, MachineOperand.Imm.of(0)))));
    }

    @Override
    public boolean maskedStore(CodeBuilder builder, VReg value, VReg address, VReg mask) {
        X86Row row = masked(value.type(), "store");
        if (row != null) {
            LLT integers = value.type().withElement(value.type().element().asScalar());
            builder.emit(
                    row,
                    address,
                    MachineOperand.Imm.of(1),
                    MachineOperand.Absent.NO_REGISTER,
                    MachineOperand.Imm.of(0),
                    builder.resize(Opcode.G_SEXT, integers, mask),
                    builder.reinterpret(integers, value));
        }
        return row != null;
    }

    private static Intrinsic withCarry(Opcode opcode, String name) {
        LLT word = name.endsWith("64") ? LLT.S64 : LLT.S32;
        return new Intrinsic(List.of(LLT.S8, word), List.of(LLT.S8, word, word), (builder, given) -> {
            VReg[] both = builder.build(
                    opcode, List.of(word, LLT.S1), given[1], given[2], builder.compare(Condition.NE, given[0], 0));
            return List.of(builder.resize(Opcode.G_ZEXT, LLT.S8, both[1]), both[0]);
        });
    }

    /** Bits 10 and 11 of the x87 control word index a table of the two-bit values of {@code FLT_ROUNDS}. */
    private static VReg readRounding(CodeBuilder builder) {
        VReg slot = builder.frameIndex(builder.function().frame().addLocal(2, 2));
        builder.emit(X87Instructions.FNSTCW, X86Addresses.at(slot, MachineOperand.Imm.of(0)));
        VReg control = builder.resize(Opcode.G_ZEXT, LLT.S32, builder.loadValue(LLT.S16, slot, 2, true));
        VReg place = builder.binary(Opcode.G_AND, builder.lshr(control, 9), 6);
        return builder.binary(
                Opcode.G_AND, builder.binary(Opcode.G_LSHR, builder.constant(LLT.S32, 0b00_10_11_01), place), 3);
    }

    /** Both units have the mode in two bits: the x87 from bit 10 of its control word, and SSE from bit 13 of its own. */
    private void writeRounding(CodeBuilder builder, VReg mode) {
        Operation constant = mode.definedBy(Opcode.G_CONSTANT);
        if (constant != null && constant.imm(1) >>> 2 != 0) {
            throw new InputError("the rounding mode " + constant.imm(1) + " is not supported on this target");
        }
        VReg bits = builder.binary(
                Opcode.G_AND,
                builder.binary(Opcode.G_LSHR, builder.constant(LLT.S32, 0b01_10_00_11), builder.shl(mode, 1)),
                3);
        changeControl(
                builder,
                X87Instructions.FNSTCW,
                X87Instructions.FLDCW,
                builder.resize(Opcode.G_TRUNC, LLT.S16, bits),
                10);
        if (subtarget.sse()) {
            changeControl(builder, SystemInstructions.STMXCSR, SystemInstructions.LDMXCSR, bits, 13);
        }
    }

    private static void changeControl(CodeBuilder builder, X86Row store, X86Row load, VReg bits, int place) {
        int bytes = bits.type().bytes();
        VReg slot = builder.frameIndex(builder.function().frame().addLocal(bytes, bytes));
        builder.emit(store, X86Addresses.at(slot, MachineOperand.Imm.of(0)));
        VReg rest = builder.binary(Opcode.G_AND, builder.loadValue(bits.type(), slot, bytes, true), ~(3L << place));
        builder.storeValue(builder.or(rest, builder.shl(bits, place)), slot, bytes, true);
        builder.emit(load, X86Addresses.at(slot, MachineOperand.Imm.of(0)));
    }

    /** The number that an instruction leaves in {@code edx} and {@code eax}. */
    private static VReg readPair(CodeBuilder builder, X86Row row, MachineOperand... uses) {
        VReg[] halves = builder.compute(row, List.of(LLT.S64, LLT.S64), null, uses);
        return builder.or(builder.shl(halves[1], 32), halves[0]);
    }

    @Override
    public VReg stackGuard(CodeBuilder builder) {
        VReg local = X86StackGuard.load(builder, subtarget);
        return local != null ? local : TargetLowering.super.stackGuard(builder);
    }

    /** The passes {@code x86-harden} and {@code x86-fentry} honour them all. */
    @Override
    public void checkAttributes(Attributes function) {}

    @Override
    public boolean usesJumpTables() {
        return subtarget.jumpThunk() == null;
    }

    @Override
    public @Nullable AtomicAccess atomicAccess(int bits) {
        return bits == 128 && subtarget.has("cx16") ? new X86DoubleWords(subtarget) : null;
    }

    /** The front end has stored the frame and the stack pointer in the buffer. */
    private static VReg setjmp(CodeBuilder builder, VReg buffer) {
        refuseProtectedFlow(builder);
        builder.function().frame().set(FrameInfo.Flag.RETURNS_TWICE);
        builder.function().frame().set(FrameInfo.Flag.FRAME_POINTER);
        builder.function().frame().set(FrameInfo.Flag.NO_RED_ZONE);
        return builder.compute(Sequences.SETJMP, LLT.S32, buffer);
    }

    private static void longjmp(CodeBuilder builder, VReg buffer) {
        refuseProtectedFlow(builder);
        builder.emit(Sequences.LONGJMP, buffer);
    }

    private static void refuseProtectedFlow(CodeBuilder builder) {
        Origin origin = builder.function().origin();
        if (origin.has(ModuleFlag.CF_PROTECTION_BRANCH) || origin.has(ModuleFlag.CF_PROTECTION_RETURN)) {
            throw new InputError("llvm.eh.sjlj is not supported with -fcf-protection");
        }
    }

    @Override
    public FrameRecord frameRecord() {
        return new FrameRecord(RBP, 0, 8);
    }

    /** A retpoline ends in a return, which is never tracked. */
    @Override
    public VReg uncheckedCallee(CodeBuilder builder, VReg address) {
        return builder.function().origin().has(ModuleFlag.CF_PROTECTION_BRANCH) && subtarget.callThunk() == null
                ? builder.compute(BranchTracking.UNTRACKED, X86Patterns.P0, address)
                : address;
    }

    @Override
    public boolean fencesBeforeLoads() {
        return false;
    }

    @Override
    public AssemblyDialect assemblyDialect(boolean intel) {
        return new X86AssemblyDialect(intel, subtarget.avx(), subtarget.x87());
    }

    @Override
    public boolean hasFlatAddressSpaces() {
        return true;
    }
}
