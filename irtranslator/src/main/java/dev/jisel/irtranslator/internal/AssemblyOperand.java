package dev.jisel.irtranslator.internal;

import dev.jisel.ir.Value;
import dev.jisel.mir.LLT;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.StackObject;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** An operand of inline assembly, and the place that it has been given. */
final class AssemblyOperand {
    enum Place {
        REGISTERS,
        /** At an offset from the {@link #slot}, the {@link #base} or the {@link #symbol}. */
        MEMORY,
        /** The sum of the {@link #symbol}, if any, and the offset. */
        IMMEDIATE,
        /** On the target's stack of registers. */
        STACK,
        /** A block that {@code asm goto} may jump to, whose label is the {@link #symbol}. */
        LABEL
    }

    final Constraint constraint;
    final boolean output;

    /** The condition that an output gives, if it reads a flag. */
    final @Nullable String flag;

    /** The input, or the address of an indirect operand; null for a result or a label. */
    final @Nullable Value argument;

    Place place = Place.REGISTERS;
    LLT type = LLT.S8;

    /** The output whose place this input shares. */
    @Nullable
    AssemblyOperand tie;

    /** Whether an input shares the place of this output. */
    boolean tied;

    /** Whether this is a result that nothing reads, in a register that could not give it. */
    boolean discarded;

    /** The registers that it may have. Each choice holds the value low part first, or else the address. */
    List<List<PhysReg>> choices = List.of();

    List<PhysReg> registers = List.of();

    /** How far from the top it lies on the stack of registers. */
    int depth;

    @Nullable
    StackObject slot;

    /** Whether the slot is there only to hold a value for the assembly. */
    boolean temporary;

    @Nullable
    Value base;

    @Nullable
    String symbol;

    long offset;

    AssemblyOperand(Constraint given, @Nullable Value argument) {
        this.argument = argument;
        output = given.output();
        flag = output && given.name().matches("@cc\\w+") ? given.name().substring("@cc".length()) : null;
        constraint = flag != null ? new Constraint(true, false, given.indirect(), List.of("r")) : given;
    }

    Value argument() {
        return Objects.requireNonNull(argument);
    }

    /** What its registers hold when the assembly starts, if nothing may change them: a value or a stack object. */
    @Nullable
    Object contents() {
        return place == Place.MEMORY
                ? (slot != null ? slot : base)
                : output || tie != null || constraint.indirect() ? null : argument;
    }

    /** The symbol and the offset as an expression. */
    String sum() {
        return symbol == null
                ? Long.toString(offset)
                : offset == 0 ? symbol : symbol + (offset < 0 ? "" : "+") + offset;
    }
}
