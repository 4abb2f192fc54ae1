package dev.jisel.mir;

/** A virtual or a physical register. */
public sealed interface Register extends MachineOperand permits VReg, PhysReg {}
