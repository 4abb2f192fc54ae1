package dev.jisel.x86;

import dev.jisel.codegen.spi.Statement;
import dev.jisel.ir.InputError;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.x86.X86Operand.Immediate;
import dev.jisel.x86.X86Operand.Memory;
import dev.jisel.x86.X86Operand.Named;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Reads the operands of a statement. */
record X86OperandParser(Statement statement) {
    private static final Pattern SEGMENT = Pattern.compile("(?i)(?:^|(?<=\\[))\\s*%?([c-gs]s)\\s*:");
    private static final Pattern REGISTERS =
            Pattern.compile("\\(\\s*(%\\w+)?\\s*(?:,\\s*(%\\w+)?\\s*(?:,([^,]*))?)?\\)$");
    private static final Pattern SIZE = Pattern.compile("(?i)(\\w+)\\s+ptr\\b");
    private static final Pattern OFFSET = Pattern.compile("(?i)offset\\s+(flat:)?");
    private static final Pattern HEXADECIMAL = Pattern.compile("(?i)(?<![\\w.$])(\\d[\\da-f]*+)h(?![\\w.$])");

    /** In Intel's syntax these are no symbols, even where the assembler does not know them. */
    private static final Pattern OTHER_REGISTER =
            Pattern.compile("(?i)(r[1-3]\\d[bwd]?|[txyz]mm\\d\\d?|k[0-7]|bnd[0-3]|[cd]r\\d\\d?|[er]i[zp])\\b.*");

    private static final Map<String, Integer> SIZES = Map.of(
            "byte", 8, "word", 16, "dword", 32, "qword", 64, "mmword", 64, "tbyte", 80, "xword", 80, "xmmword", 128,
            "oword", 128, "ymmword", 256);

    /** In Intel's order. */
    List<X86Operand> read(boolean intel) {
        List<X86Operand> operands = new ArrayList<>();
        for (String text : statement.operands()) {
            operands.add(intel ? operands.size() : 0, intel ? intel(text) : att(text));
        }
        return operands;
    }

    private static Named register(String text) {
        Named register = Named.find(text.substring(1));
        if (register == null) {
            throw new InputError("the assembler does not know the register '" + text + "'");
        }
        return register;
    }

    private MachineOperand offset(String text) {
        return text.isBlank() ? Imm.of(0) : statement.value(text);
    }

    private X86Operand att(String whole) {
        if (whole.startsWith("$")) {
            return new Immediate(statement.value(whole.substring(1)));
        }
        String text = whole.startsWith("*") ? whole.substring(1).strip() : whole;
        Matcher prefix = SEGMENT.matcher(text);
        Named segment = prefix.lookingAt() ? Named.find(prefix.group(1)) : null;
        if (segment == null && text.startsWith("%")) {
            return register(text);
        }
        text = segment == null ? text : text.substring(prefix.end());
        Matcher inside = REGISTERS.matcher(text);
        if (!inside.find()) {
            return new Memory(segment, null, null, 1, statement.value(text), 0, text.equals(whole));
        }
        Named base = inside.group(1) == null ? null : register(inside.group(1));
        if (base != null && base.bits() == 16 && inside.start() == 0 && inside.group(2) == null) {
            return base; // A port.
        }
        return new Memory(
                segment,
                base,
                inside.group(2) == null ? null : register(inside.group(2)),
                inside.group(3) == null || inside.group(3).isBlank() ? 1 : statement.number(inside.group(3), 1, 8),
                offset(text.substring(0, inside.start())),
                0,
                false);
    }

    private static @Nullable Named intelRegister(String text) {
        String name = text.strip().replaceFirst("^%", "");
        return OTHER_REGISTER.matcher(name).matches() ? register("%" + name) : Named.find(name);
    }

    private X86Operand intel(String whole) {
        Named register = intelRegister(whole);
        if (register != null) {
            return register;
        }
        String text = HEXADECIMAL.matcher(whole).replaceAll("0x$1");
        Matcher address = OFFSET.matcher(text);
        if (address.lookingAt()) {
            return new Immediate(statement.value(text.substring(address.end())));
        }
        Matcher size = SIZE.matcher(text);
        Integer bits = size.lookingAt() ? SIZES.get(size.group(1).toLowerCase(Locale.ROOT)) : null;
        text = bits == null ? text : text.substring(size.end());
        Matcher prefix = SEGMENT.matcher(text);
        Named segment = prefix.find() ? Named.find(prefix.group(1)) : null;
        if (segment == null && bits == null && !text.contains("[")) {
            MachineOperand value = statement.value(text);
            return value instanceof Imm ? new Immediate(value) : new Memory(null, null, null, 1, value, 0, true);
        }
        return sum(segment, prefix.replaceFirst("").replace('[', '+').replace("]", ""), bits == null ? 0 : bits);
    }

    /** Takes the registers out of the terms of a sum. What remains is the offset. */
    private Memory sum(@Nullable Named segment, String text, int bits) {
        StringBuilder rest = new StringBuilder();
        Named base = null;
        Named index = null;
        long scale = 1;
        for (String term : terms(text)) {
            String[] factors = term.replaceFirst("^[\\s+]*", "").split("\\*", 2);
            Named first = intelRegister(factors[0]);
            Named register = first != null || factors.length == 1 ? first : intelRegister(factors[1]);
            if (register == null) {
                if (intelRegister(factors[0].replace("-", "")) != null) {
                    throw statement.wrongOperands();
                }
                rest.append(term);
            } else if (base == null && factors.length == 1 && register.bits() <= 64) {
                base = register;
            } else if (index != null) {
                throw statement.wrongOperands();
            } else if (register.register() == X86Registers.RSP && factors.length == 1) {
                index = base;
                base = register;
            } else {
                index = register;
                scale = factors.length == 1 ? 1 : statement.number(factors[first == null ? 0 : 1], 1, 8);
            }
        }
        return new Memory(segment, base, index, scale, offset(rest.toString()), bits, false);
    }

    /** Each with its sign. */
    private static List<String> terms(String text) {
        List<String> terms = new ArrayList<>();
        int depth = 0;
        int start = 0;
        boolean afterValue = false;
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (depth == 0 && afterValue && (c == '+' || c == '-')) {
                terms.add(text.substring(start, i));
                start = i;
            }
            depth += c == '(' ? 1 : c == ')' ? -1 : 0;
            afterValue = Character.isWhitespace(c) ? afterValue : "+-*/<>&|^~".indexOf(c) < 0;
        }
        terms.add(text.substring(start));
        return terms;
    }
}
