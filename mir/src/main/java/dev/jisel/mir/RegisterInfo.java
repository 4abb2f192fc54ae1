package dev.jisel.mir;

import dev.jisel.ir.InputError;
import java.util.List;

/**
 * A target's registers.
 *
 * @param registers every register that may appear in MIR
 * @param calleeSaved those that a call in the C convention preserves, in the order in which a prologue saves them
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

    /** The units of file 0 whose contents do not survive a call in the C convention. */
    public long callClobberedUnits() {
        return ClobberSet.ofC(this).clobbered().units(0);
    }

    /** How many register files there are. */
    public int fileCount() {
        int files = 1;
        for (PhysReg register : registers) {
            files = Math.max(files, register.file() + 1);
        }
        return files;
    }

    /** Whether a register is in a class of this bank, or in no class at all. */
    public boolean allows(RegisterBank bank, PhysReg register) {
        boolean elsewhere = false;
        for (RegisterClass each : classes()) {
            if (each.contains(register) && each.bank() == bank) {
                return true;
            }
            elsewhere |= each.contains(register);
        }
        return !elsewhere;
    }
}
