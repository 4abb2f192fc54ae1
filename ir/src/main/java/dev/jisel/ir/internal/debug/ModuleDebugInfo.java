package dev.jisel.ir.internal.debug;

import dev.jisel.ir.GlobalVariable;
import java.util.List;
import java.util.Map;

/**
 * The debug info at the top level of a module.
 *
 * @param units the members of {@code !llvm.dbg.cu}
 * @param globals the {@code !dbg} attachments of the variables that have any
 */
public record ModuleDebugInfo(List<DebugNode> units, Map<GlobalVariable, List<DebugNode>> globals) {
    public static final ModuleDebugInfo NONE = new ModuleDebugInfo(List.of(), Map.of());

    /** The one value of the module flag {@code Debug Info Version} that LLVM has had since 3.7. */
    public static final String VERSION = "3";
}
