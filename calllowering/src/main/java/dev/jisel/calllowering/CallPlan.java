package dev.jisel.calllowering;

import dev.jisel.mir.LLT;
import dev.jisel.mir.PhysReg;
import java.util.ArrayList;
import java.util.List;

/**
 * Where the arguments, or the results, of a call lie. Caller and callee read the same plan.
 *
 * @param stackBytes how much of the argument area is taken, without padding at its end
 */
public record CallPlan(List<Assignment> assignments, long stackBytes, int stackAlignment) {
    /**
     * A value, its parts, and a location for each part. A {@code byval} pointer has the location of its copy. A value
     * that goes {@code byReference} has the locations of the address of a copy in the caller's frame.
     */
    public record Assignment(ArgValue value, Breakdown breakdown, List<Location> locations, boolean byReference) {
        /** What each location of a value that goes by reference holds: the pointer, or one of its equal parts. */
        public LLT addressPart(LLT pointer) {
            return locations.size() == 1 ? pointer : LLT.scalar(pointer.bits() / locations.size());
        }
    }

    /** Whether a jump could pass these values: none lies on the stack or in the caller's frame. */
    public boolean fitsRegisters() {
        for (Assignment assignment : assignments) {
            if (assignment.byReference) {
                return false;
            }
        }
        return stackBytes == 0;
    }

    /** The registers that carry parts, in the order of the parts. */
    public List<PhysReg> registers() {
        List<PhysReg> registers = new ArrayList<>();
        for (Assignment assignment : assignments) {
            for (Location location : assignment.locations()) {
                PhysReg register = location.register();
                if (register != null) {
                    registers.add(register);
                }
            }
        }
        return registers;
    }

    /** How many of these registers carry parts. */
    public int countAmong(List<PhysReg> candidates) {
        List<PhysReg> taken = registers();
        taken.removeIf(register -> !register.overlapsAny(candidates));
        return taken.size();
    }
}
