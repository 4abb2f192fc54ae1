package dev.jisel.irtranslator.internal;

import dev.jisel.ir.InlineAsm;
import dev.jisel.ir.InputError;
import dev.jisel.irtranslator.AssemblyDialect;
import dev.jisel.irtranslator.TargetLowering;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import java.util.Objects;
import java.util.function.Function;
import java.util.function.ToLongFunction;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Writes the operands of inline assembly into its template. One that lies in the frame leaves a gap in the text, which
 * is filled once the frame is laid out.
 */
public final class AssemblyTemplate {
    private static final Pattern ESCAPE = Pattern.compile("\\$(?:([$(|)])|(\\d{1,4})|\\{(\\d{0,4})(?::(\\w+))?\\})");

    /** The id of a stack object, an offset, a modifier, and whether the syntax is Intel's. */
    private static final Pattern GAP = Pattern.compile("\0(\\d{1,9}),(-?\\d{1,10}),(\\w*),(true|false)\0");

    private final InlineAsm assembly;
    private final AssemblyPlan plan;
    private final AssemblyDialect dialect;

    /** Tells this statement from all others of the module. */
    private final long unique;

    AssemblyTemplate(InlineAsm assembly, AssemblyPlan plan, AssemblyDialect dialect, long unique) {
        this.assembly = assembly;
        this.plan = plan;
        this.dialect = dialect;
        this.unique = unique;
    }

    /** The statement's text, followed by the instructions that read its flags. */
    String text() {
        if (assembly.template().indexOf(0) >= 0) {
            throw new InputError("a zero byte in inline assembly is not supported");
        }
        StringBuilder text = expand(assembly.template());
        for (AssemblyOperand operand : plan.operands) {
            if (operand.flag != null) {
                String reading =
                        operand.type.isScalar() ? dialect.readFlag(operand.flag, operand.registers.get(0)) : null;
                if (reading == null) {
                    throw InlineAssembly.unsupported("@cc" + operand.flag);
                }
                text.append("\n\t").append(reading);
            }
        }
        return dialect.enclose(text.toString());
    }

    /** {@code $(a$|b$)} is a choice of text for each syntax, of which Intel's is the second. */
    private StringBuilder expand(String template) {
        StringBuilder text = new StringBuilder();
        int wanted = assembly.intel() ? 1 : 0;
        int variant = -1;
        int end = 0;
        for (Matcher escape = ESCAPE.matcher(template); escape.find(); end = escape.end()) {
            boolean taken = variant < 0 || variant == wanted;
            text.append(template, end, taken ? escape.start() : end);
            switch (Objects.requireNonNullElse(escape.group(1), "")) {
                case "(" -> variant = 0;
                case ")" -> variant = -1;
                case "|" -> {
                    text.append(variant < 0 ? "|" : "");
                    variant += variant < 0 ? 0 : 1;
                }
                // Front ends mark Intel's immediates so, although that syntax has no sign for them.
                case "$" -> text.append(taken && !assembly.intel() ? "$" : "");
                default -> text.append(taken ? spell(escape) : "");
            }
        }
        return text.append(template, end, variant < 0 || variant == wanted ? template.length() : end);
    }

    private String spell(Matcher escape) {
        String number = escape.group(2) != null ? escape.group(2) : escape.group(3);
        String modifier = Objects.requireNonNullElse(escape.group(4), "");
        String text = number.isEmpty()
                ? special(modifier)
                : Integer.parseInt(number) < plan.operands.size()
                        ? spell(plan.operands.get(Integer.parseInt(number)), modifier)
                        : null;
        if (text == null) {
            throw new InputError(
                    "'" + escape.group() + "' in the inline assembly is not supported, or names no operand");
        }
        return text;
    }

    private @Nullable String special(String name) {
        return switch (name) {
            case "uid" -> Long.toString(unique);
            case "private" -> ".L";
            case "comment" -> dialect.comment();
            default -> null;
        };
    }

    private @Nullable String spell(AssemblyOperand operand, String modifier) {
        return switch (operand.place) {
            case LABEL -> operand.symbol;
            case STACK -> modifier.isEmpty() ? plan.stack.spell(operand) : null;
            case MEMORY -> memory(Objects.requireNonNullElse(operand.tie, operand), modifier);
            case REGISTERS ->
                operand.registers.isEmpty() ? null : dialect.spell(operand.registers, operand.type, modifier);
            case IMMEDIATE ->
                switch (modifier) {
                    case "c", "l" -> operand.sum();
                    case "n" -> operand.symbol == null ? Long.toString(-operand.offset) : "-(" + operand.sum() + ")";
                    default -> dialect.immediate(operand.sum(), modifier);
                };
        };
    }

    private @Nullable String memory(AssemblyOperand operand, String modifier) {
        if (operand.symbol != null) {
            return dialect.memory(operand.sum(), modifier);
        }
        return operand.registers.isEmpty()
                ? "\0" + Objects.requireNonNull(operand.slot).id() + "," + operand.offset + "," + modifier + ","
                        + assembly.intel() + "\0"
                : dialect.memory(operand.registers.get(0), operand.offset, modifier);
    }

    /** Fills the gaps in the text of a statement, whose stack objects become the registers that lead to them. */
    public static void fillGaps(
            MachineInstr statement,
            TargetLowering target,
            Function<StackObject, PhysReg> base,
            ToLongFunction<StackObject> offset) {
        String text = GAP.matcher(((SymbolRef) statement.use(0)).symbol().name())
                .replaceAll(gap -> {
                    StackObject object = objectWithId(statement, Integer.parseInt(gap.group(1)));
                    String address = object == null
                            ? null
                            : target.assemblyDialect(Boolean.parseBoolean(gap.group(4)))
                                    .memory(
                                            base.apply(object),
                                            offset.applyAsLong(object) + Long.parseLong(gap.group(2)),
                                            gap.group(3));
                    if (address == null) {
                        throw new InputError(
                                statement.position(),
                                "the modifier '" + gap.group(3) + "' is not supported on this operand in memory");
                    }
                    return Matcher.quoteReplacement(address);
                });
        statement.setOperand(statement.defCount(), new SymbolRef(new Symbol(text, Symbol.Reach.LOCAL)));
        for (int i = statement.defCount(); i < statement.operandCount(); i++) {
            if (statement.operand(i) instanceof StackObject object) {
                statement.setOperand(i, base.apply(object));
            }
        }
    }

    private static @Nullable StackObject objectWithId(MachineInstr statement, int id) {
        for (int i = statement.defCount(); i < statement.operandCount(); i++) {
            if (statement.operand(i) instanceof StackObject object && object.id() == id) {
                return object;
            }
        }
        return null;
    }
}
