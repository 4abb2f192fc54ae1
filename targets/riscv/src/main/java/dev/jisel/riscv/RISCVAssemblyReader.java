package dev.jisel.riscv;

import static dev.jisel.riscv.RISCVEncoder.R_RISCV_CALL_PLT;
import static dev.jisel.riscv.RISCVEncoder.R_RISCV_GOT_HI20;
import static dev.jisel.riscv.RISCVEncoder.R_RISCV_JAL;
import static dev.jisel.riscv.RISCVEncoder.R_RISCV_PCREL_HI20;
import static dev.jisel.riscv.RISCVEncoder.R_RISCV_PCREL_LO12_I;
import static dev.jisel.riscv.RISCVEncoder.R_RISCV_TLS_GD_HI20;
import static dev.jisel.riscv.RISCVEncoder.R_RISCV_TLS_GOT_HI20;
import static dev.jisel.riscv.RISCVInstructions.OP_IMM;
import static dev.jisel.riscv.RISCVInstructions.OP_JAL;
import static dev.jisel.riscv.RISCVInstructions.OP_JALR;

import dev.jisel.codegen.spi.AssemblyReader;
import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Statement;
import dev.jisel.ir.InputError;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.SymbolRef;
import dev.jisel.riscv.RISCVForms.Form;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Reads instructions, and the shorthands that stand for several.
 *
 * @param outer the reader that {@code .option pop} goes back to
 */
record RISCVAssemblyReader(
        RISCVEncoder encoder,
        boolean positionIndependent,
        @Nullable RISCVAssemblyReader outer) implements AssemblyReader {
    /** The major opcodes, as {@code .insn} names them. */
    private static final List<String> OPCODES = List.of("""
            load load_fp custom_0 misc_mem op_imm auipc op_imm_32 - store store_fp custom_1 amo op lui op_32 -
            madd msub nmsub nmadd op_fp op_v custom_2 - branch jalr - jal system - custom_3""".split("\\s", -1));

    /** What the name of a compressed instruction stands for, where that is not the same name with the same operands. */
    private static final Map<String, String> COMPRESSED = Map.of(
            "addi16sp",
            "addi $1, $1, $2",
            "addi4spn",
            "addi $1, $2, $3",
            "mv",
            "add $1, zero, $2",
            "li",
            "addi $1, zero, $2");

    @Override
    public @Nullable AssemblyReader after(Statement directive) {
        if (directive.word().equals(".attribute")) {
            List<String> operands = directive.operands(2, 2);
            return operands.get(0).matches("arch|5")
                    ? withExtension(operands.get(1).replace("\"", ""))
                    : this;
        }
        if (!directive.word().equals(".option")) {
            return null;
        }
        List<String> operands = directive.operands(1, Integer.MAX_VALUE);
        String option = operands.get(0);
        return switch (option) {
            case "push" -> new RISCVAssemblyReader(encoder, positionIndependent, this);
            case "pop" -> {
                if (outer == null) {
                    throw new InputError("no '.option push' comes before it");
                }
                yield outer;
            }
            case "rvc", "norvc" -> with(option.equals("rvc"), encoder.relaxes());
            case "relax", "norelax" -> with(encoder.subtarget().compressed(), option.equals("relax"));
            case "pic", "nopic" -> new RISCVAssemblyReader(encoder, option.equals("pic"), outer);
            case "arch" -> {
                RISCVAssemblyReader reader = this;
                for (String extension : operands.subList(1, operands.size())) {
                    reader = reader.withExtension(extension);
                }
                yield reader;
            }
            default -> throw new InputError("the option '" + option + "' is not supported");
        };
    }

    /** Takes a change such as {@code +c}, or a whole architecture. Only compression matters, since all instructions are always known. */
    private RISCVAssemblyReader withExtension(String text) {
        boolean whole = text.startsWith("rv");
        return whole || text.matches("[+-](c|zca)")
                ? with(text.matches("\\+.*|rv\\d+[^z]*c.*|.*_zca.*"), encoder.relaxes())
                : this;
    }

    private RISCVAssemblyReader with(boolean compresses, boolean relaxes) {
        return new RISCVAssemblyReader(
                new RISCVEncoder(encoder.subtarget().with(compresses, relaxes), encoder.architecture()),
                positionIndependent,
                outer);
    }

    @Override
    public int dwarfNumber(String name) {
        PhysReg register = RISCVRegisters.named(name);
        return register == null ? -1 : register.dwarfNumber();
    }

    @Override
    public long apply(String modifier, long value) {
        return switch (modifier) {
            case "hi" -> RISCVConstants.high(value);
            case "lo" -> RISCVConstants.low(value);
            default -> AssemblyReader.super.apply(modifier, value);
        };
    }

    private RISCVForms forms() {
        return RISCVForms.at(encoder.subtarget().xlen());
    }

    @Override
    public void read(Statement statement, CodeBuffer out) {
        String word = statement.word();
        List<String> operands = statement.operands();
        if (word.startsWith("c.")) {
            readCompressed(statement, word.substring(2), out);
        } else if (word.equals(".insn")) {
            readFields(statement, out);
        } else if (word.equals("li")) {
            long value = encoder.subtarget().is64()
                    ? statement.number(statement.operands(2, 2).get(1), Long.MIN_VALUE, Long.MAX_VALUE)
                    : (int) statement.number(statement.operands(2, 2).get(1), Integer.MIN_VALUE, 0xFFFF_FFFFL);
            encoder.encode(new MachineInstr(forms().rows.get("li"), 1, register(statement, 0), Imm.of(value)), out);
        } else if (word.matches("b(eq|ne|ltu?|geu?)") || (word.equals("jal") && operands.size() == 2)) {
            readBranch(statement, out);
        } else if (word.matches("call|tail|jump")) {
            readCall(statement, out);
        } else if (word.matches("l[lg]?a|la\\.tls\\.(ie|gd)")
                || (word.matches("f?[ls][bhwd]u?") && operands.size() > 1 && !RISCVMatch.isAddress(operands.get(1)))) {
            readAddress(statement, out);
        } else {
            readSingle(statement, out);
        }
    }

    private void readSingle(Statement statement, CodeBuffer out) {
        InputError first = null;
        for (Form form : forms().of(statement.word())) {
            try {
                new RISCVMatch(statement, form, statement.operands()).write(encoder, true, out);
                return;
            } catch (InputError error) {
                first = first == null
                                || form.operands().length()
                                        == statement.operands().size()
                        ? error
                        : first;
            }
        }
        for (String meaning : forms().meanings(statement.word())) {
            if (arity(meaning) == statement.operands().size()) {
                read(statement.expand(meaning), out);
                return;
            }
            first = first == null ? statement.wrongOperands() : first;
        }
        throw first == null ? statement.unknown() : first;
    }

    private static int arity(String meaning) {
        return meaning.contains("$3") ? 3 : meaning.contains("$2") ? 2 : meaning.contains("$1") ? 1 : 0;
    }

    private void readCompressed(Statement statement, String name, CodeBuffer out) {
        Statement full = COMPRESSED.containsKey(name)
                ? statement.expand(COMPRESSED.get(name))
                : name.matches("add[iw]*|subw?|andi?|x?or|s[lr][la]i")
                        ? statement.expand(name + " $1, $1, $2")
                        : statement.with(name.replaceFirst("sp$", "") + " " + statement.rest());
        CodeBuffer code = new CodeBuffer();
        with(true, encoder.relaxes()).read(full, code);
        if (code.size() != 2) {
            throw statement.wrongOperands();
        }
        out.put(code);
    }

    /** Reads {@code .insn}: a whole word, or a format and its fields. */
    private void readFields(Statement directive, CodeBuffer out) {
        Statement fields = directive.with(directive.rest());
        int numbers =
                List.of("u", "i", "r").indexOf(fields.word().replace('s', 'i').replace("4", "")) + 1;
        if (numbers == 0) {
            List<String> operands = directive.operands(1, 2);
            long word = directive.number(operands.get(operands.size() - 1), 0, 0xFFFF_FFFFL);
            int size = (word & 3) == 3 ? 4 : 2;
            if (word >> (8 * size) != 0 || (operands.size() == 2 && directive.number(operands.get(0), 2, 4) != size)) {
                throw directive.wrongOperands();
            }
            out.put(word, size);
            return;
        }
        List<String> operands = fields.operands(numbers + 2, numbers + 4);
        int named = OPCODES.indexOf(operands.get(0).toLowerCase(Locale.ROOT));
        int bits = RISCVInstructions.bits(
                named >= 0 ? 4 * named + 3 : (int) fields.number(operands.get(0), 0, 127),
                numbers < 2 ? 0 : (int) fields.number(operands.get(1), 0, 7),
                numbers < 3 ? 0 : (int) fields.number(operands.get(2), 0, operands.size() > 6 ? 3 : 127));
        List<String> rest = operands.subList(numbers, operands.size());
        char[] letters = (numbers == 1
                        ? "du"
                        : numbers == 3
                                ? (rest.size() == 3 ? "dst" : "dstr")
                                : fields.word().equals("s") ? "tq" : rest.size() == 2 ? "do" : "dsi")
                .toCharArray();
        for (int i = 0; i < Math.min(letters.length, rest.size()); i++) {
            PhysReg register = RISCVRegisters.named(rest.get(i));
            boolean floating = register != null && RISCVRegisters.isFloat(register) && "dstr".indexOf(letters[i]) >= 0;
            letters[i] = floating ? Character.toUpperCase(letters[i]) : letters[i];
        }
        new RISCVMatch(directive, new Form(new String(letters), bits), rest).write(encoder, false, out);
    }

    private static PhysReg register(Statement statement, int operand) {
        return RISCVMatch.register(statement, statement.operands().get(operand), false);
    }

    private static SymbolRef symbol(Statement statement, int operand) {
        if (statement.value(statement.operands().get(operand)) instanceof SymbolRef symbol
                && symbol.modifier().matches("|PLT")) {
            return symbol;
        }
        throw statement.wrongOperands();
    }

    /** A conditional branch that may not reach skips a jump. No branch gets the longest form of the compiler's, which takes a register. */
    private void readBranch(Statement statement, CodeBuffer out) {
        boolean jump = statement.word().equals("jal");
        int last = jump ? 1 : 2;
        statement.operands(last + 1, last + 1);
        SymbolRef target = symbol(statement, last);
        Statement.Distance distance = statement.distance(target);
        if (distance != null
                && (Math.abs(distance.bytes()) >= RISCVEncoder.JUMP_REACH - 4 || distance.bytes() % 2 != 0)) {
            throw new InputError("the branch does not reach its target");
        }
        PhysReg first = register(statement, 0);
        if (jump && (distance == null || first != RISCVRegisters.ZERO)) {
            if (distance == null || !distance.rigid()) {
                encoder.relocate(R_RISCV_JAL, target, out);
            }
            out.put(
                    RISCVEncoder.jType(OP_JAL | first.encoding() << 7, distance == null ? 0 : (int) distance.bytes()),
                    4);
            return;
        }
        MachineInstr branch = jump
                ? new MachineInstr(forms().rows.get("j"), 0, target)
                : new MachineInstr(forms().rows.get(statement.word()), 0, first, register(statement, 1), target);
        if (distance == null) {
            out.relocations()
                    .add(new CodeBuffer.Relocation(out.size() + 4L, R_RISCV_JAL, target.symbol(), target.offset()));
            encoder.encodeBranch(branch, 8, 4, out);
            return;
        }
        int size = Math.max(statement.leastSize(), encoder.branchSize(branch, distance.bytes()));
        if (distance.rigid()) {
            encoder.encodeBranch(branch, size, distance.bytes(), out);
        } else {
            encoder.encodeRelocatedBranch(branch, size, distance.bytes(), out);
        }
    }

    private void readCall(Statement statement, CodeBuffer out) {
        boolean jump = statement.word().equals("jump");
        boolean call = statement.word().equals("call");
        int count = statement.operands(jump ? 2 : 1, jump || call ? 2 : 1).size();
        int through = (count == 2 ? register(statement, jump ? 1 : 0) : call ? RISCVRegisters.RA : RISCVRegisters.T1)
                .encoding();
        encoder.upperAddress(R_RISCV_CALL_PLT, symbol(statement, jump ? 0 : count - 1), through, out);
        out.put(OP_JALR | through << 15 | (call ? through << 7 : 0), 4);
    }

    /** Takes a symbol's address, or loads or stores there. A load of an integer needs no further register for that. */
    private void readAddress(Statement statement, CodeBuffer out) {
        String word = statement.word();
        List<Form> access = forms().of(word);
        int count = word.startsWith("l") ? 2 : 3;
        statement.operands(count, count);
        int type = switch (word) {
            case "la" -> positionIndependent ? R_RISCV_GOT_HI20 : R_RISCV_PCREL_HI20;
            case "lga" -> R_RISCV_GOT_HI20;
            case "la.tls.ie" -> R_RISCV_TLS_GOT_HI20;
            case "la.tls.gd" -> R_RISCV_TLS_GD_HI20;
            default -> R_RISCV_PCREL_HI20;
        };
        if (access.isEmpty() && !word.contains("a")) {
            throw statement.unknown();
        }
        int bits = !access.isEmpty()
                ? access.get(0).bits()
                : type == R_RISCV_GOT_HI20 || type == R_RISCV_TLS_GOT_HI20
                        ? forms().rows.get("lga").bits
                        : OP_IMM;
        boolean store = word.matches("f?s.");
        int value = RISCVMatch.register(statement, statement.operands().get(0), word.startsWith("f"))
                .encoding();
        int base = register(statement, count == 2 ? 0 : 2).encoding();
        encoder.upperAddress(type, symbol(statement, 1), base, out);
        encoder.relocate(R_RISCV_PCREL_LO12_I + (store ? 1 : 0), RISCVEncoder.PREVIOUS, out);
        out.put(bits | base << 15 | value << (store ? 20 : 7), 4);
    }
}
