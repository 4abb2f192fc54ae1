package dev.jisel.x86;

import static dev.jisel.x86.X86Instructions.ADD;
import static dev.jisel.x86.X86Instructions.IMUL_RR;
import static dev.jisel.x86.X86Instructions.IMUL_WIDE;
import static dev.jisel.x86.X86Instructions.MOV_MR;
import static dev.jisel.x86.X86Instructions.MOV_RM;
import static dev.jisel.x86.X86Instructions.MUL_WIDE;
import static dev.jisel.x86.X86Instructions.TEST_RR;

import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.VReg;
import java.util.Arrays;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Joins the instructions of neighbouring patterns where one can do the work of several, before registers are allocated. */
final class X86Fusion {
    private static final int FARTHEST = 8;

    private X86Fusion() {}

    static void run(MachineBasicBlock block) {
        MachineInstr flags = null;
        for (MachineInstr instr = block.firstNonPhi(); instr != null; instr = instr.next()) {
            if (!(instr.desc() instanceof X86Row row)) {
                flags = instr.opcode() == Opcode.COPY ? flags : null;
            } else if (flags != null && !flags.isErased() && isComparison(instr) && instr.hasSameUses(flags)) {
                instr.erase();
            } else {
                flags = instr.is(Trait.WRITES_FLAGS) ? instr : flags;
                fuse(instr, row);
            }
        }
    }

    private static boolean isComparison(MachineInstr instr) {
        for (int i = 0; i < instr.operandCount(); i++) {
            if (instr.operand(i) instanceof PhysReg) {
                return false;
            }
        }
        return instr.defCount() == 0 && instr.is(Trait.WRITES_FLAGS) && !instr.hasEffects() && !instr.is(Trait.LOADS);
    }

    private static void fuse(MachineInstr instr, X86Row row) {
        int bits = row.code.wide() ? 64 : 32;
        if (row == MUL_WIDE.at(bits) || row == IMUL_WIDE.at(bits)) {
            takeLowHalf(instr, bits);
        } else if (row == TEST_RR.at(bits)) {
            countInMemory(instr, bits);
        } else if (row == X87Instructions.FLD) {
            stayOnTop(instr);
        } else if (row.memoryForm != null) {
            foldConstant(instr, row);
        }
    }

    /** A value that is popped from the x87 stack and pushed again at once stays there. */
    private static void stayOnTop(MachineInstr push) {
        MachineInstr pop = push.previous();
        if (pop != null
                && pop.desc() == X87Instructions.FSTP
                && pop.operand(0) == push.operand(0)
                && pop.operand(0) instanceof VReg value) {
            push.erase();
            if (value.useCount() == 0) {
                pop.erase();
            } else {
                pop.setDesc(X87Instructions.FST);
            }
        }
    }

    /** A multiplication for the high half of a product gives the low half too, which another has just computed. */
    private static void takeLowHalf(MachineInstr wide, int bits) {
        MachineInstr setter = Objects.requireNonNull(wide.previous());
        MachineInstr low = setter.opcode() == Opcode.COPY && setter.operand(0) == X86Registers.RAX ? setter : null;
        for (int i = 0; low != null && i < FARTHEST; i++, low = low.previous()) {
            if (low.desc() == IMUL_RR.at(bits)
                    && ((low.operand(1) == setter.operand(1) && low.operand(2) == wide.operand(3))
                            || (low.operand(2) == setter.operand(1) && low.operand(1) == wide.operand(3)))) {
                if (isUnusedUntil(low, wide)) {
                    low.erase();
                    new MachineIRBuilder(wide.parent().function()).after(wide).copy(low.reg(0), X86Registers.RAX);
                }
                return;
            }
        }
    }

    /** Whether nothing reads an instruction's result or flags up to another. */
    private static boolean isUnusedUntil(MachineInstr instr, MachineInstr end) {
        for (MachineInstr user = instr.next(); user != null && user != end; user = user.next()) {
            if (user.is(Trait.READS_FLAGS) || Arrays.asList(user.operands()).contains(instr.operand(0))) {
                return false;
            }
        }
        return true;
    }

    /** A number that is loaded, changed by a constant, stored and tested for zero is changed where it lies. */
    private static void countInMemory(MachineInstr test, int bits) {
        MachineInstr store = test.previous();
        MachineInstr sum = store == null || store.desc() != MOV_MR.at(bits) ? null : store.previous();
        MachineInstr load = sum == null || sum.desc() != ADD.ri().at(bits) ? null : sum.previous();
        if (store == null
                || sum == null
                || load == null
                || load.desc() != MOV_RM.at(bits)
                || sum.operand(1) != load.operand(0)
                || !(load.operand(0) instanceof VReg old && old.useCount() == 1)
                || !(sum.operand(0) instanceof VReg result && result.useCount() == 3)
                || store.operand(4) != result
                || test.operand(0) != result
                || test.operand(1) != result
                || !isReadForZeroOrSign(test)) {
            return;
        }
        MachineOperand[] operands = store.operands();
        for (int i = 0; i < 4; i++) {
            if (!MachineOperand.areEqual(operands[i], load.operand(1 + i))) {
                return;
            }
        }
        operands[4] = sum.operand(2);
        new MachineIRBuilder(test.parent().function())
                .before(store)
                .emit(ADD.mi().at(bits), operands);
        test.erase();
        store.erase();
        sum.erase();
        load.erase();
    }

    private static boolean isReadForZeroOrSign(MachineInstr test) {
        for (MachineInstr instr = test.next(); instr != null; instr = instr.next()) {
            if (instr.is(Trait.READS_FLAGS)) {
                return instr.desc() instanceof X86Row row
                        && row == X86Instructions.JCC
                        && X86Peephole.readsZeroOrSign(instr, row)
                        && !Objects.requireNonNull(instr.next()).is(Trait.READS_FLAGS);
            }
        }
        return false;
    }

    /** A constant with one user is read from the pool there. */
    private static void foldConstant(MachineInstr instr, X86Row row) {
        int place = instr.operandCount() - (instr.operand(instr.operandCount() - 1) instanceof Imm ? 2 : 1);
        if (place < instr.defCount() || row.fromMemory().fields[place] != X86Row.MEMORY) {
            return;
        }
        if (place == 2 && row.is(Trait.COMMUTATIVE) && pooled(instr, 2, row) == null && pooled(instr, 1, row) != null) {
            instr.swapOperands(1, 2);
        }
        MachineInstr constant = pooled(instr, place, row);
        if (constant != null) {
            new MachineIRBuilder(instr.parent().function())
                    .before(instr)
                    .insert(X86InstrInfo.readFrom(instr, place, Arrays.copyOfRange(constant.operands(), 1, 5)));
            instr.erase();
            constant.erase();
        }
    }

    private static @Nullable MachineInstr pooled(MachineInstr user, int operand, X86Row row) {
        MachineInstr constant =
                user.operand(operand) instanceof VReg value && value.useCount() == 1 ? value.definingInstr() : null;
        if (constant == null || constant.parent() != user.parent()) {
            return null;
        }
        X86Row whole = SseInstructions.MOVAPS_POOL;
        int bytes = constant.desc() == whole.wide
                ? 32
                : constant.desc() == whole || constant.desc() == whole.narrow ? 16 : 0;
        return row.memoryBytes > 0 && row.memoryBytes <= bytes ? constant : null;
    }
}
