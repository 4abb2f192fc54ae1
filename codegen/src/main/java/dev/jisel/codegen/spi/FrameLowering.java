package dev.jisel.codegen.spi;

import dev.jisel.ir.InputError;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.StackObject;
import java.util.List;

/** Builds a target's frames. */
public interface FrameLowering {
    /** The alignment of the stack pointer at a call. */
    int stackAlignment();

    /** The callee-saved register that addresses the locals of a frame that is both realigned and dynamic. */
    PhysReg basePointer();

    /** Those that may take its place in a function whose code names it, such as by a clobber of inline assembly. */
    default List<PhysReg> otherBasePointers() {
        return List.of();
    }

    /** The registers that any code may overwrite without naming them. A function whose convention preserves them saves them. */
    default List<PhysReg> scratchRegisters() {
        return List.of();
    }

    /**
     * Whether a function may run its first blocks without a frame, and return from them by a bare return or tail call. The
     * prologue must then leave all allocatable registers as they are, but for those that it saves.
     */
    default boolean mayBuildLate(MachineFunction function) {
        return false;
    }

    /** Fixes the shape of a frame. */
    Layout layOut(Frame frame);

    /** The same with a given base pointer. A target that has {@link #otherBasePointers} overrides this. */
    default Layout layOut(Frame frame, PhysReg basePointer) {
        return layOut(frame);
    }

    /**
     * Touches the stack below the stack pointer at entry, a page at a time and top first, and leaves the stack pointer
     * as it was. The three blocks are empty, and each falls through to the next; {@code loop} branches back to itself.
     */
    default void emitProbes(long bytes, MachineBasicBlock before, MachineBasicBlock loop, MachineBasicBlock after) {
        throw new InputError("stack probes are not supported on this target");
    }

    /** A register plus an offset. */
    record Address(PhysReg base, long offset) {}

    /** The code for one frame. */
    interface Layout {
        void emitPrologue(MachineIRBuilder builder);

        void emitEpilogue(MachineIRBuilder builder);

        /** The epilogue in front of a return or a tail call, for a target where that may pop arguments. */
        default void emitEpilogue(MachineIRBuilder builder, MachineInstr exit) {
            emitEpilogue(builder);
        }

        /** Moves the stack pointer around a call in a dynamic frame, and after a callee has popped its arguments. */
        void emitStackAdjustment(MachineIRBuilder builder, long bytes);

        /** The size of the frame without a return address that the call pushed, if the stack pointer stays put. */
        long size();

        Address locate(StackObject object);

        /** Turns the stack object that is this operand into a register and an offset. */
        void resolve(MachineInstr instr, int operand);
    }
}
