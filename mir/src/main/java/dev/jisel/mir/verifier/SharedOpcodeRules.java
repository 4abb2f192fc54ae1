package dev.jisel.mir.verifier;

import dev.jisel.ir.AtomicOrdering;
import dev.jisel.mir.Clause;
import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.OperandInfo;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.Register;
import dev.jisel.mir.RegisterBank;
import dev.jisel.mir.Site;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.SymbolRef;
import dev.jisel.mir.VReg;
import org.jspecify.annotations.Nullable;

/** Checks the immediates and registers of the opcodes that all targets share, beyond their kinds and types. */
final class SharedOpcodeRules {
    private static final int LARGEST_ENTRY = 0xFFFF;
    private static final int LONGEST_PADDING = 1 << 20;
    private static final int MOST_ARGUMENT_BYTES = 1 << 30;
    private static final int SITE_HEADER = 5;
    private static final int SITE_ENTRY = 4;

    private final Subject subject;
    private final boolean framed;

    SharedOpcodeRules(Subject subject) {
        this.subject = subject;
        this.framed = subject.has(MachineFunction.Property.FRAMED);
    }

    @Nullable
    String fault(MachineInstr instr) {
        return switch (instr.opcode()) {
            case ADJCALLSTACKDOWN, ADJCALLSTACKUP -> outside(instr, 0, 0, MOST_ARGUMENT_BYTES);
            case NOPS -> outside(instr, 0, 0, LONGEST_PADDING);
            case G_FENCE -> outside(instr, 0, AtomicOrdering.ACQUIRE.ordinal(), AtomicOrdering.SEQ_CST.ordinal());
            case CFI_DEF_CFA, CFI_OFFSET -> outside(instr, 1, Integer.MIN_VALUE, Integer.MAX_VALUE);
            case COPY, PHI -> bankFault(instr);
            case EH_CLAUSE -> clauseFault(instr);
            default -> instr.is(InstrDesc.Trait.SITE) ? siteFault(instr) : null;
        };
    }

    private static @Nullable String outside(MachineInstr instr, int index, long least, long most) {
        OperandInfo.Range range = new OperandInfo.Range(least, most);
        return range.admits(instr.operand(index)) ? null : "operand " + index + " must be " + range;
    }

    private static @Nullable String first(@Nullable String... faults) {
        for (String fault : faults) {
            if (fault != null) {
                return fault;
            }
        }
        return null;
    }

    /** A value crosses banks only between virtual registers, and after selection only by an instruction of the target. */
    private @Nullable String bankFault(MachineInstr instr) {
        for (int i = 1; i < instr.operandCount(); i++) {
            if (!canHoldAlike(instr.operand(0), instr.operand(i))
                    || !canHoldAlike(instr.operand(i), instr.operand(0))) {
                return "it cannot move a value to another register bank";
            }
        }
        return null;
    }

    private boolean canHoldAlike(MachineOperand one, MachineOperand other) {
        if (!(one instanceof VReg value)) {
            return true;
        }
        RegisterBank bank = bankOf(value);
        if (!(other instanceof PhysReg register)) {
            return !(other instanceof VReg second)
                    || !subject.has(MachineFunction.Property.SELECTED)
                    || bankOf(second) == bank;
        }
        return bank == null || subject.target.registers().allows(bank, register);
    }

    private static @Nullable RegisterBank bankOf(VReg value) {
        return value.hasRegisterClass() ? value.registerClass().bank() : value.bank();
    }

    private static @Nullable String clauseFault(MachineInstr instr) {
        return first(
                outside(instr, 0, 0, Clause.values().length - 1),
                outside(instr, 1, instr.operand(2) instanceof SymbolRef ? 1 : 0, LARGEST_ENTRY),
                outside(instr, 2, 0, 0));
    }

    private @Nullable String siteFault(MachineInstr instr) {
        int uses = instr.defCount();
        if ((instr.useCount() - SITE_HEADER) % SITE_ENTRY != 0) {
            return "each entry needs a kind, a size, a place and an offset";
        }
        if (!subject.function.frame().has(FrameInfo.Flag.SITES)) {
            return "the frame lacks the flag 'sites'";
        }
        String fault = first(
                outside(instr, uses + Site.ID, Long.MIN_VALUE, Long.MAX_VALUE),
                outside(instr, uses + Site.BYTES, 0, LONGEST_PADDING),
                outside(instr, uses + Site.FRAME_SIZE, -1, Long.MAX_VALUE));
        for (int at = uses + SITE_HEADER; fault == null && at < instr.operandCount(); at += SITE_ENTRY) {
            fault = first(
                    outside(instr, at, 0, Site.Kind.values().length - 1),
                    outside(instr, at + 1, 0, LARGEST_ENTRY),
                    outside(instr, at + 3, Long.MIN_VALUE, Long.MAX_VALUE));
            if (fault == null && !suits(Site.Kind.values()[(int) instr.imm(at)], instr.operand(at + 2))) {
                fault = "operand " + (at + 2) + " does not suit the kind of its entry";
            }
        }
        return fault;
    }

    private boolean suits(Site.Kind kind, MachineOperand place) {
        return switch (kind) {
            case CONSTANT -> place instanceof MachineOperand.Absent;
            case REGISTER -> !(place instanceof MachineOperand.Absent);
            case ARGUMENT -> place instanceof PhysReg;
            case ANY_REGISTER -> place instanceof Register;
            case DIRECT, INDIRECT -> framed ? place instanceof PhysReg : place instanceof StackObject;
        };
    }
}
