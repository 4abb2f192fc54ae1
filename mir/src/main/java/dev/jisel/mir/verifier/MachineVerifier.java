package dev.jisel.mir.verifier;

import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineDescription;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Checks a function in time linear in its size, and changes nothing. */
public final class MachineVerifier {
    private MachineVerifier() {}

    /**
     * Checks operands, types, edges and flags, and each property that is set.
     *
     * @param isLegal the target's verdict on a generic instruction
     * @throws InputError at the first fault; the message names the block and the instruction
     */
    public static void verify(MachineFunction function, MachineDescription target, Predicate<Operation> isLegal) {
        verify(function, target, isLegal, instr -> null);
    }

    /** A target's verdict on the register banks of an instruction. */
    public interface BankRules {
        /** What is wrong, or null. */
        @Nullable
        String fault(Operation instr);
    }

    /** The same, and between the choice of banks and selection also checks each instruction's banks. */
    public static void verify(
            MachineFunction function, MachineDescription target, Predicate<Operation> isLegal, BankRules banks) {
        Subject subject = new Subject(function, target);
        OperandRules operands = new OperandRules(subject);
        SharedOpcodeRules shared = new SharedOpcodeRules(subject);
        boolean legalized = subject.has(MachineFunction.Property.LEGALIZED);
        boolean banked =
                subject.has(MachineFunction.Property.BANKED) && !subject.has(MachineFunction.Property.SELECTED);
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                String fault = operands.fault(instr);
                if (fault == null) {
                    fault = instr.opcode() == Opcode.TARGET ? instr.desc().fault(instr) : shared.fault(instr);
                }
                if (fault == null && instr.opcode().isGeneric()) {
                    fault = TypeRules.fault(instr, function.pointerType());
                    if (fault == null && legalized && !isLegal.test(instr)) {
                        fault = "it is not legal for the target";
                    }
                }
                if (fault == null && banked) {
                    fault = banks.fault(instr);
                }
                if (fault != null) {
                    throw subject.fault(instr, fault);
                }
            }
        }
        new EdgeRules(subject).check();
        FlagRules.check(subject);
        if (subject.has(MachineFunction.Property.SSA)) {
            new DefinitionRules(subject).check();
        }
    }
}
