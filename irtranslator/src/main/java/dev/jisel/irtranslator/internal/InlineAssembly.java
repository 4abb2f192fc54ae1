package dev.jisel.irtranslator.internal;

import dev.jisel.calllowering.Breakdown;
import dev.jisel.ir.Constant;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.InlineAsm;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Type;
import dev.jisel.ir.Value;
import dev.jisel.irtranslator.AssemblyDialect;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Translates inline assembly. Each operand gets its physical register here, so the text is final at once, and
 * to later stages the statement looks like a call with its own convention.
 */
final class InlineAssembly {
    private static final Set<String> NO_REGISTERS = Set.of("memory", "cc", "dirflag", "fpsr", "flags", "eflags");
    private static final Pattern ESCAPE =
            Pattern.compile("\\$(?:\\$|\\(|\\)|\\|.*?\\$\\)|(\\d{1,4})|\\{(\\d{0,4})(?::(\\w+))?\\})", Pattern.DOTALL);

    /** A choice of text for each syntax, of which Intel's is the second. */
    private static final Pattern ALTERNATIVES = Pattern.compile("\\$\\(.*?(?:\\$\\|(.*?))?\\$\\)", Pattern.DOTALL);

    private final Instruction call;
    private final InlineAsm assembly;
    private final Values values;
    private final CodeBuilder builder;
    private final AssemblyDialect dialect;
    private final List<AssemblyOperand> operands = new ArrayList<>();
    private final Set<PhysReg> written = new LinkedHashSet<>();
    private final AssemblyRegisters registers;

    private InlineAssembly(Instruction call, InlineAsm assembly, Values values) {
        this.assembly = assembly;
        this.call = call;
        this.values = values;
        this.builder = values.builder();
        this.dialect = values.environment().target().assemblyDialect(assembly.intel());
        this.registers = new AssemblyRegisters(dialect);
    }

    static void translate(Instruction call, InlineAsm assembly, Values values) {
        if (assembly.template().isBlank() && !namesRegisters(assembly.constraints())) {
            EmptyAssembly.translate(call, assembly, values);
            return;
        }
        InlineAssembly statement = new InlineAssembly(call, assembly, values);
        statement.read(assembly.constraints());
        statement.registers.assign(statement.operands);
        statement.emit(statement.text());
    }

    private static boolean namesRegisters(String constraints) {
        for (String constraint : constraints.split(",", -1)) {
            if (constraint.contains("{") && !isHarmless(constraint)) {
                return true;
            }
        }
        return false;
    }

    static boolean isHarmless(String constraint) {
        return constraint.isEmpty()
                || (constraint.startsWith("~{")
                        && constraint.endsWith("}")
                        && NO_REGISTERS.contains(constraint.substring(2, constraint.length() - 1)));
    }

    private void read(String constraints) {
        Iterator<LLT> results = values.leafTypes(call).iterator();
        int argument = 1;
        for (String constraint : constraints.split(",", -1)) {
            if (isHarmless(constraint)) {
                continue;
            }
            if (constraint.startsWith("~")) {
                String name = constraint.replaceAll("[~{}]", "");
                if (!dialect.isUnused(name)) {
                    written.add(registers.clobber(name));
                }
                continue;
            }
            AssemblyOperand operand = new AssemblyOperand(Constraint.parse(constraint));
            boolean isResult = operand.output && !operand.constraint.indirect();
            if (isResult ? !results.hasNext() : argument > Calls.argumentCount(call)) {
                throw new InputError("the constraint '" + constraint + "' has no operand");
            }
            if (isResult) {
                operand.type = results.next();
            } else {
                take(operand, argument++);
            }
            operands.add(operand);
        }
        if (results.hasNext()) {
            throw new InputError("the inline assembly has more results than output constraints");
        }
    }

    private void take(AssemblyOperand operand, int argument) {
        Value given = call.operand(argument);
        boolean indirect = operand.constraint.indirect();
        boolean allowsMemory = false;
        for (char letter : operand.constraint.letters()) {
            allowsMemory |= "moVgX".indexOf(letter) >= 0 || dialect.isMemory(letter);
            if (operand.immediate == null && !indirect) {
                operand.immediate = immediate(given, letter);
            }
        }
        if (operand.immediate != null) {
            return;
        }
        if (given.type().isAggregate()) {
            throw new InputError("an aggregate as an input of inline assembly is not supported");
        }
        VReg value = values.get(given);
        operand.value = value;
        operand.type = value.type();
        operand.memory =
                allowsMemory && (indirect || registers.candidates(operand).isEmpty());
        if (operand.memory && !indirect) {
            StackObject slot = builder.function()
                    .frame()
                    .addLocal(value.type().bytes(), values.layout().alignment(given.type()));
            builder.storeValue(value, builder.frameIndex(slot), slot.alignment(), false);
            operand.value = builder.frameIndex(slot);
            operand.type = builder.function().pointerType();
        } else if (indirect && !operand.memory) {
            Type pointee = call.detail(Instruction.Call.class)
                    .attributes()
                    .parameter(argument - 1)
                    .pointeeType();
            if (!operand.output
                    || pointee == null
                    || pointee.isAggregate()
                    || !value.type().isPointer()) {
                throw unsupported("*" + operand.constraint);
            }
            operand.type = LLT.of(pointee, values.layout());
        }
    }

    /** Spells a constant, if the letter allows it. */
    private @Nullable String immediate(Value value, char letter) {
        if (value instanceof Constant.Int
                || (value instanceof Constant.Zero && !value.type().isAggregate())) {
            long signed = value instanceof Constant.Int integer ? integer.value() : 0;
            long bits = values.layout().bits(value.type());
            long unsigned = bits < Long.SIZE ? signed & ((1L << bits) - 1) : signed;
            long usual = bits == 1 ? unsigned : signed;
            if ("ingX".indexOf(letter) >= 0 || dialect.fits(letter, usual)) {
                return Long.toString(usual);
            }
            return dialect.fits(letter, unsigned) ? Long.toString(unsigned) : null;
        }
        if ("isgX".indexOf(letter) < 0) {
            return null;
        }
        if (value instanceof Constant.Expression) {
            return address(values.get(value));
        }
        String name = value instanceof GlobalValue global ? Symbol.of(global).name() : "";
        return plain(name);
    }

    private static @Nullable String plain(String name) {
        return name.matches("[A-Za-z_.][\\w.$]*") ? name : null;
    }

    /** Spells a constant that is a symbol plus an offset. */
    private static @Nullable String address(VReg constant) {
        Operation sum = constant.definedBy(Opcode.G_PTR_ADD);
        Operation base = (sum == null ? constant : sum.reg(1)).definedBy(Opcode.G_GLOBAL_VALUE);
        Operation offset = sum == null ? null : sum.reg(2).definedBy(Opcode.G_CONSTANT);
        if (base == null || (sum != null && offset == null)) {
            return null;
        }
        SymbolRef symbol = (SymbolRef) base.operand(1);
        String name = plain(symbol.symbol().name());
        long distance = symbol.offset() + (offset == null ? 0 : offset.imm(1));
        return name == null ? null : name + (distance < 0 ? "" : "+") + distance;
    }

    private String text() {
        StringBuilder text = new StringBuilder(expand(assembly.template()));
        for (AssemblyOperand operand : operands) {
            String reading = operand.flag == null ? "" : dialect.readFlag(operand.flag, operand.register());
            if (reading == null || (operand.flag != null && !operand.type.isScalar())) {
                throw unsupported("@cc" + operand.flag);
            }
            text.append(reading.isEmpty() ? "" : "\n\t").append(reading);
        }
        return dialect.enclose(text.toString());
    }

    private String expand(String template) {
        return ESCAPE.matcher(assembly.intel() ? ALTERNATIVES.matcher(template).replaceAll("$1") : template)
                .replaceAll(escape -> {
                    String number = escape.group(1) != null ? escape.group(1) : escape.group(2);
                    String modifier = Objects.requireNonNullElse(escape.group(3), "");
                    String text = number == null
                            ? (escape.group().equals("$$") ? "$" : "")
                            : number.isEmpty() ? special(modifier) : spell(Integer.parseInt(number), modifier);
                    if (text == null) {
                        throw new InputError("'" + escape.group()
                                + "' in the inline assembly is not supported, or names no operand");
                    }
                    return Matcher.quoteReplacement(text);
                });
    }

    private @Nullable String special(String name) {
        return switch (name) {
            case "uid" -> Integer.toString(call.position());
            case "private" -> ".L";
            default -> null;
        };
    }

    private @Nullable String spell(int number, String modifier) {
        if (number >= operands.size()) {
            return null;
        }
        AssemblyOperand operand = operands.get(number);
        if (operand.immediate != null) {
            return modifier.equals("c") ? operand.immediate : dialect.immediate(operand.immediate, modifier);
        }
        return operand.memory
                ? dialect.memory(operand.register(), modifier)
                : dialect.spell(operand.register(), operand.type, modifier);
    }

    private Breakdown carrier(AssemblyOperand operand) {
        LLT carrier = dialect.carrier(operand.register(), operand.type);
        if (carrier == null) {
            throw new InputError(operand.register() + " cannot hold a value of type " + operand.type);
        }
        return Breakdown.whole(carrier);
    }

    private void emit(String text) {
        Map<PhysReg, VReg> inputs = new LinkedHashMap<>();
        List<AssemblyOperand> outputs = new ArrayList<>();
        for (AssemblyOperand operand : operands) {
            if (operand.output && !operand.memory) {
                outputs.add(operand);
                written.add(operand.register());
            } else if (operand.value != null
                    && inputs.put(operand.register(), carrier(operand).split(builder, operand.value, Opcode.G_SEXT)[0])
                            != null) {
                throw new InputError("two inputs of the inline assembly ask for " + operand.register);
            }
        }
        if (assembly.alignsStack()) {
            // A function with a call sequence keeps its stack aligned, and has no red zone.
            builder.emit(Opcode.ADJCALLSTACKDOWN, MachineOperand.Imm.of(0));
            builder.emit(Opcode.ADJCALLSTACKUP, MachineOperand.Imm.of(0));
        }
        inputs.forEach(builder::copy);
        List<MachineOperand> all = new ArrayList<>(written);
        all.add(new SymbolRef(new Symbol(text + "\n", Symbol.Reach.LOCAL)));
        all.addAll(inputs.keySet());
        builder.insert(Opcode.INLINEASM.desc(), written.size(), null, all.toArray(new MachineOperand[0]));
        List<VReg> received = new ArrayList<>();
        List<VReg> results = new ArrayList<>();
        for (AssemblyOperand output : outputs) {
            received.add(builder.build(Opcode.COPY, carrier(output).part(), output.register()));
        }
        for (int i = 0; i < outputs.size(); i++) {
            AssemblyOperand output = outputs.get(i);
            VReg value = carrier(output).join(builder, output.type, received.get(i));
            if (output.flag != null) {
                value = builder.binary(Opcode.G_AND, value, 1);
            }
            if (output.value != null) {
                builder.storeValue(value, output.value, 1, false);
            } else {
                results.add(value);
            }
        }
        values.define(call, results);
    }

    static InputError unsupported(String constraint) {
        return new InputError("the inline assembly constraint '" + constraint + "' is not supported here");
    }
}
