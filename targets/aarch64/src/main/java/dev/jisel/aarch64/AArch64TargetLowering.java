package dev.jisel.aarch64;

import static dev.jisel.aarch64.AArch64Instructions.*;
import static dev.jisel.aarch64.AArch64LegalizerInfo.P0;
import static dev.jisel.mir.LLT.*;
import static dev.jisel.mir.Opcode.*;

import dev.jisel.calllowering.CallLowering;
import dev.jisel.ir.InputError;
import dev.jisel.irtranslator.AssemblyDialect;
import dev.jisel.irtranslator.TargetLowering;
import dev.jisel.irtranslator.TargetLowering.Intrinsic;
import dev.jisel.legalizer.LegalizerInfo;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.OperandInfo;
import dev.jisel.mir.Operation;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import dev.jisel.mir.VReg;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Thread-local storage, frame records, and the intrinsics that are no vector instructions. */
record AArch64TargetLowering(AArch64Subtarget subtarget, CallLowering calls, LegalizerInfo rules)
        implements TargetLowering {
    private static final String NEON = "llvm.aarch64.neon.";

    /** Where FPCR holds the rounding mode, which is one less than C's number for it, modulo 4. */
    private static final int ROUNDING_MODE = 22;

    @Override
    public VReg threadLocalAddress(CodeBuilder builder, Symbol variable, boolean dynamic) {
        if (dynamic) {
            // The frame record keeps the return address, which the descriptor's call overwrites.
            builder.function().frame().set(FrameInfo.Flag.FRAME_POINTER);
        }
        VReg offset = dynamic
                ? builder.compute(Sequence.THREAD_OFFSET, S64, new SymbolRef(variable))
                : builder.compute(Sequence.ADDRESS, S64, new SymbolRef(variable, 0, "gottprel"));
        return builder.build(G_PTR_ADD, P0, builder.compute(READ_THREAD, P0), offset);
    }

    @Override
    public FrameRecord frameRecord() {
        return new FrameRecord(AArch64Registers.FP, 0, 8);
    }

    @Override
    public VReg plainReturnAddress(CodeBuilder builder, VReg stored) {
        return builder.compute(Sequence.STRIP, P0, stored);
    }

    @Override
    public boolean hasBranchProtection() {
        return true;
    }

    @Override
    public @Nullable AtomicAccess atomicAccess(int bits) {
        return bits <= 128 ? new AArch64Atomics(subtarget, calls) : null;
    }

    @Override
    public AssemblyDialect assemblyDialect(boolean intel) {
        if (intel) {
            throw new InputError("inline assembly with 'inteldialect' is not supported on this target");
        }
        return new AArch64AssemblyDialect();
    }

    @Override
    public @Nullable Intrinsic intrinsic(String name) {
        return switch (name) {
            case "llvm.thread.pointer", "llvm.thread.pointer.p0" ->
                Intrinsic.value(P0, List.of(), (b, given) -> b.compute(READ_THREAD, P0));
            case "llvm.clear_cache", "llvm.clear_cache.p0" ->
                Intrinsic.effect(
                        List.of(P0, P0), (b, given) -> calls.lowerLibcall(b, "__clear_cache", null, false, given));
            case "llvm.get.rounding" ->
                Intrinsic.value(
                        S32,
                        List.of(),
                        (b, given) -> b.binary(
                                G_AND,
                                b.binary(
                                        G_ADD,
                                        b.lshr(b.resize(G_TRUNC, S32, b.compute(READ_FPCR, S64)), ROUNDING_MODE),
                                        1),
                                3));
            case "llvm.set.rounding" ->
                Intrinsic.effect(
                        List.of(S32),
                        (b, given) -> b.emit(
                                WRITE_FPCR,
                                b.or(
                                        b.binary(G_AND, b.compute(READ_FPCR, S64), ~(3L << ROUNDING_MODE)),
                                        b.shl(
                                                b.resize(
                                                        G_ZEXT, S64, b.binary(G_AND, b.binary(G_ADD, given[0], -1), 3)),
                                                ROUNDING_MODE))));
            case "llvm.aarch64.hint" -> withNumber(HINT);
            case "llvm.aarch64.dmb" -> withNumber(DMB);
            case "llvm.aarch64.dsb" -> withNumber(DSB);
            case "llvm.aarch64.isb" -> withNumber(ISB);
            default -> name.startsWith(NEON) ? new NeonIntrinsics(rules).find(name.substring(NEON.length())) : null;
        };
    }

    private static Intrinsic withNumber(AArch64Row row) {
        return Intrinsic.effect(List.of(S32), (b, given) -> b.emit(row, lastImmediate(row, given[0])));
    }

    /** The constant that an intrinsic gives as the last operand of its row. */
    static Imm lastImmediate(AArch64Row row, VReg argument) {
        Operation constant = argument.definedBy(G_CONSTANT);
        OperandInfo.Range range =
                Objects.requireNonNull(row.operand(row.operandCount() - 1).range());
        if (constant == null || !range.admits(constant.operand(1))) {
            throw new InputError("the last argument must be a constant " + range);
        }
        return Imm.of(constant.imm(1));
    }

    @Override
    public boolean passesCallerToProfiler() {
        return true;
    }

    @Override
    public boolean hasFlatAddressSpaces() {
        return true;
    }
}
