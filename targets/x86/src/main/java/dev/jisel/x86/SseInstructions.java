package dev.jisel.x86;

import static dev.jisel.mir.InstrDesc.Trait.*;
import static dev.jisel.x86.X86Row.*;
import static dev.jisel.x86.X86Row.Role.BOTH;
import static dev.jisel.x86.X86Row.Role.REG;
import static dev.jisel.x86.X86Row.Role.RM;

import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.x86.X86Instructions.Sized;
import dev.jisel.x86.X86Row.Code;
import dev.jisel.x86.X86Row.Field;
import java.util.Locale;
import java.util.Set;

/** The moves of SSE2, and its instructions on scalars. Such a one has its forms for {@code float} and {@code double} at 32 and 64 bits. */
final class SseInstructions {
    private static final Set<Trait> PURE = Set.of();
    private static final Field OUT = out(REG, 128);
    private static final Field IN = in(RM, 128);

    static final Sized ADDS = arithmetic("add", 0x0F58, Set.of(COMMUTATIVE));
    static final Sized MULS = arithmetic("mul", 0x0F59, Set.of(COMMUTATIVE));
    static final Sized SUBS = arithmetic("sub", 0x0F5C, PURE);
    static final Sized DIVS = arithmetic("div", 0x0F5E, PURE);
    static final Sized SQRTS = new Sized(32, n -> foldable("sqrt" + suffix(n), "", scalar(n, 0x0F51), PURE, OUT, IN));
    static final Sized UCOMIS = new Sized(
            32,
            n -> foldable(
                    "ucomi" + suffix(n), "", code(n == 64 ? 0x66 : 0, 0x0F2E), Set.of(WRITES_FLAGS), in(REG, 128), IN));
    /** To the other precision, by the width of the source. */
    static final Sized CVTS2S = new Sized(
            32, n -> foldable("cvt" + suffix(n) + "2" + suffix(96 - n), "", scalar(n, 0x0F5A), PURE, OUT, IN));

    static final Sized CVTSI2SS = fromInteger(32);
    static final Sized CVTSI2SD = fromInteger(64);
    static final Sized CVTTSS2SI = toInteger(32);
    static final Sized CVTTSD2SI = toInteger(64);

    static final Sized MOVS_RM = new Sized(
            32,
            n -> row(name("mov" + suffix(n), "rm"), "mov" + suffix(n), scalar(n, 0x0F10), Set.of(LOADS), OUT, MEMORY));
    static final Sized MOVS_MR = new Sized(
            32,
            n -> row(
                    name("mov" + suffix(n), "mr"),
                    "mov" + suffix(n),
                    scalar(n, 0x0F11),
                    Set.of(STORES),
                    MEMORY,
                    in(REG, 128)));
    static final Sized MOVS_POOL = new Sized(
            32,
            n -> row(
                    name("mov" + suffix(n), "pool"),
                    "mov" + suffix(n),
                    scalar(n, 0x0F10),
                    Set.of(REMATERIALIZABLE),
                    OUT,
                    MEMORY));
    static final X86Row MOVAPS =
            row("MOVAPSrr", "movaps", code(0, 0x0F28), PURE, OUT, IN).widens();
    static final X86Row MOVAPS_POOL = row(
                    "MOVAPSpool", "movaps", code(0, 0x0F28), Set.of(REMATERIALIZABLE), OUT, MEMORY)
            .widens();
    static final X86Row MOVUPS_RM = row("MOVUPSrm", "movups", code(0, 0x0F10), Set.of(LOADS), OUT, MEMORY)
            .widens();
    static final X86Row MOVUPS_MR = row("MOVUPSmr", "movups", code(0, 0x0F11), Set.of(STORES), MEMORY, in(REG, 128))
            .widens();
    static final X86Row ZERO = row("V_SET0", "xorps", code(0, 0x0F57), Set.of(REMATERIALIZABLE), out(BOTH, 128))
            .widens();
    static final Sized TO_XMM = new Sized(
            32,
            n -> row(
                    "MOV" + n + "toXMM",
                    n == 32 ? "movd" : "movq",
                    new Code(0x66, n == 64, 0x0F6E, 0, 0),
                    PURE,
                    OUT,
                    in(RM, n)));
    static final Sized FROM_XMM = new Sized(
            32,
            n -> row(
                    "MOVXMMto" + n,
                    n == 32 ? "movd" : "movq",
                    new Code(0x66, n == 64, 0x0F7E, 0, 0),
                    PURE,
                    out(RM, n),
                    in(REG, 128)));

    private SseInstructions() {}

    private static String suffix(int bits) {
        return bits == 32 ? "ss" : "sd";
    }

    private static String name(String mnemonic, String form) {
        return mnemonic.toUpperCase(Locale.ROOT) + form;
    }

    private static Code scalar(int bits, int opcode) {
        return code(bits == 32 ? 0xF3 : 0xF2, opcode);
    }

    private static X86Row foldable(String mnemonic, String variant, Code code, Set<Trait> traits, Field... fields) {
        return row(name(mnemonic, variant + "rr"), mnemonic, code, traits, fields)
                .withMemoryForm(name(mnemonic, variant + "rm"));
    }

    private static Sized arithmetic(String word, int opcode, Set<Trait> traits) {
        return new Sized(32, n -> foldable(word + suffix(n), "", scalar(n, opcode), traits, OUT, TIED_XMM, IN));
    }

    /** The tied operand supplies the upper lanes; a zero there ends the dependency on what the register held. */
    private static Sized fromInteger(int floatBits) {
        return new Sized(
                32,
                n -> foldable(
                        "cvtsi2" + suffix(floatBits) + (n == 32 ? "l" : "q"),
                        "",
                        new Code(scalar(floatBits, 0).prefix(), n == 64, 0x0F2A, 0, 0),
                        PURE,
                        OUT,
                        TIED_XMM,
                        in(RM, n)));
    }

    private static Sized toInteger(int floatBits) {
        return new Sized(
                32,
                n -> foldable(
                        "cvtt" + suffix(floatBits) + "2si",
                        Integer.toString(n),
                        new Code(scalar(floatBits, 0).prefix(), n == 64, 0x0F2C, 0, 0),
                        PURE,
                        out(REG, n),
                        IN));
    }
}
