package dev.jisel.codegen.spi;

import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.PhysReg;
import java.util.List;
import java.util.Map;

/** Turns a target's instructions into assembly text and into bytes, both from the same rows. */
public interface Encoder {
    /**
     * The facts of ELF and DWARF for a target.
     *
     * @param absolute the relocation type for an address in data, by its size in bytes
     * @param relative the relocation type for a distance from the place itself, by its size in bytes
     * @param returnAddressBytes how much a call pushes on the stack
     */
    record Format(
            int machine,
            int flags,
            Map<Integer, Integer> absolute,
            Map<Integer, Integer> relative,
            int functionAlignment,
            int returnAddressColumn,
            int returnAddressBytes) {}

    Format format();

    /** Writes an instruction in GNU syntax, with no indentation and no line end. */
    void print(MachineInstr instr, AssemblyText out);

    /** The words by which assembly text names a register or a part of it. */
    default List<String> spellings(PhysReg register) {
        return List.of(register.name());
    }

    /**
     * The shorthands that other compilers write, each with what {@link #print} writes for it. {@code $1} to {@code $9}
     * stand for the shorthand's operands. With these, a comparison sees through the spelling.
     */
    default Map<String, String> aliases() {
        return Map.of();
    }

    /** The number of instructions up to which the assembler makes every branch within a function reach. */
    default int longestNearFunction() {
        return Integer.MAX_VALUE;
    }

    /** Writes a branch in a function that is longer than that. */
    default void printFarBranch(MachineInstr branch, AssemblyText out) {
        print(branch, out);
    }

    /** Whether the assembler ends a statement at a {@code $}, so that a name with one needs quotes. */
    default boolean dollarEndsStatement() {
        return false;
    }

    /** Whether the assembler lengthens a branch that does not reach. If not, {@link #printBranch} writes each. */
    default boolean assemblerSizesBranches() {
        return true;
    }

    /** Writes a branch in the form that has this size. */
    default void printBranch(MachineInstr branch, int size, AssemblyText out) {
        print(branch, out);
    }

    /** Encodes any instruction but a branch to a block. */
    void encode(MachineInstr instr, CodeBuffer out);

    /** The size of the shortest form of a branch whose target lies this far from the branch's own start. */
    int branchSize(MachineInstr branch, long distance);

    void encodeBranch(MachineInstr branch, int size, long distance, CodeBuffer out);

    /** The size of the shortest instruction, of which any padding is a multiple. */
    default int shortestInstruction() {
        return 1;
    }

    /** Lines for the assembler, so that it keeps the sizes of the instructions that follow. */
    default String exactSizeDirectives() {
        return "";
    }

    /** Fills this many bytes with instructions that do nothing. */
    void pad(int bytes, CodeBuffer out);
}
