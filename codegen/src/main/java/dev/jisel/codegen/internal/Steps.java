package dev.jisel.codegen.internal;

import static dev.jisel.mir.Opcode.G_ADD;
import static dev.jisel.mir.Opcode.G_CONSTANT;
import static dev.jisel.mir.Opcode.G_ICMP;
import static dev.jisel.mir.Opcode.G_LOAD;
import static dev.jisel.mir.Opcode.G_PTR_ADD;
import static dev.jisel.mir.Opcode.G_STORE;

import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import dev.jisel.mir.analysis.BlockFrequencies;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Lets what comes behind the step of a counter use its new value, so that the old one dies at the step and the two can
 * share a register. It works on generic MIR.
 */
final class Steps {
    private final MachineFunction function;
    private final MachineIRBuilder builder;

    /** By the result of a phi, the step that was met last. */
    private final @Nullable MachineInstr[] steps;

    private boolean hasSteps;

    private Steps(MachineFunction function) {
        this.function = function;
        this.builder = new MachineIRBuilder(function);
        this.steps = new MachineInstr[function.vregCount()];
    }

    static void run(MachineFunction function) {
        if (!function.analyses().loops().hasAny()) {
            return;
        }
        Steps pass = new Steps(function);
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.firstNonPhi(); instr != null; instr = instr.next()) {
                for (int i = instr.defCount(); pass.hasSteps && i < instr.operandCount(); i++) {
                    if (instr.operand(i) instanceof VReg value
                            && value.id() < pass.steps.length
                            && pass.steps[value.id()] != null) {
                        pass.rebase(instr, i, pass.steps[value.id()]);
                    }
                }
                if (instr.advancesPhi() && constantAddend(instr) != null) {
                    pass.steps[instr.reg(1).id()] = instr;
                    pass.hasSteps = true;
                }
            }
            for (MachineBasicBlock successor :
                    pass.hasSteps && block.successors().size() <= 2
                            ? block.successors()
                            : List.<MachineBasicBlock>of()) {
                pass.rebasePhis(block, successor);
            }
        }
    }

    static @Nullable Imm constant(VReg value) {
        Operation constant = value.type().bits() <= Long.SIZE ? value.definedBy(G_CONSTANT) : null;
        return constant != null && constant.operand(1) instanceof Imm number ? number : null;
    }

    /** What a sum of integers or an address adds, if that is a constant. */
    static @Nullable Imm constantAddend(Operation sum) {
        return sum.opcode() == G_ADD || sum.opcode() == G_PTR_ADD ? constant(sum.reg(2)) : null;
    }

    private boolean isBehind(MachineBasicBlock block, MachineInstr step) {
        return block != step.parent() && function.analyses().dominators().dominates(step.parent(), block);
    }

    /** Whether going back by a step there costs less than a copy in each round. */
    private boolean isRarer(MachineBasicBlock block, MachineInstr step) {
        BlockFrequencies frequencies = function.analyses().frequencies();
        return 4 * frequencies.of(block) < frequencies.of(step.parent());
    }

    /** Within the step's block, the step moves down instead; but it cannot pass the comparison for a branch. */
    private void rebase(MachineInstr user, int operand, MachineInstr step) {
        long by = Objects.requireNonNull(constantAddend(step)).value();
        Imm compared = user.opcode() == G_ICMP && user.condition(1).isEquality() ? constant(user.reg(3)) : null;
        if (compared != null
                && step.opcode() == G_ADD
                && (user.parent() == step.parent() || isBehind(user.parent(), step))) {
            user.setOperand(2, step.reg(0));
            user.setOperand(3, builder.before(user).constant(step.reg(0).type(), compared.value() + by));
        } else if (isBehind(user.parent(), step)) {
            Imm addend = constantAddend(user);
            if (addend != null) {
                user.setOperand(1, step.reg(0));
                user.setOperand(2, builder.before(user).constant(user.reg(2).type(), addend.value() - by));
            } else if (((user.opcode() == G_LOAD || user.opcode() == G_STORE) && operand == 1)
                    || (isRarer(user.parent(), step)
                            && user.opcode().isGeneric()
                            && !user.is(Trait.TERMINATOR)
                            && !user.is(Trait.SIDE_EFFECTS))) {
                user.setOperand(operand, stepBack(step, user));
            }
        }
    }

    private VReg stepBack(MachineInstr step, MachineInstr before) {
        VReg back = builder.before(before)
                .constant(
                        step.reg(2).type(),
                        -Objects.requireNonNull(constantAddend(step)).value());
        return builder.build(step.opcode(), step.reg(0).type(), step.reg(0), back);
    }

    private void rebasePhis(MachineBasicBlock from, MachineBasicBlock to) {
        for (MachineInstr phi = to.first();
                phi != null && phi.isPhi() && to.predecessors().size() <= 4;
                phi = phi.next()) {
            for (int i = 1; i < phi.operandCount(); i += 2) {
                MachineInstr step = phi.block(i + 1) == from && phi.reg(i).id() < steps.length
                        ? steps[phi.reg(i).id()]
                        : null;
                if (step != null && isBehind(from, step) && isRarer(from, step)) {
                    phi.setOperand(i, stepBack(step, Objects.requireNonNull(from.firstTerminator())));
                }
            }
        }
    }
}
