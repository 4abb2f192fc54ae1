package dev.jisel.isel;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import dev.jisel.mir.VReg;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * What a pattern sees while it matches and emits: the root, the captures, the operations around it, and a place for
 * instructions. Each selector supplies the abstract methods, so one table of patterns serves them all.
 */
public abstract class Selection {
    private static final int WIDEST_CAPTURE = 6;

    private final MachineOperand[] captured = new MachineOperand[Capture.COUNT * WIDEST_CAPTURE];
    private final int[] widths = new int[Capture.COUNT];
    private Object declinedSubject = "";
    private String declinedVerb = "";
    private Object declinedObject = "";

    /** While set, {@link #decline} keeps the reason that it has. */
    boolean quiet;

    /** The operation that is being selected. */
    public abstract Operation root();

    public abstract MachineFunction function();

    /** The operation that defines a register, wherever it is. */
    public abstract @Nullable Operation definition(VReg register);

    /** Whether an operation is in the root's block, so that repeating it at the root keeps little alive for longer. */
    public abstract boolean isNear(Operation operation);

    /** Whether an operation can be done as part of the root, and then be gone. */
    public abstract boolean canFold(Operation operation);

    /** Emits an instruction with {@code defs} results, adding the copies that its constraints call for. */
    public abstract void emit(InstrDesc instruction, int defs, MachineOperand... operands);

    /** Makes a result of the root another name for a register. */
    public abstract void alias(VReg result, VReg source);

    /** Sends the unconditional branch that follows the root to another block, and returns the block that it led to. */
    public abstract MachineBasicBlock exchangeFallthrough(MachineBasicBlock target);

    /** Emits, in front of what follows, an operation that the root uses, by the patterns of another table. */
    public abstract void selectWith(PatternTable table, Operation operation);

    /** A stack object for use within one pattern. Each index gives the same object throughout a function. */
    public abstract StackObject scratch(int index);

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
        int count = instruction.defCount();
        for (Capture use : uses) {
            count += widths[use.slot];
        }
        MachineOperand[] operands = new MachineOperand[count];
        int next = 0;
        for (; next < instruction.defCount(); next++) {
            operands[next] = operation.operand(next);
        }
        for (Capture use : uses) {
            for (int i = 0; i < widths[use.slot]; i++) {
                operands[next++] = captured[use.slot * WIDEST_CAPTURE + i];
            }
        }
        emit(instruction, operands);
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
