package dev.jisel.x86;

import static dev.jisel.x86.X86Row.code;
import static dev.jisel.x86.X86Row.out;
import static dev.jisel.x86.X86Row.row;

import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.LLT;
import dev.jisel.x86.X86Row.Role;
import java.util.Set;

/** The SSE and SSE2 instructions on whole vectors, in the notation of {@link RowTable}. */
final class PackedInstructions {
    private static final RowTable ROWS = new RowTable(X86Row.ROWS);

    static {
        ROWS.add(
                "66 0F",
                "V H W",
                "paddb* FC paddw* FD paddd* FE paddq* D4 paddsb* EC paddsw* ED paddusb* DC paddusw* DD pand* DB por* EB pxor* EF");
        ROWS.add(
                "66 0F",
                "V H W",
                "pmullw* D5 pmulhw* E5 pmulhuw* E4 pmuludq* F4 pmaddwd* F5 pavgb* E0 pavgw* E3 psadbw* F6");
        ROWS.add("66 0F", "V H W", "pminsw* EA pmaxsw* EE pminub* DA pmaxub* DE pcmpeqb* 74 pcmpeqw* 75 pcmpeqd* 76");
        ROWS.add(
                "66 0F",
                "V H W",
                "psubb F8 psubw F9 psubd FA psubq FB psubsb E8 psubsw E9 psubusb D8 psubusw D9 pandn DF");
        ROWS.add("66 0F", "V H W", "pcmpgtb 64 pcmpgtw 65 pcmpgtd 66 packsswb 63 packuswb 67 packssdw 6B");
        ROWS.add(
                "66 0F",
                "V H W",
                "punpcklbw 60 punpcklwd 61 punpckldq 62 punpcklqdq 6C punpckhbw 68 punpckhwd 69 punpckhdq 6A punpckhqdq 6D");
        ROWS.add("66 0F", "V H W", "addpd* 58 mulpd* 59 subpd 5C divpd 5E minpd 5D maxpd 5F");
        ROWS.add(
                "0F",
                "V H W",
                "addps* 58 mulps* 59 subps 5C divps 5E minps 5D maxps 5F andps* 54 andnps 55 orps* 56 xorps* 57");
        ROWS.add("66 0F", "V H w", "psllw F1 pslld F2 psllq F3 psrlw D1 psrld D2 psrlq D3 psraw E1 psrad E2");
        ROWS.add(
                "66 0F",
                "X H I",
                "psrlw/ 71/2 psrld/ 72/2 psrlq/ 73/2 psllw/ 71/6 pslld/ 72/6 psllq/ 73/6 psraw/ 71/4 psrad/ 72/4 psrldq/ 73/3 pslldq/ 73/7");
        ROWS.add("F3 0F", "v h w:4", "minss 5D maxss 5F");
        ROWS.add("F2 0F", "v h w:8", "minsd 5D maxsd 5F");
        ROWS.add("0F", "V W", "sqrtps 51 rsqrtps 52 rcpps 53 cvtdq2ps 5B");
        ROWS.add("66 0F", "V W", "sqrtpd 51 cvtps2dq 5B");
        ROWS.add("F3 0F", "V W", "cvttps2dq 5B");
        ROWS.add("0F", "V w:8*", "cvtps2pd 5A");
        ROWS.add("F3 0F", "V w:8*", "cvtdq2pd E6");
        ROWS.add("66 0F", "v U", "cvtpd2ps 5A cvttpd2dq E6");
        ROWS.add("F2 0F", "v U", "cvtpd2dq E6");
        ROWS.add("66 0F", "G32 U", "pmovmskb D7 movmskpd 50");
        ROWS.add("0F", "G32 U", "movmskps 50");
        ROWS.add("F3 0F", "G32 u", "cvtss2si 2D");
        ROWS.add("F2 0F", "G32 u", "cvtsd2si 2D");
        ROWS.add("F3 0F", "G64 u", "cvtss2si/64 2Dw");
        ROWS.add("F2 0F", "G64 u", "cvtsd2si/64 2Dw");
        ROWS.add("66 0F", "V W I", "pshufd 70");
        ROWS.add("F2 0F", "V W I", "pshuflw 70");
        ROWS.add("F3 0F", "V W I", "pshufhw 70");
        ROWS.add("0F", "V H W I", "shufps C6 cmpps C2");
        ROWS.add("66 0F", "V H W I", "cmppd C2");
        ROWS.add("F3 0F", "v h w:4 I", "cmpss C2");
        ROWS.add("F2 0F", "v h w:8 I", "cmpsd C2");
        ROWS.add("66 0F", "v h E32:2 I", "pinsrw C4");
        ROWS.add("66 0F", "G32 u I", "pextrw C5");
    }

    static final X86Row ALL_ONES = row(
                    "V_SETALLONES", "pcmpeqd", code(0x66, 0x0F76), Set.of(Trait.REMATERIALIZABLE), out(Role.BOTH, 128))
            .widens();

    private PackedInstructions() {}

    /** The row with a mnemonic. Only one that SSE2 lacks makes {@link LaterInstructions} build its table. */
    static X86Row get(String key) {
        X86Row row = ROWS.find(key);
        return row != null ? row : LaterInstructions.get(key);
    }

    /** The form of a shift that takes its amount as an immediate. */
    static X86Row byImmediate(String mnemonic) {
        return get(mnemonic + "/");
    }

    /** How a mnemonic ends for lanes of this type: {@code b}, {@code w}, {@code d}, {@code q}, {@code ps} or {@code pd}. */
    static String suffix(LLT lane) {
        return lane.isFloat()
                ? (lane == LLT.F32 ? "ps" : "pd")
                : String.valueOf("bwdq".charAt(Integer.numberOfTrailingZeros(lane.bytes())));
    }
}
