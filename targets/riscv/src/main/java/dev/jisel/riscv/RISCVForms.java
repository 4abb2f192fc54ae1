package dev.jisel.riscv;

import static dev.jisel.riscv.RISCVInstructions.OP;
import static dev.jisel.riscv.RISCVInstructions.OP_32;
import static dev.jisel.riscv.RISCVInstructions.OP_ATOMIC;
import static dev.jisel.riscv.RISCVInstructions.OP_FP;
import static dev.jisel.riscv.RISCVInstructions.bits;

import dev.jisel.mir.OperandInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

/** What the assembler knows at one register width: the rows of all extensions, the instructions that only assembly has, and shorthands. */
final class RISCVForms {
    /**
     * An instruction, with a letter for each operand.
     *
     * <pre>
     * d s t    a general register as rd, rs1, rs2    i u  12 signed bits; the upper 20    o q  an address to load from, to store to
     * D S T R  a float register, or as rs3           &lt; &gt;  a shift below 32, below 64      a    an address with no offset
     * m        a rounding mode that may be left out  c z  a control register; 5 bits      p f  what a fence follows, what follows it
     * </pre>
     */
    record Form(String operands, int bits) {}

    private static final Map<Integer, RISCVForms> BY_WIDTH = new ConcurrentHashMap<>();

    /** Each line has a mnemonic and what it stands for. */
    private static final String SHORTHANDS = """
            nop addi zero, zero, 0; move addi $1, $2, 0; sgt slt $1, $3, $2; sgtu sltu $1, $3, $2
            bgt blt $2, $1, $3; ble bge $2, $1, $3; bgtu bltu $2, $1, $3; bleu bgeu $2, $1, $3
            j jal zero, $1; jal jal ra, $1; jr jalr zero, $1; jr jalr zero, $1, $2; jalr jalr ra, $1; ret jalr zero, ra; jalr jalr ra, $1, $2
            fence fence iorw, iorw; scall ecall; sbreak ebreak; sfence.vma sfence.vma zero, zero; sfence.vma sfence.vma $1, zero
            csrr csrrs $1, $2, zero; csrw csrrw zero, $1, $2; csrs csrrs zero, $1, $2; csrc csrrc zero, $1, $2
            csrwi csrrwi zero, $1, $2; csrsi csrrsi zero, $1, $2; csrci csrrci zero, $1, $2
            rdcycle csrr $1, cycle; rdtime csrr $1, time; rdinstret csrr $1, instret
            rdcycleh csrr $1, cycleh; rdtimeh csrr $1, timeh; rdinstreth csrr $1, instreth
            frcsr csrr $1, fcsr; fscsr csrw fcsr, $1; fscsr csrrw $1, fcsr, $2; frflags csrr $1, fflags
            fsrm csrw frm, $1; fsrmi csrwi frm, $1; fsrmi csrrwi $1, frm, $2
            fsflags csrw fflags, $1; fsflags csrrw $1, fflags, $2; fsflagsi csrwi fflags, $1; fsflagsi csrrwi $1, fflags, $2
            fgt.h flt.h $1, $3, $2; fge.h fle.h $1, $3, $2; fgt.s flt.s $1, $3, $2; fge.s fle.s $1, $3, $2
            fgt.d flt.d $1, $3, $2; fge.d fle.d $1, $3, $2; fmv.x.s fmv.x.w $1, $2; fmv.s.x fmv.w.x $1, $2
            ntl.p1 add zero, zero, x2; ntl.pall add zero, zero, x3; ntl.s1 add zero, zero, x4; ntl.all add zero, zero, x5""";

    final RISCVInstructions rows;
    private final Map<String, List<Form>> forms = new HashMap<>();
    private final Map<String, List<String>> shorthands = new HashMap<>();

    private RISCVForms(int xlen) {
        RISCVSubtarget all = new RISCVSubtarget(
                xlen, true, true, 64, false, 64, true, Set.of("zba", "zbb", "zbs", "zicond", "zfh", "zfhmin"));
        rows = new RISCVInstructions(all, new RISCVRegisters(all));
        rows.all.forEach(this::add);
        addSystem();
        addArithmetic(xlen == 64);
        addAtomics(xlen == 64);
        // With a number as its last operand, each of these is the instruction that has an "i" in its name.
        for (String name :
                "add addw and or xor sll srl sra sllw srlw sraw slt sltu ror rorw bclr bext binv bset csrrw csrrs csrrc"
                        .split(" ", -1)) {
            List.copyOf(of(name.replaceFirst("(?<!csrr)[wu]$|$", "i$0")))
                    .forEach(form -> add(name, form.operands, form.bits));
        }
        RISCVAliases.ALL.forEach((name, meaning) -> shorthands.put(name, new ArrayList<>(List.of(meaning))));
        for (String line : SHORTHANDS.split("; |\n", -1)) {
            String[] parts = line.split(" ", 2);
            shorthands.computeIfAbsent(parts[0], key -> new ArrayList<>()).add(parts[1]);
        }
    }

    static RISCVForms at(int xlen) {
        return BY_WIDTH.computeIfAbsent(xlen, RISCVForms::new);
    }

    List<Form> of(String mnemonic) {
        return forms.getOrDefault(mnemonic, List.of());
    }

    List<String> meanings(String mnemonic) {
        return shorthands.getOrDefault(mnemonic, List.of());
    }

    private void add(String mnemonic, String operands, int bits) {
        forms.computeIfAbsent(mnemonic, key -> new ArrayList<>()).add(new Form(operands, bits));
    }

    /** The compiler's conversions to integers round toward zero, and those of assembly as the control register says. */
    private void add(RISCVRow row) {
        StringBuilder letters = new StringBuilder();
        for (int i = 0; i < row.operandCount(); i++) {
            OperandInfo operand = row.operand(i);
            boolean floating = operand.registerClass() != null
                    && RISCVRegisters.isFloat(
                            operand.registerClass().registers().get(0));
            letters.append((floating ? "DSTR" : "dstr").charAt(Math.min(i, 3)));
        }
        boolean rounds = row.mnemonic.matches("f(add|sub|mul|div|sqrt|madd|cvt)\\..*");
        switch (row.format) {
            case REGISTERS, SPELLED_OUT ->
                add(row.mnemonic, letters + (rounds ? "m" : ""), row.bits | (row.suffix.isEmpty() ? 0 : 0x7000));
            case IMMEDIATE -> {
                long most = Objects.requireNonNull(row.operand(2).range()).most();
                add(row.mnemonic, most == 31 ? "ds<" : most == 63 ? "ds>" : "dsi", row.bits);
            }
            case LOAD -> add(row.mnemonic, letters.charAt(0) + "o", row.bits);
            case STORE -> add(row.mnemonic, letters.charAt(0) == 'D' ? "Tq" : "tq", row.bits);
            case UPPER -> add(row.mnemonic, "du", row.bits);
            case FIXED -> add(row.mnemonic, "", row.bits);
            default -> {}
        }
    }

    /** Each name is followed by its bits. */
    private void addAll(String operands, String list) {
        String[] words = list.split(" ", -1);
        for (int i = 0; i < words.length; i += 2) {
            add(words[i], operands, Integer.parseUnsignedInt(words[i + 1], 16));
        }
    }

    private void addSystem() {
        addAll(
                "",
                "ecall 73 wfi 10500073 dret 7B200073 fence.i 100F fence.tso 8330000F pause 100000F wrs.nto D00073 wrs.sto 1D00073");
        addAll("pf", "fence F");
        addAll("st", "sfence.vma 12000073 sinval.vma 16000073 hfence.vvma 22000073 hfence.gvma 62000073");
        addAll("dcs", "csrrw 1073 csrrs 2073 csrrc 3073");
        addAll("dcz", "csrrwi 5073 csrrsi 6073 csrrci 7073");
        addAll("a", "cbo.inval 200F cbo.clean 10200F cbo.flush 20200F cbo.zero 40200F");
        addAll("q", "prefetch.i 6013 prefetch.r 106013 prefetch.w 306013");
        for (String operands : List.of("ds", "do", "dsi")) {
            addAll(operands, "jalr 67");
        }
        addAll("du", "auipc 17");
    }

    private void addArithmetic(boolean is64) {
        addAll("dst", "mulhsu 2002033 clmul A001033 clmulr A002033 clmulh A003033 xperm4 28002033 xperm8 28004033");
        addAll("ds", "brev8 68705013 sha256sum0 10001013 sha256sum1 10101013 sha256sig0 10201013 sha256sig1 10301013");
        add("pack", "dst", bits(OP, 4, 4));
        add("packh", "dst", bits(OP, 7, 4));
        if (is64) {
            add("packw", "dst", bits(OP_32, 4, 4));
        }
        for (int format = 0; format < 3; format++) {
            String suffix = "." + "sdh".charAt(format);
            add("fmsub" + suffix, "DSTRm", bits(0x47, 7, format));
            add("fnmsub" + suffix, "DSTRm", bits(0x4B, 7, format));
            add("fnmadd" + suffix, "DSTRm", bits(0x4F, 7, format));
            add("fmin" + suffix, "DST", bits(OP_FP, 0, 0x14 | format));
            add("fmax" + suffix, "DST", bits(OP_FP, 1, 0x14 | format));
            add("fclass" + suffix, "dS", bits(OP_FP, 1, 0x70 | format));
        }
    }

    private void addAtomics(boolean is64) {
        Map<String, Integer> operations = new HashMap<>(Map.of("lr", 2, "sc", 3, "amoswap", 1));
        List<String> updates = List.of("add", "xor", "or", "and", "min", "max", "minu", "maxu");
        updates.forEach(update -> operations.put("amo" + update, 4 * updates.indexOf(update)));
        operations.forEach((name, operation) -> {
            for (int size = 2; size <= (is64 ? 3 : 2); size++) {
                for (int order = 0; order < 4; order++) {
                    add(
                            name
                                    + (size == 2 ? ".w" : ".d")
                                    + List.of("", ".rl", ".aq", ".aqrl").get(order),
                            name.equals("lr") ? "da" : "dta",
                            bits(OP_ATOMIC, size, operation << 2 | order));
                }
            }
        });
    }
}
