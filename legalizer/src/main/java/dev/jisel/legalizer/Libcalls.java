package dev.jisel.legalizer;

import static dev.jisel.ir.Condition.EQ;
import static dev.jisel.ir.Condition.F_TRUE;
import static dev.jisel.ir.Condition.NE;
import static dev.jisel.ir.Condition.SGE;
import static dev.jisel.ir.Condition.SGT;
import static dev.jisel.ir.Condition.SLE;
import static dev.jisel.ir.Condition.SLT;
import static dev.jisel.mir.LLT.BF16;
import static dev.jisel.mir.LLT.F128;
import static dev.jisel.mir.LLT.F32;
import static dev.jisel.mir.LLT.F64;
import static dev.jisel.mir.LLT.F80;
import static dev.jisel.mir.LLT.S1;
import static dev.jisel.mir.Opcode.G_ANYEXT;
import static dev.jisel.mir.Opcode.G_SEXT;
import static dev.jisel.mir.Opcode.G_TRUNC;
import static dev.jisel.mir.Opcode.G_ZEXT;

import dev.jisel.ir.Condition;
import dev.jisel.ir.InputError;
import dev.jisel.legalizer.internal.Bits;
import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;

/** Calls to libgcc, whose names spell the machine modes of their operands, and to libm. */
final class Libcalls {
    private final Rewriter b;
    private final Operation instr;

    private Libcalls(Rewriter b, Operation instr) {
        this.b = b;
        this.instr = instr;
    }

    static VReg call(Rewriter b, Operation instr) {
        return new Libcalls(b, instr).call();
    }

    private VReg call() {
        return switch (instr.opcode()) {
            case G_MUL -> integer("mul", G_ANYEXT);
            case G_SDIV -> integer("div", G_SEXT);
            case G_UDIV -> integer("udiv", G_ZEXT);
            case G_SREM -> integer("mod", G_SEXT);
            case G_UREM -> integer("umod", G_ZEXT);
            case G_FADD -> direct("__add" + mode(0) + "3");
            case G_FSUB -> direct("__sub" + mode(0) + "3");
            case G_FMUL -> direct("__mul" + mode(0) + "3");
            case G_FDIV -> direct("__div" + mode(0) + "3");
            case G_FPEXT -> direct("__extend" + mode(1) + mode(0) + "2");
            case G_FPTRUNC -> direct("__trunc" + mode(1) + mode(0) + "2");
            case G_FPTOSI -> toInteger("__fix", true);
            case G_FPTOUI -> toInteger("__fixuns", false);
            case G_SITOFP -> toFloat("__float", G_SEXT);
            case G_UITOFP -> toFloat("__floatun", G_ZEXT);
            case G_FCMP -> b.resize(G_ZEXT, instr.reg(0).type(), compare(b, instr, instr.condition(1)));
            case G_FREM -> libm("fmod");
            case G_FMA -> libm("fma");
            case G_FSQRT -> libm("sqrt");
            case G_FFLOOR -> libm("floor");
            case G_FCEIL -> libm("ceil");
            case G_INTRINSIC_TRUNC -> libm("trunc");
            case G_INTRINSIC_ROUND -> libm("round");
            case G_INTRINSIC_ROUNDEVEN -> libm("roundeven");
            case G_FRINT -> libm("rint");
            case G_FNEARBYINT -> libm("nearbyint");
            default -> throw missing();
        };
    }

    /** Each helper returns a number that relates to zero as its operands do, and fails its own test for a NaN. */
    static VReg compare(Rewriter b, Operation instr, Condition condition) {
        Libcalls calls = new Libcalls(b, instr);
        return switch (condition) {
            case F_OEQ -> calls.test("eq", EQ);
            case F_UNE -> calls.test("ne", NE);
            case F_OLT -> calls.test("lt", SLT);
            case F_UGE -> calls.test("lt", SGE);
            case F_OLE -> calls.test("le", SLE);
            case F_UGT -> calls.test("le", SGT);
            case F_OGT -> calls.test("gt", SGT);
            case F_ULE -> calls.test("gt", SLE);
            case F_OGE -> calls.test("ge", SGE);
            case F_ULT -> calls.test("ge", SLT);
            case F_UNO -> calls.test("unord", NE);
            case F_ORD -> calls.test("unord", EQ);
            case F_UEQ -> b.or(calls.test("unord", NE), calls.test("eq", EQ));
            case F_ONE -> b.and(calls.test("unord", EQ), calls.test("ne", NE));
            default -> b.constant(S1, condition == F_TRUE ? 1 : 0);
        };
    }

    private VReg test(String name, Condition condition) {
        LLT result = LLT.scalar(Math.min(32, b.info().word().bits()));
        return b.compare(
                condition, b.libcall("__" + name + mode(2) + "2", result, true, instr.reg(2), instr.reg(3)), 0);
    }

    private VReg integer(String name, Opcode extension) {
        LLT type = instr.reg(0).type();
        LLT wide = helperType(type, b.info().word().bits());
        VReg result = b.libcall(
                "__" + name + mode(wide) + "3",
                wide,
                extension != G_ZEXT,
                b.resize(extension, wide, instr.reg(1)),
                b.resize(extension, wide, instr.reg(2)));
        return b.resize(G_TRUNC, type, result);
    }

    private VReg toInteger(String name, boolean signed) {
        LLT type = instr.reg(0).type();
        LLT wide = helperType(type, 0);
        return b.resize(G_TRUNC, type, b.libcall(name + mode(1) + mode(wide), wide, signed, instr.reg(1)));
    }

    private VReg toFloat(String name, Opcode extension) {
        LLT wide = helperType(instr.reg(1).type(), 0);
        return b.libcall(
                name + mode(wide) + mode(0),
                instr.reg(0).type(),
                extension == G_SEXT,
                b.resize(extension, wide, instr.reg(1)));
    }

    private LLT helperType(LLT type, int leastBits) {
        if (type.bits() > b.info().widestLibcall()) {
            throw missing();
        }
        return LLT.scalar(Math.max(Math.max(32, leastBits), Bits.powerOf2Ceiling(type.bits())));
    }

    private VReg libm(String name) {
        LLT type = instr.reg(0).type();
        if (type == F32) {
            return direct(name + "f");
        }
        if (type == F64) {
            return direct(name);
        }
        if (type == b.longDouble()) {
            return direct(name + "l");
        }
        if (type == F128) {
            return direct(name + "f128");
        }
        throw missing();
    }

    private VReg direct(String name) {
        return b.libcall(name, instr.reg(0).type(), true, VectorLowering.uses(instr));
    }

    private String mode(int operand) {
        return mode(instr.reg(operand).type());
    }

    private String mode(LLT type) {
        if (type == BF16 || (type == F80 && b.longDouble() != F80)) {
            throw missing();
        }
        String size = switch (type.bits()) {
            case 16 -> "h";
            case 32 -> "s";
            case 64 -> "d";
            case 80 -> "x";
            default -> "t";
        };
        return size + (type.isFloat() ? "f" : "i");
    }

    private InputError missing() {
        return Rewriter.refusal(instr, "the runtime library has no function for it");
    }
}
