package dev.jisel.aarch64;

import static dev.jisel.aarch64.AArch64Registers.join;
import static dev.jisel.mir.LLT.*;
import static dev.jisel.mir.Opcode.*;

import dev.jisel.ir.Attributes;
import dev.jisel.ir.Condition;
import dev.jisel.legalizer.CustomAction;
import dev.jisel.legalizer.LegalizerInfo;
import dev.jisel.legalizer.RuleSet;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.util.List;

/** What AArch64 has. Booleans are 0 or 1 in an {@code s32}, and the bits above an integer are undefined. */
final class AArch64LegalizerInfo extends LegalizerInfo {
    static final LLT P0 = LLT.pointer(0, 64);
    static final List<LLT> WORDS = List.of(S32, S64);
    static final List<LLT> GENERAL = List.of(S32, S64, P0);
    static final List<LLT> FLOATS = List.of(F32, F64);
    static final List<LLT> INTEGER_VECTORS = List.of(full(S8), full(S16), full(S32), full(S64));
    static final List<LLT> FLOAT_VECTORS = List.of(full(F32), full(F64));
    private static final List<LLT> BOOLEAN = List.of(S32);
    private static final List<LLT> SHORT_FLOATS = List.of(F16, BF16);
    private static final List<LLT> WHOLE =
            join(join(INTEGER_VECTORS, FLOAT_VECTORS), List.of(full(F16), full(BF16), F128));

    AArch64LegalizerInfo(AArch64Subtarget subtarget) {
        super(join(join(GENERAL, List.of(S8, S16, F16, BF16, F32, F64, full(P0))), WHOLE), 32);
        integerRules();
        floatRules();
        boolean strict = subtarget.has("strict-align");
        forOps(G_LOAD, G_STORE, G_ZEXTLOAD, G_SEXTLOAD)
                .legalIf(query -> query.type(1) == P0
                        && (query.aligned() || !strict)
                        && (query.type(0).isScalar()
                                ? WORDS.contains(query.type(0)) && Integer.bitCount(query.detail()) == 1
                                : query.detail() == query.type(0).bytes()));
        AArch64VectorPatterns.addRules(this);
    }

    /** The vector that fills a register with these lanes. */
    static LLT full(LLT lane) {
        return LLT.vector(128 / lane.bits(), lane);
    }

    private void integerRules() {
        forOps(G_CONSTANT).legalFor(GENERAL).legalFor(S8, S16);
        forOps(
                        G_ADD,
                        G_SUB,
                        G_MUL,
                        G_SDIV,
                        G_UDIV,
                        G_AND,
                        G_OR,
                        G_XOR,
                        G_SHL,
                        G_LSHR,
                        G_ASHR,
                        G_ROTL,
                        G_ROTR,
                        G_SEXT_INREG)
                .legalFor(WORDS);
        forOps(G_ABS, G_CTLZ, G_CTTZ, G_BSWAP, G_BITREVERSE).legalFor(WORDS);
        forOps(G_CTPOP).customFor(AArch64LegalizerInfo::countOnes, S32, S64);
        forOps(G_SMULH, G_UMULH).legalFor(S64);
        forOps(G_UADDO, G_USUBO, G_SADDO, G_SSUBO, G_UADDE, G_USUBE).legalFor(WORDS, BOOLEAN);
        forOps(G_ZEXT, G_SEXT).legalFor(List.of(S64), List.of(S32));
        forOps(G_PTR_ADD).legalFor(List.of(P0), List.of(S64));
        forOps(G_ICMP).legalFor(BOOLEAN, GENERAL);
        forOps(G_BRCOND).legalFor(BOOLEAN);
        forOps(G_SELECT).legalFor(join(GENERAL, join(FLOATS, SHORT_FLOATS)), BOOLEAN);
    }

    private void floatRules() {
        forOps(G_FCONSTANT).legalFor(F16, BF16, F32, F64, F128);
        for (AArch64FloatPatterns.Direct direct : AArch64FloatPatterns.DIRECT) {
            forOps(direct.opcode()).legalFor(FLOATS).legalFor(FLOAT_VECTORS);
        }
        forOps(G_FMA).legalFor(FLOATS).legalFor(FLOAT_VECTORS);
        forOps(G_FCMP)
                .legalIf(query -> query.type(0) == S32
                        && FLOATS.contains(query.type(1))
                        && query.condition() != Condition.F_FALSE
                        && query.condition() != Condition.F_TRUE);
        forOps(G_FPEXT).legalFor(FLOATS, List.of(F16, F32));
        forOps(G_FPTRUNC).legalFor(List.of(F16, F32), FLOATS);
        forOps(G_SITOFP, G_UITOFP).legalFor(FLOATS, WORDS);
        forOps(G_FPTOSI, G_FPTOUI, G_FPTOSI_SAT, G_FPTOUI_SAT).legalFor(WORDS, FLOATS);
        RuleSet casts = forOps(G_BITCAST).legalFor(WHOLE, WHOLE);
        for (LLT type : join(FLOATS, SHORT_FLOATS)) {
            casts.legalFor(List.of(type), List.of(type.asScalar())).legalFor(List.of(type.asScalar()), List.of(type));
        }
    }

    /** Only the vector unit counts bits. */
    private static CustomAction.Outcome countOnes(Operation count, CodeBuilder b) {
        if (b.function().origin().attributes().has(Attributes.Flag.NOIMPLICITFLOAT)) {
            return CustomAction.decline();
        }
        VReg bytes = b.compute(
                Neon.get("cnt").at(Size.V8B), full(S8), b.reinterpret(F64, b.resize(G_ZEXT, S64, count.reg(1))));
        VReg sum = b.reinterpret(S64, b.compute(Neon.get("addv").at(Size.V8B), F64, bytes));
        return CustomAction.replaceWith(b.resize(G_TRUNC, count.reg(0).type(), sum));
    }
}
