package dev.jisel.testkit.internal;

import dev.jisel.codegen.spi.TargetMachine;
import dev.jisel.codegen.spi.Toolchain;
import java.util.List;

/**
 * What random functions may use on a target.
 *
 * @param floatWidths the float types whose operations can be linked
 * @param library whether there is a math library
 * @param tiny whether memory is scarce, and code has an address space of its own
 */
public record Repertoire(List<Integer> floatWidths, boolean library, boolean tiny) {
    static final Repertoire ALL = new Repertoire(List.of(16, 32, 64, 80, 128), true, false);

    /** Everything but the floats follows from the target's description. */
    public static Repertoire of(TargetMachine machine, List<Integer> floatWidths) {
        Toolchain toolchain = machine.toolchain();
        return new Repertoire(
                floatWidths,
                toolchain != null && toolchain.hostedGcc() != null,
                machine.dataLayout().pointerBits(0) < 32);
    }

    /** The type itself, or else integers in place of its floats. */
    ValueType admit(ValueType type) {
        return new ValueType(type.floating() && floatWidths.contains(type.bits()), type.bits(), type.lanes());
    }
}
