package dev.jisel.regbank;

import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.VReg;

/** Gives each virtual register its bank, and turns each bit cast into a copy, which may cross from bank to bank. */
public final class RegBankSelect {
    private RegBankSelect() {}

    public static void run(MachineFunction function, RegisterBankInfo banks) {
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                for (int i = 0; i < instr.defCount(); i++) {
                    if (instr.operand(i) instanceof VReg result && !result.hasRegisterClass()) {
                        result.setBank(banks.classOf(result.type()).bank());
                    }
                }
                if (instr.opcode() == Opcode.G_BITCAST) {
                    instr.setDesc(Opcode.COPY.desc());
                }
            }
        }
        function.properties().add(MachineFunction.Property.BANKED);
    }
}
