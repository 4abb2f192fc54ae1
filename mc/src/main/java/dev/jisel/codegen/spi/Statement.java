package dev.jisel.codegen.spi;

import dev.jisel.ir.InputError;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.SymbolRef;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One statement of assembly text, with no label and no comment, and what the assembler knows of its symbols. */
public interface Statement {
    /**
     * The way from the start of the statement to a label.
     *
     * @param rigid whether the linker leaves it as long as it is
     */
    record Distance(long bytes, boolean rigid) {}

    /** The mnemonic or the directive, in small letters. */
    String word();

    /** The text behind the word. */
    String rest();

    /** That text, split at the commas that stand in no brackets. */
    List<String> operands();

    /** A statement with other text in the place of this one, such as what a shorthand stands for. */
    Statement with(String text);

    /**
     * Evaluates an expression to an {@code Imm} or a {@code SymbolRef}. The modifier of the latter is the word in {@code x@word},
     * in capitals; or that in {@code word(x)}, {@code %word(x)} or {@code :word:x}, in small letters. Nested ones are joined by
     * an underscore, the innermost first, and that of {@code word(-(x))} starts with {@code neg_}.
     */
    MachineOperand value(String expression);

    /** Null unless the target is a label nearby in the same section, which needs no relocation of its own. */
    @Nullable
    Distance distance(SymbolRef target);

    /** The size that this statement had when it was last read. A branch must not shrink, or the layout might never settle. */
    int leastSize();

    /** Evaluates an expression that must be a number in a range. */
    default long number(String expression, long least, long most) {
        if (!(value(expression) instanceof MachineOperand.Imm number)) {
            throw new InputError("'" + expression + "' is not a constant");
        }
        if (number.value() < least || number.value() > most) {
            throw new InputError(number.value() + " is not in the range from " + least + " to " + most);
        }
        return number.value();
    }

    /** The operands, which must be this many. */
    default List<String> operands(int least, int most) {
        List<String> operands = operands();
        if (operands.size() < least || operands.size() > most) {
            throw wrongOperands();
        }
        return operands;
    }

    /** What a shorthand stands for, given as a text in which {@code $1} to {@code $9} are the operands of this statement. */
    default Statement expand(String template) {
        StringBuilder text = new StringBuilder();
        List<String> operands = operands();
        int used = 0;
        for (int i = 0; i < template.length(); i++) {
            if (template.charAt(i) == '$') {
                int operand = template.charAt(++i) - '1';
                used = Math.max(used, operand + 1);
                text.append(operand < operands.size() ? operands.get(operand) : "");
            } else {
                text.append(template.charAt(i));
            }
        }
        if (used != operands.size()) {
            throw wrongOperands();
        }
        return with(text.toString());
    }

    default InputError unknown() {
        return new InputError(
                "the assembler does not know the " + (word().startsWith(".") ? "directive '" : "instruction '")
                        + (word().isEmpty() ? rest() : word()) + "'");
    }

    default InputError wrongOperands() {
        return new InputError("the assembler knows no form of '" + word() + "' with these operands");
    }
}
