package dev.jisel.legalizer;

import dev.jisel.calllowering.Breakdown;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

/** Turns a phi whose type fits no register into one phi for each register. Their inputs are filled in at the end. */
record PhiSplitter(MachineInstr phi, Breakdown breakdown, List<MachineInstr> parts) {
    /** Adds the new phis in front of the old one. */
    static PhiSplitter split(MachineIRBuilder builder, MachineInstr phi, LegalizerInfo info) {
        Breakdown breakdown = info.breakDown(phi.reg(0).type());
        List<MachineInstr> parts = new ArrayList<>();
        for (int i = 0; i < breakdown.partCount(); i++) {
            MachineOperand[] operands = phi.operands();
            operands[0] = builder.function().newVReg(breakdown.part());
            parts.add(builder.emit(Opcode.G_PHI, operands));
        }
        return new PhiSplitter(phi, breakdown, parts);
    }

    /** Builds the value from the new phis. The builder stands behind all phis. */
    void join(MachineIRBuilder builder) {
        VReg[] results = new VReg[parts.size()];
        Arrays.setAll(results, i -> parts.get(i).reg(0));
        phi.reg(0).replaceWith(breakdown.join(builder, phi.reg(0).type(), results));
    }

    /** Fills in one input of the new phis. The builder stands at the end of the block that it comes from. */
    void connect(MachineIRBuilder builder, int operand) {
        VReg[] inputs = breakdown.split(builder, phi.reg(operand), Opcode.G_ANYEXT);
        for (int i = 0; i < inputs.length; i++) {
            parts.get(i).setOperand(operand, inputs[i]);
        }
    }
}
