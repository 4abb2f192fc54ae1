package dev.jisel.mir.verifier;

import dev.jisel.mir.ClobberSet;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.PhysReg;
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
        for (int file = 0; file < subject.target.registers().fileCount(); file++) {
            checkPhysicalReads(file);
        }
        for (int id = 0; id < uses.length; id++) {
            VReg register = function.vreg(id);
            if (register.useCount() != uses[id]) {
                throw subject.fault(register + " has a use count of " + register.useCount() + ", not " + uses[id]);
            }
        }
    }

    /** A physical register keeps its value neither across a call that clobbers it, nor from one block to the next. */
    private void checkPhysicalReads(int file) {
        ClobberSet plain = ClobberSet.ofC(subject.target.registers());
        long allocatable = subject.allocatable.units(file)
                & ~subject.target.registers().framePointer().unitsIn(file);
        for (MachineBasicBlock block : function.blocks()) {
            boolean entered = block == function.entry()
                    || (block.predecessors().size() == 1
                            && block.predecessors().get(0).unwindSuccessor() == block);
            long empty = entered ? 0 : allocatable;
            long clobbered = 0;
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                // A function may return a register that it has never set.
                long forbidden = instr.is(InstrDesc.Trait.RETURN) ? empty & clobbered : empty;
                for (int i = instr.defCount(); i < instr.operandCount(); i++) {
                    if (instr.operand(i) instanceof PhysReg register && (register.unitsIn(file) & forbidden) != 0) {
                        throw subject.fault(instr, "it reads " + register + ", which holds no value here");
                    }
                }
                long lost = instr.clobberedUnits(file, plain) & allocatable;
                clobbered |= lost;
                empty |= lost;
                for (int i = 0; i < instr.defCount(); i++) {
                    empty &= instr.operand(i) instanceof PhysReg register ? ~register.unitsIn(file) : -1;
                }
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
