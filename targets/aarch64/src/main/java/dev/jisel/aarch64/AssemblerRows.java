package dev.jisel.aarch64;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.InstrDesc.Trait;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The rows by their mnemonics: the compiler's, and then those that only assembly has. */
final class AssemblerRows {
    /**
     * A line gives how the size is encoded, the sizes, the operands as {@link Family} writes them, and then each mnemonic with its
     * bits. A line that starts with a space has more mnemonics for the one before it.
     */
    private static final String TABLE = """
            WIDTH S D | Rd, Pn, $arith | adds 31000000 subs 71000000
            WIDTH S D | Rd, Pn, Wm, $extend$stride | adds 2B200000 subs 6B200000
            WIDTH S D | Rd, Rn, Rm, $shift $amount | adds 2B000000 subs 6B000000 ands 6A000000 bic 0A200000 bics 6A200000 orn 2A200000 eon 4A200000
            WIDTH S D | Rd, Rn, Rm, ror $amount | and 0AC00000 orr 2AC00000 eor 4AC00000 ands 6AC00000
             bic 0AE00000 orn 2AE00000 eon 4AE00000 bics 6AE00000
            WIDTH S D | Rd, Rn, Rm | ands 6A000000 bics 6A200000 adc 1A000000 sbc 5A000000 mneg 1B00FC00
             lslv 1AC02000 lsrv 1AC02400 asrv 1AC02800 rorv 1AC02C00
            WIDTH S D | Rd, Rn, $mask | ands 72000000
            WIDTH S D | Rd, Rm | neg 4B0003E0 negs 6B0003E0 ngc 5A0003E0 ngcs 7A0003E0
            WIDTH S D | Rd, Rm, $shift $amount | neg 4B0003E0 negs 6B0003E0 mvn 2A2003E0
            WIDTH S D | Rd, Rm, ror $amount | mvn 2AE003E0
            WIDTH S D | Rn, Rm, ror $amount | tst 6AC0001F
            WIDTH S D | Rd, Rn | rev16 5AC00400 cls 5AC01400
            WIDTH S D | Rd, $halfword$place | movz 52800000 movn 12800000
            WIDTH S D | Rd, $unless | cset 1A9F07E0 csetm 5A9F03E0
            WIDTH S D | Rn, Rm, $nzcv, $if | ccmn 3A400000
            BIT_FIELD S D | Rd, Rn, $left, $amount | sbfm 13000000 bfm 33000000 ubfm 53000000
            BIT_FIELD S D | Rd, $to, $width | bfc 330003E0
            BIT_FIELD S D | Rd, Wn | sxtb 13001C00 sxth 13003C00
            NONE S | Pd, Pn | mov 11000000
            NONE S | Xt, $bit, $label | tbz 36000000 tbnz 37000000
            NONE D | Wd, Wn | uxtb 53001C00 uxth 53003C00
            NONE D | Xd, Wn | uxtw D3407C00
            NONE D | Xd, Xn | rev32 DAC00800 rev64 DAC00C00
            NONE D | Xd, Wn, Wm | smull 9B207C00 umull 9BA07C00 smnegl 9B20FC00 umnegl 9BA0FC00
            NONE D | Xd, Wn, Wm, Xa | smsubl 9B208000 umsubl 9BA08000
            NONE D | Wd, Wn, Wm | crc32b 1AC04000 crc32h 1AC04400 crc32w 1AC04800 crc32cb 1AC05000 crc32ch 1AC05400 crc32cw 1AC05800
            NONE D | Wd, Wn, Xm | crc32x 9AC04C00 crc32cx 9AC05C00
            NONE D | Xd, $label | adr 10000000 ldr 58000000 ldrsw 98000000
            NONE D | Wd, $label | ldr 18000000
            FLOAT_PAIR S D Q | Fd, $label | ldr 1C000000
            NONE D | Xn | ret D65F0000
            NONE D | $halfword | svc D4000001 hvc D4000002 smc D4000003 hlt D4400000
            NONE D | $barrier | clrex D503305F
            NONE D |  | nop D503201F yield D503203F wfe D503205F wfi D503207F sev D503209F sevl D50320BF csdb D503229F esb D503221F
             isb D5033FDF clrex D5033F5F ssbb D503309F pssbb D503349F sb D50330FF eret D69F03E0 retaa D65F0BFF retab D65F0FFF xpaclri D50320FF
             paciasp D503233F autiasp D50323BF pacibsp D503237F autibsp D50323FF paciaz D503231F autiaz D503239F bti D503241F
             pacia1716 D503211F pacib1716 D503215F autia1716 D503219F autib1716 D50321DF
            NONE D | c | bti D503245F
            NONE D | j | bti D503249F
            NONE D | jc | bti D50324DF
            NONE D | daifset, $barrier | msr D50340DF
            NONE D | daifclr, $barrier | msr D50340FF
            NONE D | Xd, An | pacia DAC10000 pacib DAC10400 pacda DAC10800 pacdb DAC10C00 autia DAC11000 autib DAC11400 autda DAC11800 autdb DAC11C00
            NONE D | Xd | xpaci DAC143E0 xpacd DAC147E0
            MEMORY B H S D | Rd, [An] | ldxr? 085F7C00 ldapr? 38BFC000
            MEMORY B H S D | Ws, Rt, [An] | stxr? 08007C00
            MEMORY S D | Rd, Re, [An] | ldxp 087F0000 ldaxp 087F8000
            MEMORY S D | Ws, Rt, Ra, [An] | stxp 08200000 stlxp 08208000
            NONE D | Xt, [An$offset] | prfm F9800000
            NONE D | Xt, [An, $unscaled] | prfum F8800000
            NONE D | Xt, [An, Xm$lsl] | prfm F8A06800
            NONE D | Xt, [An, Wm, $extend$scale] | prfm F8A00800
            NONE S | Xd, Xe, [An, $paired] | ldpsw 69400000
            NONE S | Xd, Xe, [Au, $paired]! | ldpsw 69C00000
            NONE S | Xd, Xe, [Au], $paired | ldpsw 68C00000
            WIDTH S D | Rt, Ra, [An, $paired] | stnp 28000000 ldnp 28400000
            FLOAT_PAIR S D Q | Ft, Fa, [An, $paired] | stnp 2C000000 ldnp 2C400000
            NONE B | Ft, [An$offset] | str 3D000000 ldr 3D400000
            NONE B | Ft, [An, Xm] | str 3C206800 ldr 3C606800
            NONE B | Ft, [An, $unscaled] | stur 3C000000 ldur 3C400000
            FLOAT S D | Fd, Fn, Fm | fnmul 1E208800
            FLOAT S D | Fd, Fn, Fm, Fa | fnmadd 1F200000
            FLOAT S D | Fn, Fm | fcmpe 1E202010
            FLOAT S D | Fn, #0.0 | fcmpe 1E202018
            FLOAT S D | Fn, Fm, $nzcv, $if | fccmpe 1E200410
            FLOAT S D | Wd, Fn | fcvtns 1E200000 fcvtnu 1E210000 fcvtas 1E240000 fcvtau 1E250000 fcvtps 1E280000 fcvtpu 1E290000 fcvtms 1E300000 fcvtmu 1E310000
            FLOAT S D | Xd, Fn | fcvtns 9E200000 fcvtnu 9E210000 fcvtas 9E240000 fcvtau 9E250000 fcvtps 9E280000 fcvtpu 9E290000 fcvtms 9E300000 fcvtmu 9E310000
            FLOAT S D | Fd, Fn | scvtf 5E21D800 ucvtf 7E21D800 fcvtzs 5EA1B800 fcvtzu 7EA1B800 frecpe 5EA1D800 frsqrte 7EA1D800
            FLOAT S D | Fd, Fn, Fm | fabd 7EA0D400 frecps 5E20FC00 frsqrts 5EA0FC00
            NONE D | Xd, Gn.d[1] | fmov 9EAE0000
            NONE D | Gd.d[1], Xn | fmov 9EAF0000
            NONE D | Dd, Dn, Dm | add 5EE08400 sub 7EE08400
            NONE D | Dd, Dn, $right | sshr 5F400400 ushr 7F400400
            NONE D | Dd, Dn, $left | shl 5F405400
            NONE D | Dd, Gn.2d | addp 5EF1B800 faddp 7E70D800
            NONE D | Sd, Gn.2s | faddp 7E30D800
            NONE D | Dd, $bytes | movi 2F00E400
            NONE V8B | Vd, $splat | movi 0F00E400
            NONE V4H | Vd, $splat | movi 0F008400 mvni 2F008400 orr 0F009400 bic 2F009400
            NONE V8H | Vd, $splat | mvni 6F008400 orr 4F009400 bic 6F009400
            NONE V2S | Vd, $splat | movi 0F000400 mvni 2F000400 orr 0F001400 bic 2F001400
            NONE V4S | Vd, $splat | mvni 6F000400 orr 4F001400 bic 6F001400
            NONE V4S | Sd, Vn | fmaxv 6E30F800 fminv 6EB0F800 fmaxnmv 6E30C800 fminnmv 6EB0C800
            NONE V2D | Xd, En$lane | umov 4E083C00
            NONE V4S | Wd, En$lane | mov 0E043C00
            ELEMENT V8B V4H V2S | Vd, Rn | dup 0E000C00
            ELEMENT V8B V4H V2S | Vd, En$lane | dup 0E000400
            ELEMENT V8B V4H | Wd, En$lane | smov 0E002C00
            ELEMENT V16B V8H V4S | Xd, En$lane | smov 0E002C00
            ELEMENT V16B V8H V4S V2D | Fd, En$lane | dup 1E000400
            ELEMENT V16B V8H V4S V2D | Ed$lane, Rn | ins 0E001C00
            ELEMENT V16B V8H V4S V2D | Ed$lane, En$source | ins 2E000400
            LANES V8B V16B | Vd, Vn | not 2E205800
            LANES V8B V16B V4H V8H V2S V4S V2D | Vd, Vn, #0 | cmgt 0E208800 cmeq 0E209800 cmlt 0E20A800 cmge 2E208800 cmle 2E209800
            FLOAT_LANES V2S V4S V2D | Vd, Vn, #0.0 | fcmgt 0EA0C800 fcmeq 0EA0D800 fcmlt 0EA0E800 fcmge 2EA0C800 fcmle 2EA0D800
            LANES V8B V16B V4H V8H V2S V4S | Vd, Vn, Vm | saba 0E207C00 uaba 2E207C00
            LANES V8B V16B V4H V8H V2S V4S | Vd, Un | xtn@ 0E212800 sqxtn@ 0E214800 uqxtn@ 2E214800 sqxtun@ 2E212800
            LANES V8B V16B V4H V8H V2S V4S | Vd, Un, Um | addhn@ 0E204000 subhn@ 0E206000 raddhn@ 2E204000 rsubhn@ 2E206000
            LANES V8B V16B V4H V8H V2S V4S | Ud, Vn, Vm | sabal@ 0E205000 uabal@ 2E205000 sabdl@ 0E207000 uabdl@ 2E207000
            LANES V16B V8H V4S | Ud, Vn | sadalp 0E206800 uadalp 2E206800
            LANES V4H V8H V2S V4S | Vd, Vn, Em$index | mul 0F008000 mla 2F000000 mls 2F004000 sqdmulh 0F00C000 sqrdmulh 0F00D000
            LANES V4H V8H V2S V4S | Ud, Vn, Em$index | smull@ 0F00A000 umull@ 2F00A000 smlal@ 0F002000 umlal@ 2F002000 smlsl@ 0F006000 umlsl@ 2F006000
            LANES V2S V4S V2D | Vd, Vn, Em$index | fmla 0F001000 fmls 0F005000 fmul 0F009000
            SHIFT V8B V16B V4H V8H V2S V4S | Ud, Vn | sxtl@ 0F00A400 uxtl@ 2F00A400
            SHIFT V8B V16B V4H V8H V2S V4S V2D | Vd, Vn, $right | srshr 0F002400 urshr 2F002400 srsra 0F003400 ursra 2F003400
            SHIFT V8B V16B V4H V8H V2S V4S V2D | Vd, Vn, $left | sqshl 0F007400 uqshl 2F007400 sqshlu 2F006400
            SHIFT V16B V8H V4S | Vd, Un, $right | shrn2 0F008400 rshrn2 0F008C00 sqshrn2 0F009400 sqrshrn2 0F009C00
             sqshrun2 2F008400 sqrshrun2 2F008C00 uqshrn2 2F009400 uqrshrn2 2F009C00
            NONE V16B | Vd, Vn | aese 4E284800 aesd 4E285800 aesmc 4E286800 aesimc 4E287800
            NONE V16B | Vd, Vn, Vm, Va | eor3 CE000000 bcax CE200000
            NONE V4S | Vd, Tn, Tm | sdot 4E809400 udot 6E809400
            NONE V4S | Qd, Sn, Vm | sha1c 5E000000 sha1p 5E001000 sha1m 5E002000
            NONE V4S | Qd, Qn, Vm | sha256h 5E004000 sha256h2 5E005000
            NONE V4S | Vd, Vn, Vm | sha1su0 5E003000 sha256su1 5E006000
            NONE V4S | Vd, Vn | sha1su1 5E281800 sha256su0 5E282800
            NONE V4S | Sd, Sn | sha1h 5E280800
            NONE V2D | Gd.1q, Gn.1d, Gm.1d | pmull 0EE0E000
            NONE V2D | Gd.1q, Vn, Vm | pmull2 4EE0E000""";

    private static final Map<String, List<AArch64Row>> ALL = new HashMap<>();

    static {
        AArch64Atomics.buildRows();
        Neon.buildRows();
        // Naming a row of a class builds them all.
        List.of(AArch64FloatPatterns.DIRECT, Access.LOAD, AArch64Instructions.RET)
                .forEach(Objects::requireNonNull);
        for (InstrDesc desc : Family.allRows()) {
            if (desc instanceof AArch64Row row
                    && row != Sequence.DESCRIPTOR_CALL
                    && row != AArch64Instructions.BR_TABLE) {
                put(row);
            }
        }
        for (String line : TABLE.replace("\n ", " ").split("\n", -1)) {
            String[] parts = line.split(" \\| ", -1);
            String[] sizes = parts[0].split(" ", -1);
            String[] names = parts[2].split(" ", -1);
            for (int i = 0; i < names.length; i += 2) {
                add(
                        names[i] + " " + parts[1],
                        Integer.parseUnsignedInt(names[i + 1], 16),
                        Size.Code.valueOf(sizes[0]),
                        Stream.of(sizes).skip(1).map(Size::valueOf).toList());
            }
        }
        addExtensions();
        addAtomics();
        addLists();
    }

    private AssemblerRows() {}

    static List<AArch64Row> of(String mnemonic) {
        return ALL.getOrDefault(mnemonic, List.of());
    }

    private static void put(AArch64Row row) {
        ALL.computeIfAbsent(row.mnemonic, key -> new ArrayList<>()).add(row);
    }

    private static void add(String template, int bits, Size.Code code, List<Size> sizes) {
        new Family(
                AssemblerRows::put,
                template,
                bits,
                code,
                sizes,
                template.contains("[An") ? new Trait[] {Trait.LOADS} : new Trait[0]);
    }

    /** The forms that extend a whole register. Beside {@code sp}, such an extension is written as a shift, or not at all. */
    private static void addExtensions() {
        Map.of(
                        "add Pd, ",
                        0x0B200000,
                        "sub Pd, ",
                        0x4B200000,
                        "adds Rd, ",
                        0x2B200000,
                        "subs Rd, ",
                        0x6B200000,
                        "cmn ",
                        0x2B20001F,
                        "cmp ",
                        0x6B20001F)
                .forEach((start, bits) -> {
                    for (String end : List.of("", ", lsl$stride", ", uxtx$stride", ", sxtx$stride")) {
                        add(
                                start + "Pn, Xm" + end,
                                bits | (end.contains("sx") ? 0xE000 : 0x6000),
                                Size.Code.WIDTH,
                                List.of(Size.D));
                    }
                    add(start + "Pn, Wm", bits | 0x4000, Size.Code.WIDTH, List.of(Size.S));
                });
    }

    private static void addAtomics() {
        List<String> updates = List.of("add", "clr", "eor", "set", "smax", "smin", "umax", "umin");
        for (int order = 0; order < 4; order++) {
            String suffix = List.of("", "l", "a", "al").get(order);
            int compared = (order & 1) << 15 | (order & 2) << 21;
            add(
                    "cas" + suffix + "? Rm, Rt, [An]",
                    0x08A07C00 | compared,
                    Size.Code.MEMORY,
                    AArch64Instructions.INTEGERS);
            add("casp" + suffix + "/w Wm, Wt, [An]", 0x08207C00 | compared, Size.Code.NONE, List.of(Size.S));
            add("casp" + suffix + "/x Xm, Xt, [An]", 0x48207C00 | compared, Size.Code.NONE, List.of(Size.D));
            add(
                    "swp" + suffix + "? Rm, Rd, [An]",
                    0x38208000 | order << 22,
                    Size.Code.MEMORY,
                    AArch64Instructions.INTEGERS);
            for (String update : updates) {
                int bits = 0x38200000 | order << 22 | updates.indexOf(update) << 12;
                add("ld" + update + suffix + "? Rm, Rd, [An]", bits, Size.Code.MEMORY, AArch64Instructions.INTEGERS);
                add(
                        "st" + update + suffix + "? Rm, [An]",
                        bits | 31,
                        Size.Code.MEMORY,
                        order < 2 ? AArch64Instructions.INTEGERS : List.of());
            }
        }
    }

    /** The loads and stores of whole vectors, of one lane, and to all lanes. */
    private static void addLists() {
        for (Size size : List.of(Size.values()).subList(Size.V8B.ordinal(), Size.values().length)) {
            for (int count = 1; count <= 4; count++) {
                String list = " {" + "V0, V1, V2, V3".substring(0, 4 * count - 2) + "}";
                int lanes = (count - 1 & 1) << 21 | (count - 1 & 2) << 12;
                int laneBytes = count * size.bits / 8;
                addList("ld" + count + "r" + list, 0x0D40C000 | lanes, Size.Code.LIST, size, laneBytes);
                for (String direction : List.of("st", "ld")) {
                    int load = direction.equals("ld") ? 1 << 22 : 0;
                    int consecutive = count == 1 ? 0x7000 : (4 - count) << 14 | 0x2000;
                    addList(
                            direction + "1" + list,
                            0x0C000000 | load | consecutive,
                            Size.Code.LIST,
                            size,
                            laneBytes * size.lanes);
                    if (count > 1) {
                        addList(
                                direction + count + list,
                                0x0C000000 | load | (4 - count) << 14,
                                Size.Code.LIST,
                                size,
                                laneBytes * size.lanes);
                    }
                    if (size.isFull()) {
                        addList(
                                direction + count + list.replace('V', 'E') + "$slot",
                                0x0D000000 | load | lanes,
                                Size.Code.NONE,
                                size,
                                laneBytes);
                    }
                }
            }
        }
    }

    private static void addList(String start, int bits, Size.Code code, Size size, int bytes) {
        int plain = bits | AArch64Row.FIRST_OF_LIST;
        add(start + ", [An]", plain, code, List.of(size));
        add(start + ", [An], #" + bytes, plain | 0x9F0000, code, List.of(size));
        add(start + ", [An], Xm", plain | 0x800000, code, List.of(size));
    }
}
