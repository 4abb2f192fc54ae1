package dev.jisel.dag.internal;

import dev.jisel.ir.InputError;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import java.util.List;

/** Turns scheduled nodes into instructions, and checks each against the row of its instruction. */
public final class InstrEmitter {
    private InstrEmitter() {}

    public static void run(FunctionDAGs dags) {
        for (SelectionDAG dag : dags.all()) {
            for (SDNode node : dag.nodes()) {
                node.remove();
                if (node.isExport() || node.isImport()) {
                    node.reg(0).replaceWith(node.reg(1));
                } else if (!node.isToken()) {
                    dag.block().insert(instruction(node), null);
                }
            }
        }
        dags.function()
                .properties()
                .addAll(List.of(MachineFunction.Property.LEGALIZED, MachineFunction.Property.SELECTED));
    }

    private static MachineInstr instruction(SDNode node) {
        MachineOperand[] operands = node.operands();
        try {
            node.desc().check(node.defCount(), operands);
        } catch (InputError error) {
            throw error.orAt(node.position());
        }
        MachineInstr instr = new MachineInstr(node.desc(), node.defCount(), operands);
        instr.setPosition(node.position());
        instr.setCallEffects(node.callEffects());
        return instr;
    }
}
