package dev.jisel.avr;

import static dev.jisel.avr.AVRInstructions.ANDI;
import static dev.jisel.avr.AVRInstructions.CBI;
import static dev.jisel.avr.AVRInstructions.LDS;
import static dev.jisel.avr.AVRInstructions.ORI;
import static dev.jisel.avr.AVRInstructions.SBI;
import static dev.jisel.avr.AVRInstructions.STS;

import dev.jisel.codegen.spi.MachinePass;
import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * Turns the load, change and store of one bit of a low I/O register into {@code sbi} or {@code cbi}, which no interrupt can split.
 * It works on selected code in SSA form.
 */
final class AVRPortBits implements MachinePass {
    private static final int PORTS = 32;

    @Override
    public String name() {
        return "port-bits";
    }

    @Override
    public boolean isOptimization() {
        return true;
    }

    @Override
    public void run(MachineFunction function, TargetMachine machine) {
        for (MachineBasicBlock block : function.blocks()) {
            MachineInstr access = null;
            for (MachineInstr instr = block.first(); instr != null; instr = instr.next()) {
                if (instr.desc() == STS
                        && access != null
                        && access.desc() == LDS
                        && MachineOperand.areEqual(access.operand(1), instr.operand(0))) {
                    fuse(access, instr);
                }
                if (instr.is(Trait.LOADS) || instr.is(Trait.STORES) || instr.is(Trait.SIDE_EFFECTS)) {
                    access = instr;
                }
            }
        }
    }

    private static void fuse(MachineInstr load, MachineInstr store) {
        List<MachineInstr> between = new ArrayList<>();
        MachineInstr change = source(store.operand(1), between);
        if (!(store.operand(0) instanceof Imm address)
                || change == null
                || (change.desc() != ORI && change.desc() != ANDI)
                || source(change.operand(1), between) != load) {
            return;
        }
        long port = address.value() - AVRSequences.FIRST_PORT;
        long mask = (change.desc() == ORI ? change.imm(2) : ~change.imm(2)) & 0xFF;
        if (port >= 0 && port < PORTS && Long.bitCount(mask) == 1) {
            new MachineIRBuilder(store.parent().function())
                    .before(store)
                    .emit(change.desc() == ORI ? SBI : CBI, Imm.of(port), Imm.of(Long.numberOfTrailingZeros(mask)));
            store.erase();
            between.forEach(MachineInstr::erase);
        }
    }

    /** What computes a value that is used only once, behind any copies. All that it passes are added to the list. */
    private static @Nullable MachineInstr source(MachineOperand operand, List<MachineInstr> passed) {
        MachineOperand next = operand;
        while (next instanceof VReg value && value.useCount() == 1) {
            MachineInstr definition = Objects.requireNonNull(value.definingInstr());
            passed.add(definition);
            if (definition.opcode() != Opcode.COPY) {
                return definition;
            }
            next = definition.operand(1);
        }
        return null;
    }
}
