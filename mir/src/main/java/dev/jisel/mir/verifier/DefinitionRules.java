package dev.jisel.mir.verifier;

import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.VReg;
import dev.jisel.mir.analysis.Analyses;
import dev.jisel.mir.analysis.MachineDominators;

/** Checks SSA form, and the definition and the number of uses that each register keeps. */
final class DefinitionRules {
    private final Subject subject;
    private final MachineFunction function;
    private final MachineDominators dominators;
    /** Until selection, passes rely on meeting a definition before its uses as they walk the layout. */
    private final boolean ordered;

    private final boolean[] defined;
    private final int[] uses;

    DefinitionRules(Subject subject) {
        this.subject = subject;
        this.function = subject.function;
        // Not the function's own analysis, which a faulty pass may have left stale.
        this.dominators = new Analyses(function).dominators();
        this.ordered = !subject.has(MachineFunction.Property.SELECTED);
        this.defined = new boolean[function.vregCount()];
        this.uses = new int[function.vregCount()];
    }

    void check() {
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                for (int i = instr.operandCount() - 1; i >= 0; i--) {
                    if (instr.operand(i) instanceof VReg register) {
                        if (i < instr.defCount()) {
                            define(instr, register);
                        } else {
                            use(instr, i, register);
                        }
                    }
                }
            }
        }

        for (int id = 0; id < uses.length; id++) {
            VReg register = function.vreg(id);
            if (register.useCount() != uses[id]) {
                throw subject.fault(register + " has a use count of " + register.useCount() + ", not " + uses[id]);
            }
        }
    }

    private void define(MachineInstr instr, VReg register) {
        if (defined[register.id()] || register.definingInstr() != instr) {
            throw subject.fault(
                    instr,
                    register
                            + (register.definingInstr() == null
                                    ? " does not know its definition"
                                    : " is defined twice"));
        }
        defined[register.id()] = true;
    }

    private void use(MachineInstr instr, int index, VReg register) {
        uses[register.id()]++;
        MachineInstr definition = register.definingInstr();
        if (definition == null || subject.place(definition.parent()) < 0) {
            throw subject.fault(instr, register + " has no definition");
        }
        MachineBasicBlock here = instr.isPhi() ? instr.block(index + 1) : instr.parent();
        boolean early = !instr.isPhi() && !defined[register.id()];
        if (!dominators.dominates(definition.parent(), here) || (early && definition.parent() == here)) {
            throw subject.fault(instr, "the definition of " + register + " does not dominate this use");
        }
        if (early && ordered) {
            throw subject.fault(instr, "the block that defines " + register + " must come first in the layout");
        }
    }
}
