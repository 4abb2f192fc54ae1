package dev.jisel.aarch64;

import dev.jisel.isel.Lanes;
import dev.jisel.isel.Selection;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.SymbolRef;
import dev.jisel.mir.VReg;
import java.math.BigInteger;
import java.util.List;
import java.util.Objects;
import java.util.function.IntUnaryOperator;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Builds a vector from its lanes, with one permutation where there is one; and takes a vector apart. */
final class Shuffle {
    private static final int BYTES = 16;
    /** To look lanes up in one source costs as much as to insert so many. */
    private static final int LOOKUP_COST = 2;

    private static final List<String> PERMUTATIONS =
            List.of("zip1", "zip2", "uzp1", "uzp2", "trn1", "trn2", "rev16", "rev32", "rev64");

    private final Selection s;
    private final Lanes lanes;
    private final Size size;
    /** For each lane, the one that it takes, counting on through the sources. */
    private final int[] from;

    private final @Nullable VReg[] registers;

    private Shuffle(Selection s) {
        this.s = s;
        this.lanes = new Lanes(s.root());
        this.size = Size.of(s.result().type());
        this.from = IntStream.range(0, size.lanes)
                .map(i -> lanes.source(i) == Lanes.ANY ? Lanes.ANY : lanes.source(i) * size.lanes + lanes.index(i))
                .toArray();
        this.registers = new VReg[lanes.sources().size()];
    }

    static VReg constant(Selection s, BigInteger bits) {
        long low = bits.longValue();
        return low == bits.shiftRight(64).longValue()
                        && (AArch64Constants.halfwords(low) < 4 || Long.rotateRight(low, 32) == low)
                ? s.compute(Sequence.SPLAT, Imm.of(low))
                : s.compute(Sequence.POOLED_VECTOR, new SymbolRef(s.function().poolConstant(bits, BYTES)));
    }

    static VReg build(Selection s) {
        return new Shuffle(s).emit();
    }

    static void takeApart(Selection s) {
        VReg vector = (VReg) s.root().use(0);
        Size size = Size.of(vector.type());
        for (int i = 0; i < size.lanes; i++) {
            VReg lane = s.root().reg(i);
            if (lane.useCount() > 0 && i == 0 && lane.type().isFloat()) {
                s.alias(lane, vector);
            } else if (lane.useCount() > 0) {
                s.emit(
                        lane.type().isFloat()
                                ? Neon.EXTRACT_FLOAT.at(size)
                                : size == Size.V2D ? Neon.EXTRACT_LONG : Neon.EXTRACT.at(size),
                        lane,
                        vector,
                        Imm.of(i));
            }
        }
    }

    private VReg emit() {
        if (registers.length == 0) {
            return constant(s, BigInteger.ZERO);
        }
        int base = 0;
        for (int source = 1; source < registers.length; source++) {
            base = inPlace(source) > inPlace(base) ? source : base;
        }
        long inserts = IntStream.of(from).filter(lane -> lane != Lanes.ANY).count() - inPlace(base);
        if (inserts == 0) {
            return register(base);
        }
        if (IntStream.of(from).filter(lane -> lane != Lanes.ANY).distinct().count() == 1) {
            return insertEach(-1);
        }
        if (IntStream.range(0, registers.length).allMatch(this::isInVector)) {
            VReg permuted = registers.length <= 2 ? permute() : null;
            if (permuted != null || inserts > LOOKUP_COST * ((long) registers.length)) {
                return permuted != null ? permuted : lookUp();
            }
        }
        return insertEach(inPlace(base) > 0 ? base : -1);
    }

    /** Whether a source lies in a vector register, as a float does. */
    private boolean isInVector(int source) {
        return !(lanes.sources().get(source) instanceof VReg value)
                || value.type().isVector()
                || value.type().isFloat();
    }

    /** How many lanes a source has in their places. */
    private long inPlace(int source) {
        return isInVector(source)
                ? IntStream.range(0, size.lanes)
                        .filter(i -> from[i] == source * size.lanes + i)
                        .count()
                : 0;
    }

    private VReg register(int source) {
        VReg known = registers[source];
        if (known == null) {
            Long only = lanes.onlyConstant();
            known = lanes.sources().get(source) instanceof VReg value
                    ? value
                    : constant(s, only == null ? lanes.constants() : bytes(i -> (int) (only >> 8 * i % size.bits)));
            registers[source] = known;
        }
        return known;
    }

    private static BigInteger bytes(IntUnaryOperator value) {
        byte[] highFirst = new byte[BYTES];
        for (int i = 0; i < BYTES; i++) {
            highFirst[BYTES - 1 - i] = (byte) value.applyAsInt(i);
        }
        return new BigInteger(1, highFirst);
    }

    /** The byte of the sources that a byte of the result takes; negative if any will do. */
    private int byteAt(int place) {
        int lane = from[place >> size.log()];
        return lane == Lanes.ANY ? -1 : lane << size.log() | place % (size.bits / 8);
    }

    /** Whether an instruction on two of the sources would do, given the byte of its operands that it puts in each place. */
    private boolean fits(int first, int second, IntUnaryOperator taken) {
        for (int place = 0; place < BYTES; place++) {
            int given = taken.applyAsInt(place);
            int source = given < BYTES ? first : second;
            int wanted = byteAt(place);
            // In a uniform constant, all lanes are as good.
            int period =
                    lanes.sources().get(source) instanceof VReg || lanes.onlyConstant() == null ? BYTES : size.bits / 8;
            if (wanted >= 0 && (wanted / BYTES != source || wanted % period != given % period)) {
                return false;
            }
        }
        return true;
    }

    private @Nullable VReg permute() {
        for (int first = 0; first < registers.length; first++) {
            int second = registers.length - 1 - first;
            for (int skip = size.bits / 8; skip < BYTES; skip += size.bits / 8) {
                int offset = skip;
                if (fits(first, second, place -> place + offset)) {
                    return s.compute(Neon.EXT.at(Size.V16B), register(first), register(second), Imm.of(skip));
                }
            }
            for (int bits = size.bits; bits <= 64; bits *= 2) {
                Size unit = Size.full(bits);
                for (String name : PERMUTATIONS) {
                    Family family = Neon.get(name);
                    if (family.has(unit)
                            && fits(
                                    first,
                                    second,
                                    place -> laneOf(name, place >> unit.log(), unit) << unit.log()
                                            | place % (unit.bits / 8))) {
                        return name.startsWith("rev")
                                ? s.compute(family.at(unit), register(first))
                                : s.compute(family.at(unit), register(first), register(second));
                    }
                }
            }
        }
        return null;
    }

    /** The lane of its operands that a permutation puts in a lane. */
    private static int laneOf(String permutation, int lane, Size unit) {
        int number = Integer.parseInt(permutation.substring(3));
        int operand = lane % 2 * unit.lanes;
        return switch (permutation.charAt(0)) {
            case 'z' -> operand + lane / 2 + (number - 1) * unit.lanes / 2;
            case 'u' -> 2 * lane + number - 1;
            case 't' -> operand + (lane & -2) + number - 1;
            default -> lane ^ (number / unit.bits - 1);
        };
    }

    /** An index beyond the table gives zero in {@code tbl}, and leaves the byte alone in {@code tbx}. */
    private VReg lookUp() {
        VReg result = s.compute(Neon.get("tbl1").at(Size.V16B), register(0), indices(0));
        for (int source = 1; source < registers.length; source++) {
            result = s.compute(Neon.get("tbx1").at(Size.V16B), result, register(source), indices(source));
        }
        return result;
    }

    private VReg indices(int source) {
        return constant(
                s, bytes(place -> byteAt(place) >= 0 && byteAt(place) / BYTES == source ? byteAt(place) % BYTES : -1));
    }

    /** Starts from a source or, with none, from one lane in all places. */
    private VReg insertEach(int base) {
        VReg result = base < 0 ? null : register(base);
        int everywhere = Lanes.ANY;
        for (int i = 0; i < size.lanes; i++) {
            if (from[i] == Lanes.ANY || from[i] == everywhere || from[i] == base * size.lanes + i) {
                continue;
            }
            int source = from[i] / size.lanes;
            Imm lane = Imm.of(from[i] % size.lanes);
            if (result == null) {
                everywhere = from[i];
                result = isInVector(source)
                        ? s.compute(Neon.DUP_LANE.at(size), register(source), lane)
                        : s.compute(Neon.DUP.at(size), register(source));
            } else {
                result = isInVector(source)
                        ? s.compute(Neon.INSERT_LANE.at(size), result, Imm.of(i), register(source), lane)
                        : s.compute(Neon.INSERT.at(size), result, Imm.of(i), register(source));
            }
        }
        return Objects.requireNonNull(result);
    }
}
