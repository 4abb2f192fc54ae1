package dev.jisel.irtranslator.internal;

import dev.jisel.ir.Argument;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.LocalValue;
import dev.jisel.ir.Value;
import dev.jisel.ir.internal.debug.DebugRecord;
import dev.jisel.ir.internal.debug.Recomputation;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.VReg;
import dev.jisel.mir.internal.debug.DebugNote;
import dev.jisel.mir.internal.debug.MachineDebugInfo;
import dev.jisel.mir.internal.debug.Part;
import dev.jisel.mir.internal.debug.ValueLinks;

/** Links the values that debug records name, and those that they can be computed from, to their registers. */
final class DebugValues {
    private final Values values;
    private final MachineDebugInfo debug;

    /** For each value, one more than the most steps of recomputation that have been allowed from it. */
    private final byte[] steps;

    private DebugValues(Values values, MachineDebugInfo debug) {
        this.values = values;
        this.debug = debug;
        this.steps = new byte[debug.body.valueCount()];
    }

    /** Runs once the whole function is translated. */
    static void link(Values values, MachineDebugInfo debug) {
        DebugValues linker = new DebugValues(values, debug);
        for (DebugRecord record : debug.source.records()) {
            for (Value operand : record.operands()) {
                linker.want(operand, Recomputation.MOST_STEPS);
            }
            DebugRecord.Store store = record.store();
            if (store != null && store.address() != null) {
                linker.want(store.address(), Recomputation.MOST_STEPS);
            }
        }
    }

    private void want(Value value, int stepsLeft) {
        if (!(value instanceof LocalValue local) || local.id() >= steps.length || steps[local.id()] > stepsLeft) {
            return;
        }
        if (steps[local.id()] == 0) {
            link(local);
        }
        steps[local.id()] = (byte) (stepsLeft + 1);
        if (stepsLeft > 0 && local instanceof Instruction instruction && Recomputation.isPossible(instruction)) {
            for (int i = 0; i < instruction.operandCount(); i++) {
                want(instruction.operand(i), stepsLeft - 1);
            }
        }
    }

    private void link(LocalValue value) {
        MachineOperand source = values.standIn(value);
        if (source == null || debug.links.kept.containsKey(value.id())) {
            return;
        }
        Part part = new Part(value.id(), 0, values.typeOf(value).bits());
        debug.links.all().add(new ValueLinks.Link(part, source));
        if (value instanceof Argument && source instanceof VReg register) {
            MachineBasicBlock entry = values.builder().function().entry();
            for (DebugNote note : debug.links.arrival(part, register)) {
                MachineDebugInfo.note(entry, entry.first(), note);
            }
        }
    }
}
