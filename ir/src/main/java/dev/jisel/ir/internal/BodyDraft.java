package dev.jisel.ir.internal;

import dev.jisel.ir.Argument;
import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.Constant;
import dev.jisel.ir.Function;
import dev.jisel.ir.FunctionBody;
import dev.jisel.ir.IRPrinter;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Instruction.Kind;
import dev.jisel.ir.LocalValue;
import dev.jisel.ir.Names;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.Type;
import dev.jisel.ir.Value;
import dev.jisel.ir.internal.debug.BodyDebugInfo;
import dev.jisel.ir.internal.debug.DebugNode;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * A body that is being built. Its instructions are numbered as they are made, in any order of blocks. A reader gets a
 * copy, numbered in the order of the blocks.
 */
public final class BodyDraft {
    private static final Instruction.Flag[] FLAGS = Instruction.Flag.values();

    public final Function function;
    public final List<Argument> arguments = new ArrayList<>();
    public final Variables variables = new Variables(this);

    private final ModuleDraft module;
    private final List<BlockDraft> blocks = new ArrayList<>();
    private final List<BlockDraft> entered = new ArrayList<>();
    private final Set<String> labels = new HashSet<>();

    /** By id: each argument and instruction, and its block. */
    private final List<LocalValue> values = new ArrayList<>();

    private final List<BlockDraft> homes = new ArrayList<>();

    /** The operands of each phi. */
    private final Map<Instruction, List<Value>> inputs = new HashMap<>();

    /** The locations by the ids of this draft, once there is one. */
    private @Nullable BodyDebugInfo debug;

    private @Nullable DebugNode location;
    private BlockDraft current;
    private boolean finished;

    /** Whether the variables have become SSA. */
    private boolean complete;

    BodyDraft(ModuleDraft module, Function function) {
        this.module = module;
        this.function = function;
        current = own(addBlock("entry"));
        current.enterFirst(0);
        entered.add(current);
        for (Type type : function.functionType().parameters()) {
            arguments.add(new Argument(arguments.size(), type));
            homes.add(current);
        }
        values.addAll(arguments);
    }

    /** The name gets a number if it is taken, or could be taken for a value's. */
    public BasicBlock addBlock(String hint) {
        requireUnfinished();
        String name = Names.encode(hint);
        while (name.isEmpty()
                || !Character.isLetter(name.charAt(0))
                || name.indexOf(0) >= 0
                || name.matches("v\\d+")
                || !labels.add(name)) {
            name = (labels.contains(name) ? name : "block") + "." + blocks.size();
        }
        BasicBlock label = new BasicBlock(name);
        label.setIndex(blocks.size());
        blocks.add(new BlockDraft(label));
        return label;
    }

    private void requireUnfinished() {
        if (finished) {
            throw new InputError("@" + Names.display(function.name()) + " has been built, and cannot change");
        }
    }

    private BlockDraft own(BasicBlock label) {
        if (label.index() < 0 || label.index() >= blocks.size() || blocks.get(label.index()).label != label) {
            throw new InputError("the block %" + Names.display(label.name()) + " belongs to another function");
        }
        return blocks.get(label.index());
    }

    public void enter(BasicBlock label) {
        requireUnfinished();
        current = own(label);
        if (current.order < 0) {
            current.enterFirst(entered.size());
            entered.add(current);
        }
    }

    public BasicBlock current() {
        return current.label;
    }

    public boolean isTerminated() {
        return current.isTerminated();
    }

    /** The current block, which must have room for an instruction. */
    BlockDraft open() {
        requireUnfinished();
        if (current.isTerminated()) {
            throw new InputError("the block " + current + " has its terminator; enter another one");
        }
        return current;
    }

    void check(Value operand) {
        check(operand, current);
    }

    /** Checks a value that is used at the end of a block. */
    private void check(Value operand, BlockDraft user) {
        if (operand instanceof LocalValue local) {
            if (local.id() < 0 || local.id() >= values.size() || values.get(local.id()) != local) {
                throw new InputError("a value of another function is used in @" + Names.display(function.name()));
            }
            BlockDraft home = homes.get(local.id());
            if (local.type() == SpecialType.VOID) {
                throw new InputError("this " + ((Instruction) local).kind() + " has no result to use");
            }
            if (home != user && user.isReachedAround(home)) {
                throw new InputError(
                        "a value of " + home + " does not dominate its use in " + user + "; keep it in a variable");
            }
        } else if (operand instanceof Constant constant) {
            module.check(constant);
            module.requireValue(constant.type());
        } else {
            throw new InputError("a block, inline assembly or metadata is no value that this operand can be");
        }
    }

    Instruction create(
            BlockDraft block, Kind kind, Type type, int flags, Instruction.@Nullable Detail detail, Value[] operands) {
        Instruction instruction =
                new Instruction(kind, type, operands, flags, detail, values.size(), module.nextPosition());
        values.add(instruction);
        homes.add(block);
        return instruction;
    }

    /** Appends an instruction whose types are right. Operands that are no values pass only in calls and terminators. */
    public Instruction add(Kind kind, Type type, int flags, Instruction.@Nullable Detail detail, Value... operands) {
        BlockDraft block = open();
        for (int i = 0; i < operands.length; i++) {
            if (kind.isTerminator() && operands[i] instanceof BasicBlock target) {
                if (own(target).order == 0) {
                    throw new InputError("the entry block cannot be branched to");
                }
            } else if (!(detail instanceof Instruction.Call && CallRules.isNoValue(operands, i))) {
                check(operands[i]);
            }
        }
        checkPlace(kind, block);
        Instruction instruction = create(block, kind, type, flags, detail, operands);
        block.instructions.add(instruction);
        if (debug != null) {
            debug.setLocation(instruction.id(), location);
        }
        for (int i = 0; kind.isTerminator() && i < operands.length; i++) {
            if (operands[i] instanceof BasicBlock target) {
                own(target).predecessors.add(block);
            }
        }
        return instruction;
    }

    private void checkPlace(Kind kind, BlockDraft block) {
        List<Instruction> earlier = block.instructions;
        if ((kind == Kind.PHI || kind == Kind.LANDINGPAD)
                && (block.order == 0
                        || (!earlier.isEmpty()
                                && earlier.get(earlier.size() - 1).kind() != Kind.PHI))) {
            throw new InputError("a " + kind + " must come first in its block, and that cannot be the entry");
        }
        if ((kind == Kind.LANDINGPAD || kind == Kind.RESUME) && function.personality() == null) {
            throw new InputError(kind + " needs a function with a personality");
        }
    }

    /** Adds an {@code alloca} of fixed size to the entry block, wherever the building is. */
    public Instruction addToEntry(Type type, Instruction.Allocation allocation, Constant count) {
        requireUnfinished();
        Instruction instruction = create(entered.get(0), Kind.ALLOCA, type, 0, allocation, new Value[] {count});
        entered.get(0).front.add(instruction);
        return instruction;
    }

    List<Value> inputsOf(Instruction phi) {
        return inputs.computeIfAbsent(phi, key -> new ArrayList<>(4));
    }

    public void addIncoming(Value phi, Value value, BasicBlock from) {
        requireUnfinished();
        // The phis of variables have their inputs only when the body is finished.
        if (!(phi instanceof Instruction merge && inputs.containsKey(merge))) {
            throw new InputError("only a phi of this function can have incoming values");
        }
        check(value, own(from));
        TypeRules.requireType(value.type(), phi.type(), InputError.NO_POSITION);
        inputsOf(merge).addAll(List.of(value, from));
    }

    public Instruction addPhi(Type type) {
        Instruction phi = add(Kind.PHI, type, 0, null);
        inputsOf(phi);
        return phi;
    }

    public Constant addressOf(BasicBlock label) {
        requireUnfinished();
        if (own(label).order == 0) {
            throw new InputError("the entry block has no address");
        }
        function.addressTakenBlocks().add(label.name());
        return new Constant.BlockAddress(function, label.name());
    }

    public void setLocation(String file, int line, int column) {
        requireUnfinished();
        if (file.isEmpty() || file.indexOf(0) >= 0 || line < 0 || column < 0 || column > 0xFFFF) {
            throw new InputError("a location needs a file, a line from 0, and a column from 0 to 65535");
        }
        String name = Names.encode(file);
        if (debug == null) {
            debug = new BodyDebugInfo(module.locations.subprogram(function, name, line));
            // LLVM wants a location for each call of a function that has any.
            for (LocalValue earlier : values) {
                if (earlier instanceof Instruction call && call.detail() instanceof Instruction.Call) {
                    debug.setLocation(call.id(), module.locations.location(debug.subprogram(), name, 0, 0));
                }
            }
        }
        location = module.locations.location(debug.subprogram(), name, line, column);
    }

    public void setPersonality(Constant personality) {
        requireUnfinished();
        module.check(personality);
        function.setPersonality(personality);
    }

    /** A fault that only the whole body shows is final, but for a missing terminator. */
    void finish() {
        String place = "in @" + Names.display(function.name());
        for (BlockDraft block : blocks) {
            boolean used = block.order >= 0
                    || !block.predecessors.isEmpty()
                    || function.addressTakenBlocks().contains(block.label.name());
            if (used && !block.isTerminated()) {
                throw new InputError(place + ": the block " + block + " does not end with a terminator");
            }
        }
        FunctionBody body = null;
        try {
            if (!finished) {
                finished = true;
                variables.finish();
                fixOperands();
            }
            body = copy();
            new FlowVerifier(body).verify();
        } catch (InputError error) {
            throw new InputError(error.position(), place + at(body, error.position()) + ": " + error.getMessage());
        }
    }

    private static String at(@Nullable FunctionBody body, int position) {
        for (BasicBlock block : body == null ? List.<BasicBlock>of() : body.blocks()) {
            for (Instruction instruction : block.instructions()) {
                if (instruction.position() == position) {
                    return ", at '" + IRPrinter.print(instruction) + "' in %" + Names.display(block.name());
                }
            }
        }
        return "";
    }

    private void fixOperands() {
        for (BlockDraft block : entered) {
            block.instructions.addAll(0, block.front);
            for (Instruction instruction : block.instructions) {
                for (int i = 0; i < instruction.operandCount(); i++) {
                    instruction.setOperand(i, variables.resolve(instruction.operand(i)));
                }
            }
        }
        inputs.values().forEach(operands -> operands.replaceAll(variables::resolve));
        complete = true;
    }

    /** A compiler may change what it reads, so each gets its own. */
    FunctionBody copy() {
        if (!complete) {
            throw new InputError("the body of @" + Names.display(function.name()) + " has not been built");
        }
        Value[] copies = values.toArray(new Value[0]);
        List<BasicBlock> labelCopies = new ArrayList<>(entered.size());
        BodyDebugInfo lines = debug == null ? null : new BodyDebugInfo(debug.subprogram());
        int id = arguments.size();
        for (BlockDraft block : entered) {
            BasicBlock label = new BasicBlock(block.label.name());
            label.setIndex(block.order);
            labelCopies.add(label);
            for (Instruction original : block.instructions) {
                Instruction copy = new Instruction(
                        original.kind(),
                        original.type(),
                        operandsOf(original),
                        flagsOf(original),
                        original.detail(),
                        id++,
                        original.position());
                copies[original.id()] = copy;
                label.instructions().add(copy);
                if (debug != null && lines != null) {
                    lines.setLocation(copy.id(), debug.location(original.id()));
                }
            }
        }
        for (BasicBlock label : labelCopies) {
            for (Instruction copy : label.instructions()) {
                for (int i = 0; i < copy.operandCount(); i++) {
                    if (copy.operand(i) instanceof Instruction original) {
                        copy.setOperand(i, copies[original.id()]);
                    } else if (copy.operand(i) instanceof BasicBlock target) {
                        copy.setOperand(i, labelCopies.get(requireEntered(target).order));
                    }
                }
            }
        }
        return new FunctionBody(function, List.copyOf(arguments), labelCopies, id, module.scope.warnings, lines);
    }

    private BlockDraft requireEntered(BasicBlock label) {
        if (own(label).order < 0) {
            throw new InputError("a phi has an entry for " + own(label) + ", which is empty");
        }
        return own(label);
    }

    private static int flagsOf(Instruction instruction) {
        int bits = 0;
        for (Instruction.Flag flag : FLAGS) {
            bits |= instruction.has(flag) ? flag.bit() : 0;
        }
        return bits;
    }

    private Value[] operandsOf(Instruction instruction) {
        if (instruction.kind() == Kind.PHI) {
            return inputs.getOrDefault(instruction, List.of()).toArray(new Value[0]);
        }
        Value[] operands = new Value[instruction.operandCount()];
        for (int i = 0; i < operands.length; i++) {
            operands[i] = instruction.operand(i);
        }
        return operands;
    }
}
