package dev.jisel.x86;

import static dev.jisel.mir.InstrDesc.Trait.*;
import static dev.jisel.x86.X86Row.*;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.x86.X86Row.Role;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The SSE and SSE2 instructions on whole vectors. They are looked up by their mnemonics while the tables are built. */
final class PackedInstructions {
    private static final Map<String, X86Row> ROWS = new HashMap<>();
    private static final Set<InstrDesc.Trait> PURE = Set.of();

    static {
        binary(
                0x66,
                true,
                "paddb FC paddw FD paddd FE paddq D4 paddsb EC paddsw ED paddusb DC paddusw DD pand DB por EB pxor EF");
        binary(
                0x66,
                true,
                "pmullw D5 pmulhw E5 pmulhuw E4 pmuludq F4 pmaddwd F5 pavgb E0 pavgw E3 psadbw F6 pminsw EA pmaxsw EE pminub DA pmaxub DE");
        binary(0x66, true, "pcmpeqb 74 pcmpeqw 75 pcmpeqd 76 addpd 58 mulpd 59");
        binary(
                0x66,
                false,
                "psubb F8 psubw F9 psubd FA psubq FB psubsb E8 psubsw E9 psubusb D8 psubusw D9 pandn DF pcmpgtb 64 pcmpgtw 65 pcmpgtd 66");
        binary(
                0x66,
                false,
                "psllw F1 pslld F2 psllq F3 psrlw D1 psrld D2 psrlq D3 psraw E1 psrad E2 packsswb 63 packuswb 67 packssdw 6B");
        binary(0x66, false, "punpckhbw 68 punpckhwd 69 punpckhdq 6A punpckhqdq 6D subpd 5C divpd 5E minpd 5D maxpd 5F");
        binary(0, true, "addps 58 mulps 59");
        binary(0, false, "subps 5C divps 5E minps 5D maxps 5F");
        binary(0xF3, false, "minss 5D maxss 5F");
        binary(0xF2, false, "minsd 5D maxsd 5F");
        unary(0, "sqrtps 51 rsqrtps 52 rcpps 53 cvtps2pd 5A cvtdq2ps 5B");
        unary(0x66, "sqrtpd 51 cvtpd2ps 5A cvtps2dq 5B cvttpd2dq E6");
        unary(0xF3, "cvttps2dq 5B cvtdq2pd E6");
        unary(0xF2, "cvtpd2dq E6");
        each(0x66, "pmovmskb D7 movmskpd 50", PURE, out(Role.REG, 32), in(Role.RM, 128));
        each(0, "movmskps 50", PURE, out(Role.REG, 32), in(Role.RM, 128));
        each(0xF3, "cvtss2si 2D", PURE, out(Role.REG, 32), in(Role.RM, 128));
        each(0xF2, "cvtsd2si 2D", PURE, out(Role.REG, 32), in(Role.RM, 128));
        each(0x66, "pshufd 70", PURE, out(Role.REG, 128), in(Role.RM, 128), immediate(8));
        each(0xF2, "pshuflw 70", PURE, out(Role.REG, 128), in(Role.RM, 128), immediate(8));
        each(0xF3, "pshufhw 70", PURE, out(Role.REG, 128), in(Role.RM, 128), immediate(8));
        each(0, "shufps C6 cmpps C2", PURE, out(Role.REG, 128), TIED_XMM, in(Role.RM, 128), immediate(8));
        each(0x66, "cmppd C2", PURE, out(Role.REG, 128), TIED_XMM, in(Role.RM, 128), immediate(8));
        each(0xF3, "cmpss C2", PURE, out(Role.REG, 128), TIED_XMM, in(Role.RM, 128), immediate(8));
        each(0xF2, "cmpsd C2", PURE, out(Role.REG, 128), TIED_XMM, in(Role.RM, 128), immediate(8));
        each(0x66, "pinsrw C4", PURE, out(Role.REG, 128), TIED_XMM, in(Role.RM, 32), immediate(8));
        for (int size = 1; size <= 3; size++) {
            shift("psrl" + "bwdq".charAt(size), 0x70 + size, 2);
            shift("psll" + "bwdq".charAt(size), 0x70 + size, 6);
        }
        shift("psraw", 0x71, 4);
        shift("psrad", 0x72, 4);
        shift("pslldq", 0x73, 7);
    }

    static final X86Row ALL_ONES =
            row("V_SETALLONES", "pcmpeqd", code(0x66, 0x0F76), Set.of(REMATERIALIZABLE), out(Role.BOTH, 128));
    static final X86Row CVTSS2SI64 = row(
            "CVTSS2SI64rr",
            "cvtss2si",
            new X86Row.Code(0xF3, true, 0x0F2D, 0, 0),
            PURE,
            out(Role.REG, 64),
            in(Role.RM, 128));
    static final X86Row CVTSD2SI64 = row(
            "CVTSD2SI64rr",
            "cvtsd2si",
            new X86Row.Code(0xF2, true, 0x0F2D, 0, 0),
            PURE,
            out(Role.REG, 64),
            in(Role.RM, 128));

    private PackedInstructions() {}

    static X86Row get(String mnemonic) {
        return Objects.requireNonNull(ROWS.get(mnemonic), mnemonic);
    }

    /**
     * The form for lanes of this type: the stem and {@code b}, {@code w}, {@code d}, {@code q}, {@code ps} or
     * {@code pd}.
     */
    static X86Row get(String stem, LLT lane) {
        return get(stem + suffix(lane));
    }

    /** The form of a shift that takes its amount as an immediate. */
    static X86Row byImmediate(String mnemonic) {
        return get(mnemonic + " immediate");
    }

    static String suffix(LLT lane) {
        return lane.isFloat()
                ? (lane == LLT.F32 ? "ps" : "pd")
                : String.valueOf("bwdq".charAt(Integer.numberOfTrailingZeros(lane.bytes())));
    }

    /** The list has a mnemonic and the opcode's last byte for each row. */
    private static void each(int prefix, String list, Set<InstrDesc.Trait> traits, X86Row.Field... fields) {
        String[] words = list.split(" ", -1);
        for (int i = 0; i < words.length; i += 2) {
            ROWS.put(
                    words[i],
                    row(
                            words[i].toUpperCase(Locale.ROOT) + "rr",
                            words[i],
                            code(prefix, 0x0F00 | Integer.parseInt(words[i + 1], 16)),
                            traits,
                            fields));
        }
    }

    private static void binary(int prefix, boolean commutative, String list) {
        each(prefix, list, commutative ? Set.of(COMMUTATIVE) : PURE, out(Role.REG, 128), TIED_XMM, in(Role.RM, 128));
    }

    private static void unary(int prefix, String list) {
        each(prefix, list, PURE, out(Role.REG, 128), in(Role.RM, 128));
    }

    private static void shift(String mnemonic, int opcode, int digit) {
        ROWS.put(
                mnemonic + " immediate",
                row(
                        mnemonic.toUpperCase(Locale.ROOT) + "ri",
                        mnemonic,
                        code(0x66, 0x0F00 | opcode).digit(digit),
                        PURE,
                        out(Role.RM, 128),
                        TIED_XMM,
                        immediate(8)));
    }
}
