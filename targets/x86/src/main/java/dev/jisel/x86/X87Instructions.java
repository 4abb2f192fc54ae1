package dev.jisel.x86;

import static dev.jisel.mir.InstrDesc.Trait.*;
import static dev.jisel.x86.X86Registers.FP80;
import static dev.jisel.x86.X86Row.*;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.OperandInfo;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

/** The x87 instructions. Each pattern pops what it pushes, so the allocator sees only the registers that rows name. */
final class X87Instructions {
    private static final X86Row FLD32 = memory("flds", 0xD9, 0);
    private static final X86Row FLD64 = memory("fldl", 0xDD, 0);
    private static final X86Row FLD80 = memory("fldt", 0xDB, 5);
    private static final X86Row FILD32 = memory("fildl", 0xDB, 0);
    private static final X86Row FILD64 = memory("fildll", 0xDF, 5);
    private static final X86Row FSTP32 = memory("fstps", 0xD9, 3);
    private static final X86Row FSTP64 = memory("fstpl", 0xDD, 3);
    private static final X86Row FSTP80 = memory("fstpt", 0xDB, 7);
    private static final X86Row FISTP32 = memory("fistpl", 0xDB, 3);
    private static final X86Row FISTP64 = memory("fistpll", 0xDF, 7);
    static final X86Row FLDCW = memory("fldcw", 0xD9, 5);
    static final X86Row FNSTCW = memory("fnstcw", 0xD9, 7);

    // Each computes st(0) op st(1) and pops once.
    static final X86Row FADDP = stack("FADDP", "faddp\t%st, %st(1)", 0xDEC1);
    static final X86Row FMULP = stack("FMULP", "fmulp\t%st, %st(1)", 0xDEC9);
    static final X86Row FSUBP = stack("FSUBP", "fsubp\t%st, %st(1)", 0xDEE1);
    static final X86Row FDIVP = stack("FDIVP", "fdivp\t%st, %st(1)", 0xDEF1);
    static final X86Row FUCOMIP =
            row("FUCOMIP", "fucomip\t%st(1), %st", code(0, 0xDFE9), Set.of(SIDE_EFFECTS, WRITES_FLAGS));
    static final X86Row FPOP = stack("FPOP", "fstp\t%st(0)", 0xDDD8);
    static final X86Row FLDZ = stack("FLDZ", "fldz", 0xD9EE);
    static final X86Row FCHS = stack("FCHS", "fchs", 0xD9E0);
    static final X86Row FABS = stack("FABS", "fabs", 0xD9E1);
    static final X86Row FSQRT = stack("FSQRT", "fsqrt", 0xD9FA);

    static final X86Row FLD = onRegister("fld", 0xD9C0, OperandInfo.use(FP80));
    static final X86Row FST = onRegister("fst", 0xDDD0, OperandInfo.def(FP80));
    static final X86Row FSTP = onRegister("fstp", 0xDDD8, OperandInfo.def(FP80));
    static final X86Row FFREE = onRegister("ffree", 0xDDC0, OperandInfo.def(FP80));

    // Each replaces st(0) by st(0) op the register, or with an R, by the register op st(0).
    static final X86Row FADD = onRegister("fadd", 0xD8C0, OperandInfo.use(FP80));
    static final X86Row FMUL = onRegister("fmul", 0xD8C8, OperandInfo.use(FP80));
    static final X86Row FSUB = onRegister("fsub", 0xD8E0, OperandInfo.use(FP80));
    static final X86Row FSUBR = onRegister("fsubr", 0xD8E8, OperandInfo.use(FP80));
    static final X86Row FDIV = onRegister("fdiv", 0xD8F0, OperandInfo.use(FP80));
    static final X86Row FDIVR = onRegister("fdivr", 0xD8F8, OperandInfo.use(FP80));
    static final X86Row FUCOMIP_R = onRegister("fucomip", 0xDFE8, OperandInfo.use(FP80), WRITES_FLAGS);

    private static final List<X86Row> PUSHING = List.of(FLD32, FLD64, FLD80, FILD32, FILD64, FLDZ, FLD);
    private static final List<X86Row> POPPING = List.of(
            FSTP32, FSTP64, FSTP80, FISTP32, FISTP64, FADDP, FMULP, FSUBP, FDIVP, FUCOMIP, FPOP, FSTP, FUCOMIP_R);

    private X87Instructions() {}

    /** By how many values an instruction of this row makes the stack grow. */
    static int growth(InstrDesc row) {
        return PUSHING.contains(row) ? 1 : POPPING.contains(row) ? -1 : 0;
    }

    /** Pushes a float or an integer from memory. */
    static X86Row load(LLT type) {
        if (type.isScalar()) {
            return type == LLT.S32 ? FILD32 : FILD64;
        }
        return type == LLT.F32 ? FLD32 : type == LLT.F64 ? FLD64 : FLD80;
    }

    /** Pops to a float or an integer in memory. */
    static X86Row store(LLT type) {
        if (type.isScalar()) {
            return type == LLT.S32 ? FISTP32 : FISTP64;
        }
        return type == LLT.F32 ? FSTP32 : type == LLT.F64 ? FSTP64 : FSTP80;
    }

    private static X86Row memory(String mnemonic, int opcode, int digit) {
        return row(
                mnemonic.toUpperCase(Locale.ROOT),
                mnemonic,
                code(0, opcode).digit(digit),
                Set.of(SIDE_EFFECTS),
                MEMORY);
    }

    private static X86Row onRegister(String mnemonic, int opcode, OperandInfo register, InstrDesc.Trait... traits) {
        return row(
                mnemonic.toUpperCase(Locale.ROOT) + "r",
                mnemonic,
                code(0, opcode),
                EnumSet.of(SIDE_EFFECTS, traits),
                new X86Row.Field(X86Row.Role.IN_OPCODE, 80, register));
    }

    private static X86Row stack(String name, String text, int opcode) {
        return row(name, text, code(0, opcode), Set.of(SIDE_EFFECTS));
    }
}
