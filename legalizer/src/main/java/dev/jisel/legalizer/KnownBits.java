package dev.jisel.legalizer;

import static dev.jisel.mir.Opcode.G_CONSTANT;
import static dev.jisel.mir.Opcode.G_SEXT;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;

/** Tells from the last few instructions whether a register is extended already. */
final class KnownBits {
    private static final int DEPTH = 4;

    private KnownBits() {}

    /** Whether the value equals the {@code G_ZEXT} or {@code G_SEXT} of its low bits. */
    static boolean isExtended(Opcode extension, VReg value, int bits) {
        return needed(value, extension == G_SEXT, DEPTH) <= bits;
    }

    /** A bound on the bits that the value needs as a signed or an unsigned number. */
    private static int needed(VReg value, boolean signed, int depth) {
        int width = value.type().bits();
        Operation instr = value.definition();
        if (instr == null || depth == 0) {
            return width;
        }
        int sign = signed ? 1 : 0;
        int next = depth - 1;
        int bound = switch (instr.opcode()) {
            case G_CONSTANT ->
                signed || instr.wideImm(1).signum() >= 0 ? instr.wideImm(1).bitLength() + sign : width;
            case G_ICMP, G_FCMP -> 1 + sign;
            case G_UADDO, G_USUBO, G_SADDO, G_SSUBO, G_UADDE, G_USUBE -> value == instr.reg(1) ? 1 + sign : width;
            case TARGET -> instr.is(InstrDesc.Trait.BOOLEAN) ? 1 + sign : width;
            case G_ZEXT -> needed(instr.reg(1), false, next) + sign;
            case G_SEXT -> signed ? needed(instr.reg(1), true, next) : width;
            case G_TRUNC -> needed(instr.reg(1), signed, next);
            case G_ZEXTLOAD -> 8 * instr.access().bytes() + sign;
            case G_SEXTLOAD -> signed ? 8 * instr.access().bytes() : width;
            case G_SEXT_INREG -> signed ? (int) instr.imm(2) : width;
            case G_AND -> Math.min(needed(instr.reg(1), false, next), needed(instr.reg(2), false, next)) + sign;
            case G_OR, G_XOR -> Math.max(needed(instr.reg(1), signed, next), needed(instr.reg(2), signed, next));
            case G_SELECT -> Math.max(needed(instr.reg(2), signed, next), needed(instr.reg(3), signed, next));
            case G_LSHR ->
                amount(instr) < 0 ? width : Math.max(0, needed(instr.reg(1), false, next) - amount(instr)) + sign;
            case G_ASHR ->
                amount(instr) < 0 || !signed ? width : Math.max(1, needed(instr.reg(1), true, next) - amount(instr));
            default -> width;
        };
        return Math.min(width, bound);
    }

    /** The amount of a shift by a constant within the width, or else -1. */
    static int amount(Operation shift) {
        Operation constant = shift.reg(2).definedBy(G_CONSTANT);
        return constant != null
                        && constant.operand(1) instanceof Imm imm
                        && imm.value() >= 0
                        && imm.value() < shift.reg(0).type().bits()
                ? (int) imm.value()
                : -1;
    }
}
