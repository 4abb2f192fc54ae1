package dev.jisel.codegen.internal;

import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.ir.InputError;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.RegisterInfo;
import dev.jisel.mir.VReg;
import org.jspecify.annotations.Nullable;

/** Prepares the copies of physical registers that only hand-written MIR has, and so no pass expects: one between two of them becomes a move. */
final class PhysicalCopies {
    private PhysicalCopies() {}

    static void run(MachineFunction function, TargetMachine machine) {
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                if (instr.opcode() == Opcode.COPY
                        && instr.operand(0) instanceof PhysReg to
                        && instr.operand(1) instanceof PhysReg from) {
                    RegisterClass common = widestWith(to, from, machine.registers());
                    if (common == null) {
                        throw new InputError(instr.position(), "no register class holds both " + to + " and " + from);
                    }
                    MachineInstr move = machine.instrInfo().move(common, to, from, Byte.SIZE * common.spillBytes());
                    move.setPosition(instr.position());
                    block.insert(move, instr);
                    instr.erase();
                } else if (instr.opcode() == Opcode.COPY
                        && !function.properties().contains(MachineFunction.Property.BANKED)
                        && machine.legalizerInfo().isLegal(instr)) {
                    checkBank(instr, 0, machine);
                    checkBank(instr, 1, machine);
                }
            }
        }
    }

    /** The choice of banks takes a physical register to be in the usual bank of the value's type. */
    private static void checkBank(MachineInstr copy, int physical, TargetMachine machine) {
        if (copy.operand(physical) instanceof PhysReg register
                && copy.operand(1 - physical) instanceof VReg value
                && !value.hasRegisterClass()
                && !machine.registers().allows(machine.classOf(value.type()).bank(), register)) {
            throw new InputError(
                    copy.position(),
                    register + " cannot hold a value of type " + value.type() + "; cast the value first");
        }
    }

    /** The stack pointer is in no class, but moves like the frame pointer. */
    private static @Nullable RegisterClass widestWith(PhysReg to, PhysReg from, RegisterInfo registers) {
        RegisterClass widest = null;
        for (RegisterClass each : registers.classes()) {
            if (each.contains(to == registers.stackPointer() ? registers.framePointer() : to)
                    && each.contains(from == registers.stackPointer() ? registers.framePointer() : from)
                    && (widest == null || each.spillBytes() > widest.spillBytes())) {
                widest = each;
            }
        }
        return widest;
    }
}
