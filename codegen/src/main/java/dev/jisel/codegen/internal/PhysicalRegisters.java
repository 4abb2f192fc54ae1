package dev.jisel.codegen.internal;

import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.ir.InputError;
import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.RegisterInfo;
import dev.jisel.mir.RegisterSet;
import dev.jisel.mir.VReg;
import java.util.EnumSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Deals with the uses of physical registers that only hand-written MIR has, and so no pass expects. A copy between two of them becomes a move, and the others are refused.
 */
final class PhysicalRegisters {
    /** These may become calls, or instructions with registers of their own. */
    private static final Set<Opcode> MAY_CALL = EnumSet.range(Opcode.G_MUL, Opcode.G_UMULH);

    static {
        MAY_CALL.addAll(EnumSet.range(Opcode.G_FADD, Opcode.G_UITOFP));
    }

    private PhysicalRegisters() {}

    static void run(MachineFunction function, TargetMachine machine) {
        for (int file = 0;
                function.properties().contains(MachineFunction.Property.SSA)
                        && file < machine.registers().fileCount();
                file++) {
            checkReads(function, machine, file);
        }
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
                } else if (instr.opcode() == Opcode.COPY) {
                    checkMove(instr, 0, machine);
                    checkMove(instr, 1, machine);
                }
            }
        }
    }

    /** Before allocation, a register keeps its value neither across a call that clobbers it, nor from one block to the next. */
    private static void checkReads(MachineFunction function, TargetMachine machine, int file) {
        RegisterInfo registers = machine.registers();
        ClobberSet plain = ClobberSet.ofC(registers);
        long fleeting = plain.clobbered().units(file);
        for (RegisterClass each : registers.classes()) {
            fleeting |= RegisterSet.of(each.registers()).units(file);
        }
        fleeting &= ~registers.framePointer().unitsIn(file);
        for (MachineBasicBlock block : function.blocks()) {
            boolean entered = block == function.entry()
                    || (block.predecessors().size() == 1
                            && handsOver(block.predecessors().get(0), block));
            long empty = entered ? 0 : fleeting;
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                for (int i = instr.defCount(); i < instr.operandCount(); i++) {
                    if (instr.operand(i) instanceof PhysReg register && (register.unitsIn(file) & empty) != 0) {
                        throw new InputError(instr.position(), register + " holds no value here");
                    }
                }
                long lost = MAY_CALL.contains(instr.opcode()) ? fleeting : instr.clobberedUnits(file, plain);
                empty |= lost & ~registers.framePointer().unitsIn(file);
                for (int i = 0; i < instr.defCount(); i++) {
                    empty &= instr.operand(i) instanceof PhysReg register ? ~register.unitsIn(file) : -1;
                }
            }
        }
    }

    /** The unwinder sets registers for a landing pad, and {@code asm goto} does for each of its successors. */
    private static boolean handsOver(MachineBasicBlock from, MachineBasicBlock to) {
        MachineInstr terminator = from.firstTerminator();
        return from.unwindSuccessor() == to || (terminator != null && terminator.opcode() == Opcode.INLINEASM);
    }

    /** A copy to or from a virtual register will be a move within that register's class. */
    private static void checkMove(MachineInstr copy, int physical, TargetMachine machine) {
        if (!(copy.operand(physical) instanceof PhysReg register && copy.operand(1 - physical) instanceof VReg value)
                || !(value.hasRegisterClass() || machine.legalizerInfo().isLegal(copy))) {
            return;
        }
        RegisterClass usual = value.hasRegisterClass() ? value.registerClass() : machine.classOf(value.type());
        MachineInstr move = machine.instrInfo().move(usual, register, register, Byte.SIZE * usual.spillBytes());
        if (!machine.registers().allows(usual.bank(), register) || move.desc().fault(move) != null) {
            throw new InputError(
                    copy.position(), register + " cannot be copied to or from a register of class " + usual);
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
