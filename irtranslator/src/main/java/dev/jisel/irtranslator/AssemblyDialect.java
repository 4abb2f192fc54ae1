package dev.jisel.irtranslator;

import dev.jisel.mir.LLT;
import dev.jisel.mir.PhysReg;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a target's inline assembly names registers and spells operands. A method returns null for what it does not know.
 */
public interface AssemblyDialect {
    /** The registers that a constraint letter allows, in order of preference. */
    List<PhysReg> registersFor(char letter);

    /** Whether a constraint letter of the target allows this number as an immediate. */
    default boolean fits(char letter, long value) {
        return false;
    }

    /** Whether a constraint letter of the target stands for memory. */
    default boolean isMemory(char letter) {
        return false;
    }

    /** The register in a constraint such as <code>{name}</code>. */
    @Nullable
    PhysReg register(String name);

    /** The same for an operand, whose type may choose among the widths of the register. */
    default @Nullable PhysReg register(String name, LLT type) {
        return register(name);
    }

    /** The register that {@code llvm.read_register} may reach by this name: the frame pointer, or one that is never allocated. */
    default @Nullable PhysReg reservedRegister(String name) {
        return null;
    }

    /** Whether this names a register that generated code never keeps a value in, so that a clobber does not matter. */
    default boolean isUnused(String name) {
        return false;
    }

    /**
     * The instruction that sets the low byte of a register to 1 if a condition such as {@code z} holds, and else to 0.
     */
    default @Nullable String readFlag(String condition, PhysReg register) {
        return null;
    }

    /** A statement's whole text, with what an assembler needs around it. */
    default String enclose(String text) {
        return text;
    }

    /** The legal type as which a register carries a value. */
    @Nullable
    LLT carrier(PhysReg register, LLT type);

    @Nullable
    String spell(PhysReg register, LLT type, String modifier);

    /** Spells the memory that a register points to. */
    @Nullable
    String memory(PhysReg address, String modifier);

    /** Spells a number, or a symbol with an offset. */
    @Nullable
    String immediate(String text, String modifier);
}
