package dev.jisel.mir;

import dev.jisel.ir.InputError;
import java.util.List;

/**
 * A target's registers.
 *
 * @param registers every register that may appear in MIR
 * @param calleeSaved those that a call preserves, in the order in which a prologue saves them
 */
public record RegisterInfo(
        List<PhysReg> registers,
        List<RegisterBank> banks,
        List<RegisterClass> classes,
        List<PhysReg> calleeSaved,
        PhysReg stackPointer,
        PhysReg framePointer) {
    /** The register that MIR calls by this name, which must be one of the target's. */
    public PhysReg named(String name) {
        return registers.stream()
                .filter(register -> register.name().equals(name))
                .findFirst()
                .orElseThrow(() -> new InputError("unknown register '" + name + "'"));
    }

    /** The units whose contents do not survive a call. */
    public long callClobberedUnits() {
        return PhysReg.unitsOf(registers) & ~PhysReg.unitsOf(calleeSaved) & ~stackPointer.units();
    }
}
