package dev.jisel.x86;

import dev.jisel.isel.Lanes;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.VReg;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * Builds a vector from its lanes. Nearly all instructions keep lanes within their half of a YMM register, so this class works in halves
 * of 128 bits: it brings the right ones together, and leaves the rest to {@link X86Shuffle}.
 */
final class VectorBuilder {
    private static final int ANY = Lanes.ANY;

    /** One half of one of the sources that {@link Lanes} lists. */
    private record Half(int source, int index) {
        // Spelled out, because a cold JVM is slow to link the methods of a record.
        @Override
        public boolean equals(@Nullable Object other) {
            return other instanceof Half that && source == that.source && index == that.index;
        }

        @Override
        public int hashCode() {
            return 2 * source + index;
        }
    }

    private final X86Vectors v;
    private final X86Vectors narrow;
    private final Lanes lanes;
    private final int bits;
    private final int perHalf;
    private final int count;
    private final Map<Half, VReg> extracted = new HashMap<>();

    VectorBuilder(X86Vectors v) {
        this.v = v;
        this.narrow = v.at(128);
        this.lanes = new Lanes(v.s().root());
        this.bits = lanes.get(0).type().bits();
        this.perHalf = 128 / bits;
        this.count = v.bits() / bits;
    }

    VReg build() {
        int[] defined =
                IntStream.range(0, count).filter(i -> lanes.source(i) != ANY).toArray();
        if (IntStream.of(defined).allMatch(i -> isConstant(lanes.source(i)))) {
            return constants(v, 0);
        }
        int first = defined[0];
        if (v.has("avx2")
                && defined.length > 2
                && IntStream.of(defined).allMatch(i -> lanes.get(i) == lanes.get(first))) {
            VReg source = register(halfOf(first));
            return v.op(
                    "vpbroadcast" + PackedInstructions.suffix(LLT.scalar(bits)),
                    place(first) == 0 ? source : narrow.shift("psrldq", source, place(first) * bits / 8));
        }
        if (defined[defined.length - 1] < perHalf) {
            return half(0);
        }
        VReg whole = IntStream.of(defined).anyMatch(i -> isScalar(lanes.source(i))) ? null : bothHalves(defined);
        if (whole != null) {
            return whole;
        }
        VReg high = half(1);
        return insertHigh(first < perHalf ? half(0) : high, high);
    }

    private boolean isConstant(int source) {
        return !(lanes.sources().get(source) instanceof VReg);
    }

    private boolean isScalar(int source) {
        return lanes.sources().get(source) instanceof VReg value
                && !value.type().isVector();
    }

    private Half halfOf(int lane) {
        return new Half(lanes.source(lane), lanes.index(lane) / perHalf);
    }

    /** Where in its half a lane comes from. Any lane of a uniform constant will do, so that is taken from where interleaving would find it. */
    private int place(int lane) {
        int partner = lanes.source(lane ^ 1);
        int beside = lanes.index(lane ^ 1) % perHalf;
        return (isConstant(lanes.source(lane))
                        && partner != ANY
                        && !isConstant(partner)
                        && beside % (perHalf / 2) == lane % perHalf / 2
                        && lanes.onlyConstant() != null)
                ? beside
                : lanes.index(lane) % perHalf;
    }

    /** The halves that a half of the result takes lanes from. */
    private List<Half> needed(int half) {
        return IntStream.range(half * perHalf, (half + 1) * perHalf)
                .filter(i -> lanes.source(i) != ANY)
                .mapToObj(this::halfOf)
                .distinct()
                .toList();
    }

    private VReg constants(X86Vectors width, int first) {
        Long only = lanes.onlyConstant();
        return width.constant(
                bits,
                i -> only != null ? only : Objects.requireNonNullElse(Lanes.constantBits(lanes.get(first + i)), 0L));
    }

    private VReg whole(int source) {
        return lanes.sources().get(source) instanceof VReg value ? value : constants(v, 0);
    }

    /** A register that starts with a half. */
    private VReg register(Half half) {
        return extracted.computeIfAbsent(
                half,
                key -> isConstant(half.source)
                        ? constants(narrow, half.index * perHalf)
                        : half.index == 1
                                ? v.op("vextractf128", whole(half.source), Imm.of(1))
                                : inVectorRegister(whole(half.source)));
    }

    private VReg inVectorRegister(VReg value) {
        return value.type().isVector() || value.type().isFloat()
                ? value
                : v.s().compute(SseInstructions.TO_XMM.at(Math.max(32, bits)), value);
    }

    private VReg insertHigh(VReg low, VReg high) {
        return v.op("vinsertf128", low, high, Imm.of(1));
    }

    private VReg half(int half) {
        int start = half * perHalf;
        VReg loaded = bits >= 32 && endsInZeros(start) ? narrow.loadAlone(lanes.get(start)) : null;
        if (loaded != null) {
            return loaded;
        }
        List<Half> all = needed(half);
        List<Half> vectors = all.stream().filter(each -> !isScalar(each.source)).toList();
        int[] scalars = IntStream.range(start, start + perHalf)
                .filter(i -> lanes.source(i) != ANY && isScalar(lanes.source(i)))
                .toArray();
        int distinct = all.size() - vectors.size();
        LLT lane = lanes.get(0).type();
        boolean insertable = lane.isFloat() ? lane == LLT.F32 && v.has("sse4.1") : bits == 16 || v.has("sse4.1");
        if (scalars.length == 1 && scalars[0] == start && !lane.isFloat() && bits >= 32 && endsInZeros(start)) {
            return inVectorRegister(lanes.get(start));
        }
        if (insertable && distinct > 0 && (distinct > 1 || scalars.length <= 2) && all.size() > 1) {
            VReg result = vectors.isEmpty() ? inVectorRegister(lanes.get(scalars[0])) : shuffle(start, vectors);
            for (int i : scalars) {
                result = vectors.isEmpty() && i == start ? result : insert(result, lanes.get(i), i - start);
            }
            return result;
        }
        return distinct <= 1 || all.size() <= 2 || (distinct == 2 && bits < 32)
                ? shuffle(start, all)
                : Objects.requireNonNull(interleave(start, perHalf));
    }

    /** Whether a half may be zero but for its first lane, and one lane has to be. */
    private boolean endsInZeros(int start) {
        boolean needed = false;
        for (int i = start + 1; i < start + perHalf; i++) {
            if (!Long.valueOf(0).equals(Lanes.constantBits(lanes.get(i)))) {
                return false;
            }
            needed |= lanes.source(i) != ANY;
        }
        return needed;
    }

    private VReg insert(VReg vector, VReg lane, int place) {
        return lane.type().isFloat()
                ? narrow.op("insertps", vector, lane, Imm.of(16L * place))
                : narrow.op("pinsr" + PackedInstructions.suffix(LLT.scalar(bits)), vector, lane, Imm.of(place));
    }

    /** A register that starts with some of the lanes; null if all of those are undefined. */
    private @Nullable VReg interleave(int start, int length) {
        if (length == 1) {
            return lanes.source(start) == ANY ? null : inVectorRegister(lanes.get(start));
        }
        VReg low = interleave(start, length / 2);
        VReg high = interleave(start + length / 2, length / 2);
        return high == null
                ? low
                : narrow.op(X86Shuffle.unpack(false, length / 2 * bits), low == null ? high : low, high);
    }

    /** Where a lane comes from, counting on through some halves; {@link #ANY} if from none of them. */
    private int among(List<Half> halves, int lane) {
        int index = lanes.source(lane) == ANY ? -1 : halves.indexOf(halfOf(lane));
        return index < 0 ? ANY : index * perHalf + place(lane);
    }

    /** The lanes of a half of the result that come from these halves. Beyond two, each further one is shuffled into what there is. */
    private VReg shuffle(int start, List<Half> halves) {
        if (halves.size() > 2 && bits < 32 && v.has("ssse3")) {
            return X86Shuffle.lookUp(
                    narrow, halves.stream().map(this::register).toList(), bits, i -> among(halves, start + i));
        }
        VReg result = register(halves.get(0));
        for (int next = Math.min(1, halves.size() - 1); next < halves.size(); next++) {
            int[] from = new int[perHalf];
            for (int i = 0; i < perHalf; i++) {
                int lane = among(halves.subList(0, next + 1), start + i);
                from[i] = lane == ANY || next <= 1 ? lane : lane / perHalf == next ? perHalf + lane % perHalf : i;
            }
            result = new X86Shuffle(narrow, result, register(halves.get(next)), bits, from).emit();
        }
        return result;
    }

    /** Makes both halves at once; null, with nothing emitted, if that does not pay. */
    private @Nullable VReg bothHalves(int[] defined) {
        List<Half> low = needed(0);
        List<Half> high = needed(1);
        if (low.size() <= 1 && high.size() == 1 && IntStream.of(defined).allMatch(i -> place(i) == i % perHalf)) {
            return join(low.isEmpty() ? new Half(high.get(0).source, 0) : low.get(0), high.get(0));
        }
        if (!v.has("avx2") || low.isEmpty()) {
            return null;
        }
        boolean crosses = IntStream.of(defined).anyMatch(i -> halfOf(i).index != i / perHalf);
        VReg permuted = crosses && lanes.sources().size() == 1 ? permute(defined) : null;
        if (permuted != null || low.size() > 2 || high.size() > 2) {
            return permuted;
        }
        List<Half> lows = low.size() < high.size() ? List.of(low.get(0), low.get(0)) : low;
        List<Half> highs = high.size() < low.size()
                ? List.of(high.get(0), high.get(0))
                : high.size() == 2
                                && lows.get(0).source != lows.get(1).source
                                && high.get(0).source == lows.get(1).source
                        ? List.of(high.get(1), high.get(0))
                        : high;
        List<VReg> operands = IntStream.range(0, lows.size())
                .mapToObj(i -> join(lows.get(i), highs.get(i)))
                .toList();
        IntUnaryOperator from = i -> among(i < perHalf ? lows : highs, i);
        int[] both = IntStream.range(0, perHalf)
                .map(i -> Math.max(from.applyAsInt(i), from.applyAsInt(perHalf + i)))
                .toArray();
        if (IntStream.of(defined).allMatch(i -> from.applyAsInt(i) == both[i % perHalf])) {
            return new X86Shuffle(v, operands.get(0), operands.get(operands.size() - 1), bits, both).emit();
        }
        if (bits >= 32 && operands.size() == 2 && IntStream.of(defined).allMatch(i -> place(i) == i % perHalf)) {
            return v.op(
                    "blendps",
                    operands.get(0),
                    operands.get(1),
                    Imm.of(IntStream.range(0, 8)
                            .map(i -> from.applyAsInt(i * count / 8) < perHalf ? 0 : 1 << i)
                            .sum()));
        }
        return X86Shuffle.lookUp(v, operands, bits, from);
    }

    /** Any order of the 64-bit or 32-bit pieces of one vector; null if it moves smaller ones. */
    private @Nullable VReg permute(int[] defined) {
        for (int piece = 64; piece >= Math.max(32, bits); piece /= 2) {
            int size = piece / bits;
            int[] order = new int[256 / piece];
            IntStream.of(defined).forEach(i -> order[i / size] = lanes.index(i) / size);
            if (IntStream.of(defined).allMatch(i -> lanes.index(i) == order[i / size] * size + i % size)) {
                return piece == 64
                        ? v.op("vpermq", whole(0), Imm.of(order[0] | order[1] << 2 | order[2] << 4 | order[3] << 6))
                        : v.op("vpermd", v.constant(32, i -> order[i]), whole(0));
            }
        }
        return null;
    }

    /** A register with these two halves. */
    private VReg join(Half low, Half high) {
        VReg first = whole(low.source);
        VReg second = high.source == low.source ? first : whole(high.source);
        if (low.index == 0) {
            return high.index == 0
                    ? insertHigh(first, second)
                    : first == second ? first : v.op("blendps", first, second, Imm.of(0xF0));
        }
        return v.op("vperm2f128", first, second, Imm.of(1 | (2 + high.index) << 4));
    }
}
