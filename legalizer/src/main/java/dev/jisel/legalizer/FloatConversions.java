package dev.jisel.legalizer;

import static dev.jisel.mir.LLT.BF16;
import static dev.jisel.mir.LLT.F16;
import static dev.jisel.mir.LLT.F32;
import static dev.jisel.mir.Opcode.G_FPEXT;
import static dev.jisel.mir.Opcode.G_FPTOSI;
import static dev.jisel.mir.Opcode.G_FPTOSI_SAT;
import static dev.jisel.mir.Opcode.G_FPTRUNC;
import static dev.jisel.mir.Opcode.G_SEXT;
import static dev.jisel.mir.Opcode.G_SITOFP;
import static dev.jisel.mir.Opcode.G_TRUNC;
import static dev.jisel.mir.Opcode.G_ZEXT;

import dev.jisel.legalizer.internal.ConversionRecipes;
import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;

/** Conversions that the target lacks: by one that it has, by libgcc, or in integer arithmetic. */
final class FloatConversions {
    private FloatConversions() {}

    static VReg lower(Rewriter b, Operation instr) {
        LLT to = instr.reg(0).type();
        VReg value = instr.reg(1);
        Opcode opcode = instr.opcode();
        if (FloatLowering.isShort(value.type())) {
            return to == F32
                    ? ConversionRecipes.extendShort(b, value)
                    : b.build(opcode, to, b.build(G_FPEXT, F32, value));
        }
        return switch (opcode) {
            case G_FPEXT, G_FPTRUNC ->
                FloatLowering.isShort(to) ? ConversionRecipes.truncate(b, to, value) : Libcalls.call(b, instr);
            case G_FPTOSI_SAT, G_FPTOUI_SAT -> ConversionRecipes.saturate(b, opcode == G_FPTOSI_SAT, to, value);
            case G_FPTOSI, G_FPTOUI -> toInteger(b, instr, opcode == G_FPTOSI);
            default -> toFloat(b, instr, opcode == G_SITOFP);
        };
    }

    private static VReg toInteger(Rewriter b, Operation instr, boolean signed) {
        LegalizerInfo info = b.info();
        LLT to = instr.reg(0).type();
        VReg value = instr.reg(1);
        for (LLT wider : info.integers()) {
            if (wider.bits() > to.bits()) {
                Opcode opcode = info.has(G_FPTOSI, wider, value.type(), 0) ? G_FPTOSI : instr.opcode();
                if (info.has(opcode, wider, value.type(), 0)) {
                    return b.resize(G_TRUNC, to, b.build(opcode, wider, value));
                }
            }
        }
        if (!signed && info.has(G_FPTOSI, to, value.type(), 0)) {
            return ConversionRecipes.toUnsignedBySigned(b, to, value);
        }
        return to.bits() <= info.widestLibcall()
                ? Libcalls.call(b, instr)
                : ConversionRecipes.toInteger(b, signed, to, value);
    }

    private static VReg toFloat(Rewriter b, Operation instr, boolean signed) {
        LegalizerInfo info = b.info();
        LLT to = instr.reg(0).type();
        VReg value = instr.reg(1);
        int bits = value.type().bits();
        for (LLT wider : info.integers()) {
            if (wider.bits() > bits) {
                Opcode opcode = info.has(G_SITOFP, to, wider, 0) ? G_SITOFP : instr.opcode();
                if (info.has(opcode, to, wider, 0)) {
                    return b.build(opcode, to, b.resize(signed ? G_SEXT : G_ZEXT, wider, value));
                }
            }
        }
        // An integer that f32 must round overflows f16 either way.
        if (to == F16 || (to == BF16 && bits <= 24)) {
            return b.build(G_FPTRUNC, to, b.build(instr.opcode(), F32, value));
        }
        if (to != BF16 && !signed && info.has(G_SITOFP, to, value.type(), 0)) {
            return ConversionRecipes.fromUnsignedBySigned(b, to, value);
        }
        return to != BF16 && bits <= info.widestLibcall()
                ? Libcalls.call(b, instr)
                : ConversionRecipes.fromInteger(b, signed, to, value);
    }
}
