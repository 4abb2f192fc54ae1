package dev.jisel.dwarf.internal;

import dev.jisel.ir.IRModule;
import dev.jisel.ir.InputError;
import dev.jisel.ir.ModuleFlag;
import dev.jisel.ir.internal.debug.DebugField;
import dev.jisel.ir.internal.debug.DebugNode;
import dev.jisel.ir.internal.debug.DebugWords;
import dev.jisel.ir.internal.debug.ModuleDebugInfo;

/** Warns once of each thing that a module asks for and that is not written. */
final class LeftOut {
    private LeftOut() {}

    /** The version that the module asks for, or the nearest one that is written. */
    static int version(IRModule module, int oldest, int newest) {
        String stated = module.get(ModuleFlag.DWARF_VERSION);
        int asked = stated != null && stated.matches("[1-9]\\d{0,8}") ? Integer.parseInt(stated) : oldest;
        int version = Math.max(oldest, Math.min(newest, asked));
        warn(module, version != asked, "DWARF " + asked + " is not written; this is DWARF " + version);
        return version;
    }

    static void warnOfUnknownVersion(IRModule module) {
        warn(
                module,
                module.debugInfoPosition() != InputError.NO_POSITION
                        && !ModuleDebugInfo.VERSION.equals(module.get(ModuleFlag.DEBUG_INFO_VERSION)),
                "all of it is left out, since the module flag \"" + ModuleFlag.DEBUG_INFO_VERSION + "\" is not "
                        + ModuleDebugInfo.VERSION);
    }

    static void warn(IRModule module, DebugNode unit) {
        warn(module, module.has(ModuleFlag.DWARF64), "64-bit DWARF is not written; the offsets have 32 bits");
        warn(module, module.has(ModuleFlag.CODE_VIEW), "CodeView is not written; this is DWARF");
        warn(
                module,
                !unit.text(DebugField.SPLIT_FILE_NAME).isEmpty(),
                "split DWARF is not written; all is in the object");
        warn(module, !unit.nodes(DebugField.MACROS).isEmpty(), "macros are left out");
        warn(
                module,
                unit.number(DebugField.NAME_TABLE_KIND) != DebugWords.NO_NAME_TABLE,
                "accelerator tables are left out");
    }

    private static void warn(IRModule module, boolean applies, String message) {
        if (applies) {
            module.warnings().addOnce(module.debugInfoPosition(), "debug info: " + message);
        }
    }
}
