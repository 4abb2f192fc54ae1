package dev.jisel.codegen.spi;

import dev.jisel.ir.InputError;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.StackObject;
import java.util.List;

/** The few instructions that the shared passes make themselves. None of them may change the flags. */
public interface InstrInfo {
    /** Copies a register of a class, of which the low {@code bits} matter. */
    MachineInstr move(RegisterClass registerClass, PhysReg to, PhysReg from, int bits);

    MachineInstr spill(RegisterClass registerClass, StackObject to, PhysReg from);

    MachineInstr reload(RegisterClass registerClass, PhysReg to, StackObject from);

    /** The same for a value of which the low {@code bits} matter. The slot holds a whole register. */
    default MachineInstr reload(RegisterClass registerClass, PhysReg to, StackObject from, int bits) {
        return reload(registerClass, to, from);
    }

    MachineInstr jump(MachineBasicBlock target);

    /** Makes a conditional branch be taken exactly when it was not. */
    void invertBranch(MachineInstr branch);

    /** The register that the code in a patch point may overwrite at any time. */
    default PhysReg patchScratch() {
        throw new InputError("patch points are not supported on this target");
    }

    /** The instructions that call a symbol or a constant address from a patch point. */
    default List<MachineInstr> patchCall(MachineOperand target) {
        throw new InputError("calls from patch points are not supported on this target");
    }

    /** Whether an operand could be read straight from its spill slot. At most one of an instruction's operands can. */
    default boolean canReadFromStack(MachineInstr instr, int operand) {
        return false;
    }

    /** The form of an instruction that reads an operand from a slot, where {@link #canReadFromStack} allows it. */
    default MachineInstr readFromStack(MachineInstr instr, int operand, StackObject slot) {
        throw new UnsupportedOperationException();
    }

    /** Joins the instructions of neighbouring patterns, in a block that is still in SSA form. */
    default void fuse(MachineBasicBlock block) {}

    /** Improves a block after registers are allocated. */
    default void peephole(MachineBasicBlock block) {}

    /** Whether an address can add an index times this scale at no cost. If not, a loop steps a pointer instead. */
    default boolean scalesIndexBy(long scale) {
        return false;
    }

    /** Whether the processor predicts each indirect branch by its own past, so that copies of one do better. */
    default boolean predictsIndirectBranches() {
        return false;
    }

    /** The alignment of the first block of an innermost loop that makes no calls. */
    default int loopAlignment() {
        return 1;
    }
}
