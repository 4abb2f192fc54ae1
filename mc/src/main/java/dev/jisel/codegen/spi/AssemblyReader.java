package dev.jisel.codegen.spi;

import dev.jisel.ir.InputError;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * A target's part of the assembler: it reads the instructions of inline and module-level assembly. Labels, expressions, macros
 * and the common directives are read for it.
 *
 * <p>A reader never changes. A statement that names a symbol is read again whenever the code around it has moved, and an
 * {@link InputError} counts only if it is still thrown once all has settled.
 */
public interface AssemblyReader {
    /**
     * Where the assemblers of targets differ.
     *
     * @param comment starts a comment anywhere in a line, as {@code //} does
     * @param separator ends a statement, as a line end does
     * @param wordBytes the size of {@code .word}
     * @param alignsToPower whether {@code .align} takes a logarithm
     */
    record Syntax(String comment, char separator, int wordBytes, boolean alignsToPower) {}

    /** The encoder of the subtarget that the directives so far have chosen. */
    Encoder encoder();

    default Syntax syntax() {
        return new Syntax("#", ';', 4, true);
    }

    /** Encodes an instruction, or a directive that stands for one. */
    default void read(Statement statement, CodeBuffer out) {
        throw statement.unknown();
    }

    /** The reader for what follows a directive that changes how text is read; null for any other statement. */
    default @Nullable AssemblyReader after(Statement directive) {
        return null;
    }

    /** DWARF's number of the register with this name, or -1. */
    default int dwarfNumber(String register) {
        return -1;
    }

    /** The constants that assembly may use without defining them. */
    default Map<String, Long> predefined() {
        return Map.of();
    }

    /** Applies a modifier, such as the one that takes the low bits of an address, to a number. */
    default long apply(String modifier, long value) {
        throw new InputError("the modifier '" + modifier + "' is not supported on a number");
    }

    /** The relocation type for data of this size that holds a symbol with a modifier, or 0 if there is none. */
    default int dataRelocation(String modifier, int size) {
        return 0;
    }
}
