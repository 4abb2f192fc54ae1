package dev.jisel.irtranslator.internal;

import dev.jisel.mir.LLT;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.VReg;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An operand of inline assembly: a register with a value or an address in it, or else an immediate. */
final class AssemblyOperand {
    final Constraint constraint;
    final boolean output;

    /** The condition that an output gives, if it reads a flag. */
    final @Nullable String flag;

    /** The input, or the address of an indirect operand. */
    @Nullable
    VReg value;

    boolean memory;
    LLT type = LLT.S8;

    @Nullable
    PhysReg register;

    @Nullable
    String immediate;

    AssemblyOperand(Constraint given) {
        output = given.output();
        flag = output && given.toString().matches("\\{@cc\\w+}")
                ? given.names().get(0).substring("@cc".length())
                : null;
        constraint = flag != null ? Constraint.parse("=r") : given;
    }

    /** Whether its register must hold nothing else while the inputs are still being read. */
    boolean isLiveAtStart() {
        return !output || memory || constraint.early();
    }

    PhysReg register() {
        return Objects.requireNonNull(register);
    }
}
