package dev.jisel.legalizer;

import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.VReg;
import java.util.ArrayDeque;
import java.util.Objects;

/** Removes what the steps left unused, and gives each use of a constant its own copy nearby. */
final class Cleanup {
    private static final int NEARBY = 6;

    private Cleanup() {}

    static void run(MachineFunction function) {
        boolean[] live = liveValues(function);
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                if (instr.defCount() > 0 && instr.operand(0) instanceof VReg first && !live[first.id()]) {
                    instr.erase();
                }
            }
        }
        MachineIRBuilder builder = new MachineIRBuilder(function);
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                localizeConstants(builder, instr);
            }
        }
    }

    /** Marks the first result of each instruction that is needed, or that a needed one depends on, so dead cycles go too. */
    private static boolean[] liveValues(MachineFunction function) {
        boolean[] live = new boolean[function.vregCount()];
        ArrayDeque<MachineInstr> work = new ArrayDeque<>();
        for (MachineBasicBlock block : function.blocks()) {
            for (MachineInstr root = block.first(); root != null; root = root.next()) {
                if (!isNeeded(root)) {
                    continue;
                }
                if (root.defCount() > 0 && root.operand(0) instanceof VReg first) {
                    live[first.id()] = true;
                }
                for (MachineInstr instr = root; instr != null; instr = work.poll()) {
                    for (int i = instr.defCount(); i < instr.operandCount(); i++) {
                        if (instr.operand(i) instanceof VReg value) {
                            MachineInstr definition = value.definingInstr();
                            if (definition == null) {
                                throw Rewriter.refusal(
                                        instr, "its operand of type " + value.type() + " fits no register");
                            }
                            if (definition.operand(0) instanceof VReg first && !live[first.id()]) {
                                live[first.id()] = true;
                                work.push(definition);
                            }
                        }
                    }
                }
            }
        }
        return live;
    }

    private static boolean isNeeded(MachineInstr instr) {
        for (int i = 0; i < instr.defCount(); i++) {
            if (!(instr.operand(i) instanceof VReg)) {
                return true;
            }
        }
        return instr.defCount() == 0 || instr.hasEffects() || instr.is(InstrDesc.Trait.TERMINATOR);
    }

    private static void localizeConstants(MachineIRBuilder builder, MachineInstr user) {
        for (int i = user.defCount(); i < user.operandCount(); i++) {
            if (!(user.operand(i) instanceof VReg value) || !Pieces.isConstant(value.definingInstr())) {
                continue;
            }
            MachineInstr constant = Objects.requireNonNull(value.definingInstr());
            MachineBasicBlock home = user.isPhi() ? user.block(i + 1) : user.parent();
            if (value.useCount() == 1 && constant.parent() == home && (user.isPhi() || isNear(constant, user))) {
                continue;
            }
            boolean atEnd = user.isPhi() || user.is(InstrDesc.Trait.TERMINATOR);
            builder.at(home, atEnd ? home.firstTerminator() : user).setPosition(user.position());
            user.setOperand(i, builder.build(constant.opcode(), value.type(), constant.operand(1)));
            if (constant.isDead()) {
                constant.erase();
            }
        }
    }

    private static boolean isNear(MachineInstr constant, MachineInstr user) {
        MachineInstr instr = constant;
        for (int i = 0; i < NEARBY && instr != null && instr != user; i++) {
            instr = instr.next();
        }
        return instr == user;
    }
}
