package dev.jisel.codegen.spi;

import dev.jisel.calllowering.abi.CType;
import dev.jisel.ir.Type;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.PhysReg;
import java.time.Duration;
import java.util.List;
import java.util.StringJoiner;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * How programs for a configured target are built and run by outside tools. Only tests and comparisons use it; compiling
 * never does.
 */
public interface Toolchain {
    /** A program with its options, and the Debian package that has it. */
    record Tool(List<String> command, String debianPackage) {}

    /** A register, under its name in MIR, and how many of its bytes the shim stores. */
    record Slot(String register, int bytes) {}

    /**
     * Assembly that stands between a caller and a callee, and records the registers. It defines these functions:
     *
     * <ul>
     *   <li>the program's entry, which calls {@code abi_main()} and then ends the program;
     *   <li>{@code abi_write(const char *text, unsigned length)};
     *   <li>{@code abi_shim}, which calls the function that {@code abi_callee} points to, with the registers and the stack
     *       arguments that it was given, and returns that function's results.
     * </ul>
     *
     * <p>Before that call, {@code abi_shim} stores the argument registers in {@code abi_arguments}, copies {@link
     * #STACK_BYTES} bytes of stack arguments to {@code abi_stack}, and loads the preserved registers from {@code
     * abi_before}. After it, it stores the result registers in {@code abi_results} and the preserved ones in {@code
     * abi_after}. Slots lie one after the other. The pointers {@code abi_sp[0]} and {@code abi_sp[1]} get the address of
     * the stack arguments, as the stack pointer gives it before and after. {@code abi_spare} is the shim's own. The test
     * defines these variables; each array has 256 bytes, or as many as its slots need.
     *
     * @param preserved those that are among the arguments too come last; they are not loaded, and must keep what the caller left in them
     * @param resultPointer the result register in which a callee hands back an {@code sret} pointer, if there is one
     */
    record Shim(
            String assembly,
            List<Slot> arguments,
            List<Slot> results,
            List<Slot> preserved,
            @Nullable String resultPointer) {
        public static final int STACK_BYTES = 256;

        /** The line that {@code access} gives for each slot and its offset. */
        public static String each(List<Slot> slots, BiFunction<Slot, Integer, String> access) {
            StringJoiner lines = new StringJoiner("\n  ");
            int offset = 0;
            for (Slot slot : slots) {
                lines.add(access.apply(slot, offset));
                offset += slot.bytes;
            }
            return lines.toString();
        }

        public static List<Slot> slots(List<PhysReg> registers, int bytes) {
            return registers.stream()
                    .map(register -> new Slot(register.name(), bytes))
                    .toList();
        }
    }

    /** Compiles C and assembly for this configuration, and links. */
    Tool gcc();

    /** Compiles and links programs that use the C library, so that the runner can run them; null if none is known. */
    default @Nullable Tool hostedGcc() {
        return null;
    }

    /** What gcc needs to link a program that starts in the shim. They follow the files. */
    List<String> linkOptions();

    /** Runs the program whose name is added to it; null if programs run as they are. */
    @Nullable
    Tool runner();

    /**
     * The assembler that each row's encoding is held against; null if there is none. {@code FILE.s -o FILE.o} is added to
     * its command. It must know all the rows of this configuration, and must not leave branches to the linker to shorten.
     */
    default @Nullable Tool assembler() {
        return null;
    }

    /**
     * Operands to try with the assembler, besides the registers of each class, plain symbols and numbers within each range:
     * symbols with modifiers, numbers of a rare shape, registers that are in no class. Each is tried wherever its row's {@code fault}
     * admits it.
     */
    default List<MachineOperand> sampleOperands() {
        return List.of();
    }

    List<String> clangOptions();

    List<String> llcOptions();

    /** The name that rustc has for this configuration; null if there is none. */
    default @Nullable String rustTarget() {
        return null;
    }

    /** What else rustc needs to compile for this configuration. */
    default List<String> rustOptions() {
        return List.of();
    }

    /** The attribute with which {@code gcc} or {@code clang} asks for a convention of IR; null if it has none. */
    default @Nullable String conventionAttribute(String compiler, String convention) {
        return null;
    }

    Shim shim();

    /** To how many bytes a {@code signext} or {@code zeroext} argument, or result, must be extended. */
    int extendedBytes(boolean result);

    /** How many signatures one program has room for. */
    default int batchSize() {
        return 250;
    }

    /** How long a program may take over one call before it counts as hanging. */
    default Duration patience() {
        return Duration.ofSeconds(2);
    }

    /**
     * Whether {@code gcc} or {@code clang} knows a type that the target has. Random signatures leave out the others.
     */
    default boolean knows(String compiler, CType type) {
        return true;
    }

    /** Whether it can also take such a type from a {@code va_list}. */
    default boolean knowsUnnamed(String compiler, CType type) {
        return true;
    }

    /** Why {@code gcc} or {@code clang} may pass this type against the psABI; null if it is not known to. */
    default @Nullable String knownDifference(String compiler, CType type) {
        return null;
    }

    /**
     * Why {@code llc} or {@code llc-gisel} may pass this type otherwise than jisel, which is right; null if it is not
     * known to.
     */
    default @Nullable String knownDifference(String compiler, Type type) {
        return null;
    }

    /** Why {@code gcc} or {@code clang} may go against the psABI with a named argument, if the function is variadic; else null. */
    default @Nullable String knownVariadicDifference(String compiler, CType type) {
        return null;
    }

    /** The same for {@code llc} or {@code llc-gisel}. */
    default @Nullable String knownVariadicDifference(String compiler, Type type) {
        return null;
    }

    /** Why {@code llc} or {@code llc-gisel} may lose a result of this type in a convention; else null. */
    default @Nullable String knownResultDifference(String compiler, String convention, Type type) {
        return null;
    }
}
