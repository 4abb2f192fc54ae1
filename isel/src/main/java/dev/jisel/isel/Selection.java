package dev.jisel.isel;

import dev.jisel.ir.InputError;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.OperandInfo;
import dev.jisel.mir.Operation;
import dev.jisel.mir.Register;
import dev.jisel.mir.RegisterBank;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import dev.jisel.mir.VReg;
import dev.jisel.regbank.RegisterBankInfo;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/**
 * What a pattern sees while it matches and emits: the root, the captures, the operations around it, and a place for
 * instructions. Each selector supplies the abstract methods, so one table of patterns serves them all.
 */
public abstract class Selection {
    private static final int WIDEST_CAPTURE = 6;
    private static final int SCRATCH_BYTES = 16;

    private final List<StackObject> scratch = new ArrayList<>();

    /** The ids of the values that are not in the bank of their type; null if there are none. */
    private @Nullable BitSet away;

    /** Set while selecting an operation that stays for other users; a load folded into it would be done twice. */
    private boolean repeating;

    /** Set while the patterns of another table emit only a part of what the root needs. */
    private boolean partial;

    private final MachineOperand[] captured = new MachineOperand[Capture.COUNT * WIDEST_CAPTURE];
    private final int[] widths = new int[Capture.COUNT];
    private Object declinedSubject = "";
    private String declinedVerb = "";
    private Object declinedObject = "";

    /** Reasons are kept only while a failure is explained. */
    boolean quiet = true;

    /** The operation that is being selected. */
    public abstract Operation root();

    public abstract MachineFunction function();

    /** Whether an operation is in the root's block, so that repeating it at the root keeps little alive for longer. */
    public abstract boolean isNear(Operation operation);

    /** Whether a load near the root can be done by the root, with no change in the order of effects. */
    protected abstract boolean canMove(Operation load);

    /** Adds an instruction whose operands meet its constraints. */
    protected abstract void insert(InstrDesc instruction, int defs, MachineOperand... operands);

    /** Sends the unconditional branch that follows the root to another block, and returns the block that it led to. */
    public abstract MachineBasicBlock exchangeFallthrough(MachineBasicBlock target);

    /** Gives each value that has no register class yet the one for its type and its bank. */
    protected static void assignClasses(MachineFunction function, RegisterBankInfo banks) {
        assign(function, banks);
    }

    /** As {@link #assignClasses}, for a selector whose values may be in other banks than those of their types. */
    protected final void followBanks(MachineFunction function, RegisterBankInfo banks) {
        away = assign(function, banks);
    }

    private static @Nullable BitSet assign(MachineFunction function, RegisterBankInfo banks) {
        BitSet away = null;
        for (int id = 0; id < function.vregCount(); id++) {
            VReg register = function.vreg(id);
            if (register.definition() != null && !register.hasRegisterClass()) {
                RegisterClass home = banks.classOf(register.type());
                RegisterBank bank = register.bank();
                RegisterClass other = bank == null || bank == home.bank()
                        ? null
                        : banks.bankMappings().classAway(register.type(), bank);
                register.setRegisterClass(other != null ? other : home);
                if (other != null) {
                    away = away != null ? away : new BitSet();
                    away.set(id);
                }
            }
        }
        return away;
    }

    /** Whether an operation's values are in these banks, by type index, and the others at home. A copy has two indices. */
    final boolean isOn(Operation operation, RegisterBank[] banks) {
        if (away == null && banks.length == 0) {
            return true;
        }
        boolean copy = operation.opcode() == Opcode.COPY;
        for (int i = 0; i < operation.operandCount(); i++) {
            int index = copy ? i : operation.info(i).typeIndex();
            if (!(operation.operand(i) instanceof VReg value)) {
                continue;
            }
            if (index >= 0 && index < banks.length) {
                if (value.registerClass().bank() != banks[index]) {
                    return decline(value, "is not in the bank", banks[index]);
                }
            } else if (away != null && away.get(value.id()) && !(copy && i == 1)) {
                return decline(value, "is in the bank", value.registerClass().bank());
            }
        }
        return true;
    }

    /**
     * Emits what stands for the root.
     *
     * @return false if the root stays, as an instruction that every target has
     * @throws InputError if no pattern matches; the message lists the candidates and why each failed
     */
    protected final boolean selectRoot(PatternTable patterns) {
        Operation root = root();
        if (root.opcode() == Opcode.COPY
                && root.operand(0) instanceof VReg to
                && root.operand(1) instanceof VReg from) {
            if (to.registerClass().bank() == from.registerClass().bank()) {
                alias(to, from);
            } else {
                match(patterns, root);
            }
            return true;
        }
        if (root.opcode() == Opcode.G_IMPLICIT_DEF && patterns.apply(root, this)) {
            return true;
        }
        Opcode shared = switch (root.opcode()) {
            case G_STACKMAP -> Opcode.STACKMAP;
            case G_PATCHPOINT -> Opcode.PATCHPOINT;
            case G_PATCHPOINT_ANYREG -> Opcode.PATCHPOINT_ANYREG;
            case G_PHI -> Opcode.PHI;
            case G_IMPLICIT_DEF -> Opcode.IMPLICIT_DEF;
            default -> null;
        };
        if (shared != null) {
            root.setDesc(shared.desc());
        } else if (root.opcode().isGeneric() || (root.opcode() == Opcode.TARGET && patterns.selects(root.desc()))) {
            match(patterns, root);
            return true;
        } else if (root.opcode() == Opcode.TARGET) {
            try {
                emit(root.desc(), root.defCount(), root.operands());
            } catch (InputError error) {
                throw error.orAt(root.position());
            }
            return true;
        }
        return false;
    }

    private void match(PatternTable table, Operation operation) {
        try {
            if (table.apply(operation, this)) {
                return;
            }
        } catch (InputError error) {
            throw error.orAt(root().position());
        }
        StringJoiner types = new StringJoiner(", ", operation.desc() + " on ", "");
        for (int i = 0; i < operation.operandCount(); i++) {
            if (operation.operand(i) instanceof VReg register) {
                types.add(register + "(" + register.type() + ")");
            }
        }
        throw new InputError(root().position(), "cannot select " + types + table.explain(operation, this));
    }

    /** The operation that defines a register. In a DAG, a value of another block is defined by a copy. */
    public final @Nullable Operation definition(VReg register) {
        return register.definition();
    }

    /** Whether an operation can be done as part of the root, and then be gone. */
    public final boolean canFold(Operation operation) {
        if (operation.operandCount() == 2 && !(operation.operand(1) instanceof Register)) {
            return true;
        }
        return isNear(operation)
                && operation.reg(0).useCount() == 1
                && !operation.hasEffects()
                && (operation.memory() == null || (!repeating && canMove(operation)));
    }

    /** Emits an instruction with {@code defs} results, adding the copies that its constraints call for. */
    public final void emit(InstrDesc instruction, int defs, MachineOperand... operands) {
        instruction.check(defs, operands);
        instruction.checkResults(defs, operands, root());
        MachineOperand[] results = operands;
        for (int i = operands.length - 1; i >= 0; i--) {
            Register required = required(operands[i], instruction.operand(i, defs));
            if (required != null) {
                if (i >= defs) {
                    insert(Opcode.COPY.desc(), 1, required, operands[i]);
                } else if (results == operands) {
                    results = Arrays.copyOf(operands, defs);
                }
                operands[i] = required;
            }
        }
        insert(instruction, defs, operands);
        for (int i = 0; i < defs; i++) {
            if (results[i] != operands[i]) {
                insert(Opcode.COPY.desc(), 1, results[i], operands[i]);
            }
        }
    }

    /** The register to use in place of an operand that does not meet its constraint; null if it does. */
    private @Nullable Register required(MachineOperand operand, OperandInfo info) {
        if (!(operand instanceof VReg register)) {
            return null;
        }
        RegisterClass wanted = info.registerClass();
        if (info.fixed() != null) {
            return info.fixed();
        }
        return wanted == null || register.registerClass().satisfies(wanted)
                ? null
                : function().newVReg(wanted);
    }

    /** Makes a result of the root another name for a register. */
    public final void alias(VReg result, VReg source) {
        // A narrower class would spill too few bytes for the users of the result.
        if (source.registerClass() == result.registerClass()) {
            result.replaceWith(source);
        } else {
            insert(Opcode.COPY.desc(), 1, result, source);
        }
    }

    /** Emits, in front of what follows, an operation that the root uses, by the patterns of another table. */
    public final void selectWith(PatternTable table, Operation operation) {
        repeating = !canFold(operation);
        partial = true;
        match(table, operation);
        partial = false;
        repeating = false;
    }

    /** A stack object for use within one pattern. Each index gives the same object throughout a function. */
    public final StackObject scratch(int index) {
        while (scratch.size() <= index) {
            scratch.add(function().frame().addLocal(SCRATCH_BYTES, SCRATCH_BYTES));
        }
        return scratch.get(index);
    }

    /** The root's first result. */
    public final VReg result() {
        return root().reg(0);
    }

    public final void emit(InstrDesc instruction, MachineOperand... operands) {
        emit(instruction, instruction.defCount(), operands);
    }

    /** Emits an instruction with one result, and returns the new register that holds it. */
    public final VReg compute(InstrDesc instruction, MachineOperand... uses) {
        VReg result =
                function().newVReg(Objects.requireNonNull(instruction.operand(0).registerClass()));
        MachineOperand[] operands = new MachineOperand[1 + uses.length];
        operands[0] = result;
        System.arraycopy(uses, 0, operands, 1, uses.length);
        emit(instruction, operands);
        return result;
    }

    /** Emits the call at the root: directly if it names a symbol, which gets the modifier unless it is local. */
    public final void emitCall(InstrDesc direct, InstrDesc indirect, String modifier) {
        int defs = root().defCount();
        MachineOperand[] operands = root().operands();
        Operation global = definition(operands[defs], Opcode.G_GLOBAL_VALUE);
        if (global != null && global.operand(1) instanceof SymbolRef callee) {
            operands[defs] = callee.symbol().reach() == Symbol.Reach.LOCAL ? callee : callee.with(modifier);
        }
        emit(global != null ? direct : indirect, defs, operands);
    }

    final void emit(InstrDesc instruction, Operation operation, Capture[] uses) {
        int defs = Math.max(instruction.defCount(), partial ? 0 : operation.defCount());
        int count = defs;
        for (Capture use : uses) {
            count += widths[use.slot];
        }
        MachineOperand[] operands = new MachineOperand[count];
        int next = 0;
        if (defs > operation.defCount()) {
            throw new InputError(surplusResult(instruction, operation.desc(), operation.defCount()));
        }
        for (; next < defs; next++) {
            operands[next] = operation.operand(next);
        }
        for (Capture use : uses) {
            for (int i = 0; i < widths[use.slot]; i++) {
                operands[next++] = captured[use.slot * WIDEST_CAPTURE + i];
            }
        }
        emit(instruction, defs, operands);
    }

    static String surplusResult(InstrDesc row, InstrDesc operation, int results) {
        return row + " declares operand " + results + " as a result, but " + operation + " has " + results
                + " results; declare it as a use";
    }

    /** The defining operation if it has this opcode, else null. */
    public final @Nullable Operation definition(MachineOperand operand, Opcode opcode) {
        Operation definition = operand instanceof VReg register ? definition(register) : null;
        return definition != null && definition.opcode() == opcode ? definition : null;
    }

    /** The value of an immediate or of a register that a {@code G_CONSTANT} defines, else null. */
    public final MachineOperand.@Nullable Imm constant(MachineOperand operand) {
        Operation definition = definition(operand, Opcode.G_CONSTANT);
        return (definition != null ? definition.operand(1) : operand) instanceof MachineOperand.Imm value
                ? value
                : null;
    }

    /** Captures an operand. Returns true, for a shape to return. */
    public final boolean capture(Capture capture, MachineOperand operand) {
        widths[capture.slot] = 0;
        return captureMore(capture, operand);
    }

    /** Adds an operand to those that a capture holds. Returns true. */
    public final boolean captureMore(Capture capture, MachineOperand operand) {
        captured[capture.slot * WIDEST_CAPTURE + widths[capture.slot]++] = operand;
        return true;
    }

    public final MachineOperand get(Capture capture) {
        return get(capture, 0);
    }

    public final MachineOperand get(Capture capture, int index) {
        return captured[capture.slot * WIDEST_CAPTURE + index];
    }

    public final VReg reg(Capture capture) {
        return (VReg) get(capture);
    }

    public final long imm(Capture capture) {
        return ((MachineOperand.Imm) get(capture)).value();
    }

    /** Notes why a shape does not match, as the parts of a sentence that is only built if needed. Returns false. */
    public final boolean decline(Object subject, String verb, Object object) {
        if (!quiet) {
            declinedSubject = subject;
            declinedVerb = verb;
            declinedObject = object;
        }
        return false;
    }

    final String lastReason() {
        return declinedSubject + " " + declinedVerb + " " + declinedObject;
    }
}
