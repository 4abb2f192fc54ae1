package dev.jisel.aarch64;

import static dev.jisel.aarch64.Size.V16B;
import static dev.jisel.aarch64.Size.V2D;
import static dev.jisel.aarch64.Size.V2S;
import static dev.jisel.aarch64.Size.V4H;
import static dev.jisel.aarch64.Size.V4S;
import static dev.jisel.aarch64.Size.V8B;
import static dev.jisel.aarch64.Size.V8H;

import dev.jisel.aarch64.Size.Code;
import dev.jisel.mir.InstrDesc.Trait;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The vector instructions, in the notation of {@link Family}. They lie in groups, with a name for each value of an opcode field. */
final class Neon {
    private static final List<Size> ALL = List.of(V8B, V16B, V4H, V8H, V2S, V4S, V2D);
    private static final List<Size> NARROW = ALL.subList(0, 6);
    private static final List<Size> BYTES = ALL.subList(0, 2);
    private static final List<Size> FLOATS = ALL.subList(4, 7);
    private static final List<Size> FULL = List.of(V16B, V8H, V4S, V2D);
    private static final List<Size> HALVES = List.of(V8B, V4H, V2S);
    private static final Map<String, Family> BY_NAME = new HashMap<>();

    static final AArch64Row MOVI_BYTES = one("movi/bytes Vd, $bytes", 0x6F00E400, V2D);
    static final AArch64Row MOVI_B = one("movi/b Vd, $splat", 0x4F00E400, V16B);
    static final AArch64Row MOVI_H = one("movi/h Vd, $splat", 0x4F008400, V8H);
    static final AArch64Row MOVI_S = one("movi/s Vd, $splat", 0x4F000400, V4S);
    static final Family DUP = add("dup Vd, Rn", 0x0E000C00, Code.ELEMENT, FULL);
    static final Family DUP_LANE = add("dup/lane Vd, En$lane", 0x0E000400, Code.ELEMENT, FULL);
    static final Family INSERT = add("mov/in Ex$lane, Rn", 0x0E001C00, Code.ELEMENT, FULL);
    static final Family INSERT_LANE = add("mov/lane Ex$lane, En$source", 0x2E000400, Code.ELEMENT, FULL);
    static final Family EXTRACT = add("umov Wd, En$lane", 0x0E003C00 - (1 << 30), Code.ELEMENT, FULL.subList(0, 3));
    static final AArch64Row EXTRACT_LONG = one("mov/out Xd, En$lane", 0x4E083C00, V2D);
    static final Family EXTRACT_FLOAT = add("mov/float Fd, En$lane", 0x1E000400, Code.ELEMENT, FULL);
    static final Family EXT = add("ext Vd, Vn, Vm, $skip", 0x2E000000, Code.LANES, BYTES);

    static {
        String three = "Vd, Vn, Vm";
        String two = "Vd, Vn";
        group(
                three,
                0x0E200400,
                11,
                Code.LANES,
                ALL,
                "shadd< sqadd srhadd< - shsub< sqsub cmgt cmge sshl sqshl srshl sqrshl smax< smin< sabd< - add cmtst mla<+ mul< smaxp< sminp< - addp");
        group(
                three,
                0x2E200400,
                11,
                Code.LANES,
                ALL,
                "uhadd< uqadd urhadd< - uhsub< uqsub cmhi cmhs ushl uqshl urshl uqrshl umax< umin< uabd< - sub cmeq mls<+ - umaxp< uminp<");
        group(three, 0x0E20B400, 29, Code.LANES, ALL.subList(2, 6), "sqdmulh sqrdmulh");
        group(three, 0x2E209C00, 0, Code.LANES, BYTES, "pmul");
        group(three, 0x0E201C00, 22, Code.LANES, BYTES, "and bic orr orn");
        group(three, 0x2E201C00, 22, Code.LANES, BYTES, "eor bsl+ bit+ bif+");
        group(three, 0x0E000800, 12, Code.LANES, ALL, "- uzp1 trn1 zip1 - uzp2 trn2 zip2");
        group(three, 0x0E20C400, 11, Code.FLOAT_LANES, FLOATS, "fmaxnm fmla+ fadd fmulx fcmeq - fmax frecps");
        group(three, 0x0EA0C400, 11, Code.FLOAT_LANES, FLOATS, "fminnm fmls+ fsub - - - fmin frsqrts");
        group(three, 0x2E20C400, 11, Code.FLOAT_LANES, FLOATS, "fmaxnmp - faddp fmul fcmge facge fmaxp fdiv");
        group(three, 0x2EA0C400, 11, Code.FLOAT_LANES, FLOATS, "fminnmp - fabd - fcmgt facgt fminp");

        group(two, 0x0E200800, 12, Code.LANES, ALL, "rev64< - - suqadd+ cls< - - sqabs - - - abs");
        group(two, 0x2E200800, 12, Code.LANES, ALL, "- - - usqadd+ clz< - - sqneg - - - neg");
        group(two, 0x2E200800, 0, Code.LANES, ALL.subList(0, 4), "rev32");
        group(two, 0x0E201800, 14, Code.LANES, BYTES, "rev16 cnt");
        group(two, 0x2E205800, 22, Code.LANES, BYTES, "mvn rbit");
        group(two, 0x0E218800, 12, Code.FLOAT_LANES, FLOATS, "frintn frintm fcvtns fcvtms fcvtas scvtf");
        group(two, 0x2E218800, 12, Code.FLOAT_LANES, FLOATS, "frinta frintx fcvtnu fcvtmu fcvtau ucvtf");
        group(two, 0x0EA18800, 12, Code.FLOAT_LANES, FLOATS, "frintp frintz fcvtps fcvtzs - frecpe");
        group(two, 0x2EA18800, 12, Code.FLOAT_LANES, FLOATS, "- frinti fcvtpu fcvtzu - frsqrte - fsqrt");
        group(two, 0x0EA1C800, 29, Code.FLOAT_LANES, FLOATS.subList(0, 2), "urecpe ursqrte");
        group(two, 0x0EA0F800, 29, Code.FLOAT_LANES, FLOATS, "fabs fneg");

        group("Ud, Vn, Vm", 0x0E200000, 13, Code.LANES, NARROW, "saddl@ ssubl@ - - smlal@+ smlsl@+ smull@");
        group("Ud, Vn, Vm", 0x2E200000, 13, Code.LANES, NARROW, "uaddl@ usubl@ - - umlal@+ umlsl@+ umull@");
        group("Ud, Vn, Vm", 0x0E20D000, 0, Code.LANES, ALL.subList(2, 6), "sqdmull@");
        group("Ud, Vn, Vm", 0x0E20E000, 0, Code.LANES, BYTES, "pmull@");
        group("Ud, Un, Vm", 0x0E201000, 13, Code.LANES, NARROW, "saddw@ ssubw@");
        group("Ud, Un, Vm", 0x2E201000, 13, Code.LANES, NARROW, "uaddw@ usubw@");
        group("Vd, Un, Um", 0x2E204000, 13, Code.LANES, HALVES, "raddhn rsubhn");
        group("Ud, Vn", 0x0E202800, 29, Code.LANES, FULL.subList(0, 3), "saddlp uaddlp");
        group("Ud, Vn", 0x0E617800, 0, Code.FLOAT_LANES, ALL.subList(4, 6), "fcvtl@");
        group("Vd, Un", 0x0E616800, 0, Code.FLOAT_LANES, List.of(V2S), "fcvtn");
        group("Vd, Un", 0x0E214800, 29, Code.LANES, HALVES, "sqxtn uqxtn");
        group("Vd, Un", 0x2E212800, 0, Code.LANES, HALVES, "sqxtun");

        List<Size> across = List.of(V8B, V16B, V4H, V8H, V4S);
        group("Ld, Vn", 0x0E303800, 29, Code.LANES, across, "saddlv uaddlv");
        group("Fd, Vn", 0x0E30A800, 16, Code.LANES, across, "smaxv sminv");
        group("Fd, Vn", 0x2E30A800, 16, Code.LANES, across, "umaxv uminv");
        group("Fd, Vn", 0x0E31B800, 0, Code.LANES, across, "addv");

        group("Vd, Vn, $right", 0x0F000400, 12, Code.SHIFT, ALL, "sshr ssra+");
        group("Vd, Vn, $right", 0x2F000400, 12, Code.SHIFT, ALL, "ushr usra+ - - sri+");
        group("Vd, Vn, $right", 0x0F00E400, 29, Code.SHIFT, FLOATS, "scvtf/fixed ucvtf/fixed");
        group("Vd, Vn, $right", 0x0F00FC00, 29, Code.SHIFT, FLOATS, "fcvtzs/fixed fcvtzu/fixed");
        group("Vd, Vn, $left", 0x0F005400, 29, Code.SHIFT, ALL, "shl sli+");
        group("Ud, Vn, $left", 0x0F00A400, 29, Code.SHIFT, NARROW, "sshll@ ushll@");
        group("Vd, Un, $right", 0x0F008400, 11, Code.SHIFT, HALVES, "shrn rshrn sqshrn sqrshrn");
        group("Vd, Un, $right", 0x2F008400, 11, Code.SHIFT, HALVES, "sqshrun sqrshrun uqshrn uqrshrn");

        add("tbl/1 Vd, {Tn}, Vm", 0x0E000000, Code.LANES, BYTES);
        add("tbx/1 Vx, {Tn}, Vm", 0x0E001000, Code.LANES, BYTES);
        for (int count = 2; count <= 4; count++) {
            String list = "{" + "V0, V1, V2, V3".substring(0, 4 * count - 2) + "}";
            int table = 0x0E000000 | (count - 1) << 13 | AArch64Row.FIRST_OF_LIST << 5;
            add("tbl/" + count + " Vd, " + list.replace('V', 'T') + ", Vm", table, Code.LANES, BYTES);
            add("tbx/" + count + " Vx, " + list.replace('V', 'T') + ", Vm", table | 1 << 12, Code.LANES, BYTES);
            for (String direction : List.of("st", "ld")) {
                int bits = (direction.equals("ld") ? 0x0C400000 : 0x0C000000)
                        | (4 - count) << 14
                        | AArch64Row.FIRST_OF_LIST;
                add(direction + count + " " + list + ", [An]", bits, Code.LIST, ALL, Trait.SIDE_EFFECTS);
                add(
                        direction + "1/x" + count + " " + list + ", [An]",
                        bits | 1 << 13,
                        Code.LIST,
                        ALL,
                        Trait.SIDE_EFFECTS);
            }
        }
    }

    private Neon() {}

    /** Calling any method of the class does that. */
    static void buildRows() {}

    /** The family with this mnemonic, and what follows its slash. */
    static Family get(String name) {
        return Objects.requireNonNull(find(name), name);
    }

    static @Nullable Family find(String name) {
        return BY_NAME.get(name);
    }

    /** A {@code -} is a gap. After a name, {@code <} says that it has no lanes of 64 bits, and {@code +} that it reads its result. */
    private static void group(String operands, int bits, int lowestBit, Code code, List<Size> sizes, String names) {
        int opcode = 0;
        for (String name : names.split(" ", -1)) {
            if (!name.equals("-")) {
                String mnemonic = name.replace("<", "").replace("+", "");
                String text = name.endsWith("+") ? operands.charAt(0) + "x" + operands.substring(2) : operands;
                BY_NAME.put(
                        mnemonic.replace("@", ""),
                        new Family(
                                mnemonic + " " + text,
                                bits | opcode << lowestBit,
                                code,
                                name.contains("<") ? NARROW : sizes));
            }
            opcode++;
        }
    }

    private static Family add(String template, int bits, Code code, List<Size> sizes, Trait... traits) {
        Family family = new Family(template, bits, code, sizes, traits);
        BY_NAME.put(template.substring(0, template.indexOf(' ')).replace("/", ""), family);
        return family;
    }

    private static AArch64Row one(String template, int bits, Size size) {
        return new Family(template, bits, Code.NONE, List.of(size)).at(size);
    }
}
