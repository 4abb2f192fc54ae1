package dev.jisel.riscv;

import static dev.jisel.riscv.RISCVInstructions.*;

import java.util.ArrayList;
import java.util.List;

/** Short sequences that build a constant in one register. */
final class RISCVConstants {
    /** An instruction that reads the result of the one before it, or {@code zero} if it is the first. */
    record Step(String mnemonic, int bits, int immediate) {}

    private RISCVConstants() {}

    static List<Step> steps(long value, boolean is64) {
        List<Step> steps = new ArrayList<>();
        build(value, is64, steps);
        if (steps.size() > 2 && value > 0) {
            // A value with leading zeros may be a simpler one, shifted right.
            int zeros = Long.numberOfLeadingZeros(value);
            List<Step> shifted = new ArrayList<>();
            build((value << zeros) | ((1L << zeros) - 1), is64, shifted);
            shifted.add(new Step("srli", bits(OP_IMM, 5, 0), zeros));
            return shifted.size() < steps.size() ? shifted : steps;
        }
        return steps;
    }

    /** The low twelve bits as a signed number: what is left of a value once its upper part is loaded. */
    static int low(long value) {
        return (int) ((value << 52) >> 52);
    }

    /** The operand of the {@code lui} or {@code auipc} that goes with {@link #low}. */
    static int high(long value) {
        return (int) ((value + 0x800) >> 12) & 0xFFFFF;
    }

    private static void build(long value, boolean is64, List<Step> steps) {
        boolean narrow = value == (int) value;
        if (narrow && high(value) != 0) {
            steps.add(new Step("lui", OP_LUI, high(value)));
        } else if (!narrow) {
            long upper = value - low(value);
            int shift = Long.numberOfTrailingZeros(upper);
            build(upper >> shift, is64, steps);
            steps.add(new Step("slli", bits(OP_IMM, 1, 0), shift));
        }
        if (low(value) != 0 || steps.isEmpty()) {
            boolean wraps = is64 && narrow && !steps.isEmpty();
            steps.add(new Step(wraps ? "addiw" : "addi", wraps ? OP_IMM_32 : OP_IMM, low(value)));
        }
    }
}
