package dev.jisel.ir.internal;

import dev.jisel.ir.Constant;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.Type;
import dev.jisel.ir.Value;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns the variables of a function into SSA. Reading one in a block that has not set it gives a phi with no inputs yet.
 * At the end each such phi reads the variable in the predecessors, which may add more, and those that merge only one value
 * are replaced by it.
 */
public final class Variables {
    /** A variable, and its latest value in each block that has read or set it. */
    public static final class Slot {
        public final String name;
        public final Type type;
        private final Variables owner;
        private final Map<BlockDraft, Value> latest = new HashMap<>();

        private Slot(String name, Type type, Variables owner) {
            this.name = name;
            this.type = type;
            this.owner = owner;
        }
    }

    private record Merge(Instruction phi, Slot variable, BlockDraft block) {}

    private final BodyDraft body;
    private final List<Merge> merges = new ArrayList<>();
    private final Map<Value, Value> replacements = new HashMap<>();

    Variables(BodyDraft body) {
        this.body = body;
    }

    public Slot add(String name, Value initial) {
        Slot variable = new Slot(name, initial.type(), this);
        TypeRules.require(
                variable.type != SpecialType.TOKEN,
                Instruction.Kind.PHI,
                "ordinary values",
                variable.type,
                InputError.NO_POSITION);
        set(variable, initial);
        return variable;
    }

    public void set(Slot variable, Value value) {
        BlockDraft block = body.open();
        body.check(value);
        if (!own(variable).type.equals(value.type())) {
            throw new InputError(
                    "the variable " + variable.name + " has the type " + variable.type + ", not " + value.type());
        }
        variable.latest.put(block, value);
    }

    public Value get(Slot variable) {
        return read(own(variable), body.open());
    }

    private Slot own(Slot variable) {
        if (variable.owner != this) {
            throw new InputError("the variable " + variable.name + " belongs to another function");
        }
        return variable;
    }

    private Value read(Slot variable, BlockDraft block) {
        Value value = variable.latest.get(block);
        if (value != null) {
            return value;
        }
        if (block.order == 0) {
            throw new InputError("the variable " + variable.name + " is read on a path that does not set it");
        }
        Instruction phi = body.create(block, Instruction.Kind.PHI, variable.type, 0, null, new Value[0]);
        merges.add(new Merge(phi, variable, block));
        variable.latest.put(block, phi);
        return phi;
    }

    /** Gives the phis their inputs, and puts those that are needed in their blocks. */
    void finish() {
        for (int i = 0; i < merges.size(); i++) {
            Merge merge = merges.get(i);
            for (BlockDraft predecessor : merge.block.predecessors) {
                body.inputsOf(merge.phi).addAll(List.of(read(merge.variable, predecessor), predecessor.label));
            }
        }
        // In this order, one round settles all but what depends on a phi further down a loop.
        merges.sort(Comparator.comparingInt(merge -> merge.block.order));
        boolean changed = true;
        while (changed) {
            changed = merges.removeIf(this::replaceIfTrivial);
        }
        merges.forEach(merge -> merge.block.front.add(merge.phi));
    }

    private boolean replaceIfTrivial(Merge merge) {
        List<Value> inputs = body.inputsOf(merge.phi);
        Value only = null;
        for (int i = 0; i < inputs.size(); i += 2) {
            Value input = resolve(inputs.get(i));
            if (input != merge.phi && !input.equals(only)) {
                if (only != null) {
                    return false;
                }
                only = input;
            }
        }
        replacements.put(merge.phi, only != null ? only : new Constant.Undefined(merge.phi.type(), true));
        return true;
    }

    /** What stands for a value once the needless phis are gone. */
    Value resolve(Value value) {
        Value last = value;
        for (Value next = replacement(last); next != null; next = replacement(last)) {
            last = next;
        }
        for (Value at = value; at != last; ) {
            at = Objects.requireNonNull(replacements.put(at, last));
        }
        return last;
    }

    private @Nullable Value replacement(Value value) {
        return value instanceof Instruction phi && phi.kind() == Instruction.Kind.PHI ? replacements.get(phi) : null;
    }
}
