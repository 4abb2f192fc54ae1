package dev.jisel.ir.internal;

import dev.jisel.ir.Argument;
import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Names;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.Type;
import dev.jisel.ir.Value;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The values and blocks of one function, by name and by number. */
final class LocalScope {
    /** A use ahead of its definition. Until the end of the body, an argument with a negative id stands in for it. */
    private record Forward(Name name, int position) {}

    private final SymbolTable<Value> table;
    private final List<Forward> forwards = new ArrayList<>();
    private final List<Instruction> incomplete = new ArrayList<>();
    private final List<BasicBlock> forwardBlocks = new ArrayList<>();
    private final IntList forwardBlockPositions = new IntList();
    private final Name implicit = Name.numbered(0);
    private int forwardsClaimed;
    private int nextNumber;

    LocalScope(int textLength) {
        table = new SymbolTable<>(textLength);
    }

    Value use(Name name, Type type, int position) {
        Value value = table.get(name);
        if (value == null) {
            forwards.add(new Forward(name.copy(), position));
            return new Argument(-forwards.size(), type);
        }
        return checked(value, name, type, position);
    }

    private static Value checked(Value value, Name name, Type type, int position) {
        Type actual = value.type();
        if (actual != type && !actual.equals(type)) {
            throw new InputError(position, "%" + name + " has the type " + actual + ", but is used as " + type);
        }
        return value;
    }

    BasicBlock useBlock(Name name, int position) {
        Value value = table.get(name);
        if (value != null) {
            return (BasicBlock) checked(value, name, SpecialType.LABEL, position);
        }
        BasicBlock block = new BasicBlock(name.blockName());
        table.put(name, block);
        forwardBlocks.add(block);
        forwardBlockPositions.add(position);
        return block;
    }

    /** The name that a definition has, given the one written, if any. Numbers may skip, but must rise. */
    private Name claim(@Nullable Name written, int position) {
        if (written == null || written.isEmpty()) {
            if (nextNumber == Integer.MAX_VALUE) {
                throw new InputError(position, "no number is left for this value");
            }
            implicit.setNumber(nextNumber++);
            return implicit;
        }
        if (written.number >= 0) {
            if (written.number < nextNumber) {
                throw new InputError(
                        position, "%" + written + " is out of order: the next free number is " + nextNumber);
            }
            nextNumber = written.number + 1;
        }
        return written;
    }

    void define(@Nullable Name written, Value value, int position) {
        Name name = claim(written, position);
        Value known = table.get(name);
        if (known != null) {
            boolean awaited = known instanceof BasicBlock block && block.index() < 0;
            throw new InputError(
                    position,
                    "%" + name + (awaited ? " is used as a label, but defined as a value" : " is defined twice"));
        }
        table.put(name, value);
    }

    BasicBlock defineBlock(@Nullable Name written, int index, int position) {
        Name name = claim(written, position);
        Value known = table.get(name);
        if (known == null) {
            known = new BasicBlock(name.blockName());
            table.put(name, known);
        }
        if (!(known instanceof BasicBlock block) || block.index() >= 0) {
            throw new InputError(position, "%" + name + " is defined twice");
        }
        block.setIndex(index);
        return block;
    }

    /** Notes the instruction that made the uses since the last call. */
    void claimUses(Instruction instruction) {
        if (forwardsClaimed != forwards.size()) {
            forwardsClaimed = forwards.size();
            incomplete.add(instruction);
        }
    }

    /** Replaces the stand-ins, at the end of the body. */
    void resolve() {
        for (int i = 0; i < forwardBlocks.size(); i++) {
            if (forwardBlocks.get(i).index() < 0) {
                throw new InputError(
                        forwardBlockPositions.get(i),
                        "the block %" + Names.display(forwardBlocks.get(i).name()) + " is not defined");
            }
        }
        for (Instruction instruction : incomplete) {
            for (int i = 0; i < instruction.operandCount(); i++) {
                instruction.setOperand(i, resolved(instruction.operand(i)));
            }
        }
    }

    int forwardCount() {
        return forwards.size();
    }

    /** What a value stands for, at the end of the body. */
    Value resolved(Value used) {
        if (!(used instanceof Argument standIn) || standIn.id() >= 0) {
            return used;
        }
        Forward forward = forwards.get(-1 - standIn.id());
        Value value = table.get(forward.name());
        if (value == null) {
            throw new InputError(forward.position(), "%" + forward.name() + " is not defined");
        }
        return checked(value, forward.name(), standIn.type(), forward.position());
    }
}
