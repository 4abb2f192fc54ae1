package dev.jisel.ir.internal.debug;

import dev.jisel.ir.Instruction;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The debug info of one body. It lies beside the instructions and names them by their ids, so it cannot change the code.
 * Machine code finds its way back by {@link Instruction#position}, which must differ between instructions.
 */
public final class BodyDebugInfo {
    private final DebugNode subprogram;
    private final List<DebugRecord> records = new ArrayList<>();
    private final Map<Integer, DebugNode> assignments = new HashMap<>();
    private @Nullable DebugNode[] locations = new DebugNode[64];

    public BodyDebugInfo(DebugNode subprogram) {
        this.subprogram = subprogram;
    }

    public DebugNode subprogram() {
        return subprogram;
    }

    /** In the order of the body; readers add to the list. */
    public List<DebugRecord> records() {
        return records;
    }

    /** The {@code !DIAssignID} of each instruction that has one, by its id; readers add to the map. */
    public Map<Integer, DebugNode> assignments() {
        return assignments;
    }

    public @Nullable DebugNode location(int instruction) {
        return instruction < locations.length ? locations[instruction] : null;
    }

    public void setLocation(int instruction, @Nullable DebugNode location) {
        if (instruction >= locations.length) {
            locations = Arrays.copyOf(locations, 2 * instruction);
        }
        locations[instruction] = location;
    }
}
