package dev.jisel.riscv;

import static dev.jisel.mir.InstrDesc.Trait.*;

import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.LLT;
import dev.jisel.mir.OperandInfo;
import dev.jisel.mir.OperandInfo.Kind;
import dev.jisel.riscv.RISCVRow.Format;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

/** The instructions of one configuration. They are looked up by their mnemonics while the tables are built. */
final class RISCVInstructions {
    static final int OP_LOAD = 0x03;
    static final int OP_LOAD_FP = 0x07;
    static final int OP_IMM = 0x13;
    static final int OP_AUIPC = 0x17;
    static final int OP_IMM_32 = 0x1B;
    static final int OP_STORE = 0x23;
    static final int OP_STORE_FP = 0x27;
    static final int OP_ATOMIC = 0x2F;
    static final int OP = 0x33;
    static final int OP_LUI = 0x37;
    static final int OP_32 = 0x3B;
    static final int OP_MADD = 0x43;
    static final int OP_FP = 0x53;
    static final int OP_BRANCH = 0x63;
    static final int OP_JALR = 0x67;
    static final int OP_JAL = 0x6F;

    private static final int ALTERNATE = 0x20;
    private static final int TOWARD_ZERO = 1;
    private static final int DYNAMIC = 7;
    private static final OperandInfo IMM = OperandInfo.of(Kind.IMMEDIATE).signed(12);
    private static final OperandInfo SYMBOL = OperandInfo.of(Kind.SYMBOL);
    private static final OperandInfo BLOCK = OperandInfo.of(Kind.BLOCK);

    final List<RISCVRow> all = new ArrayList<>();
    private final Map<String, RISCVRow> byName = new HashMap<>();
    private final OperandInfo rd;
    private final OperandInfo rs;
    private final OperandInfo base;
    private final OperandInfo fd;
    private final OperandInfo fs;

    RISCVInstructions(RISCVSubtarget subtarget, RISCVRegisters registers) {
        rd = OperandInfo.def(registers.gpr);
        rs = OperandInfo.use(registers.gpr);
        base = OperandInfo.of(Kind.ADDRESS, registers.gpr);
        fd = OperandInfo.def(registers.fpr);
        fs = OperandInfo.use(registers.fpr);
        arithmetic("", OP, OP_IMM, subtarget);
        if (subtarget.is64()) {
            arithmetic("w", OP_32, OP_IMM_32, subtarget);
        }
        logic(subtarget);
        memory(subtarget);
        control();
        atomics(subtarget);
        for (LLT type : subtarget.floats()) {
            floatMoves(type, subtarget);
        }
        for (LLT type : subtarget.computedFloats()) {
            floats(precision(type), format(type), subtarget);
        }
        if (subtarget.has("zba")) {
            addressGeneration(subtarget);
        }
        if (subtarget.has("zbb")) {
            basicBits(subtarget);
        }
        if (subtarget.has("zbs")) {
            singleBits(subtarget.xlen());
        }
        if (subtarget.has("zicond")) {
            // binutils 2.40 does not know these by name.
            add("czero.eqz", "czero.eqz", Format.SPELLED_OUT, bits(OP, 5, 0x07), Set.of(), rd, rs, rs);
            add("czero.nez", "czero.nez", Format.SPELLED_OUT, bits(OP, 7, 0x07), Set.of(), rd, rs, rs);
        }
    }

    RISCVRow get(String name) {
        return Objects.requireNonNull(byName.get(name), name);
    }

    /** The load of this many bytes into a register of either file, sign-extending an integer. */
    RISCVRow load(boolean floating, int bytes) {
        return get((floating ? "fl" : "l") + width(bytes));
    }

    RISCVRow store(boolean floating, int bytes) {
        return get((floating ? "fs" : "s") + width(bytes));
    }

    static char width(int bytes) {
        return "bhwd".charAt(Integer.numberOfTrailingZeros(bytes));
    }

    /** The letter of a float type in a mnemonic. */
    static String precision(LLT type) {
        return type == LLT.F32 ? "s" : type == LLT.F64 ? "d" : "h";
    }

    private static int format(LLT type) {
        return "sdh".indexOf(precision(type));
    }

    private void add(String name, String text, Format format, int bits, Set<Trait> traits, OperandInfo... operands) {
        RISCVRow row =
                new RISCVRow(name.toUpperCase(Locale.ROOT).replace('.', '_'), text, format, bits, traits, operands);
        all.add(row);
        byName.put(name, row);
    }

    static int bits(int opcode, int funct3, int funct7) {
        return funct7 << 25 | funct3 << 12 | opcode;
    }

    private void registers(String text, int bits, OperandInfo... operands) {
        add(text.split(",", 2)[0], text, Format.REGISTERS, bits, Set.of(), operands);
    }

    private void rType(String name, int opcode, int funct3, int funct7) {
        registers(name, bits(opcode, funct3, funct7), rd, rs, rs);
    }

    private void iType(String name, int opcode, int funct3, int funct7) {
        add(name, name, Format.IMMEDIATE, bits(opcode, funct3, funct7), Set.of(), rd, base, IMM);
    }

    /** The place of a second source holds more of the opcode. */
    private void unary(String name, int opcode, int funct3, int funct12) {
        registers(name, bits(opcode, funct3, 0) | funct12 << 20, rd, rs);
    }

    private void shift(String name, int width, int opcode, int funct3, int funct7) {
        add(name, name, Format.IMMEDIATE, bits(opcode, funct3, funct7), Set.of(), rd, rs, IMM.within(0, width - 1));
    }

    private void arithmetic(String w, int op, int opImm, RISCVSubtarget subtarget) {
        int width = w.isEmpty() ? subtarget.xlen() : Integer.SIZE;
        rType("add" + w, op, 0, 0);
        rType("sub" + w, op, 0, ALTERNATE);
        rType("sll" + w, op, 1, 0);
        rType("srl" + w, op, 5, 0);
        rType("sra" + w, op, 5, ALTERNATE);
        iType("addi" + w, opImm, 0, 0);
        shift("slli" + w, width, opImm, 1, 0);
        shift("srli" + w, width, opImm, 5, 0);
        shift("srai" + w, width, opImm, 5, ALTERNATE);
        if (subtarget.multiply()) {
            rType("mul" + w, op, 0, 1);
            rType("div" + w, op, 4, 1);
            rType("divu" + w, op, 5, 1);
            rType("rem" + w, op, 6, 1);
            rType("remu" + w, op, 7, 1);
        }
    }

    private void logic(RISCVSubtarget subtarget) {
        rType("slt", OP, 2, 0);
        rType("sltu", OP, 3, 0);
        rType("xor", OP, 4, 0);
        rType("or", OP, 6, 0);
        rType("and", OP, 7, 0);
        iType("slti", OP_IMM, 2, 0);
        iType("sltiu", OP_IMM, 3, 0);
        iType("xori", OP_IMM, 4, 0);
        iType("ori", OP_IMM, 6, 0);
        iType("andi", OP_IMM, 7, 0);
        if (subtarget.multiply()) {
            rType("mulh", OP, 1, 1);
            rType("mulhu", OP, 3, 1);
        }
        add("lui", "lui", Format.UPPER, OP_LUI, Set.of(), rd, IMM.within(0, 0xFFFFF));
        add("li", "li", Format.CONSTANT, 0, Set.of(REMATERIALIZABLE), rd, IMM.signed(subtarget.xlen()));
        add("addi.frame", "addi", Format.IMMEDIATE, OP_IMM, Set.of(REMATERIALIZABLE), rd, base, IMM);
    }

    private void addressGeneration(RISCVSubtarget subtarget) {
        for (int shift = 1; shift <= 3; shift++) {
            rType("sh" + shift + "add", OP, 2 * shift, 0x10);
            if (subtarget.is64()) {
                rType("sh" + shift + "add.uw", OP_32, 2 * shift, 0x10);
            }
        }
        if (subtarget.is64()) {
            rType("add.uw", OP_32, 0, 0x04);
            shift("slli.uw", Long.SIZE, OP_IMM_32, 1, 0x04);
        }
    }

    private void basicBits(RISCVSubtarget subtarget) {
        rType("andn", OP, 7, ALTERNATE);
        rType("orn", OP, 6, ALTERNATE);
        rType("xnor", OP, 4, ALTERNATE);
        rType("min", OP, 4, 0x05);
        rType("minu", OP, 5, 0x05);
        rType("max", OP, 6, 0x05);
        rType("maxu", OP, 7, 0x05);
        unary("sext.b", OP_IMM, 1, 0x604);
        unary("sext.h", OP_IMM, 1, 0x605);
        unary("zext.h", subtarget.is64() ? OP_32 : OP, 4, 0x080);
        unary("orc.b", OP_IMM, 5, 0x287);
        unary("rev8", OP_IMM, 5, subtarget.is64() ? 0x6B8 : 0x698);
        countsAndRotations("", OP, OP_IMM, subtarget.xlen());
        if (subtarget.is64()) {
            countsAndRotations("w", OP_32, OP_IMM_32, Integer.SIZE);
        }
    }

    private void countsAndRotations(String w, int op, int opImm, int width) {
        unary("clz" + w, opImm, 1, 0x600);
        unary("ctz" + w, opImm, 1, 0x601);
        unary("cpop" + w, opImm, 1, 0x602);
        rType("rol" + w, op, 1, 0x30);
        rType("ror" + w, op, 5, 0x30);
        shift("rori" + w, width, opImm, 5, 0x30);
    }

    private void singleBits(int xlen) {
        rType("bclr", OP, 1, 0x24);
        rType("bext", OP, 5, 0x24);
        rType("binv", OP, 1, 0x34);
        rType("bset", OP, 1, 0x14);
        shift("bclri", xlen, OP_IMM, 1, 0x24);
        shift("bexti", xlen, OP_IMM, 5, 0x24);
        shift("binvi", xlen, OP_IMM, 1, 0x34);
        shift("bseti", xlen, OP_IMM, 1, 0x14);
    }

    private void memory(RISCVSubtarget subtarget) {
        int word = subtarget.xlen() / 8;
        for (int bytes = 1; bytes <= 8; bytes *= 2) {
            int size = Integer.numberOfTrailingZeros(bytes);
            char letter = width(bytes);
            if (bytes <= word) {
                add("l" + letter, "l" + letter, Format.LOAD, bits(OP_LOAD, size, 0), Set.of(LOADS), rd, base, IMM);
                add("s" + letter, "s" + letter, Format.STORE, bits(OP_STORE, size, 0), Set.of(STORES), rs, base, IMM);
            }
            if (bytes < word) {
                add(
                        "l" + letter + "u",
                        "l" + letter + "u",
                        Format.LOAD,
                        bits(OP_LOAD, 4 + size, 0),
                        Set.of(LOADS),
                        rd,
                        base,
                        IMM);
            }
        }
        add("lla", "addi", Format.ADDRESS, OP_IMM, Set.of(REMATERIALIZABLE), rd, SYMBOL);
        add(
                "load.pool",
                "l" + width(word),
                Format.ADDRESS,
                load(false, word).bits,
                Set.of(REMATERIALIZABLE),
                rd,
                SYMBOL);
        add(
                "lga",
                "l" + width(word),
                Format.ADDRESS_FROM_TABLE,
                load(false, word).bits,
                Set.of(REMATERIALIZABLE),
                rd,
                SYMBOL);
    }

    private void atomics(RISCVSubtarget subtarget) {
        Set<Trait> effects = Set.of(SIDE_EFFECTS);
        add("fence.acquire", "fence\tr, rw", Format.FIXED, 0x0230000F, effects);
        add("fence.release", "fence\trw, w", Format.FIXED, 0x0310000F, effects);
        add("fence", "fence\trw, rw", Format.FIXED, 0x0330000F, effects);
        add("pause", ".insn\t0x0100000f", Format.FIXED, 0x0100000F, effects);
        add("frrm", "frrm", Format.REGISTERS, 0x00202073, effects, rd);
        add("fsrm", "fsrm", Format.REGISTERS, 0x00201073, effects, rd, rs);
        for (LLT type : subtarget.atomics() ? subtarget.integers() : List.<LLT>of()) {
            String w = "." + width(type.bytes());
            int ordered = bits(OP_ATOMIC, type == LLT.S32 ? 2 : 3, 3);
            add("cmpxchg" + w, w, Format.EXCHANGE_LOOP, ordered | 2 << 27, effects, rd.early(), rs, rs, rs);
            for (Map.Entry<String, Integer> update : List.of(
                    Map.entry("amoadd", 0),
                    Map.entry("amoswap", 1),
                    Map.entry("amoxor", 4),
                    Map.entry("amoor", 8),
                    Map.entry("amoand", 12))) {
                add(
                        update.getKey() + w,
                        update.getKey() + w + ".aqrl",
                        Format.ATOMIC,
                        ordered | update.getValue() << 27,
                        effects,
                        rd,
                        rs,
                        rs);
            }
        }
    }

    private void control() {
        Set<Trait> jump = Set.of(TERMINATOR, BARRIER);
        Set<Trait> leave = Set.of(TERMINATOR, BARRIER, RETURN, VARIADIC_USES);
        Set<Trait> call = Set.of(CALL, SIDE_EFFECTS, VARIADIC_DEFS, VARIADIC_USES);
        int link = RISCVRegisters.RA.encoding() << 7;
        for (int funct3 : new int[] {0, 1, 4, 5, 6, 7}) {
            add(
                    branchName(funct3),
                    branchName(funct3),
                    Format.BRANCH,
                    bits(OP_BRANCH, funct3, 0),
                    Set.of(TERMINATOR),
                    rs,
                    rs,
                    BLOCK);
            add(
                    branchName(funct3) + ".mv",
                    branchName(funct3),
                    Format.SKIP_MOVE,
                    bits(OP_BRANCH, funct3, 0),
                    Set.of(),
                    rd,
                    rs.tied(0),
                    rs,
                    rs,
                    rs);
            add(
                    branchName(funct3) + ".fmv",
                    branchName(funct3),
                    Format.SKIP_MOVE,
                    bits(OP_BRANCH, funct3, 0),
                    Set.of(),
                    fd,
                    fs.tied(0),
                    fs,
                    rs,
                    rs);
        }
        add("j", "j", Format.JUMP, OP_JAL, jump, BLOCK);
        add("jr", "jr", Format.INDIRECT, OP_JALR, jump, rs);
        add("jr.table", "jr", Format.INDIRECT, OP_JALR, jump, rs, OperandInfo.of(Kind.JUMP_TABLE));
        add("call", "call", Format.CALL, OP_JALR | link, call, SYMBOL);
        add("call.indirect", "jalr", Format.INDIRECT, OP_JALR | link, call, rs);
        add("tail", "tail", Format.CALL, OP_JALR, leave, SYMBOL);
        add("tail.indirect", "jr", Format.INDIRECT, OP_JALR, leave, rs.in(RISCVRegisters.T1));
        add("ret", "ret", Format.FIXED, OP_JALR | RISCVRegisters.RA.encoding() << 15, leave);
        add("mret", "mret", Format.FIXED, 0x30200073, leave);
        add("sret", "sret", Format.FIXED, 0x10200073, leave);
        add("unimp", "unimp", Format.FIXED, 0xC0001073, Set.of(SIDE_EFFECTS));
        add("ebreak", "ebreak", Format.FIXED, 0x00100073, Set.of(SIDE_EFFECTS));
    }

    /** Bit 0 of the field inverts the condition. */
    static String branchName(int funct3) {
        return switch (funct3) {
            case 0 -> "beq";
            case 1 -> "bne";
            case 4 -> "blt";
            case 5 -> "bge";
            case 6 -> "bltu";
            default -> "bgeu";
        };
    }

    private void floats(String p, int format, RISCVSubtarget subtarget) {
        registers("fadd." + p, bits(OP_FP, DYNAMIC, format), fd, fs, fs);
        registers("fsub." + p, bits(OP_FP, DYNAMIC, 0x04 | format), fd, fs, fs);
        registers("fmul." + p, bits(OP_FP, DYNAMIC, 0x08 | format), fd, fs, fs);
        registers("fdiv." + p, bits(OP_FP, DYNAMIC, 0x0C | format), fd, fs, fs);
        registers("fsqrt." + p, bits(OP_FP, DYNAMIC, 0x2C | format), fd, fs);
        registers("fmadd." + p, bits(OP_MADD, DYNAMIC, format), fd, fs, fs, fs);
        registers("fsgnj." + p, bits(OP_FP, 0, 0x10 | format), fd, fs, fs);
        registers("fsgnjn." + p, bits(OP_FP, 1, 0x10 | format), fd, fs, fs);
        registers("fsgnjx." + p, bits(OP_FP, 2, 0x10 | format), fd, fs, fs);
        registers("fle." + p, bits(OP_FP, 0, 0x50 | format), rd, fs, fs);
        registers("flt." + p, bits(OP_FP, 1, 0x50 | format), rd, fs, fs);
        registers("feq." + p, bits(OP_FP, 2, 0x50 | format), rd, fs, fs);
        List<String> integers = List.of("w", "wu", "l", "lu").subList(0, subtarget.xlen() / 16);
        for (int i = 0; i < integers.size(); i++) {
            // An exact conversion has no rounding mode.
            registers(
                    "fcvt." + p + "." + integers.get(i),
                    bits(OP_FP, format == 1 && i < 2 ? 0 : DYNAMIC, 0x68 | format) | i << 20,
                    fd,
                    rs);
            registers(
                    "fcvt." + integers.get(i) + "." + p + ", rtz",
                    bits(OP_FP, TOWARD_ZERO, 0x60 | format) | i << 20,
                    rd,
                    fs);
        }
    }

    /** Loads, stores, moves between the register files, and conversions from the other float types. */
    private void floatMoves(LLT type, RISCVSubtarget subtarget) {
        int size = Integer.numberOfTrailingZeros(type.bytes());
        char letter = width(type.bytes());
        add("fl" + letter, "fl" + letter, Format.LOAD, bits(OP_LOAD_FP, size, 0), Set.of(LOADS), fd, base, IMM);
        add("fs" + letter, "fs" + letter, Format.STORE, bits(OP_STORE_FP, size, 0), Set.of(STORES), fs, base, IMM);
        if (type.bits() <= subtarget.xlen()) {
            registers("fmv.x." + letter, bits(OP_FP, 0, 0x70 | format(type)), rd, fs);
            registers("fmv." + letter + ".x", bits(OP_FP, 0, 0x78 | format(type)), fd, rs);
        }
        for (LLT from : subtarget.floats()) {
            if (from != type) {
                int rounding = from.bits() < type.bits() ? 0 : DYNAMIC;
                registers(
                        "fcvt." + precision(type) + "." + precision(from),
                        bits(OP_FP, rounding, 0x20 | format(type)) | format(from) << 20,
                        fd,
                        fs);
            }
        }
    }
}
