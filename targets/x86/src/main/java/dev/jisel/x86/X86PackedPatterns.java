package dev.jisel.x86;

import static dev.jisel.isel.Shapes.*;
import static dev.jisel.mir.LLT.*;
import static dev.jisel.mir.Opcode.*;
import static dev.jisel.x86.PackedInstructions.*;

import dev.jisel.ir.Condition;
import dev.jisel.isel.Lanes;
import dev.jisel.isel.PatternTable;
import dev.jisel.isel.Selection;
import dev.jisel.legalizer.LegalizerInfo;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.util.List;

/** The arithmetic on 128-bit vectors: what is legal, and its patterns. */
final class X86PackedPatterns {
    static final LLT V16S8 = vector(16, S8);
    static final LLT V8S16 = vector(8, S16);
    static final LLT V4S32 = vector(4, S32);
    static final LLT V2S64 = vector(2, S64);
    static final LLT V4F32 = vector(4, F32);
    static final LLT V2F64 = vector(2, F64);
    private static final List<LLT> INTEGERS = List.of(V16S8, V8S16, V4S32, V2S64);
    private static final List<LLT> FLOATS = List.of(V4F32, V2F64);

    /** The conditions of the SSE comparisons, by their immediates. */
    static final List<Condition> PREDICATES = List.of(
            Condition.F_OEQ,
            Condition.F_OLT,
            Condition.F_OLE,
            Condition.F_UNO,
            Condition.F_UNE,
            Condition.F_UGE,
            Condition.F_UGT,
            Condition.F_ORD);

    private static final int DEEPEST = 6;

    /** An operation that is one instruction: the stem of its mnemonic, and its types. */
    private record Direct(Opcode opcode, String stem, List<LLT> types) {}

    private static final List<Direct> DIRECT = List.of(
            new Direct(G_ADD, "padd", INTEGERS),
            new Direct(G_SUB, "psub", INTEGERS),
            new Direct(G_MUL, "pmull", List.of(V8S16)),
            new Direct(G_SMULH, "pmulh", List.of(V8S16)),
            new Direct(G_UMULH, "pmulhu", List.of(V8S16)),
            new Direct(G_SADDSAT, "padds", List.of(V16S8, V8S16)),
            new Direct(G_UADDSAT, "paddus", List.of(V16S8, V8S16)),
            new Direct(G_SSUBSAT, "psubs", List.of(V16S8, V8S16)),
            new Direct(G_USUBSAT, "psubus", List.of(V16S8, V8S16)),
            new Direct(G_SMIN, "pmins", List.of(V8S16)),
            new Direct(G_SMAX, "pmaxs", List.of(V8S16)),
            new Direct(G_UMIN, "pminu", List.of(V16S8)),
            new Direct(G_UMAX, "pmaxu", List.of(V16S8)),
            new Direct(G_FADD, "add", FLOATS),
            new Direct(G_FSUB, "sub", FLOATS),
            new Direct(G_FMUL, "mul", FLOATS),
            new Direct(G_FDIV, "div", FLOATS));

    private X86PackedPatterns() {}

    static void addRules(LegalizerInfo rules) {
        DIRECT.forEach(direct -> rules.forOps(direct.opcode).legalFor(direct.types));
        rules.forOps(G_AND, G_OR, G_XOR, G_MUL).legalFor(INTEGERS);
        X86PackedLowering.addRules(rules);
        rules.forOps(G_UMULH).legalFor(V4S32);

        rules.forOps(G_FSQRT, G_FNEG, G_FABS).legalFor(FLOATS);
        rules.forOps(G_SITOFP).legalFor(List.of(V4F32), List.of(V4S32));
        rules.forOps(G_FPTOSI).legalFor(List.of(V4S32), List.of(V4F32));
        rules.forOps(G_COMPARE_MASK).legalFor(INTEGERS, INTEGERS).legalFor(INTEGERS, FLOATS);
        rules.forOps(G_SIGN_BITS).legalFor(List.of(S32), INTEGERS);
    }

    static void add(PatternTable table) {
        for (Direct direct : DIRECT) {
            for (LLT type : direct.types) {
                table.select(op(direct.opcode, type, any(A), any(B))).as(get(direct.stem, type.element()), A, B);
            }
        }
        for (LLT type : INTEGERS) {
            table.select(op(
                            G_AND,
                            type,
                            op(G_XOR, any(A), (ones, s) -> isSplat(ones, -1) || s.decline(ones, "is not", "all ones")),
                            any(B)))
                    .as(get("pandn"), A, B);
            table.select(op(G_AND, type, any(A), any(B))).as(get("pand"), A, B);
            table.select(op(G_OR, type, any(A), any(B))).as(get("por"), A, B);
            table.select(op(G_XOR, type, any(A), any(B))).as(get("pxor"), A, B);
            table.select(op(G_COMPARE_MASK, type, any(C), any(A), any(B)))
                    .by(s -> s.alias(
                            s.result(),
                            compare(s, s.root().condition(1), s.reg(A).type().element(), s.reg(A), s.reg(B))));
        }
        table.select(op(G_MUL, V16S8, any(A), any(B))).by(X86PackedPatterns::multiplyBytes);
        table.select(op(G_MUL, V4S32, any(A), any(B))).by(s -> multiplyWords(s, 0xE8));
        table.select(op(G_UMULH, V4S32, any(A), any(B))).by(s -> multiplyWords(s, 0xED));
        table.select(op(G_MUL, V2S64, any(A), any(B))).by(X86PackedPatterns::multiplyLongs);
        for (LLT type : FLOATS) {
            int bits = type.element().bits();
            table.select(op(G_FSQRT, type, any(A))).as(get("sqrt", type.element()), A);
            table.select(op(G_FNEG, type, any(A)))
                    .by(s -> s.emit(
                            SseInstructions.XORPS,
                            s.result(),
                            s.get(A),
                            X86VectorPatterns.constant(s, bits, i -> 1L << (bits - 1))));
            table.select(op(G_FABS, type, any(A)))
                    .by(s -> s.emit(
                            SseInstructions.ANDPS,
                            s.result(),
                            s.get(A),
                            X86VectorPatterns.constant(s, bits, i -> ~(1L << (bits - 1)))));
        }
        table.select(op(G_SITOFP, V4F32, any(A))).as(get("cvtdq2ps"), A);
        table.select(op(G_FPTOSI, V4S32, any(A))).as(get("cvttps2dq"), A);
        table.select(op(G_SIGN_BITS, reg(V16S8, A))).as(get("pmovmskb"), A);
        table.select(op(G_SIGN_BITS, reg(V8S16, A)))
                .by(s -> s.emit(
                        get("pmovmskb"), s.result(), packed(s, "packsswb", s.get(A), s.compute(SseInstructions.ZERO))));
        table.select(op(G_SIGN_BITS, reg(V4S32, A))).as(get("movmskps"), A);
        table.select(op(G_SIGN_BITS, reg(V2S64, A))).as(get("movmskpd"), A);
    }

    private static VReg packed(Selection s, String mnemonic, MachineOperand... uses) {
        return s.compute(get(mnemonic), uses);
    }

    private static VReg shifted(Selection s, String mnemonic, VReg value, int amount) {
        return s.compute(byImmediate(mnemonic), value, Imm.of(amount));
    }

    private static boolean isSplat(MachineOperand vector, long value) {
        return Long.valueOf(value).equals(Lanes.constantSplatOf(vector));
    }

    private static void multiplyBytes(Selection s) {
        VReg even = packed(
                s, "pand", packed(s, "pmullw", s.get(A), s.get(B)), X86VectorPatterns.constant(s, 16, i -> 0xFF));
        VReg odd = packed(s, "pmullw", shifted(s, "psrlw", s.reg(A), 8), shifted(s, "psrlw", s.reg(B), 8));
        s.emit(get("por"), s.result(), even, shifted(s, "psllw", odd, 8));
    }

    /** The choice, as {@code pshufd} takes it, is of the low or the high halves of the products. */
    private static void multiplyWords(Selection s, int halves) {
        VReg odd = packed(
                s, "pmuludq", packed(s, "pshufd", s.get(A), Imm.of(0xF5)), packed(s, "pshufd", s.get(B), Imm.of(0xF5)));
        VReg even = packed(s, "pmuludq", s.get(A), s.get(B));
        s.emit(
                SseInstructions.PUNPCKL.at(32),
                s.result(),
                packed(s, "pshufd", even, Imm.of(halves)),
                packed(s, "pshufd", odd, Imm.of(halves)));
    }

    /** The product of the low halves, plus a cross product for each high half that may not be zero. */
    private static void multiplyLongs(Selection s) {
        VReg left = lowHalves(s.reg(A));
        VReg right = lowHalves(s.reg(B));
        VReg cross = null;
        for (VReg wide : List.of(s.reg(A), s.reg(B))) {
            if (!isNarrow(wide)) {
                VReg product = packed(s, "pmuludq", shifted(s, "psrlq", wide, 32), wide == s.reg(A) ? right : left);
                cross = cross == null ? product : packed(s, "paddq", cross, product);
            }
        }
        VReg low = packed(s, "pmuludq", left, right);
        s.alias(s.result(), cross == null ? low : packed(s, "paddq", low, shifted(s, "psllq", cross, 32)));
    }

    private static VReg lowHalves(VReg value) {
        Operation and = value.definedBy(G_AND);
        return and != null && isSplat(and.operand(2), 0xFFFF_FFFFL) ? and.reg(1) : value;
    }

    private static boolean isNarrow(VReg value) {
        return isZero(value, 1, DEEPEST) && isZero(value, 3, DEEPEST);
    }

    /** Whether one of the four 32-bit words of a vector is known to be zero. */
    private static boolean isZero(VReg vector, int word, int depth) {
        Operation source = vector.definition();
        if (source == null || depth == 0) {
            return false;
        }
        return switch (source.opcode()) {
            case COPY ->
                source.operand(1) instanceof VReg same && same.type().isVector() && isZero(same, word, depth - 1);
            case G_AND -> isZero(source.reg(1), word, depth - 1) || isZero(source.reg(2), word, depth - 1);
            case G_BUILD_VECTOR -> {
                int words = vector.type().element().bits() / 32;
                Operation lane =
                        words == 0 ? null : source.reg(1 + word / words).definition();
                if (lane == null || lane.opcode() != G_UNMERGE_VALUES) {
                    yield lane != null
                            && lane.opcode() == G_CONSTANT
                            && (int) (lane.imm(1) >> (32 * (word % words))) == 0;
                }
                yield isZero(
                        (VReg) lane.use(0),
                        words * List.of(lane.operands()).indexOf(source.reg(1 + word / words)) + word % words,
                        depth - 1);
            }
            default -> source.desc() == byImmediate("psrlq") && source.imm(2) >= 32 && word % 2 == 1;
        };
    }

    private static VReg compare(Selection s, Condition condition, LLT lane, VReg left, VReg right) {
        int predicate = PREDICATES.indexOf(condition);
        if (predicate >= 0) {
            return s.compute(get("cmp", lane), left, right, Imm.of(predicate));
        }
        return switch (condition) {
            case F_FALSE -> s.compute(SseInstructions.ZERO);
            case F_ONE ->
                packed(
                        s,
                        "pand",
                        compare(s, Condition.F_ORD, lane, left, right),
                        compare(s, Condition.F_UNE, lane, left, right));
            case F_OGT, F_OGE, F_ULT, F_ULE, SLT, ULT -> compare(s, condition.swapped(), lane, right, left);
            case EQ -> {
                VReg equal = s.compute(get("pcmpeq", lane == S64 ? S32 : lane), left, right);
                yield lane == S64 ? packed(s, "pand", equal, packed(s, "pshufd", equal, Imm.of(0xB1))) : equal;
            }
            case SGT -> lane == S64 ? greaterLongs(s, left, right) : s.compute(get("pcmpgt", lane), left, right);
            case UGT -> {
                VReg sign = X86VectorPatterns.constant(s, lane.bits(), i -> 1L << (lane.bits() - 1));
                yield compare(s, Condition.SGT, lane, packed(s, "pxor", left, sign), packed(s, "pxor", right, sign));
            }
            default -> packed(s, "pxor", compare(s, condition.inverse(), lane, left, right), s.compute(ALL_ONES));
        };
    }

    /** Where the high halves are equal, the borrow of the difference decides. */
    private static VReg greaterLongs(Selection s, VReg left, VReg right) {
        VReg byBorrow = packed(s, "pand", packed(s, "psubq", right, left), packed(s, "pcmpeqd", left, right));
        return packed(s, "pshufd", packed(s, "por", byBorrow, packed(s, "pcmpgtd", left, right)), Imm.of(0xF5));
    }
}
