package dev.jisel.riscv;

import static dev.jisel.legalizer.CustomAction.replaceWith;
import static dev.jisel.mir.Opcode.*;

import dev.jisel.ir.Condition;
import dev.jisel.legalizer.LegalizerInfo;
import dev.jisel.mir.LLT;
import java.util.ArrayList;
import java.util.List;

/** What RISC-V has. Booleans are 0 or 1 in a whole register. */
final class RISCVLegalizerInfo extends LegalizerInfo {
    RISCVLegalizerInfo(RISCVSubtarget subtarget, RISCVInstructions rows) {
        super(registerTypes(subtarget));
        List<LLT> integers = subtarget.integers();
        List<LLT> general = subtarget.integersAndPointer();
        List<LLT> floats = subtarget.computedFloats();
        List<LLT> held = subtarget.floats();

        forOps(G_CONSTANT).legalFor(general);
        forOps(G_ADD, G_SUB, G_AND, G_OR, G_XOR, G_SHL, G_LSHR, G_ASHR, G_BRCOND)
                .legalFor(integers);
        forOps(G_PTR_ADD).legalFor(List.of(subtarget.pointer()), List.of(subtarget.word()));
        forOps(G_ICMP).legalFor(integers, general);
        forOps(G_SELECT).legalFor(general, integers).legalFor(held, integers);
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
        forOps(G_FPEXT, G_FPTRUNC).legalFor(held, held);
        forOps(G_SITOFP, G_UITOFP).legalFor(floats, integers);
        forOps(G_FPTOSI, G_FPTOUI).legalFor(integers, floats);
        forOps(G_BITCAST)
                .legalIf(query -> query.type(0).isFloat() != query.type(1).isFloat());
        if (subtarget.has("zbb")) {
            basicBits(integers);
        }
        if (subtarget.has("zfhmin")) {
            halfCasts(rows);
        }
    }

    private void basicBits(List<LLT> integers) {
        forOps(G_CTLZ, G_CTTZ, G_CTPOP, G_BSWAP, G_ROTL, G_ROTR, G_SMIN, G_SMAX, G_UMIN, G_UMAX)
                .legalFor(integers);
        forOps(G_SEXT_INREG)
                .legalIf(query -> integers.contains(query.type(0)) && (query.detail() == 8 || query.detail() == 16));
        forOps(G_ABS)
                .customIf(
                        query -> integers.contains(query.type(0)),
                        (abs, b) -> replaceWith(b.binary(G_SMAX, abs.reg(1), b.negate(abs.reg(1)))));
    }

    /** No register type has the size of a {@code half}, so its bits travel in an {@code s32}. */
    private void halfCasts(RISCVInstructions rows) {
        forOps(G_BITCAST)
                .customIf(
                        query -> query.type(0) == LLT.F16 && query.type(1) == LLT.S16,
                        (cast, b) -> replaceWith(
                                b.compute(rows.get("fmv.h.x"), LLT.F16, b.resize(G_ANYEXT, LLT.S32, cast.reg(1)))))
                .customIf(
                        query -> query.type(0) == LLT.S16 && query.type(1) == LLT.F16,
                        (cast, b) -> replaceWith(
                                b.resize(G_TRUNC, LLT.S16, b.compute(rows.get("fmv.x.h"), LLT.S32, cast.reg(1)))));
    }

    private static List<LLT> registerTypes(RISCVSubtarget subtarget) {
        List<LLT> types = new ArrayList<>(subtarget.integersAndPointer());
        types.addAll(subtarget.floats());
        return types;
    }
}
