package dev.jisel.avr;

import dev.jisel.ir.Condition;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.OperandInfo;
import dev.jisel.mir.Operation;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.SymbolRef;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The row of an instruction: operands, effects, and the one or few forms that give its text and its bits. */
final class AVRRow extends InstrDesc {
    /** Takes forms, to print them or to encode them. */
    interface Code {
        AVRSubtarget subtarget();

        void put(AVRForm form, MachineOperand... fields);
    }

    /** The forms of an instruction whose operands are in their registers. */
    interface Expansion {
        void expand(MachineOperand[] operands, Code code);
    }

    final Expansion expansion;

    AVRRow(String name, List<OperandInfo> operands, Set<Trait> traits, List<PhysReg> clobbers, Expansion expansion) {
        super(name, operands, traits, clobbers);
        this.expansion = expansion;
    }

    @Override
    public @Nullable String fault(Operation instr) {
        for (int i = 0; i < instr.operandCount(); i++) {
            MachineOperand operand = instr.operand(i);
            if (operand instanceof MachineOperand.Cond test
                    && (test.condition().isFloat()
                            || test.condition().unsigned() == Condition.UGT
                            || test.condition().unsigned() == Condition.ULE)) {
                return "no branch tests " + test.condition();
            }
            if (operand(i, instr.defCount()).kind() == OperandInfo.Kind.ADDRESS
                    && !(operand instanceof StackObject || operand == AVRRegisters.YL)) {
                return "operand " + i + " must be a stack object or " + AVRRegisters.YL;
            }
            if (operand instanceof SymbolRef symbol
                    && this == AVRInstructions.LI
                    && !symbol.modifier().matches("(pm_)?(lo|hi)8")) {
                return "a symbol needs target flags that pick one of its bytes";
            }
            if (operand instanceof SymbolRef symbol
                    && this != AVRInstructions.LI
                    && symbol.modifier().endsWith("8")) {
                return "it takes a whole address, and not one of its bytes";
            }
        }
        if (this == AVRInstructions.MOVW
                && !(AVRSequences.isPair(instr.operand(0), instr.operand(1))
                        && AVRSequences.isPair(instr.operand(2), instr.operand(3)))) {
            return "it moves a pair that starts at an even register to another";
        }
        return null;
    }
}
