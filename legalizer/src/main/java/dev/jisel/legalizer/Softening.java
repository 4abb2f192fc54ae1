package dev.jisel.legalizer;

import static dev.jisel.mir.Opcode.G_ICMP;
import static dev.jisel.mir.Opcode.G_LOAD;
import static dev.jisel.mir.Opcode.G_SEXT;
import static dev.jisel.mir.Opcode.G_STORE;

import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import org.jspecify.annotations.Nullable;

/** Moves, selects and compares values as the integers that have their bits. */
final class Softening {
    private Softening() {}

    /** Null if the operation is one that needs to know what the bits mean. */
    static VReg @Nullable [] soften(Rewriter b, Operation instr) {
        Opcode opcode = instr.opcode();
        if (opcode == G_STORE) {
            b.store(bits(b, instr.reg(0)), instr.reg(1), instr.access());
            return Rewriter.NONE;
        }
        LLT type = instr.typeAt(0);
        if (type == null || (type.isVector() && opcode != G_LOAD)) {
            return null;
        }
        VReg result = switch (opcode) {
            case G_LOAD -> b.load(G_LOAD, type.asScalar(), instr.reg(1), instr.access());
            case G_SELECT -> b.select(instr.reg(1), bits(b, instr.reg(2)), bits(b, instr.reg(3)));
            case G_PTR_ADD -> b.add(bits(b, instr.reg(1)), b.resize(G_SEXT, type.asScalar(), instr.reg(2)));
            case G_ICMP -> b.build(G_ICMP, type, instr.operand(1), bits(b, instr.reg(2)), bits(b, instr.reg(3)));
            default -> null;
        };
        return result == null ? null : Rewriter.one(b.reinterpret(type, result));
    }

    private static VReg bits(Rewriter b, VReg value) {
        return b.reinterpret(value.type().asScalar(), value);
    }
}
