package dev.jisel.codegen.spi;

import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.PhysReg;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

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

    /**
     * The relocation types of a linker that deletes bytes from code, which is called relaxing it. An object for such a
     * linker leaves to it every distance that spans a deletion.
     *
     * @param marker allows the linker to shorten the instructions at its place
     * @param alignment marks as many bytes of padding as its addend says, of which the linker keeps what is needed
     * @param shortestPadding the size of the shortest no-operation of any subtarget
     * @param add adds a symbol to its place, by the size of that in bytes
     * @param subtract subtracts one
     */
    record Relaxation(
            int marker,
            int alignment,
            int shortestPadding,
            Map<Integer, Integer> add,
            Map<Integer, Integer> subtract) {}

    /** What an object needs of its processor: as the contents of a section, and as the lines that make an assembler write that. */
    record BuildAttributes(String section, int sectionType, CodeBuffer contents, String directives) {}

    /** The relocation, by its number and its name, that gives the offset of a thread-local variable. */
    record ThreadOffset(int relocation, String name) {}

    /** The lines for the assembler before and after some code. */
    record Scope(String enter, String leave) {}

    Format format();

    /** The flags of ELF's header that an object gets if any of its functions is compiled for this subtarget. */
    default int contagiousFlags() {
        return 0;
    }

    /** Null if the target's objects have none. */
    default @Nullable BuildAttributes buildAttributes() {
        return null;
    }

    /** The local symbol that tells linkers and disassemblers where code starts in a section; null if there is none. */
    default @Nullable String mappingSymbol() {
        return null;
    }

    /** How debug info finds a thread-local variable. If this is null, debuggers have only its symbol to go by. */
    default @Nullable ThreadOffset threadOffset() {
        return null;
    }

    /** Null if the target's linkers leave code as it is. */
    default @Nullable Relaxation relaxation() {
        return null;
    }

    /** Whether {@link #encode} marks instructions for relaxation. */
    default boolean relaxes() {
        return false;
    }

    /**
     * Sets the assembler up for code of this subtarget, in a file that began with the build attributes of another.
     *
     * @param handwritten whether there is inline assembly in the code
     * @param exact whether the instructions must keep their sizes
     */
    default Scope scope(Encoder file, boolean handwritten, boolean exact) {
        return new Scope(exact ? exactSizeDirectives() : "", "");
    }

    /**
     * The modifier that turns a call of a symbol into one through the global offset table, so that the loader binds it
     * before the program starts. Null if calls always stay direct.
     */
    default @Nullable String eagerCallModifier() {
        return null;
    }

    /** Writes an instruction in GNU syntax, with no indentation and no line end. */
    void print(MachineInstr instr, AssemblyText out);

    /** What reads the instructions of inline assembly for an object. The default knows none, so that only directives work. */
    default AssemblyReader assemblyReader() {
        return () -> this;
    }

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

    /** The number of instructions over which the assembler is sure to make a branch reach. */
    default int longestNearFunction() {
        return Integer.MAX_VALUE;
    }

    /** The same for one branch, if some reach further than others. */
    default int reach(MachineInstr branch) {
        return longestNearFunction();
    }

    /** For how many instructions a row counts in such a reach, at most. */
    default int length(MachineInstr instr) {
        return 1;
    }

    /** Whether a statement of inline assembly that starts with this word is an instruction, and so no macro of any size. */
    default boolean isMnemonic(String word) {
        return false;
    }

    /** Writes a branch that may span more than {@link #longestNearFunction} instructions. */
    default void printFarBranch(MachineInstr branch, AssemblyText out) {
        print(branch, out);
    }

    /** Whether the assembler ends a statement at a {@code $}, so that a name with one needs quotes. */
    default boolean dollarEndsStatement() {
        return false;
    }

    /** Whether the assembler can mark the end of a prologue in its line table. */
    default boolean assemblerMarksPrologues() {
        return true;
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

    /** Encodes a branch over code that the linker may shorten, with the relocation that corrects it. */
    default void encodeRelocatedBranch(MachineInstr branch, int size, long distance, CodeBuffer out) {
        throw new UnsupportedOperationException("an encoder that relaxes must relocate its branches");
    }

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
