package dev.jisel.mir;

import dev.jisel.ir.DataLayout;
import java.util.List;

/** What the verifier and the text format need to know of a target. */
public interface MachineDescription {
    DataLayout dataLayout();

    RegisterInfo registers();

    /** The row of every instruction of the target. */
    List<? extends InstrDesc> instructions();
}
