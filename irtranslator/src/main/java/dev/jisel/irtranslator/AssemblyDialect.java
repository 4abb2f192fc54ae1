package dev.jisel.irtranslator;

import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.PhysReg;
import dev.jisel.mir.StackObject;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a target's inline assembly names registers and spells operands. A method returns null for what it does not know.
 */
public interface AssemblyDialect {
    /** Registers that form a stack, on which generated code keeps no value. Operands reach it through memory. */
    interface RegisterStack {
        int NOWHERE = -1;
        int ANYWHERE = -2;

        int capacity();

        /** How far from the top a code of a constraint puts its operand, or one of the two constants. */
        int depth(String code);

        boolean holds(LLT type);

        String spell(int depth);

        void push(CodeBuilder builder, StackObject from, LLT type);

        void pop(CodeBuilder builder, StackObject to, LLT type);

        /** Pops a value that nothing needs. */
        void drop(CodeBuilder builder);
    }

    /** The registers that a constraint letter allows, in order of preference. */
    List<PhysReg> registersFor(char letter);

    /**
     * The choices that a code of a constraint gives a value, in order of preference. Each is one register, or several
     * that hold its bits, low part first. A code is a letter, <code>{name}</code>, {@code ^xy} or {@code @3xyz}.
     */
    default List<List<PhysReg>> placesFor(String code, LLT type) {
        if (code.length() == 1) {
            return runs(registersFor(code.charAt(0)), 1);
        }
        PhysReg named = code.startsWith("{") ? register(code.substring(1, code.length() - 1), type) : null;
        return named == null ? List.of() : List.of(List.of(named));
    }

    /** The runs of this length among some registers. One of several starts at an even number and goes upwards. */
    static List<List<PhysReg>> runs(List<PhysReg> registers, int length) {
        List<List<PhysReg>> runs = new ArrayList<>();
        for (PhysReg first : registers) {
            List<PhysReg> run = length == 1
                    ? List.of(first)
                    : registers.stream()
                            .filter(each ->
                                    each.encoding() >= first.encoding() && each.encoding() < first.encoding() + length)
                            .sorted(Comparator.comparingInt(PhysReg::encoding))
                            .toList();
            if (length == 1 || (first.encoding() % 2 == 0 && run.size() == length)) {
                runs.add(run);
            }
        }
        return runs;
    }

    default @Nullable RegisterStack registerStack() {
        return null;
    }

    /** Whether an integer that is narrower than its register gets copies of its sign above it, and not zeros. */
    default boolean signExtends(LLT type) {
        return false;
    }

    /** Whether a code of the target allows a symbol plus an offset as an immediate. */
    default boolean isSymbol(String code) {
        return false;
    }

    /** The code for the registers that can hold the address of a memory operand. */
    default String addressCode() {
        return "r";
    }

    /** Whether a memory operand with this constraint letter may lie at an offset from its base. */
    default boolean reaches(char letter, long offset) {
        return offset == 0;
    }

    /** Whether a memory operand can name any place in the frame, and so needs no register of its own there. */
    default boolean addressesFrames() {
        return false;
    }

    /** What starts a comment. */
    default String comment() {
        return "#";
    }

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

    /** Spells an operand that may take several registers. */
    default @Nullable String spell(List<PhysReg> registers, LLT type, String modifier) {
        return spell(registers.get(0), type, modifier);
    }

    /** Spells the memory that a register points to. */
    @Nullable
    String memory(PhysReg address, String modifier);

    /** Spells the memory at an offset that the dialect {@link #reaches}, or at any in the frame if it {@link #addressesFrames}. */
    default @Nullable String memory(PhysReg base, long offset, String modifier) {
        return memory(base, modifier);
    }

    /** Spells the memory at a nearby symbol with an offset; null if a register has to hold that address. */
    default @Nullable String memory(String symbol, String modifier) {
        return null;
    }

    /** Spells a number, or a symbol with an offset. */
    @Nullable
    String immediate(String text, String modifier);
}
