package dev.jisel.x86;

import dev.jisel.isel.Lanes;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.VReg;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntFunction;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A vector of 128 bits made of the lanes of two others, and the few instructions that make it. At 256 bits, the same happens in each half.
 *
 * @param bits the width of a lane
 * @param from for each lane, the one that it takes, counting on through the second vector; or {@link #ANY}
 */
@SuppressWarnings("ArrayRecordComponent") // A shuffle is never compared or changed.
record X86Shuffle(X86Vectors v, VReg first, VReg second, int bits, int[] from) {
    private static final int ANY = Lanes.ANY;
    /** Beyond these, it is shorter to make two simpler shuffles and merge them. */
    private static final int MOST_BYTE_SHIFTS = 8;

    private static final int MOST_WORD_SHIFTS = 3;
    /** How the mnemonics of the unpacking instructions end, by the width of their lanes. */
    private static final List<String> UNPACKED = List.of("bw", "wd", "dq", "qdq");

    static String unpack(boolean high, int bits) {
        return (high ? "punpckh" : "punpckl") + UNPACKED.get(Integer.numberOfTrailingZeros(bits / 8));
    }

    VReg emit() {
        X86Shuffle wider = widened();
        if (wider != null) {
            return wider.emit();
        }
        if (usesOnly(1) && !usesOnly(0)) {
            return swapped().emit();
        }
        VReg result = inOneStep();
        result = result != null || usesOnly(0) ? result : swapped().inOneStep();
        if (result != null || bits == 32) {
            return result != null ? result : gather();
        }
        if (v.has("ssse3")) {
            return lookUp(v, usesOnly(0) ? List.of(first) : List.of(first, second), bits, i -> from[i % from.length]);
        }
        result = usesOnly(0) ? permute() : null;
        result = result != null ? result : mergeShifts();
        return result != null ? result : divide();
    }

    /** Any shuffle within halves, with SSSE3. A lane of the result, in either half, is given as one of the same half of the sources, counting on through them. */
    static VReg lookUp(X86Vectors v, List<VReg> sources, int bits, IntUnaryOperator from) {
        int size = bits / 8;
        VReg result = null;
        for (int i = 0; i < sources.size(); i++) {
            int source = i;
            VReg part = v.op("pshufb", sources.get(i), v.constant(8, place -> {
                int lane = from.applyAsInt(place / size);
                return lane != ANY && lane * size / 16 == source ? lane * size % 16 + place % size : -1;
            }));
            result = result == null ? part : v.op("por", result, part);
        }
        return Objects.requireNonNull(result);
    }

    private boolean is(IntUnaryOperator expected) {
        for (int i = 0; i < from.length; i++) {
            if (from[i] != ANY && from[i] != expected.applyAsInt(i)) {
                return false;
            }
        }
        return true;
    }

    private boolean usesOnly(int source) {
        return Arrays.stream(from).allMatch(lane -> lane == ANY || lane / from.length == source);
    }

    private X86Shuffle with(VReg one, VReg other, int width, IntUnaryOperator lane) {
        return new X86Shuffle(
                v, one, other, width, IntStream.range(0, 128 / width).map(lane).toArray());
    }

    private X86Shuffle swapped() {
        return with(second, first, bits, i -> from[i] == ANY ? ANY : from[i] ^ from.length);
    }

    /** The same with lanes of twice the width, if neighbours stay together. */
    private @Nullable X86Shuffle widened() {
        IntUnaryOperator pair = i -> Math.max(from[2 * i], from[2 * i + 1]) >> 1;
        return bits < 64 && is(i -> 2 * pair.applyAsInt(i / 2) + i % 2) ? with(first, second, 2 * bits, pair) : null;
    }

    private VReg mask(IntPredicate lanes) {
        return v.constant(bits, i -> lanes.test(i % from.length) ? -1 : 0);
    }

    /** Four two-bit choices, from the lanes that start here. */
    private Imm choices(int start) {
        int choices = 0;
        for (int i = 0; i < 4; i++) {
            int lane = bits == 64 ? 2 * from[i / 2] + i % 2 : from[start + i];
            choices |= (lane < 0 ? i : lane & 3) << (2 * i);
        }
        return Imm.of(choices);
    }

    private @Nullable VReg inOneStep() {
        int n = from.length;
        boolean single = usesOnly(0);
        int other = single ? 0 : n;
        VReg partner = single ? first : second;
        if (is(i -> i)) {
            return first;
        }
        if (single && bits >= 32) {
            return v.op("pshufd", first, choices(0));
        }
        if (v.has("sse4.1") && is(i -> from[i] / n * n + i)) {
            return bits == 8
                    ? v.blend(mask(i -> from[i] < n), first, second)
                    : v.op(
                            "pblendw",
                            first,
                            second,
                            Imm.of(IntStream.range(0, 8)
                                    .map(i -> from[i * n / 8] < n ? 0 : 1 << i)
                                    .sum()));
        }
        for (int half = 0; half < 2; half++) {
            int start = half * n / 2;
            if (is(i -> start + i / 2 + i % 2 * other)) {
                return v.op(unpack(half == 1, bits), first, partner);
            }
        }
        if (bits >= 32 && IntStream.range(0, n).allMatch(i -> from[i] == ANY || from[i] / n == 2 * i / n)) {
            return v.op("shufps", first, second, choices(0));
        }
        for (int distance = 1; distance < n; distance++) {
            int by = distance;
            if (single && is(i -> i + by)) {
                return v.shift("psrldq", first, by * bits / 8);
            }
            if (single && is(i -> i < by ? 2 * n : i - by)) {
                return v.shift("pslldq", first, by * bits / 8);
            }
            if (v.has("ssse3") && is(i -> (i + by) % (n + other))) {
                return v.op("palignr", partner, first, Imm.of((long) by * bits / 8));
            }
        }
        for (int parity = 0; bits < 32 && parity < 2 && !(single && v.has("ssse3")); parity++) {
            int odd = parity;
            if (is(i -> (2 * i + odd) % (n + other))) {
                VReg low = packable(first, odd == 1);
                return v.op(bits == 8 ? "packuswb" : "packssdw", low, single ? low : packable(second, odd == 1));
            }
        }
        return null;
    }

    /** Extends the even or the odd lanes over their neighbours, so that a saturating pack leaves them as they are. */
    private VReg packable(VReg value, boolean odd) {
        if (bits == 16) {
            return v.shift("psrad", odd ? value : v.shift("pslld", value, 16), 16);
        }
        return odd ? v.shift("psrlw", value, 8) : v.op("pand", value, v.constant(16, i -> 0xFF));
    }

    private VReg bytesSwapped() {
        return v.op("por", v.shift("psllw", first, 8), v.shift("psrlw", first, 8));
    }

    /** Narrow lanes of the first vector alone. */
    private @Nullable VReg permute() {
        if (bits == 8) {
            int lane = Arrays.stream(from).max().orElse(0);
            if (is(i -> lane)) {
                VReg doubled = v.op(unpack(lane >= 8, 8), first, first);
                return with(doubled, doubled, 16, i -> lane % 8).emit();
            }
            return is(i -> i ^ 1) ? bytesSwapped() : null;
        }
        // Each half first gets the two pairs of lanes that it needs, and then chooses among them.
        int[] pairs = {ANY, ANY, ANY, ANY};
        int[] within = new int[8];
        for (int i = 0; i < 8; i++) {
            int half = i / 4 * 2;
            int pair = from[i] >> 1;
            int slot = pairs[half] == pair || pairs[half] == ANY ? half : half + 1;
            if (from[i] != ANY && pairs[slot] != ANY && pairs[slot] != pair) {
                return null;
            }
            pairs[slot] = from[i] == ANY ? pairs[slot] : pair;
            within[i] = from[i] == ANY ? i : 2 * slot + from[i] % 2;
        }
        X86Shuffle rest = with(first, first, 16, i -> within[i]);
        VReg result = with(first, first, 32, i -> pairs[i]).emit();
        for (int half = 0; half < 8; half += 4) {
            Imm order = rest.choices(half);
            result = order.value() == 0xE4 ? result : v.op(half == 0 ? "pshuflw" : "pshufhw", result, order);
        }
        return result;
    }

    /** Four lanes: each half of the result comes from one vector, which is first made if it is neither of the two. */
    private VReg gather() {
        VReg[] halves = new VReg[2];
        int[] chosen = new int[4];
        for (int i = 0; i < 4; i += 2) {
            int low = from[i] == ANY ? Math.max(0, from[i + 1]) : from[i];
            int high = from[i + 1] == ANY ? low : from[i + 1];
            boolean mixed = low / 4 != high / 4;
            halves[i / 2] =
                    mixed ? v.op("shufps", source(low), source(high), Imm.of(low % 4 | (high % 4) << 4)) : source(low);
            chosen[i] = mixed ? 0 : low;
            chosen[i + 1] = mixed ? 2 : high;
        }
        return v.op(
                "shufps",
                halves[0],
                halves[1],
                with(first, second, bits, i -> chosen[i]).choices(0));
    }

    private VReg source(int lane) {
        return lane < from.length ? first : second;
    }

    /** Lanes that come the same distance from the same vector take one shift, and one mask if it brings others too. */
    private @Nullable VReg mergeShifts() {
        int n = from.length;
        IntUnaryOperator way = i -> from[i] / n * 2 * n + from[i] % n - i;
        int[] ways = IntStream.range(0, n)
                .filter(i -> from[i] != ANY)
                .map(way)
                .distinct()
                .toArray();
        if (ways.length > (bits == 8 ? MOST_BYTE_SHIFTS : MOST_WORD_SHIFTS)) {
            return null;
        }
        VReg result = null;
        for (int taken : ways) {
            IntPredicate wanted = i -> from[i] != ANY && way.applyAsInt(i) == taken;
            int distance = taken < n ? taken : taken - 2 * n;
            VReg part = taken < n ? first : second;
            if (distance != 0) {
                part = v.shift(distance > 0 ? "psrldq" : "pslldq", part, Math.abs(distance) * bits / 8);
            }
            if (IntStream.range(Math.max(0, -distance), Math.min(n, n - distance))
                    .anyMatch(i -> from[i] != ANY && !wanted.test(i))) {
                part = v.op("pand", part, mask(wanted));
            }
            result = result == null ? part : v.op("por", result, part);
        }
        return result;
    }

    /** Divides the lanes by their source; or so that each half needs only two words; or into the low and the high bytes of words, which are then shuffled as words. */
    private VReg divide() {
        if (bits == 8 && usesOnly(0)) {
            VReg other = bytesSwapped();
            IntFunction<VReg> words = odd -> with(
                            first,
                            other,
                            16,
                            i -> from[2 * i + odd] == ANY
                                    ? ANY
                                    : from[2 * i + odd] / 2 + (from[2 * i + odd] % 2 == odd ? 0 : 8))
                    .emit();
            return v.blend(mask(i -> i % 2 == 0), words.apply(0), words.apply(1));
        }
        IntPredicate chosen = usesOnly(0) ? i -> i % 4 < 2 : i -> from[i] < from.length;
        return v.blend(
                mask(chosen),
                with(first, second, bits, i -> chosen.test(i) ? from[i] : ANY).emit(),
                with(first, second, bits, i -> chosen.test(i) ? ANY : from[i]).emit());
    }
}
