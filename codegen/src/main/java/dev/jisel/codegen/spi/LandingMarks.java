package dev.jisel.codegen.spi;

import dev.jisel.mir.FrameInfo;
import dev.jisel.mir.InstrDesc.Trait;
import dev.jisel.mir.JumpTable;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import org.jspecify.annotations.Nullable;

/**
 * A pass for processors that let an indirect branch land only on a marker. It finds the places that need one. It must come
 * last, so that nothing gets in front of a marker.
 */
public abstract class LandingMarks implements MachinePass {
    /** How control gets to a place. */
    protected enum Arrival {
        /** The start of the function. */
        CALL,
        /** A block whose address is taken, a landing pad, or where the likes of {@code setjmp} return again. */
        JUMP,
        /** A block that is only in jump tables. */
        TABLE
    }

    /** Whether a function is to have markers. */
    protected abstract boolean isProtected(MachineFunction function);

    /** Builds a marker, if the place needs one. */
    protected abstract void mark(MachineIRBuilder builder, Arrival arrival);

    @Override
    public void run(MachineFunction function, TargetMachine machine) {
        if (!isProtected(function)) {
            return;
        }
        MachineIRBuilder builder = new MachineIRBuilder(function);
        @Nullable Arrival[] arrivals = new Arrival[function.blockIdCount()];
        for (JumpTable table : function.jumpTables()) {
            for (MachineBasicBlock target : table.targets()) {
                arrivals[target.id()] = Arrival.TABLE;
            }
        }
        arrivals[function.entry().id()] = Arrival.CALL;
        for (MachineBasicBlock block : function.blocks()) {
            MachineBasicBlock pad = block.unwindSuccessor();
            if (pad != null) {
                arrivals[pad.id()] = Arrival.JUMP;
            }
            for (MachineInstr instr = block.first();
                    instr != null && function.frame().has(FrameInfo.Flag.RETURNS_TWICE);
                    instr = instr.next()) {
                if (mayReturnTwice(instr)) {
                    mark(builder.after(instr), Arrival.JUMP);
                }
            }
        }
        for (MachineBasicBlock block : function.blocks()) {
            Arrival arrival = block.addressLabel() != null ? Arrival.JUMP : arrivals[block.id()];
            MachineInstr first = block.first();
            if (arrival != null) {
                mark(
                        builder.at(
                                block,
                                first != null && first.opcode() == Opcode.CFI_RESTORE_STATE ? first.next() : first),
                        arrival);
            }
        }
    }

    /** MIR does not say which call it is. That of a patch point, which may first load its address, is ruled out, since its bytes are counted. */
    private static boolean mayReturnTwice(MachineInstr instr) {
        if (!instr.is(Trait.CALL) || instr.is(Trait.SITE)) {
            return false;
        }
        MachineInstr before = instr.previous();
        if (before != null && before.defCount() == 1 && !before.is(Trait.SITE) && before.operand(0) == instr.use(0)) {
            before = before.previous();
        }
        return before == null || before.opcode() == Opcode.STACKMAP || !before.is(Trait.SITE);
    }
}
