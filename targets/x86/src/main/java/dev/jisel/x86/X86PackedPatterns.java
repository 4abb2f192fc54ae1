package dev.jisel.x86;

import static dev.jisel.isel.Shapes.*;
import static dev.jisel.mir.LLT.*;
import static dev.jisel.mir.Opcode.*;
import static dev.jisel.x86.PackedInstructions.suffix;

import dev.jisel.isel.Lanes;
import dev.jisel.isel.OperationShape;
import dev.jisel.isel.PatternTable;
import dev.jisel.isel.Selection;
import dev.jisel.isel.Shape;
import dev.jisel.legalizer.LegalizerInfo;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.util.Arrays;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;

/** The arithmetic on vectors: what is legal, and its patterns. */
record X86PackedPatterns(X86Subtarget subtarget) {
    private static final LLT[] INTEGERS = {S8, S16, S32, S64};
    private static final LLT[] FLOATS = {F32, F64};
    /** The immediates of the rounding instructions. Bit 3 keeps them from raising the inexact exception. */
    static final Map<Opcode, Integer> ROUNDINGS = new EnumMap<>(Map.of(
            G_INTRINSIC_ROUNDEVEN, 8, G_FFLOOR, 9, G_FCEIL, 10, G_INTRINSIC_TRUNC, 11, G_FRINT, 4, G_FNEARBYINT, 12));

    private static final int DEEPEST = 6;

    /** An operation that is one instruction with a feature: the stem of its mnemonic, and its lanes. */
    private record Direct(Opcode opcode, String stem, String feature, List<LLT> lanes) {
        Direct(Opcode opcode, String stem, String feature, LLT... lanes) {
            this(opcode, stem, feature, List.of(lanes));
        }
    }

    private static final List<Direct> DIRECT = List.of(
            new Direct(G_ADD, "padd", "sse2", INTEGERS),
            new Direct(G_SUB, "psub", "sse2", INTEGERS),
            new Direct(G_MUL, "pmull", "sse2", S16),
            new Direct(G_MUL, "pmull", "sse4.1", S32),
            new Direct(G_SMULH, "pmulh", "sse2", S16),
            new Direct(G_UMULH, "pmulhu", "sse2", S16),
            new Direct(G_SADDSAT, "padds", "sse2", S8, S16),
            new Direct(G_UADDSAT, "paddus", "sse2", S8, S16),
            new Direct(G_SSUBSAT, "psubs", "sse2", S8, S16),
            new Direct(G_USUBSAT, "psubus", "sse2", S8, S16),
            new Direct(G_SMIN, "pmins", "sse2", S16),
            new Direct(G_SMAX, "pmaxs", "sse2", S16),
            new Direct(G_UMIN, "pminu", "sse2", S8),
            new Direct(G_UMAX, "pmaxu", "sse2", S8),
            new Direct(G_SMIN, "pmins", "sse4.1", S8, S32),
            new Direct(G_SMAX, "pmaxs", "sse4.1", S8, S32),
            new Direct(G_UMIN, "pminu", "sse4.1", S16, S32),
            new Direct(G_UMAX, "pmaxu", "sse4.1", S16, S32),
            new Direct(G_ABS, "pabs", "ssse3", S8, S16, S32),
            new Direct(G_FADD, "add", "sse2", FLOATS),
            new Direct(G_FSUB, "sub", "sse2", FLOATS),
            new Direct(G_FMUL, "mul", "sse2", FLOATS),
            new Direct(G_FDIV, "div", "sse2", FLOATS),
            new Direct(G_FSQRT, "sqrt", "sse2", FLOATS));

    private List<LLT> types(Direct direct) {
        return subtarget.vectors(direct.feature, direct.lanes.toArray(new LLT[0]));
    }

    void addRules(LegalizerInfo rules) {
        List<LLT> integers = subtarget.vectors("sse2", INTEGERS);
        List<LLT> floats = subtarget.vectors("sse2", FLOATS);
        for (Direct direct : DIRECT) {
            rules.forOps(direct.opcode).legalFor(types(direct));
        }
        rules.forOps(G_AND, G_OR, G_XOR).legalFor(subtarget.registerVectors(INTEGERS));
        rules.forOps(G_MUL).legalFor(integers);
        rules.forOps(G_UMULH).legalFor(subtarget.vectors("sse2", S32));
        rules.forOps(G_BSWAP).legalFor(subtarget.vectors("ssse3", S16, S32, S64));
        rules.forOps(G_FNEG, G_FABS).legalFor(floats);
        rules.forOps(G_FMA).legalFor(subtarget.vectors("fma", FLOATS));
        for (Opcode opcode : ROUNDINGS.keySet()) {
            rules.forOps(opcode).legalFor(subtarget.vectors("sse4.1", FLOATS));
        }
        rules.forOps(G_SITOFP).legalFor(subtarget.registerVectors(F32), subtarget.registerVectors(S32));
        rules.forOps(G_FPTOSI).legalFor(subtarget.registerVectors(S32), subtarget.registerVectors(F32));
        rules.forOps(G_COMPARE_MASK)
                .legalFor(integers, subtarget.vectors("sse2", S8, S16, S32, S64, X86Patterns.P0))
                .legalFor(subtarget.registerVectors(S32, S64), floats);
        rules.forOps(G_SIGN_BITS)
                .legalFor(List.of(S32), subtarget.registerVectors(S32, S64))
                .legalFor(List.of(S32), subtarget.vectors("sse2", S8))
                .legalFor(List.of(S32), List.of(vector(8, S16)));
        new X86PackedLowering(subtarget).addRules(rules);
    }

    /** Emits code whose value is the root's result. */
    private record Emitter(X86Subtarget subtarget, Function<X86Vectors, VReg> code) implements Consumer<Selection> {
        @Override
        public void accept(Selection s) {
            s.alias(s.result(), code.apply(new X86Vectors(s, subtarget)));
        }
    }

    /** The root's uses, as they are, in the instruction for its lanes. A class, since a cold JVM is slow to link lambdas. */
    private record Plain(String mnemonic) implements Function<X86Vectors, VReg> {
        @Override
        public VReg apply(X86Vectors v) {
            Operation root = v.s().root();
            return v.folding(mnemonic, Arrays.copyOfRange(root.operands(), 1, root.operandCount()));
        }
    }

    private void add(PatternTable table, OperationShape root, Function<X86Vectors, VReg> code) {
        table.select(root).by(new Emitter(subtarget, code));
    }

    void add(PatternTable table) {
        for (Direct direct : DIRECT) {
            for (LLT type : types(direct)) {
                add(table, op(direct.opcode, type), new Plain(direct.stem + suffix(type.element())));
            }
        }
        for (LLT type : subtarget.registerVectors(INTEGERS)) {
            addIntegers(table, type);
        }
        for (LLT type : subtarget.registerVectors(FLOATS)) {
            addFloats(table, type);
        }
        add(
                table,
                op(G_COMPARE_MASK),
                v -> VectorComparison.emit(
                        v,
                        v.s().root().condition(1),
                        v.s().root().reg(2),
                        v.s().root().reg(3)));
        add(table, op(G_SIGN_BITS), X86PackedPatterns::signBits);
    }

    private record AllOnes() implements Shape {
        @Override
        public boolean matches(MachineOperand operand, Selection s) {
            return isSplat(operand, -1) || s.decline(operand, "is not", "all ones");
        }
    }

    private void addIntegers(PatternTable table, LLT type) {
        // Without AVX2, only the logic for floats has 256 bits.
        boolean asFloats = type.bits() == 256 && !subtarget.has("avx2");
        Shape inverted = op(G_XOR, any(A), new AllOnes());
        if (subtarget.avx()) {
            Shape mask = (operand, s) -> (operand == s.get(A) && s.definition(operand, G_COMPARE_MASK) != null)
                    || s.decline(operand, "is not the mask", A);
            add(
                    table,
                    op(G_OR, type, op(G_AND, inverted, any(C)), op(G_AND, mask, any(B))),
                    v -> v.blend(v.s().reg(A), v.s().reg(B), v.s().reg(C)));
        }
        add(
                table,
                op(G_AND, type, inverted, any(B)),
                v -> v.folding(asFloats ? "andnps" : "pandn", v.s().get(A), v.s().get(B)));
        add(table, op(G_AND, type), new Plain(asFloats ? "andps" : "pand"));
        add(table, op(G_OR, type), new Plain(asFloats ? "orps" : "por"));
        add(table, op(G_XOR, type), new Plain(asFloats ? "xorps" : "pxor"));
        if (type.element() != S16 && !(type.element() == S32 && subtarget.has("sse4.1"))) {
            add(table, op(G_MUL, type, any(A), any(B)), X86PackedPatterns::multiply);
        }
        if (type.element() == S32) {
            add(table, op(G_UMULH, type, any(A), any(B)), X86PackedPatterns::multiply);
            add(table, op(G_FPTOSI, type), new Plain("cvttps2dq"));
        }
        if (subtarget.has("ssse3")) {
            add(
                    table,
                    op(G_BSWAP, type, any(A)),
                    v -> X86Shuffle.lookUp(
                            v,
                            List.of(v.s().reg(A)),
                            8,
                            i -> i % 16 ^ (type.element().bytes() - 1)));
        }
    }

    private void addFloats(PatternTable table, LLT type) {
        add(table, op(G_FNEG, type, any(A)), X86PackedPatterns::changeSign);
        add(table, op(G_FABS, type, any(A)), X86PackedPatterns::changeSign);
        if (type.element() == F32) {
            add(table, op(G_SITOFP, type), new Plain("cvtdq2ps"));
        }
        if (subtarget.has("sse4.1")) {
            ROUNDINGS.forEach((opcode, mode) -> add(
                    table,
                    op(opcode, type, any(A)),
                    v -> v.folding("round" + suffix(type.element()), v.s().get(A), Imm.of(mode))));
        }
        if (subtarget.has("fma")) {
            addFused(table, type, suffix(type.element()));
        }
    }

    /** For a vector or a scalar, whose mnemonics have this ending. */
    void addFused(PatternTable table, LLT type, String ending) {
        for (String stem : List.of("vfnmsub", "vfnmadd", "vfmsub", "vfmadd")) {
            Shape factor = stem.startsWith("vfn") ? op(G_FNEG, any(A)) : any(A);
            Shape term = stem.endsWith("sub") ? op(G_FNEG, any(C)) : any(C);
            add(
                    table,
                    op(G_FMA, type, factor, any(B), term),
                    v -> v.folding(stem + "231" + ending, v.s().get(C), v.s().get(A), v.s().get(B)));
        }
    }

    private static VReg changeSign(X86Vectors v) {
        int bits = v.s().result().type().element().bits();
        boolean negates = v.s().root().opcode() == G_FNEG;
        return v.op(
                negates ? "xorps" : "andps",
                v.s().get(A),
                v.constant(bits, i -> negates ? 1L << (bits - 1) : ~(1L << (bits - 1))));
    }

    private static VReg signBits(X86Vectors any) {
        VReg value = any.s().root().reg(1);
        X86Vectors v = any.at(value.type().bits());
        return switch (value.type().element().bits()) {
            case 8 -> v.op("pmovmskb", value);
            case 16 -> v.op("pmovmskb", v.op("packsswb", value, v.constant(64, i -> 0)));
            case 32 -> v.op("movmskps", value);
            default -> v.op("movmskpd", value);
        };
    }

    private static boolean isSplat(MachineOperand vector, long value) {
        return Long.valueOf(value).equals(Lanes.constantSplatOf(vector));
    }

    private static VReg multiply(X86Vectors v) {
        VReg left = v.s().reg(A);
        VReg right = v.s().reg(B);
        if (left.type().element() == S64) {
            return multiplyLongs(v, left, right);
        }
        if (left.type().element() == S8) {
            VReg even = v.op("pand", v.op("pmullw", left, right), v.constant(16, i -> 0xFF));
            return v.op(
                    "por",
                    even,
                    v.shift("psllw", v.op("pmullw", v.shift("psrlw", left, 8), v.shift("psrlw", right, 8)), 8));
        }
        Imm halves = Imm.of(v.s().root().opcode() == G_UMULH ? 0xED : 0xE8);
        VReg odd = v.op("pmuludq", oddLanes(v, left), oddLanes(v, right));
        return v.op("punpckldq", v.op("pshufd", v.op("pmuludq", left, right), halves), v.op("pshufd", odd, halves));
    }

    private static VReg oddLanes(X86Vectors v, VReg value) {
        return Lanes.splatOf(value) != null && isWhollyDefined(value) ? value : v.op("pshufd", value, Imm.of(0xF5));
    }

    private static boolean isWhollyDefined(VReg splat) {
        Operation vector = Objects.requireNonNull(splat.definition());
        return IntStream.range(1, vector.operandCount()).noneMatch(i -> Lanes.isUndefined(vector.reg(i)));
    }

    /** The product of the low halves, plus the two cross products, without those of which a factor is known to be zero. */
    private static VReg multiplyLongs(X86Vectors v, VReg one, VReg other) {
        VReg cross = null;
        for (int i = 0; i < (one == other ? 1 : 2); i++) {
            VReg high = i == 0 ? one : other;
            VReg low = i == 0 ? other : one;
            if (!areZero(high, 1) && !areZero(low, 0)) {
                Long constant = Lanes.constantSplatOf(high);
                VReg shifted = constant == null ? v.shift("psrlq", high, 32) : v.constant(64, lane -> constant >>> 32);
                VReg product = v.op("pmuludq", shifted, lowHalves(v, low));
                cross = cross == null ? product : v.op("paddq", cross, product);
            }
        }
        VReg upper = cross == null ? null : v.shift("psllq", cross, one == other ? 33 : 32);
        if (upper != null && (areZero(one, 0) || areZero(other, 0))) {
            return upper;
        }
        VReg lower = v.op("pmuludq", lowHalves(v, one), lowHalves(v, other));
        return upper == null ? lower : v.op("paddq", lower, upper);
    }

    /** A vector with the same low half in each lane, without the masks that only clear the high ones. */
    private static VReg lowHalves(X86Vectors v, VReg value) {
        Operation and = value.definedBy(G_AND);
        if (and != null && isSplat(and.operand(2), 0xFFFF_FFFFL)) {
            return and.reg(1);
        }
        Operation cast = value.definedBy(Opcode.COPY);
        Operation shuffle = cast != null && cast.operand(1) instanceof VReg words && words.type() == vector(4, S32)
                ? words.definedBy(G_BUILD_VECTOR)
                : null;
        Lanes lanes = shuffle == null ? null : new Lanes(shuffle);
        if (lanes == null || lanes.source(0) == Lanes.ANY || lanes.source(0) != lanes.source(2)) {
            return value;
        }
        and = lanes.sources().get(lanes.source(0)) instanceof VReg source && source.type() == vector(4, S32)
                ? source.definedBy(G_AND)
                : null;
        Operation mask = and == null ? null : and.reg(2).definedBy(G_BUILD_VECTOR);
        return and != null && mask != null && isAllOnes(mask, lanes.index(0)) && isAllOnes(mask, lanes.index(2))
                ? v.op("pshufd", and.reg(1), Imm.of(lanes.index(0) | lanes.index(2) << 4))
                : value;
    }

    private static boolean isAllOnes(Operation vector, int lane) {
        return Long.valueOf(-1).equals(Lanes.constantBits(vector.reg(1 + lane)));
    }

    /** Whether the low or the high half of each lane is known to be zero. */
    private static boolean areZero(VReg value, int half) {
        return IntStream.range(0, value.type().length()).allMatch(lane -> isZero(value, 2 * lane + half, DEEPEST));
    }

    /** Whether one of the 32-bit words of a vector is known to be zero. */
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
            default ->
                word % 2 == 1
                        && source.desc() instanceof X86Row row
                        && (row.mnemonic.matches("v?pmovzx.q")
                                || (row.mnemonic.endsWith("psrlq")
                                        && source.operand(2) instanceof Imm amount
                                        && amount.value() >= 32));
        };
    }
}
