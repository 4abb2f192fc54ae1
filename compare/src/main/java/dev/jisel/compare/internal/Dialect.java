package dev.jisel.compare.internal;

import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.Symbol;
import dev.jisel.testkit.internal.check.Input;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Takes a target's assembly apart into what an instruction does, and the registers and labels that it does it with. */
public final class Dialect {
    private static final Pattern WORD = Pattern.compile("\"[^\"]*+\"|%?[\\w.]++");
    private static final Pattern LABEL = Pattern.compile("\\.L[A-Za-z_]\\w*|\\d+[bf]");
    /** A comma outside parentheses. */
    private static final Pattern COMMA = Pattern.compile(",\\s*(?![^(]*\\))");

    private static final Pattern NUMBERED_LABEL = Pattern.compile("^\\d+:\\s+");
    private static final Pattern MODIFIER = Pattern.compile("%\\w+\\($");
    private static final Pattern PLACEHOLDER = Pattern.compile("\\$(\\d)");

    /** What an instruction does with a name. */
    enum Use {
        READ,
        WRITE,
        LABEL
    }

    /** A label, or a register under the name of its whole. */
    record Name(String name, Use use) {}

    /** A line with its names taken out, and those names. */
    record Shape(String mask, List<Name> names) {}

    private final Map<String, String> registers = new HashMap<>();
    private final Map<String, String> aliases;
    private final Set<String> symbols = new HashSet<>();
    /** Whether this is AT&amp;T syntax, which marks registers with {@code %} and puts the result last. */
    private final boolean resultLast;

    public Dialect(TargetMachine machine, Input input) {
        for (PhysReg register : machine.registers().registers()) {
            if (register.units() != 0 && !register.equals(machine.registers().stackPointer())) {
                machine.encoder().spellings(register).forEach(word -> registers.put(word, register.name()));
            }
        }
        this.aliases = machine.encoder().aliases();
        this.resultLast = registers.keySet().stream().anyMatch(word -> word.startsWith("%"));
        input.globals().forEach(global -> symbols.add(Symbol.of(global).name()));
    }

    Shape shape(Line line) {
        if (line.isLabel()) {
            return new Shape(":", List.of(new Name(line.text().replace(":", ""), Use.LABEL)));
        }
        List<String> parts = split(NUMBERED_LABEL.matcher(line.text().strip()).replaceFirst(""));
        StringBuilder mask = new StringBuilder(parts.get(0));
        List<Name> names = new ArrayList<>();
        for (int i = 1; i < parts.size(); i++) {
            String operand = parts.get(i);
            boolean result = i == (resultLast ? parts.size() - 1 : 1);
            Matcher word = WORD.matcher(operand);
            mask.append(' ');
            while (word.find()) {
                // A symbol may be spelled like a register. It stands alone, or in a modifier such as %hi(...).
                boolean symbol = symbols.contains(word.group())
                        && (parts.size() == 2
                                || MODIFIER.matcher(operand.substring(0, word.start()))
                                        .find()
                                || !registers.containsKey(word.group()));
                String register = symbol ? null : registers.get(word.group());
                if (register != null) {
                    names.add(new Name(register, result && operand.equals(word.group()) ? Use.WRITE : Use.READ));
                    word.appendReplacement(mask, "<register>");
                } else if (!symbol && LABEL.matcher(word.group()).matches()) {
                    names.add(new Name(word.group(), Use.LABEL));
                    word.appendReplacement(mask, "<label>");
                }
            }
            word.appendTail(mask);
        }
        return new Shape(mask.toString(), names);
    }

    /** The mnemonic and the operands, with a shorthand written out. */
    private List<String> split(String instruction) {
        List<String> parts = words(instruction);
        String longhand = aliases.get(parts.get(0));
        return longhand == null
                ? parts
                : words(PLACEHOLDER
                        .matcher(longhand)
                        .replaceAll(place -> Matcher.quoteReplacement(
                                parts.get(Math.min(Integer.parseInt(place.group(1)), parts.size() - 1)))));
    }

    private static List<String> words(String instruction) {
        String[] halves = instruction.split("\\s+", 2);
        List<String> words = new ArrayList<>(List.of(halves[0]));
        if (halves.length > 1) {
            COMMA.splitAsStream(halves[1]).forEach(words::add);
        }
        return words;
    }
}
