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
            builder.insert(target.reload(source.registerClass, (PhysReg) to, slot));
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
        Map<MachineOperand, Move> writers = new LinkedHashMap<>();
        Map<MachineOperand, Integer> readers = new HashMap<>();
        for (Move move : moves) {
            writers.put(move.to, move);
            readers.merge(move.from, 1, Integer::sum);
        }
        for (Move leaf : moves) {
            for (Move move = writers.get(leaf.to);
                    move != null && !readers.containsKey(move.to);
                    move = writers.get(move.from)) {
                emitAny(move, free, reserved);
                writers.remove(move.to);
                readers.computeIfPresent(move.from, (place, count) -> count == 1 ? null : count - 1);
            }
        }
        for (Move first : moves) {
            if (writers.remove(first.to) != null) {
                emitCycle(first, writers, free, reserved);
            }
        }
    }

    /**
     * What is left are cycles. One source is set aside, which frees its place for the move that writes it, and so on.
     */
    private void emitCycle(Move first, Map<MachineOperand, Move> writers, long free, long reserved) {
        PhysReg register = first.source.registerClass.firstIn(free);
        MachineOperand aside = register != null ? register : spare(0);
        long left = register != null ? free & ~register.units() : free;
        emitAny(new Move(aside, first.from, first.source), left, reserved);
        for (Move move = writers.remove(first.from); move != null; move = writers.remove(move.from)) {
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
            if (idle == null) {
                emit(spare(1), scratch, tenant);
            }
            emit(scratch, move.from, move.source);
            emit(move.to, scratch, move.source);
            if (idle == null) {
                emit(scratch, spare(1), tenant);
            }
        }
    }

    /** Stands for whatever a borrowed register may hold. */
    private Bundle widestTenant(PhysReg register) {
        RegisterClass widest = null;
        for (RegisterClass candidate : classes) {
            if (candidate.contains(register) && (widest == null || candidate.spillBytes() > widest.spillBytes())) {
                widest = candidate;
            }
        }
        return new Bundle(builder.function().newVReg(Objects.requireNonNull(widest)));
    }

    private StackObject spare(int index) {
        StackObject slot = spare[index];
        if (slot == null) {
            slot = builder.function().frame().add(StackObject.Kind.SPILL, widestSpill, widestSpill, 0);
            spare[index] = slot;
        }
        return slot;
    }
}
