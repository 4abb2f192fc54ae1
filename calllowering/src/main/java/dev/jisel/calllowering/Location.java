package dev.jisel.calllowering;

import dev.jisel.mir.PhysReg;
import org.jspecify.annotations.Nullable;

/** Where a part lies at a call: in a register or, if that is null, at an offset from the stack pointer. */
public record Location(@Nullable PhysReg register, long offset) {
    @Override
    public String toString() {
        return register != null ? register.name() : "stack+" + offset;
    }
}
