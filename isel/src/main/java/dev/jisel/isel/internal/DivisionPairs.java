package dev.jisel.isel.internal;

import static dev.jisel.mir.Opcode.*;

import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import org.jspecify.annotations.Nullable;

/** Lets one division give both the quotient and the remainder of the same operands. */
final class DivisionPairs {
    private static final int FARTHEST = 32;

    private DivisionPairs() {}

    /**
     * If the other half of a pair follows soon, leaves a division in this instruction's place, and a product behind it.
     */
    static void join(MachineInstr first, MachineIRBuilder builder) {
        Opcode wanted = switch (first.opcode()) {
            case G_UDIV -> G_UREM;
            case G_UREM -> G_UDIV;
            case G_SDIV -> G_SREM;
            case G_SREM -> G_SDIV;
            default -> null;
        };
        MachineInstr second = wanted == null ? null : partner(first, wanted);
        if (second == null) {
            return;
        }
        VReg remainder = (wanted == G_UREM || wanted == G_SREM ? second : first).reg(0);
        second.erase();
        if (remainder == first.reg(0)) {
            first.setDesc(second.desc());
            first.setOperand(0, second.reg(0));
        }
        builder.after(first);
        remainder.replaceWith(builder.sub(first.reg(1), builder.binary(G_MUL, first.reg(0), first.reg(2))));
    }

    /** Division by a power of two is a shift already, and its remainder a mask. */
    private static @Nullable MachineInstr partner(MachineInstr first, Opcode wanted) {
        Operation constant = first.reg(2).definedBy(G_CONSTANT);
        MachineInstr other = constant != null && constant.wideImm(1).bitCount() == 1 ? null : first.next();
        for (int i = 0; other != null && i < FARTHEST; i++, other = other.next()) {
            if (other.opcode() == wanted && other.reg(1) == first.reg(1)) {
                Operation divisor = other.reg(2).definition();
                if (other.reg(2) == first.reg(2)
                        || (constant != null && divisor != null && constant.hasSameUses(divisor))) {
                    return other;
                }
            }
        }
        return null;
    }
}
