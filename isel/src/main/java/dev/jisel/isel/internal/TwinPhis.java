package dev.jisel.isel.internal;

import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;

/** Replaces a phi by another of its block that has the same inputs, wherever its own are defined. Unrolled loops leave such pairs. */
final class TwinPhis {
    private static final int MOST_PHIS = 16;

    private TwinPhis() {}

    static void join(MachineBasicBlock block) {
        int count = 0;
        for (MachineInstr phi = block.first();
                phi != null && phi.isPhi() && count < MOST_PHIS;
                phi = phi.next(), count++) {
            MachineInstr other = block.first();
            for (int i = 0; other != null && other.isPhi() && i < MOST_PHIS; other = other.next(), i++) {
                if (other != phi && standsFor(other, phi)) {
                    phi.reg(0).replaceWith(other.reg(0));
                    phi.erase();
                    break;
                }
            }
        }
    }

    private static boolean standsFor(MachineInstr other, MachineInstr phi) {
        for (int i = 1; i < phi.operandCount(); i += 2) {
            if (other.block(i + 1) != phi.block(i + 1)
                    || (other.reg(i) != phi.reg(i) && phi.reg(i).definedBy(Opcode.G_IMPLICIT_DEF) == null)) {
                return false;
            }
        }
        return other.reg(0).type() == phi.reg(0).type();
    }
}
