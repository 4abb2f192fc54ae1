package dev.jisel.mir;

import java.util.List;

/** What a call in some convention may overwrite. MIR text knows the set by the convention's name. */
public final class ClobberSet {
    private final String name;
    private final List<PhysReg> preserved;
    private final RegisterSet clobbered;

    /** All registers but the stack pointer and the preserved ones, which a prologue saves in this order. */
    public ClobberSet(String name, RegisterInfo registers, List<PhysReg> preserved) {
        this.name = name;
        this.preserved = List.copyOf(preserved);
        this.clobbered = RegisterSet.of(registers.registers())
                .minus(RegisterSet.of(preserved))
                .minus(RegisterSet.of(List.of(registers.stackPointer())));
    }

    /** The set of the C convention. */
    public static ClobberSet ofC(RegisterInfo registers) {
        return new ClobberSet("ccc", registers, registers.calleeSaved());
    }

    public String name() {
        return name;
    }

    public List<PhysReg> preserved() {
        return preserved;
    }

    public RegisterSet clobbered() {
        return clobbered;
    }

    @Override
    public String toString() {
        return name;
    }
}
