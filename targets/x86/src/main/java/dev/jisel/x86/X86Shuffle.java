package dev.jisel.x86;

import static dev.jisel.x86.SseInstructions.*;

import dev.jisel.isel.Lanes;
import dev.jisel.isel.Selection;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.VReg;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.function.IntPredicate;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/**
 * A vector made of the lanes of two others, and the few SSE2 instructions that make it.
 *
 * @param bits the width of a lane
 * @param from for each lane, the one that it takes, counting on through the second vector; or {@link #ANY}
 */
@SuppressWarnings("ArrayRecordComponent") // A shuffle is never compared or changed.
record X86Shuffle(Selection s, VReg first, VReg second, int bits, int[] from) {
    private static final int ANY = Lanes.ANY;
    /** Beyond these, moving each lane through a general register is shorter. */
    private static final int MOST_BYTE_SHIFTS = 8;

    private static final int MOST_WORD_SHIFTS = 3;

    /** Emits the shuffle; null, with nothing emitted, if it is better done a lane at a time. */
    @Nullable
    VReg emit() {
        X86Shuffle wider = widened();
        if (wider != null) {
            return wider.emit();
        }
        VReg result = inOneStep();
        result = result != null ? result : swapped().inOneStep();
        if (result != null) {
            return result;
        }
        if (bits == 32) {
            return gather();
        }
        result = usesOnly(0) ? permute() : usesOnly(1) ? swapped().permute() : null;
        return result != null ? result : mergeShifts();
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
                s, one, other, width, IntStream.range(0, 128 / width).map(lane).toArray());
    }

    private X86Shuffle swapped() {
        return with(second, first, bits, i -> from[i] == ANY ? ANY : from[i] ^ from.length);
    }

    /** The same with lanes of twice the width, if neighbours stay together. */
    private @Nullable X86Shuffle widened() {
        IntUnaryOperator pair = i -> Math.max(from[2 * i], from[2 * i + 1]) >> 1;
        return bits < 64 && is(i -> 2 * pair.applyAsInt(i / 2) + i % 2) ? with(first, second, 2 * bits, pair) : null;
    }

    private VReg op(String mnemonic, MachineOperand... uses) {
        return s.compute(PackedInstructions.get(mnemonic), uses);
    }

    private VReg shift(String mnemonic, VReg value, int amount) {
        return s.compute(PackedInstructions.byImmediate(mnemonic), value, Imm.of(amount));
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
            return op("pshufd", first, choices(0));
        }
        if (is(i -> i / 2 + i % 2 * other)) {
            return s.compute(PUNPCKL.at(bits), first, partner);
        }
        if (is(i -> n / 2 + i / 2 + i % 2 * other)) {
            return op(
                    "punpckh" + List.of("bw", "wd", "dq", "qdq").get(Integer.numberOfTrailingZeros(bits / 8)),
                    first,
                    partner);
        }
        if (bits >= 32 && IntStream.range(0, n).allMatch(i -> from[i] == ANY || from[i] / n == 2 * i / n)) {
            return op("shufps", first, second, choices(0));
        }
        for (int distance = 1; single && distance < n; distance++) {
            int by = distance;
            if (is(i -> i + by)) {
                return s.compute(PSRLDQ, first, Imm.of((long) by * bits / 8));
            }
            if (is(i -> i < by ? 2 * n : i - by)) {
                return shift("pslldq", first, by * bits / 8);
            }
        }
        for (int parity = 0; bits < 32 && parity < 2; parity++) {
            int odd = parity;
            if (is(i -> (2 * i + odd) % (n + other))) {
                VReg low = packable(first, odd == 1);
                return op(bits == 8 ? "packuswb" : "packssdw", low, single ? low : packable(second, odd == 1));
            }
        }
        return null;
    }

    /** Extends the even or the odd lanes over their neighbours, so that a saturating pack leaves them as they are. */
    private VReg packable(VReg value, boolean odd) {
        if (bits == 16) {
            return shift("psrad", odd ? value : shift("pslld", value, 16), 16);
        }
        return odd ? shift("psrlw", value, 8) : op("pand", value, X86VectorPatterns.constant(s, 16, i -> 0xFF));
    }

    /** Narrow lanes of the first vector alone. */
    private @Nullable VReg permute() {
        if (bits == 8) {
            int lane = Arrays.stream(from).max().orElse(0);
            if (is(i -> lane)) {
                VReg doubled = lane < 8 ? s.compute(PUNPCKL.at(8), first, first) : op("punpckhbw", first, first);
                return with(doubled, doubled, 16, i -> lane % 8).emit();
            }
            return is(i -> i ^ 1) ? op("por", shift("psllw", first, 8), shift("psrlw", first, 8)) : null;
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
        VReg result =
                Objects.requireNonNull(with(first, first, 32, i -> pairs[i]).emit());
        for (int half = 0; half < 8; half += 4) {
            Imm order = rest.choices(half);
            result = order.value() == 0xE4 ? result : op(half == 0 ? "pshuflw" : "pshufhw", result, order);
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
                    mixed ? op("shufps", source(low), source(high), Imm.of(low % 4 | (high % 4) << 4)) : source(low);
            chosen[i] = mixed ? 0 : low;
            chosen[i + 1] = mixed ? 2 : high;
        }
        return op(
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
                part = distance > 0
                        ? s.compute(PSRLDQ, part, Imm.of((long) distance * bits / 8))
                        : shift("pslldq", part, -distance * bits / 8);
            }
            if (IntStream.range(Math.max(0, -distance), Math.min(n, n - distance))
                    .anyMatch(i -> from[i] != ANY && !wanted.test(i))) {
                part = op("pand", part, X86VectorPatterns.constant(s, bits, i -> wanted.test(i) ? -1 : 0));
            }
            result = result == null ? part : op("por", result, part);
        }
        return result;
    }
}
