package dev.jisel.codegen.internal;

import dev.jisel.codegen.spi.FrameLowering;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.internal.debug.DebugNote;
import dev.jisel.mir.internal.debug.MachineDebugInfo;
import dev.jisel.regalloc.internal.AllocationTarget;
import dev.jisel.regalloc.internal.CopyNotes;
import org.jspecify.annotations.Nullable;

/** Keeps for debug info what the frame's layout is about to hide: where stack objects lie, and while they do. */
final class FrameNotes {
    private FrameNotes() {}

    /** Runs while instructions still name stack objects. */
    static void locate(
            MachineFunction function, AllocationTarget target, FrameContents contents, FrameLowering.Layout layout) {
        MachineDebugInfo debug = function.debug();
        if (debug == null) {
            return;
        }
        CopyNotes.run(function, target);
        for (StackObject object : function.frame().objects()) {
            if (contents.hasPlace(object)) {
                FrameLowering.Address address = layout.locate(object);
                debug.addresses.put(object, new MachineDebugInfo.Address(address.base(), address.offset()));
            }
        }
    }

    /** Marks the end of the prologue or the start of an epilogue, in front of an instruction. */
    static void mark(MachineBasicBlock block, @Nullable MachineInstr before, DebugNote.Frame change) {
        if (block.function().debug() != null) {
            MachineDebugInfo.note(block, before, change);
        }
    }
}
