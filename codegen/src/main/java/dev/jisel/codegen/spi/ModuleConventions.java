package dev.jisel.codegen.spi;

import dev.jisel.ir.IRModule;
import dev.jisel.ir.InputError;
import dev.jisel.ir.ModuleFlag;
import dev.jisel.mir.InstrDesc;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a target's linker and startup code expect of a module. The defaults are those of System V. */
public interface ModuleConventions {
    /** The priority of a constructor that states none. */
    int DEFAULT_PRIORITY = 65535;

    /**
     * How data holds the address of code, where that is not the number of its first byte.
     *
     * @param operator the assembler's function for such an address
     * @param tableSection where jump tables go; their entries are such addresses
     */
    record CodeAddresses(int relocation, String operator, String tableSection) {}

    /** Whether functions get {@code .eh_frame} entries. Without them, landing pads are refused. */
    default boolean hasUnwindTables() {
        return true;
    }

    /** Whether the assembler and the linker know {@code SHF_GNU_RETAIN}, which the members of {@code llvm.used} get. */
    default boolean retainsSections() {
        return true;
    }

    /** Whether there are shared objects, in which other definitions can take the place of exported ones. */
    default boolean hasSharedObjects() {
        return true;
    }

    /** Whether the medium code model keeps large variables in sections of their own, which code reaches through the GOT. */
    default boolean hasLargeSections() {
        return false;
    }

    /** The four-byte values, by their types, of the note {@code .note.gnu.property}. With none, there is no note.
     *
     * @throws InputError if the module asks for a protection that the target cannot claim
     */
    default Map<Integer, Integer> gnuProperties(IRModule module) {
        if (module.has(ModuleFlag.CF_PROTECTION_BRANCH) || module.has(ModuleFlag.CF_PROTECTION_RETURN)) {
            throw new InputError("-fcf-protection is not supported on this target");
        }
        return Map.of();
    }

    /** The routines that this subtarget's code calls and no library has, each as one row. The linker keeps one copy. */
    default Map<String, InstrDesc> routines() {
        return Map.of();
    }

    /** Null if code has addresses as data does. Then a jump table holds 32-bit distances from its start. */
    default @Nullable CodeAddresses codeAddresses() {
        return null;
    }

    /** The section for the variables of an address space; null for the usual ones. */
    default @Nullable String sectionOf(int addressSpace) {
        return null;
    }

    default String constructorSection(boolean destructors, int priority) {
        return (destructors ? ".fini_array" : ".init_array") + (priority == DEFAULT_PRIORITY ? "" : "." + priority);
    }

    /** The routine that sets up a section before {@code main}, if it is linked only when an object names it. */
    default @Nullable String startupRoutine(String section) {
        return null;
    }
}
