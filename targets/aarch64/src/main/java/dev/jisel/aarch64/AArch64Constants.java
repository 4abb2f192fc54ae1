package dev.jisel.aarch64;

import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import java.util.ArrayList;
import java.util.List;

/** The encodings of constants, and the short sequences that build the others. */
final class AArch64Constants {
    private static final int MOVN = 0x12800000;
    private static final int MOVZ = 0x52800000;
    private static final int ORR_FROM_ZERO = 0x320003E0;
    private static final long HALFWORD = 0xFFFF;

    private AArch64Constants() {}

    /** The fields N, immr and imms of a logical immediate, or -1 if the value is none. */
    static int bitMask(long given, Size size) {
        long value = size == Size.D ? given : (given & 0xFFFF_FFFFL) * 0x1_0000_0001L;
        if (value == 0 || value == -1) {
            return -1;
        }
        int period = 64;
        while (period > 2 && Long.rotateRight(value, period / 2) == value) {
            period /= 2;
        }
        int start = Long.numberOfTrailingZeros(value & ~Long.rotateLeft(value, 1));
        int ones = Long.numberOfTrailingZeros(~Long.rotateRight(value, start));
        return Long.bitCount(value) != ones * (64 / period)
                ? -1
                : (period & 64) << 6 | (-start & (period - 1)) << 6 | (-2 * period & 63) | (ones - 1);
    }

    /** The instruction that an assembler takes for {@code mov} with this value, without its register and its width; or 0. */
    static int move(long value, Size size) {
        long all = -1L >>> -size.bits;
        for (int opcode : new int[] {MOVZ, MOVN}) {
            long bits = (opcode == MOVZ ? value : ~value) & all;
            int place = bits == 0 ? 0 : Long.numberOfTrailingZeros(bits) & -16;
            if (bits >>> place <= HALFWORD && bits >>> place >= 0) {
                return opcode | place << 17 | (int) (bits >>> place) << 5;
            }
        }
        int mask = bitMask(value, size);
        return mask < 0 ? 0 : ORR_FROM_ZERO | mask << 10;
    }

    /** The eight bits that {@code fmov} takes for a float, or -1 if it has no such form. */
    static int shortFloat(long bits, Size size) {
        int fraction = size == Size.D ? 52 : 23;
        int exponentBits = size.bits - 1 - fraction;
        long exponent = (bits >> fraction & ((1 << exponentBits) - 1)) - (1 << (exponentBits - 1)) + 1;
        return (bits & ((1L << (fraction - 4)) - 1)) != 0 || exponent < -3 || exponent > 4
                ? -1
                : (int) (bits >> (size.bits - 1) & 1) << 7 | (int) (bits >> (fraction - 4) & 0x7F);
    }

    /** One move, and a {@code movk} for each halfword that it leaves wrong. */
    static List<MachineInstr> build(MachineOperand register, long value) {
        Size size = value >>> 32 == 0 ? Size.S : Size.D;
        long start = move(value, size) != 0 ? value : nearest(value, size);
        List<MachineInstr> steps = new ArrayList<>(4);
        steps.add(AArch64Instructions.MOV_IMMEDIATE.at(size).with(register, Imm.of(start)));
        for (int place = 0; place < size.bits; place += 16) {
            if (((start ^ value) >>> place & HALFWORD) != 0) {
                steps.add(AArch64Instructions.MOVK
                        .at(size)
                        .with(register, register, Imm.of(value >>> place & HALFWORD), Imm.of(place)));
            }
        }
        return steps;
    }

    /** A value that one move makes, and that differs in few halfwords. */
    private static long nearest(long value, Size size) {
        long best = value & HALFWORD;
        for (int place = 0; size == Size.D && place < 64; place += 16) {
            long half = HALFWORD << place;
            for (long start :
                    new long[] {value & half, value | ~half, (value & ~half) | (Long.rotateLeft(value, 32) & half)}) {
                best = move(start, size) != 0 && halfwords(start ^ value) < halfwords(best ^ value) ? start : best;
            }
        }
        return best;
    }

    /** How many halfwords are not zero. */
    static int halfwords(long value) {
        int count = 0;
        for (long rest = value; rest != 0; rest >>>= 16) {
            count += (rest & HALFWORD) != 0 ? 1 : 0;
        }
        return count;
    }
}
