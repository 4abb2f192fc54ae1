package dev.jisel.riscv;

import static dev.jisel.riscv.RISCVInstructions.*;

/** Finds the 16-bit form of an instruction, from its 32 bits. Branches are the encoder's. */
final class RISCVCompressor {
    static final int NONE = -1;
    private static final int SP = 2;

    private RISCVCompressor() {}

    /** Puts bits of a value side by side, downwards from bit {@code top}. */
    static int gather(int value, int top, int... bits) {
        int result = 0;
        for (int i = 0; i < bits.length; i++) {
            result |= ((value >> bits[i]) & 1) << (top - i);
        }
        return result;
    }

    /** Whether a register is among the eight that most compressed instructions can name. */
    static boolean isPopular(int register) {
        return register >= 8 && register < 16;
    }

    static int compress(int word, boolean is64) {
        int opcode = word & 0x7F;
        int rd = (word >> 7) & 31;
        int funct3 = (word >> 12) & 7;
        int rs1 = (word >> 15) & 31;
        int rs2 = (word >> 20) & 31;
        int immediate = word >> 20;
        return switch (opcode) {
            case OP_IMM -> withImmediate(funct3, rd, rs1, immediate);
            case OP_IMM_32 -> funct3 == 0 && rd == rs1 && rd != 0 ? small(0x2001, rd, immediate) : NONE;
            case OP_LUI -> rd != 0 && rd != SP && word >> 12 != 0 ? small(0x6001, rd, word >> 12) : NONE;
            case OP, OP_32 -> withRegisters(word & 0xFE00707F, rd, rs1, rs2);
            case OP_LOAD, OP_LOAD_FP -> access(false, opcode == OP_LOAD_FP, funct3, rd, rs1, immediate, is64);
            case OP_STORE, OP_STORE_FP ->
                access(true, opcode == OP_STORE_FP, funct3, rs2, rs1, (immediate & ~31) | rd, is64);
            case OP_JALR -> immediate == 0 && rd <= 1 && rs1 != 0 ? 0x8002 | rd << 12 | rs1 << 7 : NONE;
            default -> word == 0x00100073 ? 0x9002 : word == 0xC0001073 ? 0 : NONE;
        };
    }

    private static int small(int form, int register, int immediate) {
        return immediate >= -32 && immediate < 32 ? sixBits(form, register, immediate) : NONE;
    }

    private static int sixBits(int form, int register, int immediate) {
        return form | register << 7 | (immediate & 32) << 7 | (immediate & 31) << 2;
    }

    private static int withImmediate(int funct3, int rd, int rs1, int immediate) {
        if (rd == 0) {
            return (funct3 | rs1 | immediate) == 0 ? 1 : NONE;
        }
        if (funct3 == 0) {
            if (rs1 == 0) {
                return small(0x4001, rd, immediate);
            }
            if (immediate == 0) {
                return 0x8002 | rd << 7 | rs1 << 2;
            }
            if (rd == rs1 && small(1, rd, immediate) != NONE) {
                return small(1, rd, immediate);
            }
            if (rs1 == SP && rd == SP && immediate % 16 == 0 && immediate >= -512 && immediate < 512) {
                return 0x6101 | gather(immediate, 12, 9) | gather(immediate, 6, 4, 6, 8, 7, 5);
            }
            return rs1 == SP && isPopular(rd) && (immediate & ~0x3FC) == 0
                    ? gather(immediate, 12, 5, 4, 9, 8, 7, 6, 2, 3) | (rd - 8) << 2
                    : NONE;
        }
        // Other bits above the amount of a shift make it one of Zbb's or Zbs's instructions.
        boolean shifts = (immediate & 63) != 0 && (immediate >> 6 == 0 || (funct3 == 5 && immediate >> 6 == 0x10));
        if (rd != rs1 || (funct3 != 7 && !shifts)) {
            return NONE;
        }
        if (funct3 == 1) {
            return sixBits(0x0002, rd, immediate);
        }
        if (!isPopular(rd)) {
            return NONE;
        }
        return funct3 == 5
                ? sixBits(0x8001 | (immediate & 0x400), rd - 8, immediate)
                : funct3 == 7 ? small(0x8801, rd - 8, immediate) : NONE;
    }

    private static int withRegisters(int operation, int rd, int rs1, int rs2) {
        boolean subtracts = operation >>> 30 == 1;
        int other = rd == rs1 ? rs2 : rd == rs2 && !subtracts ? rs1 : 0;
        if (operation == OP && rd != 0 && (rs1 == 0) != (rs2 == 0)) {
            return 0x8002 | rd << 7 | (rs1 + rs2) << 2;
        }
        if (operation == OP) {
            return rd != 0 && other != 0 ? 0x9002 | rd << 7 | other << 2 : NONE;
        }
        int form = switch (operation) {
            case 0x40000033 -> 0x8C01; // sub
            case 0x4033 -> 0x8C21; // xor
            case 0x6033 -> 0x8C41; // or
            case 0x7033 -> 0x8C61; // and
            case 0x4000003B -> 0x9C01; // subw
            case OP_32 -> 0x9C21; // addw
            default -> NONE;
        };
        return form != NONE && isPopular(rd) && isPopular(other) ? form | (rd - 8) << 7 | (other - 8) << 2 : NONE;
    }

    private static int access(
            boolean store, boolean floating, int size, int register, int base, int offset, boolean is64) {
        if ((size != 2 && size != 3) || (floating && size == 2 && is64) || offset < 0 || offset % (1 << size) != 0) {
            return NONE;
        }
        boolean wide = size == 3;
        int form = ((store ? 4 : 0) | (!floating ? size : wide ? 1 : 3)) << 13;
        if (base == SP && offset >> size < 64 && store) {
            return form
                    | 2
                    | register << 2
                    | (wide ? gather(offset, 12, 5, 4, 3, 8, 7, 6) : gather(offset, 12, 5, 4, 3, 2, 7, 6));
        }
        if (base == SP && offset >> size < 64 && (floating || register != 0)) {
            return form
                    | 2
                    | register << 7
                    | gather(offset, 12, 5)
                    | (wide ? gather(offset, 6, 4, 3, 8, 7, 6) : gather(offset, 6, 4, 3, 2, 7, 6));
        }
        if (!isPopular(base) || !isPopular(register) || offset >> size >= 32) {
            return NONE;
        }
        return form
                | (base - 8) << 7
                | (register - 8) << 2
                | gather(offset, 12, 5, 4, 3)
                | gather(offset, 6, wide ? 7 : 2, 6);
    }
}
