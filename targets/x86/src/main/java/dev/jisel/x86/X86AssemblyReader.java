package dev.jisel.x86;

import dev.jisel.codegen.spi.AssemblyReader;
import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Statement;
import dev.jisel.ir.InputError;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.x86.X86Forms.Form;
import dev.jisel.x86.X86Operand.Immediate;
import dev.jisel.x86.X86Operand.Memory;
import dev.jisel.x86.X86Operand.Named;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads instructions in AT&amp;T's syntax or in Intel's. Of the forms that take the operands, the shortest is written. */
record X86AssemblyReader(X86Encoder encoder, boolean intel) implements AssemblyReader {
    private static final Syntax SYNTAX = new Syntax("#", ';', 2, false);
    private static final List<String> SUFFIXES = List.of("", "b", "w", "l", "q", "s", "t", "ll", "x", "y");
    private static final Pattern STRING = Pattern.compile("(movs|cmps|stos|lods|scas|ins|outs)([bwldq]?)");
    private static final Pattern COMPARISON = Pattern.compile("(v?)cmp(\\w+)([ps][sd])");
    private static final Pattern CARRY_LESS = Pattern.compile("(v?pclmul)([lh])q([lh])qdq");
    private static final Pattern WAITING = Pattern.compile("f(init|clex|stsw|stcw|stenv|save)");
    private static final Pattern REVERSIBLE = Pattern.compile("(fsub|fdiv)(r?)(p?)");

    /** By their numbers. The short names of the first sixteen follow a slash. */
    private static final List<String> PREDICATES = List.of("""
            eq_oq/eq lt_os/lt le_os/le unord_q/unord neq_uq/neq nlt_us/nlt nle_us/nle ord_q/ord
            eq_uq nge_us/nge ngt_us/ngt false_oq/false neq_oq ge_os/ge gt_os/gt true_uq/true
            eq_os lt_oq le_oq unord_s neq_us nlt_uq nle_uq ord_s eq_us nge_uq ngt_uq false_os neq_os ge_oq gt_oq true_us""".split("\\s", -1));

    @Override
    public Syntax syntax() {
        return SYNTAX;
    }

    @Override
    public @Nullable AssemblyReader after(Statement directive) {
        return switch (directive.word() + " " + directive.rest()) {
            case ".intel_syntax ", ".intel_syntax noprefix" -> new X86AssemblyReader(encoder, true);
            case ".att_syntax ", ".att_syntax prefix" -> new X86AssemblyReader(encoder, false);
            case ".code64 " -> this;
            default -> null;
        };
    }

    @Override
    public int dwarfNumber(String register) {
        Named named = Named.find(register.replace("%", ""));
        return named == null ? -1 : named.register().dwarfNumber();
    }

    @Override
    public int dataRelocation(String modifier, int size) {
        return X86Relocations.modified(modifier, size);
    }

    @Override
    public void read(Statement statement, CodeBuffer out) {
        read(statement, 0, out);
    }

    /** Assemblers put {@code lock} and {@code notrack} behind the other prefixes of the same statement. */
    private void read(Statement statement, int inner, CodeBuffer out) {
        String word = statement.word();
        byte[] prefix = AssemblerRows.PREFIXES.get(word);
        if (prefix != null) {
            boolean late = inner == 0 && !statement.rest().isEmpty() && (word.equals("lock") || word.equals("notrack"));
            out.put(late ? new byte[0] : prefix);
            if (!statement.rest().isEmpty()) {
                read(statement.with(statement.rest()), late ? prefix[0] & 0xFF : inner, out);
            }
            return;
        }
        if (WAITING.matcher(word).matches()) {
            read(statement.with("fwait"), 0, out);
            read(statement.with("fn" + word.substring(1) + " " + statement.rest()), inner, out);
            return;
        }
        List<X86Operand> operands = new X86OperandParser(statement).read(intel);
        String mnemonic = plainName(word, operands);
        byte[] plain = operands.isEmpty() && inner == 0 ? AssemblerRows.PLAIN.get(mnemonic) : null;
        if (plain != null) {
            out.put(plain);
        } else {
            out.put(choose(statement, mnemonic, operands, inner, out.size()));
        }
    }

    /** The mnemonic in the tables for one that is a shorthand, or Intel's. The operands change to suit it. */
    private String plainName(String word, List<X86Operand> operands) {
        Matcher string = STRING.matcher(word);
        if (string.matches()
                && operands.stream().allMatch(X86AssemblyReader::isImplied)
                && isStringOperation(string.group(1), operands)) {
            int bits = operands.stream()
                    .filter(operand -> !isPort(operand))
                    .mapToInt(X86AssemblyReader::bits)
                    .max()
                    .orElse(0);
            operands.clear();
            return string.group(1)
                    + (!string.group(2).isEmpty()
                            ? string.group(2).replace('d', 'l')
                            : bits == 0 ? "" : X86Instructions.suffix(bits));
        }
        Matcher comparison = COMPARISON.matcher(word);
        for (int i = 0; comparison.matches() && i < (comparison.group(1).isEmpty() ? 8 : 32); i++) {
            if (List.of(PREDICATES.get(i).split("/", -1)).contains(comparison.group(2))) {
                operands.add(new Immediate(Imm.of(i)));
                return comparison.group(1) + "cmp" + comparison.group(3);
            }
        }
        Matcher product = CARRY_LESS.matcher(word);
        if (product.matches()) {
            operands.add(new Immediate(Imm.of(
                    (product.group(2).equals("h") ? 1 : 0) + (product.group(3).equals("h") ? 16 : 0))));
            return product.group(1) + "qdq";
        }
        Matcher reversible = REVERSIBLE.matcher(word);
        if (intel
                && reversible.matches()
                && (word.endsWith("p")
                        || (operands.size() == 2 && !operands.get(0).equals(Named.find("st"))))) {
            return reversible.group(1) + (reversible.group(2).isEmpty() ? "r" : "") + reversible.group(3);
        }
        if (word.matches("mov[sz]x|movsxd") && operands.size() == 2) {
            int bits = word.endsWith("d") ? 32 : bits(operands.get(1));
            return bits == 0 ? word : word.substring(0, 4) + X86Instructions.suffix(bits);
        }
        if (word.equals("int") && operands.equals(List.of(new Immediate(Imm.of(3))))) {
            operands.clear();
            return "int3";
        }
        return word;
    }

    private static boolean isStringOperation(String stem, List<X86Operand> operands) {
        long addresses = operands.stream().filter(Memory.class::isInstance).count();
        return operands.isEmpty() || addresses == (stem.equals("movs") || stem.equals("cmps") ? 2 : 1);
    }

    private static boolean isPort(X86Operand operand) {
        return operand.equals(Named.find("dx"));
    }

    /** Whether a string instruction works on this operand with no prefix. */
    private static boolean isImplied(X86Operand operand) {
        if (!(operand instanceof Memory memory)) {
            return isPort(operand) || (operand instanceof Named named && named.register() == X86Registers.RAX);
        }
        boolean source = new Named(X86Registers.RSI, 64).equals(memory.base());
        return (source || new Named(X86Registers.RDI, 64).equals(memory.base()))
                && memory.index() == null
                && memory.offset().equals(Imm.of(0))
                && (memory.segment() == null || memory.segment().equals(Named.find(source ? "ds" : "es")));
    }

    private static int bits(X86Operand operand) {
        return operand instanceof Named named ? named.bits() : operand instanceof Memory memory ? memory.bits() : 0;
    }

    /** A mnemonic may lack its suffix, where the operands show the size. */
    private CodeBuffer choose(
            Statement statement, String mnemonic, List<X86Operand> operands, int prefix, int written) {
        Map<String, CodeBuffer> found = new LinkedHashMap<>();
        boolean known = AssemblerRows.PLAIN.containsKey(mnemonic);
        for (String suffix : SUFFIXES) {
            for (Form form : X86Forms.of(mnemonic + suffix)) {
                known = true;
                CodeBuffer code = X86Match.encode(statement, form, operands, prefix, written, encoder);
                if (code != null) {
                    found.merge(suffix, code, (first, next) -> next.size() < first.size() ? next : first);
                }
            }
        }
        if (found.isEmpty()) {
            throw known ? statement.wrongOperands() : statement.unknown();
        }
        int bits = operands.stream()
                .filter(Memory.class::isInstance)
                .mapToInt(X86AssemblyReader::bits)
                .sum();
        CodeBuffer code = found.size() == 1
                ? found.values().iterator().next()
                : found.getOrDefault("", found.get(suffix(mnemonic, bits)));
        if (code == null) {
            throw new InputError("the size of the operand of '" + statement.word() + "' is not given");
        }
        return code;
    }

    /** The suffix for memory of this size, which is 0 if the text does not give it. */
    private static String suffix(String mnemonic, int bits) {
        return switch (bits) {
            case 0 -> mnemonic.matches("push|pop") ? "q" : mnemonic.matches("bt[src]?") ? "l" : "";
            case 80 -> "t";
            case 128 -> "x";
            case 256 -> "y";
            default ->
                !mnemonic.startsWith("f")
                        ? X86Instructions.suffix(bits)
                        : switch (mnemonic.startsWith("fi") ? 2 * bits : bits) {
                            case 32 -> "s";
                            case 64 -> "l";
                            case 128 -> "ll";
                            default -> "";
                        };
        };
    }
}
