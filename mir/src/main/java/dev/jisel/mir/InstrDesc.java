package dev.jisel.mir;

import dev.jisel.ir.InputError;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * The row that describes an instruction: its operands, their constraints and its effects. A target subclasses it to add
 * the assembly text and the encoding.
 */
public class InstrDesc {
    /** What an instruction does besides computing its results. */
    public enum Trait {
        LOADS,
        STORES,
        /** Must be kept, and kept in order with memory accesses, even if its results are unused. */
        SIDE_EFFECTS,
        /** Overwrites the clobber set in its {@link CallEffects}; with none, that of the C convention. */
        CALL,
        /** Stands at the end of a block, where only other terminators may follow it. */
        TERMINATOR,
        /** Control never reaches the next instruction. */
        BARRIER,
        /** Leaves the function, by a return or a tail call; the epilogue goes in front of it. */
        RETURN,
        /** Its first two uses can be exchanged. */
        COMMUTATIVE,
        /**
         * Reads no register, so that repeating it anywhere is as good as keeping its result. That cannot hold for a row that
         * reads or writes the flags, has clobbers or has a second result, so such a row does not get this trait.
         */
        REMATERIALIZABLE,
        /** A stack map or a patch point, whose further uses are the entries of a {@link Site}. */
        SITE,
        /** Its result is 0 or 1. */
        BOOLEAN,
        /** Reads the flags, which an earlier instruction of the same pattern must have set. */
        READS_FLAGS,
        /** May change any of the flags. Calls and inline assembly count as doing so. */
        WRITES_FLAGS,
        /** Has any number of results, in place of those of the row. */
        VARIADIC_DEFS,
        /** Any number of further uses follow those of the row. */
        VARIADIC_USES;

        long bit() {
            return 1L << ordinal();
        }
    }

    private static final OperandInfo EXTRA_DEF = OperandInfo.of(OperandInfo.Kind.DEF);
    private static final OperandInfo EXTRA_USE = OperandInfo.of(OperandInfo.Kind.USE);

    private static final OperandInfo ASSEMBLY_USE = OperandInfo.of(OperandInfo.Kind.ADDRESS);
    private static final OperandInfo ENTRY_NUMBER = OperandInfo.of(OperandInfo.Kind.IMMEDIATE);
    private static final OperandInfo ENTRY_PLACE = OperandInfo.of(OperandInfo.Kind.REGISTER_OR_STACK);

    private final String name;
    private final @Nullable Opcode opcode;
    private final OperandInfo[] operands;
    private final int defCount;
    private final long traits;
    private final RegisterSet clobbers;
    private final boolean constrained;

    /** Whether it stores or has side effects. */
    final boolean hasEffects;

    /** Describes a target instruction, which overwrites {@code clobbers} besides its results. */
    public InstrDesc(String name, List<OperandInfo> operands, Set<Trait> traits, List<PhysReg> clobbers) {
        this(name, null, operands, traits, RegisterSet.of(clobbers));
    }

    InstrDesc(
            String name, @Nullable Opcode opcode, List<OperandInfo> operands, Set<Trait> traits, RegisterSet clobbers) {
        this.name = name;
        this.opcode = opcode;
        this.operands = operands.toArray(new OperandInfo[0]);
        this.clobbers = clobbers;
        int defs = 0;
        boolean fixed = false;
        for (OperandInfo operand : operands) {
            defs += operand.kind() == OperandInfo.Kind.DEF ? 1 : 0;
            fixed |= operand.fixed() != null;
        }
        long bits = 0;
        for (Trait trait : traits) {
            bits |= trait.bit();
        }
        if ((bits & (Trait.READS_FLAGS.bit() | Trait.WRITES_FLAGS.bit())) != 0
                || defs > 1
                || !RegisterSet.NONE.containsAll(clobbers)) {
            bits &= ~Trait.REMATERIALIZABLE.bit();
        }
        this.defCount = defs;
        this.constrained = fixed;
        this.traits = bits;
        this.hasEffects = is(Trait.STORES) || is(Trait.SIDE_EFFECTS);
    }

    public final String name() {
        return name;
    }

    /** The shared opcode, or {@link Opcode#TARGET} for an instruction of a target. */
    public final Opcode opcode() {
        return opcode == null ? Opcode.TARGET : opcode;
    }

    public final int operandCount() {
        return operands.length;
    }

    public final int defCount() {
        return defCount;
    }

    public final OperandInfo operand(int index) {
        return operands[index];
    }

    /** What the row says of an operand of an instruction with {@code defs} results, variadic operands included. */
    public final OperandInfo operand(int index, int defs) {
        return defs == defCount && index < operands.length ? operands[index] : variadicOperand(index, defs);
    }

    private OperandInfo variadicOperand(int index, int defs) {
        if (index < defs) {
            return defCount == 0 ? EXTRA_DEF : operands[Math.min(index, defCount - 1)];
        }
        int inRow = index - defs + defCount;
        if (inRow < operands.length) {
            return operands[inRow];
        }
        if (opcode == Opcode.INLINEASM) {
            return ASSEMBLY_USE;
        }
        return !is(Trait.SITE) ? EXTRA_USE : (inRow - operands.length) % Site.ENTRY == 2 ? ENTRY_PLACE : ENTRY_NUMBER;
    }

    /**
     * Checks the operands of a new instruction of a target against this row.
     *
     * @throws InputError if one is too many, is missing or is of another kind
     */
    public final void check(int defs, MachineOperand[] given) {
        if (opcode != null) {
            return;
        }
        int uses = given.length - defs;
        int declared = operands.length - defCount;
        if (defs < defCount && given.length == operands.length && !is(Trait.VARIADIC_DEFS)) {
            throw readsResult(defs);
        }
        if (uses < declared
                || (uses > declared && !is(Trait.VARIADIC_USES))
                || (defs != defCount && !is(Trait.VARIADIC_DEFS))) {
            throw new InputError(name + " is declared with " + defCount + " results and " + declared
                    + " uses, but is given " + defs + " and " + uses + ": " + Arrays.toString(given));
        }
        for (int i = 0; i < given.length; i++) {
            OperandInfo.Kind kind = operand(i, defs).kind();
            if (!kind.accepts(given[i])) {
                throw new InputError(
                        "operand " + i + " of " + name + " is declared as " + kind + ", but is given " + given[i]);
            }
        }
    }

    /**
     * Checks that no result of a new instruction of a target is a value that exists already, unless it is a result of
     * the operation that the instruction replaces.
     *
     * @throws InputError if one is, since the instruction would overwrite the value and never read it
     */
    public final void checkResults(int defs, MachineOperand[] given, @Nullable Operation replaced) {
        for (int i = 0; i < defs && opcode == null; i++) {
            if (given[i] instanceof VReg value && value.definition() != null && value.definition() != replaced) {
                throw readsResult(i);
            }
        }
    }

    private InputError readsResult(int operand) {
        return new InputError(name + " declares operand " + operand
                + " as a result, but is given a value to read there; declare it as a use");
    }

    /**
     * What is wrong with an instruction whose operands each fit this row, or null. A row overrides this where its operands depend on each other, so
     * that the verifier refuses what the encoder cannot express.
     */
    public @Nullable String fault(Operation instr) {
        return null;
    }

    public final boolean is(Trait trait) {
        return (traits & trait.bit()) != 0;
    }

    /** What the instruction overwrites besides its results, and besides what a call does. */
    public final RegisterSet clobbers() {
        return clobbers;
    }

    /** The part of {@link #clobbers} in file 0. */
    public final long clobberedUnits() {
        return clobbers.units(0);
    }

    public final boolean hasFixedOperands() {
        return constrained;
    }

    @Override
    public final String toString() {
        return name;
    }
}
