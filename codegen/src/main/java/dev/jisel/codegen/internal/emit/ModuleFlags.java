package dev.jisel.codegen.internal.emit;

import dev.jisel.ir.IRModule;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Names;

/** Refuses the module flags that ask for another memory layout or runtime than the generated code assumes. */
final class ModuleFlags {
    private static final String LARGE_CODE_MODEL = "4";

    private ModuleFlags() {}

    static void check(IRModule module) {
        if (LARGE_CODE_MODEL.equals(module.flags().get("Code Model"))) {
            throw new InputError("the large code model is not supported");
        }
        for (String flag : module.flags().keySet()) {
            if (flag.startsWith("stack-protector-guard") || flag.equals("override-stack-alignment")) {
                throw new InputError("the module flag " + Names.stringLiteral(flag) + " is not supported");
            }
        }
    }
}
