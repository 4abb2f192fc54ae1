package dev.jisel.irtranslator.internal;

import dev.jisel.ir.Constant;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.Type;
import dev.jisel.ir.Value;
import dev.jisel.irtranslator.AssemblyDialect;
import dev.jisel.irtranslator.internal.AssemblyOperand.Place;
import dev.jisel.mir.LLT;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.Symbol;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Reads the constraints of inline assembly and gives each operand a place. It builds no code. */
final class AssemblyPlan {
    private static final Set<String> MEMORY = Set.of("m", "o", "V", "<", ">", "g", "X");
    private static final Set<String> NUMBERS = Set.of("i", "n", "g", "X");
    private static final Set<String> SYMBOLS = Set.of("i", "s", "g", "X");

    final List<AssemblyOperand> operands = new ArrayList<>();
    final Set<PhysReg> clobbered = new LinkedHashSet<>();
    final AssemblyStack stack;

    private final Instruction call;
    private final Values values;
    private final DataLayout layout;
    private final AssemblyDialect dialect;

    private AssemblyPlan(Instruction call, Values values, AssemblyDialect dialect) {
        this.call = call;
        this.values = values;
        this.layout = values.layout();
        this.dialect = dialect;
        this.stack = new AssemblyStack(dialect);
    }

    /** The plan for the first alternative that all operands can meet. */
    static AssemblyPlan of(
            Instruction call, String constraints, Values values, AssemblyDialect dialect, AssemblyResults uses) {
        List<String> all = List.of(constraints.split(",", -1));
        int alternatives = all.stream()
                .mapToInt(constraint -> constraint.split("\\|", -1).length)
                .max()
                .orElse(1);
        for (int alternative = 0; ; alternative++) {
            try {
                AssemblyPlan plan = new AssemblyPlan(call, values, dialect);
                plan.read(all, alternative, uses);
                return plan;
            } catch (InputError unmet) {
                if (alternative + 1 == alternatives) {
                    throw unmet;
                }
            }
        }
    }

    private void read(List<String> constraints, int alternative, AssemblyResults uses) {
        int arguments = 0;
        int results = 0;
        List<LLT> resultTypes = values.leafTypes(call);
        List<@Nullable Type> pointees = new ArrayList<>();
        for (String text : constraints) {
            if (InlineAssembly.isHarmless(text)) {
                continue;
            }
            if (text.startsWith("~")) {
                clobber(text.substring(1));
                continue;
            }
            Constraint constraint = Constraint.parse(text, alternative);
            boolean isLabel = text.startsWith("!");
            boolean isResult = constraint.output() && !constraint.indirect();
            if (isResult ? results == resultTypes.size() : !isLabel && arguments == call.argumentCount()) {
                throw new InputError("the constraint '" + text + "' has no operand");
            }
            AssemblyOperand operand =
                    new AssemblyOperand(constraint, isResult || isLabel ? null : call.operand(++arguments));
            operand.place = isLabel ? Place.LABEL : Place.REGISTERS;
            operand.type = isResult ? resultTypes.get(results++) : operand.type;
            pointees.add(operand.argument == null ? null : valueType(operand, arguments - 1));
            tie(operand);
            operands.add(operand);
        }
        if (results < resultTypes.size()) {
            throw new InputError("the inline assembly has more results than output constraints");
        }
        for (int i = 0, result = 0; i < operands.size(); i++) {
            AssemblyOperand operand = operands.get(i);
            boolean isResult = operand.output && operand.argument == null;
            if (operand.place != Place.LABEL && !place(operand, pointees.get(i))) {
                if (!isResult || operand.tied || uses.isRead(call, result) || !discard(operand)) {
                    throw new InputError("the inline assembly constraint '" + operand.constraint
                            + "' is not supported for this value of type " + operand.type);
                }
            }
            result += isResult ? 1 : 0;
        }
        AssemblyRegisters.assign(operands, clobbered);
        stack.arrange(operands);
    }

    private @Nullable Type valueType(AssemblyOperand operand, int argument) {
        return operand.constraint.indirect()
                ? call.detail(Instruction.Call.class)
                        .attributes()
                        .parameter(argument)
                        .pointeeType()
                : operand.argument().type();
    }

    private void clobber(String code) {
        String name = code.replaceAll("[{}]", "");
        if (stack.clobber(code) || dialect.isUnused(name)) {
            return;
        }
        PhysReg register = dialect.register(name);
        if (register == null) {
            throw InlineAssembly.unsupported(code);
        }
        clobbered.add(register);
    }

    private void tie(AssemblyOperand input) {
        int number = input.constraint.tie();
        if (number < 0) {
            return;
        }
        AssemblyOperand output = number < operands.size() ? operands.get(number) : null;
        if (input.output || output == null || !output.output || output.tied || output.flag != null) {
            throw InlineAssembly.unsupported(input.constraint.toString());
        }
        input.tie = output;
        output.tied = true;
    }

    /** False if the constraint has no place for such a value. A result has its type already. */
    private boolean place(AssemblyOperand operand, @Nullable Type held) {
        boolean indirect = operand.constraint.indirect();
        boolean single = operand.argument == null || (held != null && !held.isAggregate());
        operand.type = single && held != null ? LLT.of(held, layout) : operand.type;
        if (indirect && !(operand.argument().type() instanceof PointerType)) {
            return false;
        }
        AssemblyOperand output = operand.tie;
        if (output != null) {
            operand.place = output.place;
            return output.place == Place.MEMORY
                    ? !indirect || operand.argument().equals(output.argument)
                    : single
                            && (output.place == Place.STACK
                                    ? stack.holds(operand.type)
                                    : carries(output.choices.get(0), operand.type));
        }
        List<String> codes = operand.constraint.codes();
        operand.choices = single ? choices(codes, operand.type, true) : List.of();
        boolean isInput = !operand.output && !indirect;
        if (isInput && single && placeConstant(operand)) {
            operand.place = Place.IMMEDIATE;
            operand.choices = List.of();
            return true;
        }
        String memory = codes.stream()
                .filter(code -> MEMORY.contains(code) || (code.length() == 1 && dialect.isMemory(code.charAt(0))))
                .findFirst()
                .orElse(null);
        boolean stacks = single && operand.choices.isEmpty() && stack.admit(operand);
        if (memory != null && indirect && !(operand.tied && (stacks || !operand.choices.isEmpty()))) {
            return placeInMemory(operand, memory);
        }
        if (stacks || !operand.choices.isEmpty()) {
            operand.place = stacks ? Place.STACK : Place.REGISTERS;
            return true;
        }
        if (isInput
                && codes.contains("p")
                && single
                && operand.type.bits() == pointer().bits()) {
            return placeInMemory(operand, "p");
        }
        if (memory == null) {
            return false;
        }
        long bytes = held != null ? layout.allocSize(held) : operand.type.bytes();
        int alignment = held != null ? layout.alignment(held) : Integer.lowestOneBit(operand.type.bytes());
        operand.slot = values.builder()
                .function()
                .frame()
                .addLocal(Math.max(1, bytes), values.environment().target().realignsFrames() ? alignment : 1);
        operand.temporary = true;
        return address(operand);
    }

    private LLT pointer() {
        return values.builder().function().pointerType();
    }

    private boolean carries(List<PhysReg> registers, LLT type) {
        return AssemblyRegisters.breakDown(dialect, registers, type) != null;
    }

    private List<List<PhysReg>> choices(List<String> codes, LLT type, boolean carrying) {
        List<List<PhysReg>> allowed = new ArrayList<>();
        for (String code : codes) {
            allowed.addAll(dialect.placesFor(code.equals("g") || code.equals("X") ? "r" : code, type));
        }
        allowed.removeIf(registers -> carrying && !carries(registers, type));
        return allowed;
    }

    /** Rust names each register that a call may overwrite as an output. */
    private boolean discard(AssemblyOperand result) {
        result.discarded = true;
        result.choices = choices(result.constraint.codes(), result.type, false);
        return !result.choices.isEmpty() || dialect.isUnused(result.constraint.name());
    }

    /** Makes an input an immediate, if it is a constant and a code allows that. */
    private boolean placeConstant(AssemblyOperand operand) {
        Displacement sum = Displacement.of(operand.argument(), layout);
        List<String> codes = operand.constraint.codes();
        Long number = Displacement.number(sum.base());
        if (number == null) {
            // The address of a symbol is a link-time constant only in some programs, and a register always serves.
            boolean wanted = codes.contains("X")
                    || (operand.choices.isEmpty()
                            && codes.stream().anyMatch(code -> SYMBOLS.contains(code) || dialect.isSymbol(code)));
            operand.symbol = wanted ? name(sum.base()) : null;
            operand.offset = operand.symbol != null ? sum.offset() : 0;
            return operand.symbol != null;
        }
        int unused = Math.max(0, Long.SIZE - operand.type.bits());
        long unsigned = (number + sum.offset()) << unused >>> unused;
        long usual = operand.type.bits() == 1 ? unsigned : unsigned << unused >> unused;
        for (String code : codes) {
            for (long value : new long[] {usual, unsigned}) {
                // Few instructions take a number of 64 bits, so that goes into a register if it may.
                if ((NUMBERS.contains(code) && (value == (int) value || operand.choices.isEmpty() || code.equals("X")))
                        || (code.length() == 1 && dialect.fits(code.charAt(0), value))) {
                    operand.offset = value;
                    return true;
                }
            }
        }
        return false;
    }

    /** How assembly writes the symbol of a global or a block; null if the value is neither, or has no such spelling. */
    private static @Nullable String name(Value value) {
        String name = value instanceof GlobalValue global
                ? Symbol.of(global).name()
                : value instanceof Constant.BlockAddress block
                        ? Symbol.of(block).name()
                        : "";
        return name.matches("[A-Za-z_.][\\w.$]*")
                ? name
                : name.matches("[^\\x00-\\x1f\"\\\\@]+") ? '"' + name + '"' : null;
    }

    private boolean placeInMemory(AssemblyOperand operand, String code) {
        Value address = operand.argument();
        if (address.type() instanceof PointerType space && space.addressSpace() != 0) {
            throw new InputError("a memory operand in address space " + space.addressSpace() + " is not supported");
        }
        Displacement sum = Displacement.of(address, layout);
        if (!dialect.reaches(code.charAt(0), sum.offset())) {
            sum = new Displacement(address, 0);
        }
        operand.offset = sum.offset();
        operand.slot = values.stackObject(sum.base());
        String symbol = sum.base() instanceof GlobalValue global && isNear(global) ? name(global) : null;
        operand.symbol = symbol != null && dialect.memory(symbol, "") != null ? symbol : null;
        operand.base = sum.base();
        return address(operand);
    }

    /** Whether code reaches a global by its own name and its distance, with nothing for the module's writer to note. */
    private boolean isNear(GlobalValue global) {
        GlobalValue.Header header = global.header();
        boolean exported = header.visibility() == GlobalValue.Visibility.DEFAULT;
        return Symbol.of(global).reach() == Symbol.Reach.LOCAL
                && header.threadLocal() == GlobalValue.ThreadLocalModel.NONE
                && (exported
                        ? header.linkage().isLocal() || !values.environment().sharedObject()
                        : !global.isDeclaration());
    }

    /** Finds the registers for the address of an operand in memory, if it needs any. */
    private boolean address(AssemblyOperand operand) {
        boolean direct = operand.symbol != null || (operand.slot != null && dialect.addressesFrames());
        operand.place = Place.MEMORY;
        operand.choices = direct ? List.of() : choices(List.of(dialect.addressCode()), pointer(), true);
        return direct || !operand.choices.isEmpty();
    }
}
