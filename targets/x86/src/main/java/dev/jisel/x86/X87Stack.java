package dev.jisel.x86;

import static dev.jisel.x86.X86Registers.FP;

import dev.jisel.codegen.spi.MachinePass;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.ir.InputError;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.PhysReg;
import java.util.ArrayDeque;

/**
 * Turns the x87 registers that the allocator has given out into places on their stack. Its top rests in one place, and a store
 * may fill any register below it, so only the pushes of the operation at hand shift the numbers. The psABI wants the stack
 * empty at calls and returns, so the registers that may have been filled are freed there.
 */
record X87Stack() implements MachinePass {
    @Override
    public String name() {
        return "x86-x87-stack";
    }

    @Override
    public void run(MachineFunction function, TargetMachine machine) {
        if (!hasValues(function)) {
            return;
        }
        int[] filled = new int[function.blockIdCount()];
        ArrayDeque<MachineBasicBlock> work = new ArrayDeque<>(function.blocks());
        for (MachineBasicBlock block = work.poll(); block != null; block = work.poll()) {
            int atEnd = filled[block.id()];
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                atEnd = filledAfter(instr, atEnd);
            }
            for (MachineBasicBlock next : block.successors()) {
                if ((atEnd & ~filled[next.id()]) != 0) {
                    filled[next.id()] |= atEnd;
                    work.add(next);
                }
            }
        }
        for (MachineBasicBlock block : function.blocks()) {
            free(block, filled[block.id()]);
            renumber(block);
        }
    }

    /** Each such value comes from a store of the top. */
    private static boolean hasValues(MachineFunction function) {
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                if (instr.desc() == X87Instructions.FSTP || instr.desc() == X87Instructions.FST) {
                    return true;
                }
            }
        }
        return false;
    }

    private static boolean leaves(MachineInstr instr) {
        return instr.is(Trait.CALL) || instr.is(Trait.RETURN) || instr.desc() == Sequences.LONGJMP;
    }

    /** With a bit for each register. */
    private static int filledAfter(MachineInstr instr, int before) {
        if (leaves(instr)) {
            return 0;
        }
        return instr.defCount() > 0 && instr.operand(0) instanceof PhysReg result && FP.contains(result)
                ? before | 1 << result.encoding()
                : before;
    }

    private static void free(MachineBasicBlock block, int atStart) {
        MachineIRBuilder builder = new MachineIRBuilder(block.function());
        int filled = atStart;
        for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
            for (int rest = leaves(instr) ? filled : 0; rest != 0; rest &= rest - 1) {
                builder.before(instr).emit(X87Instructions.FFREE, FP.get(Integer.numberOfTrailingZeros(rest)));
            }
            filled = filledAfter(instr, filled);
        }
    }

    private static void renumber(MachineBasicBlock block) {
        int depth = 0;
        for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
            depth -= instr.is(Trait.RETURN) ? depth : 0;
            for (int i = 0; i < instr.operandCount(); i++) {
                if (instr.operand(i) instanceof PhysReg register && FP.contains(register)) {
                    instr.setOperand(i, FP.get(register.encoding() + depth));
                } else if (i < instr.defCount() && X86Registers.ST.contains(instr.operand(i))) {
                    depth++;
                }
            }
            depth += X87Instructions.growth(instr.desc());
            if (depth < 0
                    || depth > FP.size() - X86Registers.FP80.registers().size()
                    || (depth > 0 && instr.next() == null)) {
                throw new InputError(instr.position(), "the pushes and pops of the x87 stack do not match");
            }
        }
    }
}
