package dev.jisel.aarch64;

import static dev.jisel.mir.InstrDesc.Trait.*;

import dev.jisel.mir.InstrDesc.Trait;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The instructions on scalars. {@link Family} explains their notation, and {@link Access} has the loads and stores. */
final class AArch64Instructions {
    private static final List<Size> WORDS = List.of(Size.S, Size.D);
    static final List<Size> INTEGERS = List.of(Size.B, Size.H, Size.S, Size.D);

    /** The forms of an operation on two integers. Logic has no extended one. */
    record Binary(
            Family immediate,
            Family register,
            Family shifted,
            @Nullable Family extended) {}

    static final Binary ADD = arithmetic("add", "Rd, ", 0);
    static final Binary SUB = arithmetic("sub", "Rd, ", 0x40000000);
    static final Binary CMN = arithmetic("cmn", "", 0x2000001F, WRITES_FLAGS);
    static final Binary CMP = arithmetic("cmp", "", 0x6000001F, WRITES_FLAGS);
    static final Binary AND = logic("and", "Rd, ", 0);
    static final Binary ORR = logic("orr", "Rd, ", 0x20000000);
    static final Binary EOR = logic("eor", "Rd, ", 0x40000000);
    static final Binary TST = logic("tst", "", 0x6000001F, WRITES_FLAGS);
    static final Family BIC = integer("bic Rd, Rn, Rm", 0x0A200000);
    static final Family ORN = integer("orn Rd, Rn, Rm", 0x2A200000);
    static final Family EON = integer("eon Rd, Rn, Rm", 0x4A200000);
    static final Family MVN = integer("mvn Rd, Rm", 0x2A2003E0);
    static final Family ADDS = integer("adds Rd, Rn, Rm", 0x2B000000, WRITES_FLAGS);
    static final Family SUBS = integer("subs Rd, Rn, Rm", 0x6B000000, WRITES_FLAGS);
    static final Family ADCS = integer("adcs Rd, Rn, Rm", 0x3A000000, READS_FLAGS, WRITES_FLAGS);
    static final Family SBCS = integer("sbcs Rd, Rn, Rm", 0x7A000000, READS_FLAGS, WRITES_FLAGS);

    static final Family MOV = integer("mov Rd, Rm", 0x2A0003E0);
    static final Family MOV_IMMEDIATE = integer("mov/i Rd, $wide", 0);
    static final Family MOVK = integer("movk Rx, $halfword$place", 0x72800000);
    static final AArch64Row MOV_SP = single("mov/sp Ad, An", 0x91000000);
    static final AArch64Row ADD_SP = single("add/sp Ad, An, Xm, uxtx", 0x8B206000);
    static final AArch64Row CMP_SP = single("cmp/sp sp, Xm", 0xEB2063FF, WRITES_FLAGS);
    static final AArch64Row ADD_FRAME = single("add/frame Xd, On, $arith", 0x91000000, REMATERIALIZABLE);
    static final AArch64Row ADRP = single("adrp Xd, $symbol", 0x90000000);
    static final AArch64Row ADD_LOW = single("add/low Ad, An, $symbol", 0x91000000);

    static final Family MUL = integer("mul Rd, Rn, Rm", 0x1B007C00);
    static final Family MADD = integer("madd Rd, Rn, Rm, Ra", 0x1B000000);
    static final Family MSUB = integer("msub Rd, Rn, Rm, Ra", 0x1B008000);
    static final AArch64Row SMADDL = single("smaddl Xd, Wn, Wm, Xa", 0x9B200000);
    static final AArch64Row UMADDL = single("umaddl Xd, Wn, Wm, Xa", 0x9BA00000);
    static final AArch64Row SMULH = single("smulh Xd, Xn, Xm", 0x9B407C00);
    static final AArch64Row UMULH = single("umulh Xd, Xn, Xm", 0x9BC07C00);
    static final Family UDIV = integer("udiv Rd, Rn, Rm", 0x1AC00800);
    static final Family SDIV = integer("sdiv Rd, Rn, Rm", 0x1AC00C00);

    static final Family LSL = integer("lsl Rd, Rn, Rm", 0x1AC02000);
    static final Family LSR = integer("lsr Rd, Rn, Rm", 0x1AC02400);
    static final Family ASR = integer("asr Rd, Rn, Rm", 0x1AC02800);
    static final Family ROR = integer("ror Rd, Rn, Rm", 0x1AC02C00);
    static final Family LSL_IMMEDIATE = bitField("lsl/i Rd, Rn, $up", 0x53000000);
    static final Family LSR_IMMEDIATE = bitField("lsr/i Rd, Rn, $down", 0x53000000);
    static final Family ASR_IMMEDIATE = bitField("asr/i Rd, Rn, $down", 0x13000000);
    static final Family UBFX = bitField("ubfx Rd, Rn, $from, $width", 0x53000000);
    static final Family SBFX = bitField("sbfx Rd, Rn, $from, $width", 0x13000000);
    static final Family BFXIL = bitField("bfxil Rx, Rn, $from, $width", 0x33000000);
    static final Family UBFIZ = bitField("ubfiz Rd, Rn, $to, $width", 0x53000000);
    static final Family SBFIZ = bitField("sbfiz Rd, Rn, $to, $width", 0x13000000);
    static final Family BFI = bitField("bfi Rx, Rn, $to, $width", 0x33000000);
    static final Family EXTR = bitField("extr Rd, Rn, Rm, $amount", 0x13800000);
    static final AArch64Row SXTW = single("sxtw Xd, Wn", 0x93407C00);
    static final Family RBIT = integer("rbit Rd, Rn", 0x5AC00000);
    static final Family CLZ = integer("clz Rd, Rn", 0x5AC01000);
    static final AArch64Row REV_W = single("rev/w Wd, Wn", 0x5AC00800);
    static final AArch64Row REV_X = single("rev/x Xd, Xn", 0xDAC00C00);

    static final Family CSEL = integer("csel Rd, Rn, Rm, $if", 0x1A800000, READS_FLAGS);
    static final Family CSINC = integer("csinc Rd, Rn, Rm, $if", 0x1A800400, READS_FLAGS);
    static final Family CSINV = integer("csinv Rd, Rn, Rm, $if", 0x5A800000, READS_FLAGS);
    static final Family CSNEG = integer("csneg Rd, Rn, Rm, $if", 0x5A800400, READS_FLAGS);
    static final AArch64Row CSET = single("cset Wd, $unless", 0x1A9F07E0, READS_FLAGS);
    static final Family CCMP = integer("ccmp Rn, Rm, $nzcv, $if", 0x7A400000, READS_FLAGS, WRITES_FLAGS);
    static final Family CCMP_IMMEDIATE =
            integer("ccmp/i Rn, $small, $nzcv, $if", 0x7A400800, READS_FLAGS, WRITES_FLAGS);
    static final Family CCMN_IMMEDIATE =
            integer("ccmn/i Rn, $small, $nzcv, $if", 0x3A400800, READS_FLAGS, WRITES_FLAGS);

    static final AArch64Row BRANCH = single("b $label", 0x14000000, TERMINATOR, BARRIER);
    static final AArch64Row BRANCH_IF = single("b/if.$when $label", 0x54000000, TERMINATOR, READS_FLAGS);
    static final Family CBZ = integer("cbz Rt, $label", 0x34000000, TERMINATOR);
    static final Family CBNZ = integer("cbnz Rt, $label", 0x35000000, TERMINATOR);
    static final Family TBZ = integer("tbz Rt, $bit, $label", 0x36000000, TERMINATOR);
    static final Family TBNZ = integer("tbnz Rt, $bit, $label", 0x37000000, TERMINATOR);
    static final AArch64Row BR = single("br Xn", 0xD61F0000, TERMINATOR, BARRIER);
    static final AArch64Row BR_TABLE = single("br/table Xn$table", 0xD61F0000, TERMINATOR, BARRIER);
    static final AArch64Row B_SYMBOL = single("b/symbol $symbol", 0x14000000, SIDE_EFFECTS);
    static final AArch64Row BL = single("bl $symbol", 0x94000000, SIDE_EFFECTS);
    static final AArch64Row BLR = single("blr Xn", 0xD63F0000, CALL, SIDE_EFFECTS, VARIADIC_DEFS, VARIADIC_USES);
    static final AArch64Row RET = single("ret", 0xD65F03C0, TERMINATOR, BARRIER, RETURN, VARIADIC_USES);

    static final AArch64Row BRK = single("brk $halfword", 0xD4200000, SIDE_EFFECTS);
    static final AArch64Row HINT = single("hint $hint", 0xD503201F, SIDE_EFFECTS);
    static final AArch64Row DSB = single("dsb $barrier", 0xD503309F, SIDE_EFFECTS);
    static final AArch64Row DMB = single("dmb $barrier", 0xD50330BF, SIDE_EFFECTS);
    static final AArch64Row ISB = single("isb $barrier", 0xD50330DF, SIDE_EFFECTS);
    static final AArch64Row READ_THREAD = single("mrs/thread Xd, tpidr_el0", 0xD53BD040);
    static final AArch64Row READ_FPCR = single("mrs/fpcr Xd, fpcr", 0xD53B4400, SIDE_EFFECTS);
    static final AArch64Row WRITE_FPCR = single("msr/fpcr fpcr, Xt", 0xD51B4400, SIDE_EFFECTS);

    static final Family LDAR = atomic("ldar? Rd, [An]", 0x08DFFC00);
    static final Family STLR = atomic("stlr? Rt, [An]", 0x089FFC00);
    static final Family LDAXR = atomic("ldaxr? Rd, [An]", 0x085FFC00);
    static final Family STLXR = atomic("stlxr? Ws, Rt, [An]", 0x0800FC00);
    static final AArch64Row LDAXP = single("ldaxp Xd, Xe, [An]", 0xC87F8000, SIDE_EFFECTS);
    static final AArch64Row STLXP = single("stlxp Ws, Xt, Xa, [An]", 0xC8208000, SIDE_EFFECTS);
    static final Family CASAL = atomic("casal? Rw, Rt, [An]", 0x08E0FC00);

    static final Family FMOV = floating("fmov Fd, Fn", 0x1E204000);
    static final Family FMOV_IMMEDIATE = floating("fmov/i Fd, $float", 0x1E201000);
    static final Family TO_FLOAT = new Family("fmov/in Fd, Rn", 0x1E270000, Size.Code.BIT_FIELD, WORDS);
    static final Family FROM_FLOAT = new Family("fmov/out Rd, Fn", 0x1E260000, Size.Code.BIT_FIELD, WORDS);
    static final Family FMADD = floating("fmadd Fd, Fn, Fm, Fa", 0x1F000000);
    static final Family FMSUB = floating("fmsub Fd, Fn, Fm, Fa", 0x1F008000);
    static final Family FNMSUB = floating("fnmsub Fd, Fn, Fm, Fa", 0x1F208000);
    static final Family FCMP = floating("fcmp Fn, Fm", 0x1E202000, WRITES_FLAGS);
    static final Family FCMP_ZERO = floating("fcmp/zero Fn, #0.0", 0x1E202008, WRITES_FLAGS);
    static final Family FCCMP = floating("fccmp Fn, Fm, $nzcv, $if", 0x1E200400, READS_FLAGS, WRITES_FLAGS);
    static final Family FCSEL = floating("fcsel Fd, Fn, Fm, $if", 0x1E200C00, READS_FLAGS);
    static final Family TO_HALF = floating("fcvt/h Hd, Fn", 0x1E23C000);
    static final Family TO_SINGLE = new Family("fcvt/s Sd, Fn", 0x1E224000, Size.Code.FLOAT, List.of(Size.H, Size.D));
    static final Family TO_DOUBLE = new Family("fcvt/d Dd, Fn", 0x1E22C000, Size.Code.FLOAT, List.of(Size.H, Size.S));

    private AArch64Instructions() {}

    static AArch64Row single(String template, int bits, Trait... traits) {
        return new Family(template, bits, Size.Code.NONE, List.of(Size.D), traits).at(Size.D);
    }

    static Family floating(String template, int bits, Trait... traits) {
        return new Family(template, bits, Size.Code.FLOAT, WORDS, traits);
    }

    static Family atomic(String template, int bits) {
        return new Family(template, bits, Size.Code.MEMORY, INTEGERS, SIDE_EFFECTS);
    }

    private static Family integer(String template, int bits, Trait... traits) {
        return new Family(template, bits, Size.Code.WIDTH, WORDS, traits);
    }

    private static Family bitField(String template, int bits) {
        return new Family(template, bits, Size.Code.BIT_FIELD, WORDS);
    }

    private static Binary arithmetic(String name, String result, int bits, Trait... traits) {
        String orStack = result.replace('R', 'P') + "Pn, ";
        return new Binary(
                integer(name + "/i " + orStack + "$arith", 0x11000000 | bits, traits),
                integer(name + " " + result + "Rn, Rm", 0x0B000000 | bits, traits),
                integer(name + "/shifted " + result + "Rn, Rm, $shift $amount", 0x0B000000 | bits, traits),
                integer(name + "/extended " + orStack + "Wm, $extend$stride", 0x0B200000 | bits, traits));
    }

    private static Binary logic(String name, String result, int bits, Trait... traits) {
        return new Binary(
                integer(name + "/i " + result.replace('R', 'P') + "Rn, $mask", 0x12000000 | bits, traits),
                integer(name + " " + result + "Rn, Rm", 0x0A000000 | bits, traits),
                integer(name + "/shifted " + result + "Rn, Rm, $shift $amount", 0x0A000000 | bits, traits),
                null);
    }
}
