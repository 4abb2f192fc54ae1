package dev.jisel.x86;

import static dev.jisel.ir.Condition.F_FALSE;
import static dev.jisel.ir.Condition.F_TRUE;
import static dev.jisel.mir.LLT.BF16;
import static dev.jisel.mir.LLT.F128;
import static dev.jisel.mir.LLT.F16;
import static dev.jisel.mir.LLT.F32;
import static dev.jisel.mir.LLT.F64;
import static dev.jisel.mir.LLT.F80;
import static dev.jisel.mir.LLT.S1;
import static dev.jisel.mir.LLT.S16;
import static dev.jisel.mir.LLT.S32;
import static dev.jisel.mir.LLT.S64;
import static dev.jisel.mir.LLT.S8;
import static dev.jisel.mir.Opcode.*;

import dev.jisel.legalizer.CustomAction;
import dev.jisel.legalizer.LegalityQuery;
import dev.jisel.legalizer.LegalizerInfo;
import dev.jisel.legalizer.RuleSet;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.List;

/** What x86-64 has. Of an s1 in a register, only bit 0 is defined. */
final class X86LegalizerInfo extends LegalizerInfo {
    private static final LLT P0 = LLT.pointer(0, 64);
    private static final List<LLT> BOOLEAN = List.of(S1);
    private static final List<LLT> INTEGERS = List.of(S8, S16, S32, S64);
    private static final List<LLT> WORDS = List.of(S32, S64);
    private static final List<LLT> GENERAL = List.of(S1, S8, S16, S32, S64);
    private static final List<LLT> SSE = List.of(F32, F64);

    private static final List<LLT> FLOATS = List.of(F16, BF16, F32, F64, F80, F128);

    /** Address spaces from here up have a meaning: a segment, or a pointer of another size. */
    private static final int FIRST_SPECIAL_SPACE = 256;

    private static final int SIGNED_32_BIT_SPACE = 270;
    private static final int LAST_SIZED_SPACE = 272;

    X86LegalizerInfo(X86Subtarget subtarget) {
        super(
                subtarget.sse()
                        ? join(
                                join(GENERAL, FLOATS),
                                join(subtarget.registerVectors(S8, S16, S32, S64, F16, F32, F64, P0), List.of(P0)))
                        : join(GENERAL, List.of(P0)));
        new X86ExtensionPatterns(subtarget).addRules(this);
        integerRules();
        memoryRules();
        if (subtarget.sse()) {
            floatRules(subtarget.x87() ? List.of(F32, F64, F80) : SSE);
            List<LLT> whole = join(subtarget.registerVectors(S8, S16, S32, S64, F16, F32, F64), List.of(F128));
            forOps(G_BITCAST).legalFor(whole, whole);
            new X86PackedPatterns(subtarget).addRules(this);
        }
    }

    private void integerRules() {
        forOps(G_CONSTANT).legalFor(GENERAL).legalFor(P0);
        forOps(G_SELECT).legalFor(GENERAL, BOOLEAN).legalFor(List.of(P0), BOOLEAN);
        forOps(G_BRCOND).legalFor(S1);
        forOps(G_PTR_ADD).legalFor(List.of(P0), List.of(S64));
        forOps(G_ADD, G_SUB, G_SHL, G_LSHR, G_ASHR, G_ROTL, G_ROTR).legalFor(INTEGERS);
        forOps(G_AND, G_OR, G_XOR).legalFor(GENERAL);
        forOps(G_MUL).legalFor(S16, S32, S64);
        forOps(G_SDIV, G_UDIV, G_SREM, G_UREM, G_SMULH, G_UMULH).legalFor(WORDS);
        forOps(G_ABS, G_BSWAP, G_CTLZ_ZERO_UNDEF, G_CTTZ_ZERO_UNDEF, G_FSHL, G_FSHR)
                .legalFor(WORDS);
        forOps(G_UMULO, G_SMULO, G_UADDE, G_USUBE).legalFor(WORDS, BOOLEAN);
        forOps(G_UADDO, G_USUBO, G_SADDO, G_SSUBO).legalFor(INTEGERS, BOOLEAN);
        forOps(G_ICMP).legalFor(BOOLEAN, INTEGERS).legalFor(BOOLEAN, List.of(P0));
        forOps(G_ZEXT, G_SEXT).legalFor(GENERAL, GENERAL);
        forOps(G_SEXT_INREG)
                .legalIf(query -> WORDS.contains(query.type(0))
                        && query.detail() % 8 == 0
                        && isPart(query.detail() / 8, query.type(0)));
    }

    private void memoryRules() {
        forOps(G_ATOMIC_CMPXCHG, G_ATOMICRMW_XCHG, G_ATOMICRMW_ADD).legalFor(INTEGERS);
        forOps(G_LOAD, G_STORE, G_ZEXTLOAD, G_SEXTLOAD)
                .legalIf(X86LegalizerInfo::isLegalAccess)
                .customIf(query -> query.type(1) != P0 && isFlat(query.type(1)), X86LegalizerInfo::accessInSpaceZero);
    }

    private void floatRules(List<LLT> arithmetic) {
        forOps(G_SELECT).legalFor(SSE, BOOLEAN);
        forOps(G_FCONSTANT).legalFor(FLOATS);
        forOps(G_FADD, G_FSUB, G_FMUL, G_FDIV, G_FSQRT, G_FNEG, G_FABS).legalFor(arithmetic);
        forOps(G_FCOPYSIGN).legalFor(SSE);
        forOps(G_FCMP)
                .legalIf(query -> query.type(0) == S1
                        && arithmetic.contains(query.type(1))
                        && query.condition() != F_FALSE
                        && query.condition() != F_TRUE);
        forOps(G_FPEXT).legalFor(arithmetic, arithmetic).libcallFor(List.of(F32), List.of(F16));
        forOps(G_FPTRUNC).legalFor(arithmetic, arithmetic).libcallFor(List.of(F16), List.of(F32, F64, F80, F128));
        forOps(G_SITOFP).legalFor(arithmetic, WORDS);
        forOps(G_FPTOSI).legalFor(WORDS, arithmetic);
        RuleSet casts = forOps(G_BITCAST);
        for (LLT type : List.of(F16, BF16, F32, F64)) {
            casts.legalFor(List.of(type), List.of(type.asScalar())).legalFor(List.of(type.asScalar()), List.of(type));
        }
    }

    private static boolean isLegalAccess(LegalityQuery query) {
        LLT type = query.type(0);
        boolean plain = query.opcode() == G_LOAD || query.opcode() == G_STORE;
        return (plain && type != S1 && query.detail() == type.bytes())
                || (type.isScalar() && isPart(query.detail(), type));
    }

    /** Whether a register of this type has a low part of this many bytes. */
    private static boolean isPart(int bytes, LLT type) {
        return Integer.bitCount(bytes) == 1 && bytes < type.bytes();
    }

    private static boolean isFlat(LLT pointer) {
        int space = pointer.addressSpace();
        return space < FIRST_SPECIAL_SPACE || (space >= SIGNED_32_BIT_SPACE && space <= LAST_SIZED_SPACE);
    }

    private static CustomAction.Outcome accessInSpaceZero(Operation instr, CodeBuilder builder) {
        LLT pointer = instr.reg(1).type();
        Opcode extension = pointer.addressSpace() == SIGNED_32_BIT_SPACE ? G_SEXT : G_ZEXT;
        VReg address = builder.reinterpret(
                P0, builder.resize(extension, S64, builder.reinterpret(pointer.asScalar(), instr.reg(1))));
        if (instr.opcode() == G_STORE) {
            builder.store(instr.reg(0), address, instr.access());
            return CustomAction.replaceWith();
        }
        return CustomAction.replaceWith(
                builder.load(instr.opcode(), instr.reg(0).type(), address, instr.access()));
    }

    private static List<LLT> join(List<LLT> first, List<LLT> second) {
        List<LLT> all = new ArrayList<>(first);
        all.addAll(second);
        return all;
    }
}
