package dev.jisel.x86;

import static dev.jisel.x86.X86Row.in;

import dev.jisel.mir.OperandInfo;
import dev.jisel.mir.RegisterClass;
import dev.jisel.x86.X86Operand.Named;
import dev.jisel.x86.X86Row.Field;
import dev.jisel.x86.X86Row.Role;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Pattern;

/**
 * The instructions that only handwritten assembly has. Besides the operands of {@link RowTable}, there are these:
 *
 * <pre>
 * %al  that register                        +32, +st  a register in the opcode       I16, J8  an immediate, a distance
 * P N  an MMX register in reg, or in r/m    seg cr dr  such a register in reg        b32      one register in both fields
 * </pre>
 */
final class AssemblerRows extends RowTable {
    private static final Pattern ROW = Pattern.compile("(\\S+) (\\w\\w)(\\S*)");

    /** The bytes of the prefixes. */
    static final Map<String, byte[]> PREFIXES = bytes(
            "lock F0 rep F3 repe F3 repz F3 repne F2 repnz F2 xacquire F2 xrelease F3 notrack 3E data16 66 addr32 67 rex64 48 es 26 cs 2E ss 36 ds 3E fs 64 gs 65");

    /** The bytes of the instructions that have no operands. */
    static final Map<String, byte[]> PLAIN = bytes("""
            nop 90 hlt F4 cmc F5 clc F8 stc F9 cli FA sti FB cld FC std FD sahf 9E lahf 9F xlatb D7 int1 F1 leave C9 leaveq C9
            cbtw 6698 cbw 6698 cwtl 98 cwde 98 cltq 4898 cdqe 4898 cwtd 6699 cwd 6699 cdq 99 cqo 4899
            pushf 9C pushfq 9C pushfw 669C popf 9D popfq 9D popfw 669D iret CF iretl CF iretd CF iretq 48CF lret CB lretl CB lretq 48CB
            movsb A4 movsw 66A5 movsl A5 movsq 48A5 cmpsb A6 cmpsw 66A7 cmpsl A7 cmpsq 48A7 stosb AA stosw 66AB stosl AB stosq 48AB
            lodsb AC lodsw 66AD lodsl AD lodsq 48AD scasb AE scasw 66AF scasl AF scasq 48AF insb 6C insw 666D insl 6D outsb 6E outsw 666F outsl 6F
            syscall 0F05 sysret 0F07 sysretl 0F07 sysretq 480F07 sysenter 0F34 sysexit 0F35 sysexitl 0F35 sysexitq 480F35 cpuid 0FA2
            clts 0F06 invd 0F08 wbinvd 0F09 ud2a 0F0B femms 0F0E wrmsr 0F30 rdmsr 0F32 rdpmc 0F33 rsm 0FAA swapgs 0F01F8 rdtscp 0F01F9
            xsetbv 0F01D1 xend 0F01D5 xtest 0F01D6 clac 0F01CA stac 0F01CB serialize 0F01E8 rdpkru 0F01EE wrpkru 0F01EF rdpru 0F01FD
            vmcall 0F01C1 vmlaunch 0F01C2 vmresume 0F01C3 vmxoff 0F01C4 vmfunc 0F01D4 vmmcall 0F01D9 encls 0F01CF enclu 0F01D7
            monitorx 0F01FA mwaitx 0F01FB clzero 0F01FC endbr64 F30F1EFA endbr32 F30F1EFB saveprevssp F30F01EA setssbsy F30F01E8
            wait 9B fwait 9B fnop D9D0 ftst D9E4 fxam D9E5 fld1 D9E8 fldl2t D9E9 fldl2e D9EA fldpi D9EB fldlg2 D9EC fldln2 D9ED
            f2xm1 D9F0 fyl2x D9F1 fptan D9F2 fpatan D9F3 fxtract D9F4 fprem1 D9F5 fdecstp D9F6 fincstp D9F7 fprem D9F8 fyl2xp1 D9F9
            fsincos D9FB frndint D9FC fscale D9FD fsin D9FE fcos D9FF fucompp DAE9 fcompp DED9 fnclex DBE2 fninit DBE3 fnstsw DFE0
            fxch D9C9 fcom D8D1 fcomp D8D9 fucom DDE1 fucomp DDE9 fcomi DBF1 fucomi DBE9 fcomip DFF1 fcompi DFF1 fucomip DFE9 fucompi DFE9
            faddp DEC1 fmulp DEC9 fsubp DEE1 fsubrp DEE9 fdivp DEF1 fdivrp DEF9""");

    private AssemblerRows(List<X86Row> home) {
        super(home);
    }

    static List<X86Row> build() {
        List<X86Row> rows = new ArrayList<>();
        AssemblerRows table = new AssemblerRows(rows);
        table.addSse();
        table.addAvx();
        VexForms.derive(List.copyOf(rows));
        table.addMmx();
        table.addIntegers();
        table.addSystem();
        table.addX87();
        return rows;
    }

    private static Map<String, byte[]> bytes(String list) {
        Map<String, byte[]> all = new HashMap<>();
        String[] words = list.split("\\s+", -1);
        for (int i = 0; i < words.length; i += 2) {
            all.put(words[i], HexFormat.of().parseHex(words[i + 1]));
        }
        return all;
    }

    static Field special(Role role, RegisterClass file) {
        return new Field(role, 0, OperandInfo.use(file));
    }

    @Override
    Field field(String word, boolean vex) {
        String digits = word.replaceAll("\\D", "");
        int bits = digits.isEmpty() ? 0 : Integer.parseInt(digits);
        if (word.startsWith("%")) {
            Named fixed = Objects.requireNonNull(Named.find(word.substring(1)));
            return new Field(
                    Role.IMPLIED,
                    fixed.bits(),
                    OperandInfo.use(X86Registers.GR64).in(fixed.register()));
        }
        return switch (word.substring(0, word.length() - digits.length())) {
            case "+" -> in(Role.IN_OPCODE, bits);
            case "b" -> in(Role.BOTH, bits);
            case "I" -> X86Row.immediate(Math.max(8, bits));
            case "J" -> new Field(Role.DESTINATION, bits, OperandInfo.of(OperandInfo.Kind.SYMBOL));
            case "+st" -> special(Role.IN_OPCODE, Named.STACK);
            case "P" -> special(Role.REG, Named.MMX);
            case "N" -> special(Role.RM, Named.MMX);
            case "seg" -> special(Role.REG, Named.SEGMENTS);
            case "cr" -> special(Role.REG, Named.CONTROL);
            case "dr" -> special(Role.REG, Named.DEBUG);
            default -> super.field(word, vex);
        };
    }

    /**
     * A line at some widths, with the opcodes of 32 bits. In it, {@code #} stands for the bits, {@code $} for an immediate of the
     * operation's width, and a mnemonic gets its suffix.
     */
    private void sized(int least, int most, String start, String operands, String list) {
        for (int width = least; width <= most; width *= 2) {
            int bits = width;
            add(
                    (bits != 16 ? "" : start.contains(" ") ? "66" : "66 ") + start,
                    operands.replace("#", String.valueOf(bits)).replace("$", "I" + Math.min(bits, 32)),
                    ROW.matcher(list)
                            .replaceAll(row -> row.group(1) + X86Instructions.suffix(bits) + " "
                                    + HexFormat.of().toHexDigits((byte)
                                            (Integer.parseInt(row.group(2), 16) - (bits == 8 ? 1 : 0)))
                                    + row.group(3) + (bits == 64 ? "w" : "")));
        }
    }

    private void addIntegers() {
        sized(8, 16, "", "E# S#", "mov 89");
        sized(8, 16, "", "S# M", "mov 8B");
        add("", "+8 I", "movb B0");
        add("66 ", "+16 I16", "movw B8");
        add("", "+64 I64", "movq B8w");
        sized(16, 16, "0F", "S# E8", "movzb B6 movsb BE");
        sized(64, 64, "0F", "S# E8", "movzb B6");
        sized(64, 64, "0F", "S# E16", "movzw B7");
        sized(16, 16, "", "S# M", "lea 8D");
        for (String accumulator : List.of("%ax +16", "+16 %ax", "%eax +32", "+32 %eax", "%rax +64", "+64 %rax")) {
            int bits = Integer.parseInt(accumulator.replaceAll("\\D", ""));
            sized(bits, bits, "", accumulator, "xchg 90");
        }
        sized(8, 64, "", "S# E#", "xchg 87");
        sized(8, 64, "", "M S#", "xchg 87");
        sized(8, 64, "", "S# M", "test 85");
        sized(8, 64, "0F", "E# S#", "xadd C1 cmpxchg B1");
        add("0F", "M", "cmpxchg8b C7/1 cmpxchg16b C7/1w");
        sized(8, 16, "", "E#", "mul F7/4 imul F7/5 div F7/6 idiv F7/7");
        sized(16, 16, "0F", "S# E#", "imul AF bsf BC bsr BD");
        sized(16, 16, "F3 0F", "S# E#", "popcnt B8 tzcnt BC lzcnt BD");
        sized(16, 16, "", "S# E# I", "imul 6B");
        sized(16, 16, "", "S# E# $", "imul 69");
        sized(16, 64, "", "b# I", "imul 6B");
        sized(16, 64, "", "b# $", "imul 69");
        sized(8, 64, "", "E#", "rol D1/0 ror D1/1 rcl D1/2 rcr D1/3 shl D1/4 sal D1/4 shr D1/5 sar D1/7");
        sized(8, 64, "", "E# I", "rcl C1/2 rcr C1/3 sal C1/4");
        sized(8, 64, "", "E# %cl", "rcl D3/2 rcr D3/3 sal D3/4");
        sized(16, 16, "0F", "E# S# I", "shld A4 shrd AC");
        sized(16, 16, "0F", "E# S# %cl", "shld A5 shrd AD");
        sized(16, 64, "0F", "E# S#", "bt A3 bts AB btr B3 btc BB shld A5 shrd AD");
        sized(16, 64, "0F", "E# I", "bt BA/4 bts BA/5 btr BA/6 btc BA/7");
        sized(16, 16, "0F38", "S# M", "movbe F0");
        sized(16, 16, "0F38", "M S#", "movbe F1");
        sized(32, 64, "0F", "M S#", "movnti C3");
        sized(32, 64, "0F38", "M S#", "movdiri F9");
        sized(32, 64, "66 0F38", "S# E#", "adcx F6");
        sized(32, 64, "F3 0F38", "S# E#", "adox F6");
        add("F2 0F38", "S64 E8", "crc32b F0w");
        sized(16, 64, "0F", "E#", "nop 1F");
        sized(16, 64, "0F", "S# E#", "ud1 B9");
        add("", "M", "pushq FF/6 popq 8F/0");
        add("66 ", "M", "pushw FF/6 popw 8F/0");
        add("66 ", "+16", "pushw 50 popw 58");
        add("", "I", "pushq 6A int CD");
        add("", "I32", "pushq 68");
        add("", "J8", "jmp EB loopne E0 loopnz E0 loope E1 loopz E1 loop E2 jrcxz E3");
        add("67 ", "J8", "jecxz E3");
        add("C7", "J32", "xbegin F8");
        add("C6", "I", "xabort F8");
        for (int condition = 0; condition < 16; condition++) {
            String name = X86Printer.CONDITIONS.get(condition);
            add("", "J8", "j" + name + " " + Integer.toHexString(0x70 + condition));
            add("66 0F", "S16 E16", "cmov" + name + " " + Integer.toHexString(0x40 + condition));
        }
    }

    private void addSystem() {
        for (String accumulator : List.of("%al", "%ax", "%eax")) {
            int bits = accumulator.equals("%al") ? 8 : accumulator.equals("%ax") ? 16 : 32;
            sized(bits, bits, "", accumulator + " I", "in E5");
            sized(bits, bits, "", accumulator + " %dx", "in ED");
            sized(bits, bits, "", "I " + accumulator, "out E7");
            sized(bits, bits, "", "%dx " + accumulator, "out EF");
        }
        sized(16, 64, "", "E# seg", "mov 8C");
        sized(32, 64, "", "seg E#", "mov 8E");
        add("", "M seg", "movw 8C");
        add("", "seg E16", "movw 8E");
        add("0F", "E64 cr", "movq 20");
        add("0F", "E64 dr", "movq 21");
        add("0F", "cr E64", "movq 22");
        add("0F", "dr E64", "movq 23");
        sized(16, 32, "0F", "S# E#", "lar 02 lsl 03");
        sized(16, 64, "0F", "E#", "sldt 00/0 str 00/1 smsw 01/4");
        add("0F", "E16", "lldtw 00/2 ltrw 00/3 verr 00/4 verw 00/5 lmsww 01/6");
        add("0F", "M", "sldtw 00/0 strw 00/1 smsww 01/4 sgdtq 01/0 sidtq 01/1 lgdtq 01/2 lidtq 01/3 invlpg 01/7");
        add(
                "0F",
                "M",
                "prefetchnta 18/0 prefetcht0 18/1 prefetcht1 18/2 prefetcht2 18/3 prefetch 0D/0 prefetchw 0D/1 cldemote 1C/0");
        add(
                "0F",
                "M",
                "fxsave AE/0 fxrstor AE/1 xsave AE/4 xrstor AE/5 xsaveopt AE/6 xrstors C7/3 xsavec C7/4 xsaves C7/5");
        add(
                "0F",
                "M",
                "fxsave64 AE/0w fxrstor64 AE/1w xsave64 AE/4w xrstor64 AE/5w xsaveopt64 AE/6w xrstors64 C7/3w xsavec64 C7/4w xsaves64 C7/5w");
        add("0F", "M", "fxsaveq AE/0w fxrstorq AE/1w vmptrld C7/6 vmptrst C7/7");
        add("66 0F", "M", "clwb AE/6 clflushopt AE/7 vmclear C7/6");
        add("66 0F38", "S64 M", "invept 80 invvpid 81 invpcid 82 movdir64b F8");
        sized(32, 64, "F3 0F", "D#", "rdfsbase AE/0 rdgsbase AE/1 wrfsbase AE/2 wrgsbase AE/3");
        add("F3 0F", "D64", "rdpid C7/7 rdsspq 1E/1w incsspq AE/5w umonitor AE/6");
        add("F3 0F", "D32", "rdsspd 1E/1 incsspd AE/5");
        add("66 0F", "D32", "tpause AE/6");
        add("F2 0F", "D32", "umwait AE/6");
    }

    /** The mnemonics are AT&amp;T's, which swap a subtraction or a division with its reverse unless the result goes to the top. */
    private void addX87() {
        String[] operations = {"add", "mul", "com", "comp", "sub", "subr", "div", "divr"};
        for (int i = 0; i < operations.length; i++) {
            String word = operations[i];
            add(
                    "",
                    "M",
                    "f?s D8/# f?l DC/# fi?s DE/# fi?l DA/#".replace("?", word).replace("#", String.valueOf(i)));
            String last = " " + Integer.toHexString(0xC0 + 8 * i);
            add("D8", "+st", "f" + word + last);
            if (!word.startsWith("com")) {
                add("D8", "%st +st", "f" + word + last);
                add("DC", "+st %st", "f" + word + last);
                add("DE", "+st %st", "f" + word + "p" + last);
                add("DE", "+st", "f" + word + "p" + last);
            }
        }
        add(
                "",
                "M",
                "fsts D9/2 fstl DD/2 filds DF/0 fildq DF/5 fists DF/2 fistl DB/2 fistps DF/3 fistpq DF/7 fbld DF/4 fbstp DF/6");
        add(
                "",
                "M",
                "fisttps DF/1 fisttpl DB/1 fisttpll DD/1 fisttpq DD/1 fldenv D9/4 fnstenv D9/6 frstor DD/4 fnsave DD/6 fnstsw DD/7");
        add("DF", "%ax", "fnstsw E0");
        add("D9", "+st", "fld C0 fxch C8");
        add("DD", "+st", "ffree C0 fst D0 fstp D8 fucom E0 fucomp E8");
        add("DF", "+st", "ffreep C0");
        add("DA", "%st +st", "fcmovb C0 fcmove C8 fcmovbe D0 fcmovu D8");
        add("DB", "%st +st", "fcmovnb C0 fcmovne C8 fcmovnbe D0 fcmovnu D8");
        for (String operands : List.of("+st", "%st +st")) {
            add("DB", operands, "fucomi E8 fcomi F0");
            add("DF", operands, "fucomip E8 fucompi E8 fcomip F0 fcompi F0");
        }
    }

    private void addSse() {
        add("0F", "V W", "movups 10");
        add("66 0F", "V W", "movupd 10 movapd 28 movdqa 6F");
        add("F3 0F", "V W", "movdqu 6F movsldup 12 movshdup 16");
        add("F2 0F", "V W", "movddup 12");
        add("0F", "W R", "movups 11 movaps 29");
        add("66 0F", "W R", "movupd 11 movapd 29 movdqa 7F");
        add("F3 0F", "W R", "movdqu 7F");
        add("F3 0F", "v w", "movq 7E rsqrtss 52 rcpss 53");
        add("66 0F", "w r", "movq D6");
        add("66 0F", "v E64", "movd 6Ew");
        add("66 0F", "E64 r", "movd 7Ew");
        add("F3 0F", "v h u", "movss 10");
        add("F2 0F", "v h u", "movsd 10");
        add("F3 0F", "vex u h r", "vmovss 11");
        add("F2 0F", "vex u h r", "vmovsd 11");
        add("0F", "v h u", "movhlps 12 movlhps 16");
        add("0F", "v h M", "movlps 12 movhps 16");
        add("66 0F", "v h M", "movlpd 12 movhpd 16");
        add("0F", "M r", "movlps 13 movhps 17");
        add("66 0F", "M r", "movlpd 13 movhpd 17");
        add("0F", "M R", "movntps 2B");
        add("66 0F", "M R", "movntpd 2B movntdq E7");
        add("66 0F38", "V M", "movntdqa 2A");
        add("0F", "V H W", "unpcklps 14 unpckhps 15");
        add("66 0F", "V H W", "unpcklpd 14 unpckhpd 15 andpd* 54 andnpd 55 orpd* 56 xorpd* 57");
        add("66 0F", "V H W I", "shufpd C6");
        add("0F", "r w", "comiss 2F");
        add("66 0F", "r w", "comisd 2F");
        add("66 0F", "G64 U", "pmovmskb D7 movmskpd 50");
        add("0F", "G64 U", "movmskps 50");
        add("66 0F38", "v h w", "pblendvb 10 blendvps 14 blendvpd 15");
        add("66 0F3A", "V H W I", "blendpd 0D");
        add("66 0F3A", "M r I", "pextrw 15");
        add("66 0F3A", "E32 r I", "extractps 17");
        add("0F38", "v h w", "sha256rnds2 CB");
    }

    private void addAvx() {
        add("0F", "vex M", "vldmxcsr AE/2 vstmxcsr AE/3");
        add("66 0F38", "vex V w", "vbroadcastss 18");
        add("66 0F38", "vex V256 w", "vbroadcastsd 19");
        add("66 0F38", "vex V256 M", "vbroadcastf128 1A vbroadcasti128 5A");
        add("66 0F3A", "vex V W I", "vpermilps 04 vpermilpd 05");
        add("66 0F3A", "vex V H W I", "vpblendd 02");
        add("66 0F3A", "vex V256 W256 I", "vpermpd 01w");
        add("66 0F3A", "vex V256 H256 W256 I", "vperm2i128 46");
        add("66 0F3A", "vex V256 H256 w I", "vinserti128 38");
        add("66 0F3A", "vex x R256 I", "vextracti128 39");
        String[] fused = {"maddsub", "msubadd", "madd", "madd", "msub", "msub", "nmadd", "nmadd", "nmsub", "nmsub"};
        for (int order = 0; order < 3; order++) {
            for (int i = 0; i < fused.length; i++) {
                boolean scalar = i > 2 && i % 2 == 1;
                String stem = "vf" + fused[i] + List.of("132", "213", "231").get(order) + (scalar ? "s" : "p");
                String opcode = Integer.toHexString(0x96 + 16 * order + i);
                add(
                        "66 0F38",
                        scalar ? "vex v h w" : "vex V H W",
                        stem + "s " + opcode + " " + stem + "d " + opcode + "w");
            }
        }
    }

    /** Those that {@link X86Forms} does not derive from SSE2. */
    private void addMmx() {
        add("0F", "P N", "movq 6F maskmovq F7");
        add("0F", "N P", "movq 7F");
        add("0F", "P E32", "movd 6E");
        add("0F", "E32 P", "movd 7E");
        add("0F", "P E64", "movq 6Ew");
        add("0F", "E64 P", "movq 7Ew");
        add("0F", "M P", "movntq E7");
        add("0F", "P N I", "pshufw 70");
        add("F3 0F", "v N", "movq2dq D6");
        add("F2 0F", "P u", "movdq2q D6");
        add("0F", "v N", "cvtpi2ps 2A");
        add("66 0F", "v N", "cvtpi2pd 2A");
        add("0F", "P w", "cvttps2pi 2C cvtps2pi 2D");
        add("66 0F", "P w", "cvttpd2pi 2C cvtpd2pi 2D");
    }
}
