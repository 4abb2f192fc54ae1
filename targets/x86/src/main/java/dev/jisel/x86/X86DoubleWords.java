package dev.jisel.x86;

import dev.jisel.ir.AtomicOrdering;
import dev.jisel.ir.Attributes;
import dev.jisel.irtranslator.TargetLowering;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Atomic access to 16 bytes, with {@code cmpxchg16b}. */
record X86DoubleWords(X86Subtarget subtarget) implements TargetLowering.AtomicAccess {
    @Override
    public VReg compareExchange(CodeBuilder builder, VReg address, VReg expected, VReg replacement) {
        List<MachineOperand> operands = new ArrayList<>();
        VReg low = builder.function().newVReg(LLT.S64);
        VReg high = builder.function().newVReg(LLT.S64);
        Collections.addAll(operands, low, high);
        Collections.addAll(operands, X86Addresses.at(address, MachineOperand.Imm.of(0)));
        for (VReg whole : List.of(expected, replacement)) {
            operands.add(builder.resize(Opcode.G_TRUNC, LLT.S64, whole));
            operands.add(builder.resize(Opcode.G_TRUNC, LLT.S64, builder.lshr(whole, 64)));
        }
        builder.emit(SystemInstructions.CMPXCHG16B, operands.toArray(new MachineOperand[0]));
        return builder.merge(LLT.S128, low, high);
    }

    @Override
    public @Nullable VReg load(CodeBuilder builder, LLT type, VReg address, AtomicOrdering ordering) {
        if (!subtarget.avx() || builder.function().origin().attributes().has(Attributes.Flag.NOIMPLICITFLOAT)) {
            return null;
        }
        return builder.reinterpret(
                type,
                builder.compute(
                        SystemInstructions.MOVAPS_ATOMIC,
                        LLT.vector(2, LLT.S64),
                        X86Addresses.at(address, MachineOperand.Imm.of(0))));
    }
}
