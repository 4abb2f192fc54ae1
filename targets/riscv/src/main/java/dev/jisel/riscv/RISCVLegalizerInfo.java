package dev.jisel.riscv;

import static dev.jisel.mir.Opcode.*;

import dev.jisel.ir.Condition;
import dev.jisel.legalizer.LegalizerInfo;
import dev.jisel.mir.LLT;
import java.util.ArrayList;
import java.util.List;

/** What RISC-V has. Booleans are 0 or 1 in a whole register. */
final class RISCVLegalizerInfo extends LegalizerInfo {
    RISCVLegalizerInfo(RISCVSubtarget subtarget) {
        super(registerTypes(subtarget));
        List<LLT> integers = subtarget.integers();
        List<LLT> general = subtarget.integersAndPointer();
        List<LLT> floats = subtarget.floats();

        forOps(G_CONSTANT).legalFor(general);
        forOps(G_ADD, G_SUB, G_AND, G_OR, G_XOR, G_SHL, G_LSHR, G_ASHR, G_BRCOND)
                .legalFor(integers);
        forOps(G_PTR_ADD).legalFor(List.of(subtarget.pointer()), List.of(subtarget.word()));
        forOps(G_ICMP).legalFor(integers, general);
        forOps(G_SELECT).legalFor(general, integers).legalFor(floats, integers);
        forOps(G_ZEXT, G_SEXT).legalFor(integers, integers);
        forOps(G_SEXT_INREG).legalIf(query -> subtarget.is64() && query.type(0) == LLT.S64 && query.detail() == 32);
        forOps(G_LOAD, G_STORE, G_ZEXTLOAD, G_SEXTLOAD)
                .legalIf(query ->
                        query.aligned() && Long.bitCount(query.detail()) == 1 && query.type(1) == subtarget.pointer());
        if (subtarget.atomics()) {
            forOps(
                            G_ATOMIC_CMPXCHG,
                            G_ATOMICRMW_XCHG,
                            G_ATOMICRMW_ADD,
                            G_ATOMICRMW_AND,
                            G_ATOMICRMW_OR,
                            G_ATOMICRMW_XOR)
                    .legalFor(integers);
        }
        if (subtarget.multiply()) {
            forOps(G_MUL, G_SDIV, G_UDIV, G_SREM, G_UREM).legalFor(integers);
            forOps(G_SMULH, G_UMULH).legalFor(subtarget.word());
        }
        forOps(G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FSQRT, G_FMA, G_FNEG, G_FABS, G_FCOPYSIGN)
                .legalFor(floats);
        forOps(G_FCMP)
                .legalIf(query -> integers.contains(query.type(0))
                        && floats.contains(query.type(1))
                        && query.condition() != Condition.F_FALSE
                        && query.condition() != Condition.F_TRUE);
        forOps(G_FPEXT, G_FPTRUNC).legalFor(floats, floats);
        forOps(G_SITOFP, G_UITOFP).legalFor(floats, integers);
        forOps(G_FPTOSI, G_FPTOUI).legalFor(integers, floats);
        forOps(G_BITCAST)
                .legalIf(query -> query.type(0).isFloat() != query.type(1).isFloat());
    }

    private static List<LLT> registerTypes(RISCVSubtarget subtarget) {
        List<LLT> types = new ArrayList<>(subtarget.integersAndPointer());
        types.addAll(subtarget.floats());
        return types;
    }
}
