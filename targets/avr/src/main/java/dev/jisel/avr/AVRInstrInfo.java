package dev.jisel.avr;

import static dev.jisel.avr.AVRInstructions.*;

import dev.jisel.codegen.spi.InstrInfo;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.StackObject;
import java.util.Arrays;

/** Moves, spills and branches. */
final class AVRInstrInfo implements InstrInfo {
    @Override
    public MachineInstr move(RegisterClass registerClass, PhysReg to, PhysReg from, int bits) {
        return new MachineInstr(MOV, 1, to, from);
    }

    @Override
    public MachineInstr spill(RegisterClass registerClass, StackObject to, PhysReg from) {
        return new MachineInstr(STD_Y, 0, from, to, Imm.of(0));
    }

    @Override
    public MachineInstr reload(RegisterClass registerClass, PhysReg to, StackObject from) {
        return new MachineInstr(LDD_Y, 1, to, from, Imm.of(0));
    }

    @Override
    public MachineInstr jump(MachineBasicBlock target) {
        return new MachineInstr(JUMP, 0, target);
    }

    @Override
    public void invertBranch(MachineInstr branch) {
        branch.setOperand(0, new MachineOperand.Cond(branch.condition(0).inverse()));
    }

    @Override
    public void peephole(MachineBasicBlock block) {
        dropRepeatedMoves(block);
        pairMoves(block);
    }

    /** Each access through a pointer copies it to X or Z, where it may be already. */
    private static void dropRepeatedMoves(MachineBasicBlock block) {
        int[] values = new int[32];
        Arrays.setAll(values, register -> register);
        int fresh = values.length;
        for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
            if (instr.desc() == MOV) {
                int value = values[number(instr, 1)];
                if (values[number(instr, 0)] == value) {
                    instr.erase();
                }
                values[number(instr, 0)] = value;
                continue;
            }
            long written = instr.is(InstrDesc.Trait.CALL) || instr.opcode() == Opcode.INLINEASM
                    ? 0xFFFFFFFFL
                    : instr.desc().clobberedUnits();
            for (int i = 0; i < instr.defCount(); i++) {
                written |= 1L << number(instr, i);
            }
            for (; written != 0; written &= written - 1) {
                values[Long.numberOfTrailingZeros(written)] = fresh++;
            }
        }
    }

    private static int number(MachineInstr instr, int operand) {
        return ((PhysReg) instr.operand(operand)).encoding();
    }

    private static void pairMoves(MachineBasicBlock block) {
        for (MachineInstr second = block.first(); second != null; second = second.next()) {
            MachineInstr first = second.previous();
            if (first == null || first.desc() != MOV || second.desc() != MOV) {
                continue;
            }
            MachineInstr low = number(first, 0) < number(second, 0) ? first : second;
            MachineInstr high = low == first ? second : first;
            if (AVRSequences.isPair(low.operand(0), high.operand(0))
                    && AVRSequences.isPair(low.operand(1), high.operand(1))) {
                new MachineIRBuilder(block.function())
                        .before(first)
                        .emit(MOVW, low.operand(0), high.operand(0), low.operand(1), high.operand(1));
                first.erase();
                second.erase();
            }
        }
    }
}
