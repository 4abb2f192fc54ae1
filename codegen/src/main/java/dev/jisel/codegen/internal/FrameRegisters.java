package dev.jisel.codegen.internal;

import dev.jisel.codegen.spi.FrameLowering;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.FrameInfo.Flag;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterSet;
import dev.jisel.mir.StackObject;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** The registers that a function's frame keeps for itself. The allocator and the frame must agree on them. */
final class FrameRegisters {
    final int alignment;
    final boolean realigned;
    final boolean framePointer;
    final PhysReg basePointer;

    /** The frame pointer and the base pointer, where they are needed. They must survive every call. */
    final List<PhysReg> pointers = new ArrayList<>(2);

    private final FrameInfo frame;

    FrameRegisters(MachineFunction function, TargetMachine machine) {
        frame = function.frame();
        int largest = frame.callAlignment();
        for (StackObject object : frame.objects()) {
            largest = Math.max(largest, object.alignment());
        }
        alignment = largest;
        realigned = alignment > machine.frameLowering().stackAlignment();
        framePointer = !frame.has(Flag.NAKED)
                && (frame.has(Flag.DYNAMIC)
                        || frame.has(Flag.FRAME_POINTER)
                        || realigned
                        || (frame.has(Flag.FRAME_POINTER_IF_CALLS) && makesCalls(function)));
        basePointer = hasBasePointer()
                ? chooseBasePointer(function, machine.frameLowering())
                : machine.frameLowering().basePointer();
        if (framePointer) {
            pointers.add(machine.registers().framePointer());
        }
        if (hasBasePointer()) {
            pointers.add(basePointer);
        }
    }

    /** The first that no instruction names. Any but the usual one is noted in the frame, since allocation hides the reason. */
    private PhysReg chooseBasePointer(MachineFunction function, FrameLowering target) {
        for (PhysReg other : target.otherBasePointers()) {
            if (frame.reserved().contains(other)) {
                return other;
            }
        }
        if (function.properties().contains(MachineFunction.Property.SSA) && names(function, target.basePointer())) {
            for (PhysReg other : target.otherBasePointers()) {
                if (!names(function, other)) {
                    frame.reserve(other);
                    return other;
                }
            }
        }
        return target.basePointer();
    }

    private static boolean names(MachineFunction function, PhysReg register) {
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                if (instr.desc().clobbers().overlaps(register)
                        || Arrays.asList(instr.operands()).contains(register)) {
                    return true;
                }
            }
        }
        return false;
    }

    boolean hasBasePointer() {
        return realigned && frame.has(Flag.DYNAMIC);
    }

    /** All that the allocator must leave alone. */
    RegisterSet reserved() {
        List<PhysReg> all = new ArrayList<>(pointers);
        all.addAll(frame.reserved());
        return RegisterSet.of(all);
    }

    /** A site may be patched into a call, and inline assembly may hold one. */
    static boolean mayCall(MachineInstr instr) {
        return instr.is(InstrDesc.Trait.CALL)
                || instr.is(InstrDesc.Trait.SITE)
                || instr.opcode() == Opcode.INLINEASM
                || instr.opcode() == Opcode.ADJCALLSTACKUP;
    }

    private static boolean makesCalls(MachineFunction function) {
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                if (mayCall(instr)) {
                    return true;
                }
            }
        }
        return false;
    }
}
