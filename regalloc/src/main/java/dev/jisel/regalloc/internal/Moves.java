package dev.jisel.regalloc.internal;

import dev.jisel.codegen.spi.InstrInfo;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.StackObject;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Emits moves between registers, slots and constants, singly or as a set that happens all at once. */
final class Moves {
    /** A move of a bundle's value. A place is a register, a slot or, as a source, the value of a constant bundle. */
    record Move(MachineOperand to, MachineOperand from, Bundle source) {}

    /** A place that only the checker knows. */
    private static final MachineOperand LOW_PART_OF_SPARE = MachineOperand.Absent.NO_REGISTER;

    private final MachineIRBuilder builder;
    private final InstrInfo target;
    private final AllocationChecker checker;
    private final @Nullable StackObject[] spare = new StackObject[2];
    private final List<RegisterClass> classes;
    private final int widestSpill;

    Moves(MachineIRBuilder builder, AllocationTarget machine, AllocationChecker checker) {
        this.builder = builder;
        this.target = machine.instructions();
        this.checker = checker;
        this.classes = machine.registers().classes();
        int widest = 1;
        for (RegisterClass registerClass : classes) {
            widest = Math.max(widest, registerClass.spillBytes());
        }
        this.widestSpill = widest;
    }

    /** Emits a move of which at least one side is a register. */
    void emit(MachineOperand to, MachineOperand from, Bundle source) {
        if (to == from) {
            return;
        }
        checker.move(to, from);
        if (to instanceof StackObject slot) {
            builder.insert(target.spill(source.registerClass, slot, (PhysReg) from));
        } else if (from instanceof PhysReg register) {
            builder.insert(target.move(source.registerClass, (PhysReg) to, register, source.bits));
        } else if (from instanceof StackObject slot) {
            builder.insert(target.reload(source.registerClass, (PhysReg) to, slot, source.bits));
        } else if (source.recipe != null && !isUndefined(source)) {
            MachineOperand[] operands = source.recipe.operands();
            operands[0] = to;
            builder.emit(source.recipe.desc(), operands);
        }
    }

    static boolean isUndefined(Bundle bundle) {
        return bundle.recipe != null && bundle.recipe.opcode() == Opcode.IMPLICIT_DEF;
    }

    /**
     * Emits moves within one register file that read all their sources before any writes.
     *
     * @param free the units that hold nothing before or after
     * @param reserved the units that must not be touched, not even to be put back
     */
    void emitParallel(List<Move> moves, long free, long reserved) {
        Map<Object, Move> writers = new LinkedHashMap<>();
        Map<Object, Integer> readers = new HashMap<>();
        for (Move move : moves) {
            writers.put(key(move.to), move);
            readers.merge(key(move.from), 1, Integer::sum);
        }
        for (Move leaf : moves) {
            for (Move move = writers.get(key(leaf.to));
                    move != null && !readers.containsKey(key(move.to));
                    move = writers.get(key(move.from))) {
                emitAny(move, free, reserved);
                writers.remove(key(move.to));
                readers.computeIfPresent(key(move.from), (place, count) -> count == 1 ? null : count - 1);
            }
        }
        for (Move first : moves) {
            if (writers.remove(key(first.to)) != null) {
                emitCycle(first, writers, free, reserved);
            }
        }
    }

    /** A register and its own low part are one place. */
    private static Object key(MachineOperand place) {
        return place instanceof PhysReg register ? Long.numberOfTrailingZeros(register.units()) : place;
    }

    /**
     * What is left are cycles. One source is set aside, which frees its place for the move that writes it, and so on.
     */
    private void emitCycle(Move first, Map<Object, Move> writers, long free, long reserved) {
        PhysReg register = first.source.registerClass.firstIn(free);
        MachineOperand aside = register != null ? register : spare(0);
        long left = register != null ? free & ~register.units() : free;
        emitAny(new Move(aside, first.from, first.source), left, reserved);
        for (Move move = writers.remove(key(first.from)); move != null; move = writers.remove(key(move.from))) {
            emitAny(move, left, reserved);
        }
        emitAny(new Move(first.to, aside, first.source), left, reserved);
    }

    private void emitAny(Move move, long free, long reserved) {
        if (move.to instanceof PhysReg || move.from instanceof PhysReg) {
            emit(move.to, move.from, move.source);
        } else if (isUndefined(move.source)) {
            checker.move(move.to, move.from);
        } else {
            PhysReg idle = move.source.registerClass.firstIn(free);
            PhysReg scratch =
                    idle != null ? idle : Objects.requireNonNull(move.source.registerClass.firstIn(~reserved));
            Bundle tenant = idle != null ? move.source : widestTenant(scratch);
            PhysReg borrowed = Objects.requireNonNullElse(tenant.registerClass.aliasOf(scratch), scratch);
            PhysReg low = Objects.requireNonNullElse(lowPart(borrowed), borrowed);
            if (idle == null) {
                emit(spare(1), borrowed, tenant);
                checker.moveWithin(LOW_PART_OF_SPARE, low);
            }
            emit(scratch, move.from, move.source);
            emit(move.to, scratch, move.source);
            if (idle == null) {
                emit(borrowed, spare(1), tenant);
                if (low != borrowed) {
                    checker.moveWithin(low, LOW_PART_OF_SPARE);
                }
            }
        }
    }

    /** Stands for whatever a borrowed register may hold. */
    private Bundle widestTenant(PhysReg register) {
        RegisterClass widest = null;
        for (RegisterClass candidate : classes) {
            if ((candidate.contains(register) || candidate.aliasOf(register) != null)
                    && (widest == null || candidate.spillBytes() > widest.spillBytes())) {
                widest = candidate;
            }
        }
        return new Bundle(builder.function().newVReg(Objects.requireNonNull(widest)));
    }

    private @Nullable PhysReg lowPart(PhysReg register) {
        for (RegisterClass candidate : classes) {
            PhysReg alias = candidate.aliasOf(register);
            if (alias != null) {
                return alias;
            }
        }
        return null;
    }

    private StackObject spare(int index) {
        StackObject slot = spare[index];
        if (slot == null) {
            slot = builder.function().frame().addSpill(widestSpill);
            spare[index] = slot;
        }
        return slot;
    }
}
