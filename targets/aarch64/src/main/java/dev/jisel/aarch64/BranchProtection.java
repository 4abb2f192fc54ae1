package dev.jisel.aarch64;

import dev.jisel.codegen.spi.LandingMarks;
import dev.jisel.codegen.spi.ModuleConventions;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.IRModule;
import dev.jisel.ir.ModuleFlag;
import dev.jisel.mir.MachineFunction;
import dev.jisel.mir.MachineIRBuilder;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Origin;
import java.util.Map;

/**
 * What {@code -mbranch-protection} asks for. This pass puts {@code bti} where indirect branches land, and the frame signs the
 * return address. Both use hints, which older processors skip. A guarded control stack needs nothing of the code.
 */
final class BranchProtection extends LandingMarks {
    private static final int GNU_PROPERTY_AARCH64_FEATURE_1_AND = 0xC0000000;
    private static final int BTI_C = 34;
    private static final int BTI_J = 36;

    /** A module flag with this value holds for all functions. With 2, each function has its own attribute. */
    private static final String FOR_ALL = "1";

    /** The linker lets a program have each protection only if all of its objects claim it. */
    record Claims() implements ModuleConventions {
        @Override
        public Map<Integer, Integer> gnuProperties(IRModule module) {
            int features = (module.has(ModuleFlag.BRANCH_TARGET_ENFORCEMENT) ? 1 : 0)
                    | (module.has(ModuleFlag.SIGN_RETURN_ADDRESS) ? 2 : 0)
                    | (module.has(ModuleFlag.GUARDED_CONTROL_STACK) ? 4 : 0);
            Map<Integer, Integer> none = ModuleConventions.super.gnuProperties(module);
            return features == 0 ? none : Map.of(GNU_PROPERTY_AARCH64_FEATURE_1_AND, features);
        }
    }

    static boolean signs(Origin origin, boolean savesReturnAddress) {
        String scope = origin.attributes().get(Attributes.Key.SIGN_RETURN_ADDRESS);
        if (scope == null && FOR_ALL.equals(origin.get(ModuleFlag.SIGN_RETURN_ADDRESS))) {
            return savesReturnAddress || origin.has(ModuleFlag.SIGN_RETURN_ADDRESS_ALL);
        }
        return "all".equals(scope) || ("non-leaf".equals(scope) && savesReturnAddress);
    }

    @Override
    public String name() {
        return "aarch64-branch-targets";
    }

    @Override
    protected boolean isProtected(MachineFunction function) {
        Attributes attributes = function.origin().attributes();
        return attributes.get(Attributes.Key.BRANCH_TARGET_ENFORCEMENT) != null
                ? attributes.has(Attributes.Key.BRANCH_TARGET_ENFORCEMENT)
                : FOR_ALL.equals(function.origin().get(ModuleFlag.BRANCH_TARGET_ENFORCEMENT));
    }

    @Override
    protected void mark(MachineIRBuilder builder, Arrival arrival) {
        builder.emit(AArch64Instructions.HINT, Imm.of(arrival == Arrival.CALL ? BTI_C : BTI_J));
    }
}
