package dev.jisel.x86;

import static dev.jisel.mir.InstrDesc.Trait.*;
import static dev.jisel.x86.X86Registers.RAX;
import static dev.jisel.x86.X86Registers.RCX;
import static dev.jisel.x86.X86Registers.RDX;
import static dev.jisel.x86.X86Registers.YMM;
import static dev.jisel.x86.X86Row.*;

import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.x86.X86Row.Code;
import dev.jisel.x86.X86Row.Field;
import dev.jisel.x86.X86Row.Role;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The instructions of the extensions after SSE2, in the notation of {@link RowTable}. No code for the baseline loads this class. */
final class LaterInstructions {
    private static final RowTable ROWS = new RowTable(X86Row.ROWS);

    static {
        addSse();
        addAvx();
        for (int bits : new int[] {32, 64}) {
            addIntegers(bits, X86Instructions.suffix(bits), bits == 64 ? "w" : "");
        }
        ROWS.add("F2 0F38", "G32 K E8", "crc32b F0");
        ROWS.add("66F2 0F38", "G32 K E16", "crc32w F1");
        ROWS.add("66 0F", "D16", "rdrandw C7/6 rdseedw C7/7", SIDE_EFFECTS, WRITES_FLAGS);
    }

    /** As the compiler adds it, where no upper half is live. */
    static final X86Row VZEROUPPER =
            row("VZEROUPPER", "vzeroupper", code(0, 0x0F77).vex(128), Set.of(SIDE_EFFECTS), YMM);

    static final X86Row VZEROALL = row("VZEROALL", "vzeroall", code(0, 0x0F77).vex(256), Set.of(SIDE_EFFECTS), YMM);
    static final X86Row XGETBV = row(
            "XGETBV",
            "xgetbv",
            code(0, 0x0F01D0),
            Set.of(SIDE_EFFECTS),
            implicitOut(RAX),
            implicitOut(RDX),
            implicitIn(RCX));
    static final X86Row MONITOR = row(
            "MONITOR",
            "monitor",
            code(0, 0x0F01C8),
            Set.of(SIDE_EFFECTS),
            implicitIn(RAX),
            implicitIn(RCX),
            implicitIn(RDX));
    static final X86Row MWAIT =
            row("MWAIT", "mwait", code(0, 0x0F01C9), Set.of(SIDE_EFFECTS), implicitIn(RCX), implicitIn(RAX));

    private static final Map<String, X86Row> GATHERS = gathers();

    private LaterInstructions() {}

    static X86Row get(String key) {
        return Objects.requireNonNull(ROWS.find(key), key);
    }

    /** The row that gathers with this mnemonic, where the wider of its vectors has so many bits. */
    static X86Row gather(String mnemonic, int bits) {
        return Objects.requireNonNull(GATHERS.get(mnemonic + bits));
    }

    private static void addSse() {
        ROWS.add("66 0F", "V H W", "addsubpd D0 haddpd 7C hsubpd 7D");
        ROWS.add("F2 0F", "V H W", "addsubps D0 haddps 7C hsubps 7D");
        ROWS.add("F2 0F", "V M", "lddqu F0", LOADS, SIDE_EFFECTS);
        ROWS.add(
                "66 0F38",
                "V H W",
                "pshufb 00 phaddw 01 phaddd 02 phaddsw 03 pmaddubsw 04 phsubw 05 phsubd 06 phsubsw 07");
        ROWS.add(
                "66 0F38",
                "V H W",
                "psignb 08 psignw 09 psignd 0A pmulhrsw* 0B pcmpeqq* 29 packusdw 2B pcmpgtq 37 pmulld* 40");
        ROWS.add(
                "66 0F38",
                "V H W",
                "pminsb* 38 pminsd* 39 pminuw* 3A pminud* 3B pmaxsb* 3C pmaxsd* 3D pmaxuw* 3E pmaxud* 3F pmuldq* 28");
        ROWS.add("66 0F38", "V H W", "aesenc DC aesenclast DD aesdec DE aesdeclast DF");
        ROWS.add("66 0F38", "V W", "pabsb 1C pabsw 1D pabsd 1E");
        ROWS.add("66 0F38", "v w", "phminposuw 41 aesimc DB");
        ROWS.add("66 0F38", "V w:8*", "pmovsxbw 20 pmovsxwd 23 pmovsxdq 25 pmovzxbw 30 pmovzxwd 33 pmovzxdq 35");
        ROWS.add("66 0F38", "V w:4*", "pmovsxbd 21 pmovsxwq 24 pmovzxbd 31 pmovzxwq 34");
        ROWS.add("66 0F38", "V w:2*", "pmovsxbq 22 pmovzxbq 32");
        ROWS.add("66 0F38", "v h w z", "pblendvb 10 blendvps 14 blendvpd 15");
        ROWS.add("66 0F38", "R W", "ptest 17", WRITES_FLAGS);
        ROWS.add("66 0F3A", "V W I", "roundps 08 roundpd 09");
        ROWS.add("66 0F3A", "v h w:4 I", "roundss 0A");
        ROWS.add("66 0F3A", "v h w:8 I", "roundsd 0B");
        ROWS.add("66 0F3A", "V H W I", "blendps 0C pblendw 0E palignr 0F dpps 40 mpsadbw 42 pclmulqdq 44");
        ROWS.add("66 0F3A", "v h w I", "dppd 41");
        ROWS.add("66 0F3A", "v h u I", "insertps 21");
        ROWS.add("66 0F3A", "v h E32:1 I", "pinsrb 20");
        ROWS.add("66 0F3A", "v h E32 I", "pinsrd 22");
        ROWS.add("66 0F3A", "v h E64 I", "pinsrq 22w");
        ROWS.add("66 0F3A", "D32 r I", "pextrb 14 pextrd 16");
        ROWS.add("66 0F3A", "D64 r I", "pextrq 16w");
        ROWS.add("66 0F3A", "v w I", "aeskeygenassist DF");
        ROWS.add("66 0F3A", "o r A u Q I", "pcmpestrm 60", WRITES_FLAGS);
        ROWS.add("66 0F3A", "C r A u Q I", "pcmpestri 61", WRITES_FLAGS);
        ROWS.add("66 0F3A", "o r u I", "pcmpistrm 62", WRITES_FLAGS);
        ROWS.add("66 0F3A", "C r u I", "pcmpistri 63", WRITES_FLAGS);
        ROWS.add("0F38", "v h u", "sha1nexte C8 sha1msg1 C9 sha1msg2 CA sha256msg1 CC sha256msg2 CD");
        ROWS.add("0F38", "v h u z", "sha256rnds2 CB");
        ROWS.add("0F3A", "v h u I", "sha1rnds4 CC");
    }

    /** A row that exists only at 256 bits has that number in its operands. */
    private static void addAvx() {
        ROWS.add(
                "66 0F38",
                "vex V H W",
                "vpermilps 0C vpermilpd 0D vpsrlvd 45 vpsrlvq 45w vpsravd 46 vpsllvd 47 vpsllvq 47w");
        ROWS.add("66 0F38", "vex V256 H256 W256", "vpermps 16 vpermd 36");
        ROWS.add("66 0F38", "vex R W", "vtestps 0E vtestpd 0F", WRITES_FLAGS);
        ROWS.add("66 0F38", "vex V w:8*", "vcvtph2ps 13");
        ROWS.add("66 0F38", "vex V u", "vpbroadcastb 78 vpbroadcastw 79 vpbroadcastd 58 vpbroadcastq 59");
        ROWS.add(
                "66 0F38",
                "vex V H M",
                "vmaskmovps/load 2C vmaskmovpd/load 2D vpmaskmovd/load 8C vpmaskmovq/load 8Cw",
                LOADS,
                SIDE_EFFECTS);
        ROWS.add(
                "66 0F38",
                "vex M H R",
                "vmaskmovps/store 2E vmaskmovpd/store 2F vpmaskmovd/store 8E vpmaskmovq/store 8Ew",
                STORES,
                SIDE_EFFECTS);
        ROWS.add("66 0F38", "vex V T H W", "vfmaddsub213ps A6 vfmaddsub213pd A6w");
        ROWS.add("66 0F38", "vex V T H W", "vfmadd231ps B8 vfmsub231ps BA vfnmadd231ps BC vfnmsub231ps BE");
        ROWS.add("66 0F38", "vex V T H W", "vfmadd231pd B8w vfmsub231pd BAw vfnmadd231pd BCw vfnmsub231pd BEw");
        ROWS.add("66 0F38", "vex v t h w:4", "vfmadd231ss B9 vfmsub231ss BB vfnmadd231ss BD vfnmsub231ss BF");
        ROWS.add("66 0F38", "vex v t h w:8", "vfmadd231sd B9w vfmsub231sd BBw vfnmadd231sd BDw vfnmsub231sd BFw");
        ROWS.add("66 0F3A", "vex V H W L", "vblendvps 4A vblendvpd 4B vpblendvb 4C");
        ROWS.add("66 0F3A", "vex x R I", "vcvtps2ph 1D");
        ROWS.add("66 0F3A", "vex V256 W256 I", "vpermq 00w");
        ROWS.add("66 0F3A", "vex V256 H256 W256 I", "vperm2f128 06");
        ROWS.add("66 0F3A", "vex V256 H256 w I", "vinsertf128 18");
        ROWS.add("66 0F3A", "vex x R256 I", "vextractf128 19");
    }

    /** In these lines, {@code #} stands for the bits, {@code ?} for the mnemonic's suffix, and {@code !} for the W bit. */
    private static void addIntegers(int bits, String suffix, String wide) {
        Line line = (start, operands, list, traits) -> ROWS.add(
                start,
                operands.replace("#", String.valueOf(bits)),
                list.replace("?", suffix).replace("!", wide),
                traits);
        line.add("F3 0F", "G# E#", "popcnt? B8! tzcnt? BC! lzcnt? BD!", WRITES_FLAGS);
        line.add("F2 0F38", "G# K E#", "crc32? F1!");
        line.add("0F38", "G# M", "movbe?/load F0!", LOADS);
        line.add("0F38", "M S#", "movbe?/store F1!", STORES);
        line.add("0F", "D#", "rdrand? C7/6! rdseed? C7/7!", SIDE_EFFECTS, WRITES_FLAGS);
        line.add("0F38", "vex G# B# E#", "andn? F2!", WRITES_FLAGS);
        line.add("0F38", "vex Y# E#", "blsr? F3/1! blsmsk? F3/2! blsi? F3/3!", WRITES_FLAGS);
        line.add("0F38", "vex G# E# B#", "bzhi? F5! bextr? F7!", WRITES_FLAGS);
        line.add("66 0F38", "vex G# E# B#", "shlx? F7!");
        line.add("F3 0F38", "vex G# E# B#", "sarx? F7!");
        line.add("F2 0F38", "vex G# E# B#", "shrx? F7!");
        line.add("F3 0F38", "vex G# B# E#", "pext? F5!");
        line.add("F2 0F38", "vex G# B# E#", "pdep? F5!");
        line.add("F2 0F38", "vex G# Y# Q E#", "mulx? F6!");
        line.add("F2 0F3A", "vex G# E# I", "rorx? F0!");
    }

    private interface Line {
        void add(String start, String operands, String list, Trait... traits);
    }

    /** A gather overwrites its mask, and all three of its vectors must be different registers. */
    private static Map<String, X86Row> gathers() {
        Map<String, X86Row> gathers = new HashMap<>();
        for (String ending : List.of("dd", "dq", "qd", "qq", "dps", "dpd", "qps", "qpd")) {
            boolean floating = ending.length() == 3;
            boolean longIndex = ending.startsWith("q");
            boolean longLane = ending.endsWith(floating ? "d" : "q");
            String mnemonic = (floating ? "vgather" : "vpgather") + ending;
            for (int bits = 128; bits <= 256; bits += 128) {
                int values = longIndex && !longLane ? 128 : bits;
                gathers.put(
                        mnemonic + bits,
                        row(
                                mnemonic.toUpperCase(Locale.ROOT) + bits,
                                mnemonic,
                                new Code(
                                        0x66,
                                        longLane,
                                        0x0F3890 + (floating ? 2 : 0) + (longIndex ? 1 : 0),
                                        0,
                                        0,
                                        bits),
                                Set.of(LOADS, SIDE_EFFECTS),
                                new Field(
                                        Role.REG,
                                        values,
                                        out(Role.REG, values).info().early()),
                                new Field(
                                        Role.HIDDEN,
                                        values,
                                        out(Role.REG, values).info().early()),
                                TIED_XMM,
                                new Field(Role.GATHERED, longLane && !longIndex ? 128 : bits, MEMORY.info()),
                                new Field(
                                        Role.VVVV,
                                        values,
                                        in(Role.VVVV, values).info().tied(1))));
            }
        }
        return gathers;
    }
}
