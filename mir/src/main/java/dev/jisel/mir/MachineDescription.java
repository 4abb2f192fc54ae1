package dev.jisel.mir;

import dev.jisel.ir.DataLayout;
import dev.jisel.ir.InputError;
import java.util.List;

/** What the verifier and the text format need to know of a target. */
public interface MachineDescription {
    DataLayout dataLayout();

    RegisterInfo registers();

    /** The row of every instruction of the target. */
    List<? extends InstrDesc> instructions();

    /** The clobber set of each calling convention, with C's first. */
    default List<ClobberSet> clobberSets() {
        return List.of(ClobberSet.ofC(registers()));
    }

    /** The row that MIR calls by this name, which must be one of the target's. */
    default InstrDesc instruction(String name) {
        return instructions().stream()
                .filter(row -> row.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new InputError("unknown instruction '" + name + "'"));
    }
}
