package dev.jisel.dwarf.internal.function;

import dev.jisel.ir.Argument;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.Function;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.LocalValue;
import dev.jisel.ir.Value;
import dev.jisel.ir.internal.IntList;
import dev.jisel.ir.internal.debug.DebugNode;
import dev.jisel.mir.internal.debug.MachineDebugInfo;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** The instructions that write to variables in memory. They tell whether the record of an assignment is still true of it. */
final class Writes {
    /** An instruction that no record belongs to, and that may write to an allocation. With 0 bytes, it may be anywhere there. */
    record Other(int point, long offset, long bytes) {}

    /** An allocation and an offset in it, unless that is not constant. */
    record Target(Value base, long offset, boolean exact) {}

    private static final int LONGEST_CHAIN = 16;

    private final DataLayout layout;
    private final Map<DebugNode, IntList> byAssignment = new HashMap<>();
    private final Map<Integer, List<Other>> byAllocation = new HashMap<>();

    Writes(MachineDebugInfo debug, DataLayout layout) {
        this.layout = layout;
        Map<Integer, DebugNode> assignments = debug.source.assignments();
        for (int point = 0; !assignments.isEmpty() && point < debug.points.count(); point++) {
            Instruction instruction = debug.points.instruction(point);
            Instruction.Kind kind = instruction.kind();
            if (kind != Instruction.Kind.ALLOCA
                    && kind != Instruction.Kind.STORE
                    && kind != Instruction.Kind.CALL
                    && kind != Instruction.Kind.INVOKE) {
                continue;
            }
            DebugNode assignment = assignments.get(instruction.id());
            if (assignment != null && kind != Instruction.Kind.INVOKE) {
                byAssignment.computeIfAbsent(assignment, key -> new IntList()).add(point);
            } else if (kind == Instruction.Kind.STORE) {
                add(
                        point + 1,
                        instruction.operand(1),
                        layout.storeSize(instruction.operand(0).type()));
            } else if (kind != Instruction.Kind.ALLOCA && !isLifetimeMarker(instruction)) {
                for (int i = 1; i <= instruction.argumentCount(); i++) {
                    add(point + (kind == Instruction.Kind.CALL ? 1 : 0), instruction.operand(i), 0);
                }
            }
        }
    }

    private static boolean isLifetimeMarker(Instruction call) {
        return call.operand(0) instanceof Function callee && callee.name().startsWith("llvm.lifetime.");
    }

    private void add(int point, Value address, long bytes) {
        Target target = target(address);
        if (target != null) {
            byAllocation
                    .computeIfAbsent(((LocalValue) target.base).id(), key -> new ArrayList<>())
                    .add(new Other(point, target.offset, target.exact ? bytes : 0));
        }
    }

    /** Null unless an address lies in an {@code alloca}, or in what an argument points to. */
    @Nullable
    Target target(@Nullable Value address) {
        Value base = address;
        long offset = 0;
        boolean exact = true;
        for (int depth = 0;
                depth < LONGEST_CHAIN
                        && base instanceof Instruction step
                        && step.kind() == Instruction.Kind.GETELEMENTPTR;
                depth++) {
            Strides strides = new Strides(step, layout);
            offset += strides.constant;
            exact &= strides.indices.isEmpty();
            base = step.operand(0);
        }
        return base instanceof Argument
                        || (base instanceof Instruction variable && variable.kind() == Instruction.Kind.ALLOCA)
                ? new Target(base, offset, exact)
                : null;
    }

    /** The points of the stores that bear the id of an assignment. The optimizer may have removed or copied the first. */
    IntList of(DebugNode assignment) {
        IntList points = byAssignment.get(assignment);
        return points != null ? points : new IntList();
    }

    /** Each has the point from which its effect is to be seen. */
    List<Other> others(Value allocation) {
        return byAllocation.getOrDefault(((LocalValue) allocation).id(), List.of());
    }
}
