package dev.jisel.mir.verifier;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.JumpTable;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineFunction.Property;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.OperandInfo;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.RegisterSet;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Checks the operands of one instruction against its row and the function's properties. */
final class OperandRules {
    private final Subject subject;
    private final MachineFunction function;
    private final boolean selected;
    private final boolean allocated;
    /** Registers outside these units, such as the stack pointer, may stand for one of any class. */
    private final RegisterSet allocatable;

    OperandRules(Subject subject) {
        this.subject = subject;
        this.function = subject.function;
        this.selected = subject.has(Property.SELECTED);
        this.allocated = subject.has(Property.NO_VREGS);
        List<PhysReg> inClasses = new ArrayList<>();
        for (RegisterClass registerClass : subject.target.registers().classes()) {
            inClasses.addAll(registerClass.registers());
        }
        this.allocatable = RegisterSet.of(inClasses);
    }

    @Nullable
    String fault(MachineInstr instr) {
        String fault = shapeFault(instr);
        for (int i = 0; fault == null && i < instr.operandCount(); i++) {
            String complaint = operandFault(instr, i);
            fault = complaint == null ? null : "operand " + i + " " + complaint;
        }
        if (fault == null
                && !selected
                && instr.opcode() == Opcode.COPY
                && instr.operand(0) instanceof VReg to
                && instr.operand(1) instanceof VReg from
                && to.type().bits() != from.type().bits()) {
            return "a copy must keep the size";
        }
        return fault;
    }

    private @Nullable String shapeFault(MachineInstr instr) {
        InstrDesc row = instr.desc();
        int uses = row.operandCount() - row.defCount();
        if (row.is(Trait.VARIADIC_DEFS)
                ? instr.defCount() < Math.min(1, row.defCount())
                : instr.defCount() != row.defCount()) {
            return "the number of results is " + instr.defCount() + ", not " + row.defCount();
        }
        if (row.is(Trait.VARIADIC_USES) ? instr.useCount() < uses : instr.useCount() != uses) {
            return "the number of uses is " + instr.useCount() + ", not " + uses;
        }
        boolean generic = instr.opcode().isGeneric();
        if (selected && generic) {
            return "a generic instruction is left after selection";
        }
        if (instr.isPhi() && (allocated || instr.useCount() % 2 != 0)) {
            return allocated ? "a phi is left after register allocation" : "a phi takes pairs of a value and a block";
        }
        if (subject.has(Property.FRAMED)
                && (instr.opcode() == Opcode.ADJCALLSTACKDOWN || instr.opcode() == Opcode.ADJCALLSTACKUP)) {
            return "a call sequence is left after the frame is built";
        }
        if (instr.callEffects() != null && !row.is(Trait.CALL) && !row.is(Trait.RETURN)) {
            return "it clobbers or pops, but neither calls nor returns";
        }
        boolean accesses = row.is(Trait.LOADS) || row.is(Trait.STORES);
        if (instr.memory() == null) {
            return generic && accesses ? "the memory access is missing" : null;
        }
        return accesses ? null : "it has a memory access, but neither loads nor stores";
    }

    private @Nullable String operandFault(MachineInstr instr, int index) {
        MachineOperand operand = instr.operand(index);
        OperandInfo info = instr.info(index);
        OperandInfo.Kind kind = instr.isPhi() && index > 0 && index % 2 == 0 ? OperandInfo.Kind.BLOCK : info.kind();
        if (!kind.accepts(operand)) {
            return "must be " + describe(kind);
        }
        if (info.range() != null && !info.range().admits(operand)) {
            return "must be " + info.range();
        }
        if (info.tiedTo() >= 0
                && (operand instanceof PhysReg || instr.operand(info.tiedTo()) instanceof PhysReg)
                && instr.operand(info.tiedTo()) != operand) {
            return "must be the same register as operand " + info.tiedTo();
        }
        if (operand instanceof VReg register) {
            return index >= instr.defCount() && instr.is(Trait.REMATERIALIZABLE)
                    ? "cannot be a virtual register"
                    : virtualFault(register, info);
        }
        if (operand instanceof PhysReg register) {
            return instr.isPhi() ? "must be a virtual register" : physicalFault(instr, index, register);
        }
        if (operand instanceof MachineBasicBlock block) {
            return subject.place(block) < 0 ? "is not a block of the function" : null;
        }
        if (operand instanceof StackObject object) {
            if (subject.has(Property.FRAMED)) {
                return "is a stack object after the frame is built";
            }
            return holds(function.frame().objects(), object.id(), object) ? null : "belongs to another function";
        }
        if (operand instanceof JumpTable table && !holds(function.jumpTables(), table.id(), table)) {
            return "belongs to another function";
        }
        return null;
    }

    private static <T> boolean holds(List<T> table, int id, T entry) {
        return id < table.size() && table.get(id) == entry;
    }

    private @Nullable String virtualFault(VReg register, OperandInfo info) {
        if (allocated) {
            return "is a virtual register after register allocation";
        }
        if (register.id() >= function.vregCount() || function.vreg(register.id()) != register) {
            return "belongs to another function";
        }
        if (!register.hasRegisterClass()) {
            if (selected) {
                return "has no register class";
            }
            return subject.has(Property.BANKED) && register.bank() == null ? "has no register bank" : null;
        }
        if (selected && info.fixed() != null) {
            return "must be " + info.fixed();
        }
        RegisterClass wanted = info.registerClass();
        return wanted == null || register.registerClass().satisfies(wanted) ? null : "must be in class " + wanted;
    }

    private @Nullable String physicalFault(MachineInstr instr, int index, PhysReg register) {
        OperandInfo info = instr.info(index);
        RegisterClass wanted = info.registerClass();
        if (info.fixed() != null && info.fixed() != register) {
            return "must be " + info.fixed();
        }
        if (info.fixed() == null && wanted != null && allocatable.overlaps(register) && !wanted.accepts(register)) {
            return "must be in class " + wanted;
        }

        if (allocated && info.earlyClobber()) {
            for (int i = instr.defCount(); i < instr.operandCount(); i++) {
                if (instr.operand(i) instanceof PhysReg use
                        && use.overlaps(register)
                        && instr.info(i).tiedTo() != index) {
                    return "is written before operand " + i + " is read";
                }
            }
        }
        return null;
    }

    private static String describe(OperandInfo.Kind kind) {
        return switch (kind) {
            case DEF, USE -> "a register";
            case ADDRESS -> "a register, a stack object or $noreg";
            case REGISTER_OR_STACK -> "a register or a stack object";
            case IMMEDIATE -> "an immediate";
            case IMMEDIATE_OR_SYMBOL -> "an immediate or a symbol";
            case SYMBOL -> "a symbol";
            case CONDITION -> "a predicate";
            case BLOCK -> "a block";
            case STACK_OBJECT -> "a stack object";
            case JUMP_TABLE -> "a jump table";
        };
    }
}
