package dev.jisel.mir;

/** A virtual or a physical register. */
public abstract sealed class Register implements MachineOperand permits VReg, PhysReg {
    Register() {}
}
