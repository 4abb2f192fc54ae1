package dev.jisel.codegen.internal.emit;

import dev.jisel.codegen.spi.ModuleConventions;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.GlobalVariable;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.InputError;
import dev.jisel.ir.ModuleFlag;
import java.math.BigInteger;

/** Decides which variables may lie more than 2 GiB from the code. Code reaches them through the global offset table. */
final class LargeData {
    private static final String MEDIUM_MODEL = "3";
    private static final long USUAL_THRESHOLD = 65535;

    private LargeData() {}

    /** Leaves the code model {@code large} on exactly those variables. This comes before any function is translated. */
    static void classify(IRModule module, DataLayout layout, ModuleConventions conventions) {
        boolean medium = MEDIUM_MODEL.equals(module.get(ModuleFlag.CODE_MODEL));
        String stated = module.get(ModuleFlag.LARGE_DATA_THRESHOLD);
        long threshold = !medium || stated == null ? USUAL_THRESHOLD : new BigInteger(stated).longValue();
        for (GlobalVariable variable : module.variables()) {
            GlobalValue.Header header = variable.header();
            if (!conventions.hasLargeSections()
                    || header.threadLocal() != GlobalValue.ThreadLocalModel.NONE
                    || header.linkage() == GlobalValue.Linkage.APPENDING) {
                variable.setCodeModel(null);
            } else if (variable.codeModel() == null
                    && (header.section() != null
                            ? isLargeSection(header.section())
                            : medium && exceeds(variable, threshold, layout))) {
                variable.setCodeModel("large");
            }
        }
    }

    /** A declaration of no size, such as that of an array with no length, may stand for any. */
    private static boolean exceeds(GlobalVariable variable, long threshold, DataLayout layout) {
        long size;
        try {
            size = layout.allocSize(variable.valueType());
        } catch (InputError opaque) {
            return true;
        }
        return size == 0 || Long.compareUnsigned(size, threshold) > 0;
    }

    static boolean isLarge(GlobalVariable variable) {
        return "large".equals(variable.codeModel());
    }

    static boolean isLargeSection(String name) {
        String dotted = name + ".";
        return dotted.startsWith(".lbss.") || dotted.startsWith(".ldata.") || dotted.startsWith(".lrodata.");
    }
}
