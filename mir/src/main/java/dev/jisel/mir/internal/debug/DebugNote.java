package dev.jisel.mir.internal.debug;

import dev.jisel.mir.MachineOperand;
import org.jspecify.annotations.Nullable;

/** What is true behind an instruction, or at the start of a block. A place is a physical register or a stack slot. */
public sealed interface DebugNote {
    /** A place holds a part. */
    record Holds(MachineOperand place, Part part) implements DebugNote {}

    /** The instruction has copied so many bits from one place to another; with no source, it has overwritten a slot. */
    record Copied(MachineOperand to, @Nullable MachineOperand from, int bits) implements DebugNote {}

    /** The instruction also stands for an equal one, which came from the instruction of the IR with this id. */
    record Merged(int instruction) implements DebugNote {}

    /** The prologue has ended, at the function's start or behind some of its statements; or an epilogue begins. */
    enum Frame implements DebugNote {
        BUILT,
        BUILT_LATE,
        LEAVING
    }
}
