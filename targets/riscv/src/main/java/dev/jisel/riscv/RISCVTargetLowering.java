package dev.jisel.riscv;

import dev.jisel.calllowering.CallLowering;
import dev.jisel.ir.InputError;
import dev.jisel.ir.ModuleFlag;
import dev.jisel.irtranslator.AssemblyDialect;
import dev.jisel.irtranslator.TargetLowering;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Origin;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import dev.jisel.mir.VReg;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Thread-local storage, frame records and intrinsics. */
record RISCVTargetLowering(
        RISCVSubtarget subtarget, RISCVInstructions rows, RISCVRegisters registers, CallLowering calls)
        implements TargetLowering {
    static final String THREAD_OFFSET = "tls_ie_pcrel_hi";
    static final String THREAD_INDEX = "tls_gd_pcrel_hi";

    @Override
    public VReg threadLocalAddress(CodeBuilder builder, Symbol variable, boolean dynamic) {
        LLT pointer = subtarget.pointer();
        if (dynamic) {
            VReg index = builder.compute(rows.get("lla"), pointer, new SymbolRef(variable, 0, THREAD_INDEX));
            return Objects.requireNonNull(calls.lowerLibcall(builder, "__tls_get_addr", pointer, false, index));
        }
        return builder.compute(
                rows.get("add"),
                pointer,
                builder.compute(rows.get("lga"), pointer, new SymbolRef(variable, 0, THREAD_OFFSET)),
                RISCVRegisters.TP);
    }

    /** Android and Fuchsia keep it below the thread pointer. */
    @Override
    public VReg stackGuard(CodeBuilder builder) {
        Origin origin = builder.function().origin();
        String kind = origin.get(ModuleFlag.STACK_PROTECTOR_GUARD);
        int slot = origin.isFor("android") ? -24 : origin.isFor("fuchsia") ? -16 : 0;
        if (kind != null ? !kind.equals("tls") : slot == 0) {
            return TargetLowering.super.stackGuard(builder);
        }
        VReg address =
                builder.offset(threadPointer(builder), origin.number(ModuleFlag.STACK_PROTECTOR_GUARD_OFFSET, slot));
        return builder.loadValue(subtarget.pointer(), address, subtarget.word().bytes(), true);
    }

    private VReg threadPointer(CodeBuilder builder) {
        return builder.compute(rows.get("addi"), subtarget.pointer(), RISCVRegisters.TP, MachineOperand.Imm.of(0));
    }

    @Override
    public FrameRecord frameRecord() {
        int word = subtarget.word().bytes();
        return new FrameRecord(RISCVRegisters.FP, -2 * word, -word);
    }

    @Override
    public boolean hasSyncFunctions() {
        return subtarget.has("forced-atomics");
    }

    @Override
    public AssemblyDialect assemblyDialect(boolean intel) {
        if (intel) {
            throw new InputError("inline assembly with 'inteldialect' is not supported on this target");
        }
        return new RISCVAssemblyDialect(subtarget, registers);
    }

    @Override
    public @Nullable Intrinsic intrinsic(String name) {
        LLT pointer = subtarget.pointer();
        return switch (name) {
            case "llvm.get.rounding" -> Intrinsic.value(LLT.S32, List.of(), (builder, given) -> readRounding(builder));
            case "llvm.set.rounding" ->
                subtarget.flen() == 0
                        ? null
                        : Intrinsic.effect(List.of(LLT.S32), (builder, given) -> writeRounding(builder, given[0]));
            case "llvm.riscv.orc.b.i32" -> combineBytes(name, LLT.S32);
            case "llvm.riscv.orc.b.i64" -> subtarget.is64() ? combineBytes(name, LLT.S64) : null;
            case "llvm.riscv.pause" -> Intrinsic.effect(List.of(), (builder, given) -> builder.emit(rows.get("pause")));
            case "llvm.clear_cache", "llvm.clear_cache.p0" ->
                Intrinsic.effect(
                        List.of(pointer, pointer),
                        (builder, given) -> calls.lowerLibcall(
                                builder,
                                "__riscv_flush_icache",
                                null,
                                false,
                                given[0],
                                given[1],
                                builder.constant(subtarget.word(), 0)));
            case "llvm.thread.pointer", "llvm.thread.pointer.p0" ->
                Intrinsic.value(pointer, List.of(), (builder, given) -> threadPointer(builder));
            default -> null;
        };
    }

    private Intrinsic combineBytes(String name, LLT type) {
        if (!subtarget.has("zbb")) {
            throw new InputError("the intrinsic @" + name + " needs the feature 'zbb'");
        }
        LLT word = subtarget.word();
        return Intrinsic.value(
                type,
                List.of(type),
                (builder, given) -> builder.resize(
                        Opcode.G_TRUNC,
                        type,
                        builder.compute(rows.get("orc.b"), word, builder.resize(Opcode.G_ANYEXT, word, given[0]))));
    }

    /** The rounding mode indexes a table of the four-bit values of {@code FLT_ROUNDS}. Soft floats round to nearest. */
    private VReg readRounding(CodeBuilder builder) {
        if (subtarget.flen() == 0) {
            return builder.constant(LLT.S32, 1);
        }
        VReg mode = builder.resize(Opcode.G_TRUNC, LLT.S32, builder.compute(rows.get("frrm"), subtarget.word()));
        return otherNumbering(builder, mode);
    }

    /** The table is its own inverse. */
    private void writeRounding(CodeBuilder builder, VReg mode) {
        builder.emit(
                rows.get("fsrm"),
                RISCVRegisters.ZERO,
                builder.resize(Opcode.G_ZEXT, subtarget.word(), otherNumbering(builder, mode)));
    }

    private static VReg otherNumbering(CodeBuilder builder, VReg mode) {
        return builder.binary(
                Opcode.G_AND,
                builder.binary(Opcode.G_LSHR, builder.constant(LLT.S32, 0x42301), builder.shl(mode, 2)),
                7);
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
