package dev.jisel.isel;

import dev.jisel.mir.MachineOperand;

/** A part of a pattern, which matches one operand. {@link Shapes} has the common ones. */
public interface Shape {
    /** Whether the operand has this shape. A shape that says no tells {@link Selection#decline} why. */
    boolean matches(MachineOperand operand, Selection selection);

    /** Whether every operand has this shape, so that a later pattern which asks for more in its place is shadowed. */
    default boolean matchesAll() {
        return false;
    }
}
