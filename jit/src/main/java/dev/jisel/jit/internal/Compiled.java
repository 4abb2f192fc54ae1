package dev.jisel.jit.internal;

import dev.jisel.ir.DataLayout;
import dev.jisel.ir.Diagnostic;
import dev.jisel.ir.Function;
import dev.jisel.ir.Instruction;
import java.util.List;
import java.util.Map;

/**
 * An object, with what only its IR knows.
 *
 * @param functions those that the module declares or defines, by the names of their symbols
 * @param sites in the order of the object's stack map records
 */
@SuppressWarnings("ArrayRecordComponent") // It is never compared.
public record Compiled(
        byte[] object,
        Map<String, Function> functions,
        List<Origin> sites,
        DataLayout layout,
        List<Diagnostic> warnings) {
    /** The call that a site comes from. */
    record Origin(Function function, Instruction call) {}
}
