package dev.jisel.riscv;

import dev.jisel.codegen.spi.CodeBuffer;
import dev.jisel.codegen.spi.Statement;
import dev.jisel.ir.InputError;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.SymbolRef;
import dev.jisel.riscv.RISCVForms.Form;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One attempt to fit the operands of a statement into a form. It fails with an {@link InputError}. */
final class RISCVMatch {
    private static final int R_RISCV_TPREL_ADD = 32;
    private static final Pattern ADDRESS = Pattern.compile("(.*)\\(\\s*(\\w+)\\s*\\)");
    private static final List<String> ROUNDINGS = List.of("rne", "rtz", "rdn", "rup", "rmm", "", "", "dyn");

    /** The relocation types by their modifiers. That of a store follows the one of the same low bits in other instructions. */
    private static final Map<String, Integer> LOW =
            Map.of("pcrel_lo", RISCVEncoder.R_RISCV_PCREL_LO12_I, "lo", 27, "tprel_lo", 30);

    private static final Map<String, Integer> HIGH = Map.of(
            RISCVEncoder.THROUGH_TABLE,
            RISCVEncoder.R_RISCV_GOT_HI20,
            RISCVTargetLowering.THREAD_OFFSET,
            RISCVEncoder.R_RISCV_TLS_GOT_HI20,
            RISCVTargetLowering.THREAD_INDEX,
            RISCVEncoder.R_RISCV_TLS_GD_HI20,
            "pcrel_hi",
            RISCVEncoder.R_RISCV_PCREL_HI20,
            "hi",
            26,
            "tprel_hi",
            29);

    private final Statement statement;
    private int word;
    private int relocation;
    private @Nullable SymbolRef target;

    RISCVMatch(Statement statement, Form form, List<String> operands) {
        this.statement = statement;
        this.word = form.bits();
        String letters = form.operands();
        if (statement.word().equals("add") && operands.size() == 4 && letters.equals("dst")) {
            symbol(operands.get(3), Map.of("tprel_add", R_RISCV_TPREL_ADD), 0, 0, -1);
        } else if (operands.size() != letters.length()
                && (!letters.endsWith("m") || operands.size() != letters.length() - 1)) {
            throw statement.wrongOperands();
        }
        for (int i = 0; i < Math.min(letters.length(), operands.size()); i++) {
            int bits = field(letters.charAt(i), operands.get(i));
            word |= bits;
        }
    }

    static PhysReg register(Statement statement, String text, boolean floating) {
        PhysReg register = RISCVRegisters.named(text);
        if (register == null || RISCVRegisters.isFloat(register) != floating) {
            throw statement.wrongOperands();
        }
        return register;
    }

    static boolean isAddress(String text) {
        Matcher address = ADDRESS.matcher(text);
        return address.matches() && RISCVRegisters.named(address.group(2)) != null;
    }

    private int field(char letter, String text) {
        return switch (letter) {
            case 'i' -> symbol(text, LOW, 0, -2048, 2047) << 20;
            case 'u' -> symbol(text, HIGH, 0, 0, 0xFFFFF) << 12;
            case '<', '>' -> number(text, letter == '<' ? 31 : 63) << 20;
            case 'z' -> number(text, 31) << 15;
            case 'c' ->
                (RISCVControlRegisters.NUMBERS.containsKey(text)
                                ? RISCVControlRegisters.NUMBERS.get(text)
                                : number(text, 4095))
                        << 20;
            case 'o', 'q', 'a' -> address(letter, text);
            case 'm' -> {
                require(!text.isEmpty() && ROUNDINGS.contains(text));
                word &= ~0x7000;
                yield ROUNDINGS.indexOf(text) << 12;
            }
            case 'p', 'f' -> {
                require(text.matches("0|i?o?r?w?"));
                yield text.chars()
                                .filter(c -> c != '0')
                                .map(c -> 1 << "wroi".indexOf(c))
                                .sum()
                        << (letter == 'p' ? 24 : 20);
            }
            default ->
                register(statement, text, Character.isUpperCase(letter)).encoding()
                        << List.of(7, 15, 20, 27).get("dstr".indexOf(Character.toLowerCase(letter)));
        };
    }

    private void require(boolean holds) {
        if (!holds) {
            throw statement.wrongOperands();
        }
    }

    private int number(String text, int most) {
        require(RISCVRegisters.named(text) == null);
        return (int) statement.number(text, 0, most);
    }

    private int address(char letter, String text) {
        Matcher address = ADDRESS.matcher(text);
        require(address.matches());
        int base = field('s', address.group(2));
        String given = address.group(1);
        int offset = given.isBlank()
                ? 0
                : letter == 'a' ? number(given, 0) : symbol(given, LOW, letter == 'q' ? 1 : 0, -2048, 2047);
        require(!statement.word().startsWith("prefetch") || (offset % 32 == 0 && target == null));
        return base | (letter == 'q' ? offset >> 5 << 25 | (offset & 31) << 7 : offset << 20);
    }

    /** A number in a range, or 0 for a symbol with one of the modifiers. */
    private int symbol(String text, Map<String, Integer> relocations, int further, int least, int most) {
        require(RISCVRegisters.named(text) == null);
        if (!(statement.value(text) instanceof SymbolRef symbol)) {
            return (int) statement.number(text, least, most);
        }
        Integer type = relocations.get(symbol.modifier());
        if (type == null) {
            throw new InputError("'" + text + "' is no constant, and has no modifier that suits this place");
        }
        target = symbol;
        relocation = type + further;
        return 0;
    }

    void write(RISCVEncoder encoder, boolean mayCompress, CodeBuffer out) {
        if (target != null) {
            encoder.relocate(relocation, target, out);
        }
        if (target == null && mayCompress) {
            encoder.put(word, out);
        } else {
            out.put(word, 4);
        }
    }
}
