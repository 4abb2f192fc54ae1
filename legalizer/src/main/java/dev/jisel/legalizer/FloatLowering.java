package dev.jisel.legalizer;

import static dev.jisel.ir.Condition.F_FALSE;
import static dev.jisel.ir.Condition.F_OEQ;
import static dev.jisel.ir.Condition.F_OLE;
import static dev.jisel.ir.Condition.F_OLT;
import static dev.jisel.ir.Condition.F_TRUE;
import static dev.jisel.mir.LLT.BF16;
import static dev.jisel.mir.LLT.F16;
import static dev.jisel.mir.LLT.F32;
import static dev.jisel.mir.LLT.S1;
import static dev.jisel.mir.Opcode.G_FADD;
import static dev.jisel.mir.Opcode.G_FCMP;
import static dev.jisel.mir.Opcode.G_FMA;
import static dev.jisel.mir.Opcode.G_FPEXT;
import static dev.jisel.mir.Opcode.G_FPTRUNC;
import static dev.jisel.mir.Opcode.G_UITOFP;
import static dev.jisel.mir.Opcode.G_ZEXT;

import dev.jisel.ir.Condition;
import dev.jisel.legalizer.internal.FloatRecipes;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;

/** Float operations that the target lacks: on their bits, in a wider format, or by a libcall. */
final class FloatLowering {
    private FloatLowering() {}

    /** Whether the opcode is float arithmetic, a comparison of floats or a conversion. */
    static boolean handles(Opcode opcode) {
        return opcode.compareTo(G_FADD) >= 0 && opcode.compareTo(G_UITOFP) <= 0;
    }

    static boolean isShort(LLT type) {
        return type == F16 || type == BF16;
    }

    static VReg lower(Rewriter b, Operation instr) {
        Opcode opcode = instr.opcode();
        LLT type = instr.reg(0).type();
        return switch (opcode) {
            case G_FNEG -> FloatRecipes.negate(b, instr.reg(1));
            case G_FABS -> FloatRecipes.abs(b, instr.reg(1));
            case G_FCOPYSIGN -> FloatRecipes.copySign(b, instr.reg(1), instr.reg(2));
            case G_FMINNUM, G_FMAXNUM, G_FMINIMUM, G_FMAXIMUM ->
                FloatRecipes.minMax(b, opcode, instr.reg(1), instr.reg(2));
            case G_IS_FPCLASS -> b.resize(G_ZEXT, type, FloatRecipes.isClass(b, instr.reg(1), (int) instr.imm(2)));
            case G_FCMP -> b.resize(G_ZEXT, type, compare(b, instr));
            case G_FPEXT, G_FPTRUNC, G_FPTOSI, G_FPTOUI, G_FPTOSI_SAT, G_FPTOUI_SAT, G_SITOFP, G_UITOFP ->
                FloatConversions.lower(b, instr);
            default -> isShort(type) ? promote(b, instr) : Libcalls.call(b, instr);
        };
    }

    /**
     * An f32 has more than twice the precision of either short format, so to round twice does no harm, except in fma.
     */
    private static VReg promote(Rewriter b, Operation instr) {
        if (instr.opcode() == G_FMA) {
            return FloatRecipes.shortFma(b, instr.reg(1), instr.reg(2), instr.reg(3));
        }
        MachineOperand[] uses = new MachineOperand[instr.useCount()];
        for (int i = 0; i < uses.length; i++) {
            uses[i] = b.build(G_FPEXT, F32, instr.use(i));
        }
        return b.build(G_FPTRUNC, instr.reg(0).type(), b.build(instr.opcode(), F32, uses));
    }

    private static VReg compare(Rewriter b, Operation instr) {
        Condition condition = instr.condition(1);
        VReg left = instr.reg(2);
        VReg right = instr.reg(3);
        LLT type = left.type();
        if (condition == F_FALSE || condition == F_TRUE) {
            return b.constant(S1, condition == F_TRUE ? 1 : 0);
        }
        if (has(b, condition.swapped(), type) && condition.swapped() != condition) {
            return b.compare(condition.swapped(), right, left);
        }
        if (has(b, F_OEQ, type) && has(b, F_OLT, type)) {
            return switch (condition) {
                case F_ORD -> b.and(b.compare(F_OEQ, left, left), b.compare(F_OEQ, right, right));
                case F_ONE -> b.or(b.compare(F_OLT, left, right), b.compare(F_OLT, right, left));
                case F_OLE -> b.or(b.compare(F_OLT, left, right), b.compare(F_OEQ, left, right));
                case F_OGE -> b.compare(F_OLE, right, left);
                default -> b.not(b.compare(condition.inverse(), left, right));
            };
        }
        return isShort(type)
                ? b.compare(condition, b.build(G_FPEXT, F32, left), b.build(G_FPEXT, F32, right))
                : Libcalls.compare(b, instr, condition);
    }

    private static boolean has(Rewriter b, Condition condition, LLT type) {
        return b.info().has(G_FCMP, S1, type, condition.ordinal());
    }
}
