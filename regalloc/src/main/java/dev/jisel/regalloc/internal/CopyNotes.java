package dev.jisel.regalloc.internal;

import dev.jisel.codegen.spi.InstrInfo;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.RegisterClass;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.internal.debug.DebugNote;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Notes, for debug info, what each move, spill and reload copies, and which slots are overwritten in other ways. It
 * knows them by their looks, right before stack objects become addresses, so the passes in between need not care.
 */
public final class CopyNotes {
    private final InstrInfo target;
    private final List<RegisterClass> classes;

    /** The slots of the arguments that debug info follows. A tail call writes over them through objects of its own. */
    private final List<StackObject> arguments = new ArrayList<>();

    private CopyNotes(AllocationTarget machine) {
        this.target = machine.instructions();
        this.classes = machine.registers().classes();
    }

    public static void run(MachineFunction function, AllocationTarget machine) {
        CopyNotes copies = new CopyNotes(machine);
        for (DebugNote note : function.entry().debugNotes()) {
            if (note instanceof DebugNote.Holds holds && holds.place() instanceof StackObject slot) {
                copies.arguments.add(slot);
            }
        }
        List<DebugNote> notes = new ArrayList<>();
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                if (instr.opcode() == Opcode.TARGET) {
                    copies.describe(instr, notes);
                }
                if (!notes.isEmpty()) {
                    notes.addAll(instr.debugNotes());
                    instr.setDebugNotes(notes);
                    notes = new ArrayList<>();
                }
            }
        }
    }

    private void describe(MachineInstr instr, List<DebugNote> notes) {
        StackObject slot = null;
        PhysReg first = null;
        PhysReg second = null;
        for (int i = 0; i < instr.operandCount(); i++) {
            if (instr.operand(i) instanceof StackObject object) {
                slot = object;
            } else if (instr.operand(i) instanceof PhysReg register && register.units() != 0) {
                second = first != null ? register : null;
                first = first != null ? first : register;
            }
        }
        DebugNote copy = first == null || (slot != null && slot.kind() != StackObject.Kind.SPILL)
                ? null
                : copy(instr, first, slot != null ? slot : second);
        if (copy != null) {
            notes.add(copy);
        } else if (slot != null && instr.is(Trait.STORES) && slot.kind() == StackObject.Kind.SPILL) {
            notes.add(new DebugNote.Copied(slot, null, 0));
        } else if (slot != null && slot.kind() == StackObject.Kind.INCOMING && !instr.is(Trait.LOADS)) {
            for (StackObject argument : arguments) {
                if (argument.offset() < slot.offset() + slot.size()
                        && slot.offset() < argument.offset() + argument.size()
                        && (argument != slot || instr.is(Trait.STORES))) {
                    notes.add(new DebugNote.Copied(argument, null, 0));
                }
            }
        }
    }

    /** Holds an instruction against those that the allocator would make for its operands. */
    private @Nullable DebugNote copy(MachineInstr instr, PhysReg register, @Nullable MachineOperand other) {
        for (RegisterClass candidate : classes) {
            if (!candidate.contains(register)) {
                continue;
            }
            int all = Byte.SIZE * candidate.spillBytes();
            if (other instanceof StackObject slot) {
                if (areEqual(instr, target.spill(candidate, slot, register))) {
                    return new DebugNote.Copied(slot, register, all);
                }
                if (areEqual(instr, target.reload(candidate, register, slot))) {
                    return new DebugNote.Copied(register, slot, all);
                }
            } else if (other instanceof PhysReg source && instr.defCount() == 1 && candidate.contains(source)) {
                for (int bits = all; bits >= all / 2; bits /= 2) {
                    if (areEqual(instr, target.move(candidate, register, source, bits))) {
                        return new DebugNote.Copied(register, source, widestMove(instr, register, source, bits));
                    }
                }
            }
        }
        return null;
    }

    /** Several classes may share their registers and the instruction that moves them. */
    private int widestMove(MachineInstr instr, PhysReg to, PhysReg from, int least) {
        int widest = least;
        for (RegisterClass candidate : classes) {
            int bits = Byte.SIZE * candidate.spillBytes();
            if (bits > widest
                    && candidate.contains(to)
                    && candidate.contains(from)
                    && areEqual(instr, target.move(candidate, to, from, bits))) {
                widest = bits;
            }
        }
        return widest;
    }

    private static boolean areEqual(MachineInstr one, MachineInstr other) {
        return one.hasSameUses(other) && (one.defCount() == 0 || one.operand(0) == other.operand(0));
    }
}
