package dev.jisel.calllowering;

import dev.jisel.ir.DataLayout;
import dev.jisel.mir.PhysReg;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The registers and the stack space that a convention has handed out so far. */
public final class CCState {
    private final List<PhysReg> taken = new ArrayList<>();
    private final List<CallPlan.Assignment> assignments = new ArrayList<>();
    private List<Location> locations = new ArrayList<>(2);
    private long stackBytes;
    private @Nullable Breakdown reshaped;
    private boolean byReference;
    private int stackAlignment = 1;

    private final boolean variadic;
    private int partsLeft;

    CCState(boolean variadic, int homeBytes) {
        this.stackBytes = homeBytes;
        this.variadic = variadic;
    }

    /** Whether the function takes variadic arguments, even if this call passes none. */
    public boolean isVariadic() {
        return variadic;
    }

    /**
     * How many parts of the current argument or result have no location yet. Those of an aggregate's later members
     * count.
     */
    public int partsLeft() {
        return partsLeft - locations.size();
    }

    /** Those of these registers that are still free, in their order. */
    public List<PhysReg> free(List<PhysReg> registers) {
        List<PhysReg> free = new ArrayList<>(registers);
        free.removeIf(register -> register.overlapsAny(taken));
        return free;
    }

    /** A value at offset 0 starts an argument or a result, and the members of an aggregate follow it. */
    void startValue(List<CallingConvention.Parts> values, int index) {
        if (values.get(index).value().offset() != 0) {
            return;
        }
        partsLeft = 0;
        for (int i = index;
                i < values.size() && (i == index || values.get(i).value().offset() != 0);
                i++) {
            partsLeft += values.get(i).breakdown().partCount();
        }
    }

    /** How many of these registers are still free. */
    public int freeAmong(List<PhysReg> registers) {
        int free = 0;
        for (PhysReg register : registers) {
            free += register.overlapsAny(taken) ? 0 : 1;
        }
        return free;
    }

    /** Gives the next part the first free one of these registers; false if none is free. */
    public boolean assignRegister(List<PhysReg> registers) {
        for (int i = 0; i < registers.size(); i++) {
            PhysReg register = registers.get(i);
            if (!register.overlapsAny(taken)) {
                taken.add(register);
                locations.add(new Location(register, 0));
                return true;
            }
        }
        return false;
    }

    /** Gives the next part a stack slot. */
    public void assignStack(long size, int alignment) {
        long offset = DataLayout.alignTo(stackBytes, alignment);
        stackBytes = offset + size;
        stackAlignment = Math.max(stackAlignment, alignment);
        locations.add(new Location(null, offset));
    }

    /** Uses up the first free one of these registers, with no part in it. */
    public void skipRegister(List<PhysReg> registers) {
        if (assignRegister(registers)) {
            locations.remove(locations.size() - 1);
        }
    }

    /** Cuts the current value into other parts, because the registers that it was cut for have run out. */
    public void reshape(Breakdown breakdown) {
        reshaped = breakdown;
    }

    /**
     * Passes the address of a copy of the current value. The locations that are assigned are for that address, in equal
     * parts.
     */
    public void passByReference() {
        byReference = true;
    }

    void endValue(ArgValue value, Breakdown breakdown) {
        assignments.add(
                new CallPlan.Assignment(value, reshaped != null ? reshaped : breakdown, locations, byReference));
        locations = new ArrayList<>(2);
        partsLeft -= breakdown.partCount();
        reshaped = null;
        byReference = false;
    }

    CallPlan plan() {
        return new CallPlan(assignments, stackBytes, stackAlignment);
    }
}
