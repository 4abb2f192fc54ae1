package dev.jisel.ir.internal;

import dev.jisel.ir.Function;
import dev.jisel.ir.ModuleFlag;
import dev.jisel.ir.internal.debug.DebugField;
import dev.jisel.ir.internal.debug.DebugKind;
import dev.jisel.ir.internal.debug.DebugNode;
import dev.jisel.ir.internal.debug.DebugWords;
import dev.jisel.ir.internal.debug.ModuleDebugInfo;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

/** The debug metadata of a module that is being built: one unit, and for each function its lines. */
final class Locations {
    /** Debuggers need a language that they know, and with C's they leave names as they are. */
    private static final String LANGUAGE = "DW_LANG_C99";

    /** Empty until the first location, whose file is that of the unit. */
    final List<DebugNode> units = new ArrayList<>(1);

    private final ModuleScope module;
    private final Map<String, DebugNode> files = new HashMap<>();
    private final Map<List<DebugNode>, DebugNode> otherFiles = new HashMap<>();

    Locations(ModuleScope module) {
        this.module = module;
    }

    private DebugNode file(String name) {
        return files.computeIfAbsent(
                name,
                key -> DebugNode.of(DebugKind.FILE, false)
                        .set(DebugField.FILE_NAME, name)
                        .set(DebugField.DIRECTORY, ""));
    }

    DebugNode subprogram(Function function, String file, long line) {
        if (units.isEmpty()) {
            module.flags.put(ModuleFlag.DEBUG_INFO_VERSION.toString(), ModuleDebugInfo.VERSION);
            units.add(DebugNode.of(DebugKind.UNIT, true)
                    .set(DebugField.LANGUAGE, Objects.requireNonNull(DebugWords.number(LANGUAGE)))
                    .set(DebugField.FILE, file(file))
                    .set(DebugField.EMISSION_KIND, DebugWords.FULL_DEBUG));
        }
        DebugNode type = DebugNode.of(DebugKind.FUNCTION_TYPE, false)
                .set(DebugField.TYPES, DebugNode.tuple(Collections.emptyList()));
        boolean local = function.header().linkage().isLocal();
        return DebugNode.of(DebugKind.SUBPROGRAM, true)
                .set(DebugField.NAME, function.name())
                .set(DebugField.SCOPE, file(file))
                .set(DebugField.FILE, file(file))
                .set(DebugField.LINE, line)
                .set(DebugField.SCOPE_LINE, line)
                .set(DebugField.TYPE, type)
                .set(DebugField.SUBPROGRAM_FLAGS, (long)
                        (DebugWords.DEFINITION | (local ? DebugWords.LOCAL_TO_UNIT : 0)))
                .set(DebugField.UNIT, units.get(0));
    }

    DebugNode location(DebugNode subprogram, String name, long line, long column) {
        DebugNode file = file(name);
        DebugNode scope = file == subprogram.node(DebugField.FILE)
                ? subprogram
                : otherFiles.computeIfAbsent(
                        List.of(subprogram, file),
                        key -> DebugNode.of(DebugKind.BLOCK_FILE, false)
                                .set(DebugField.SCOPE, subprogram)
                                .set(DebugField.FILE, file)
                                .set(DebugField.DISCRIMINATOR, 0L));
        return DebugNode.of(DebugKind.LOCATION, false)
                .set(DebugField.LINE, line)
                .set(DebugField.COLUMN, column)
                .set(DebugField.SCOPE, scope);
    }
}
