package dev.jisel.calllowering;

import dev.jisel.mir.Opcode;
import java.util.Locale;
import org.jspecify.annotations.Nullable;

/**
 * How a value is passed, besides its type.
 *
 * @param extension {@code G_SEXT}, {@code G_ZEXT} or {@code G_ANYEXT}: how a narrow integer fills its location
 * @param byval the memory that a {@code byval} pointer stands for
 * @param sret whether this is the pointer to the result
 * @param variadic whether the argument comes after the named ones
 * @param member whether the value is a piece of an aggregate or of a vector, and not a whole argument
 * @param oneLane whether the value is a vector of one lane, which its low-level type does not show
 * @param role the attribute that may give the value a place of its own
 * @param arrayAlignment if the whole argument is an array of values of one type, the alignment that it asks for on the
 *     stack; else 0. Front ends write a struct as such an array where a convention keeps its members together.
 */
public record ArgFlags(
        Opcode extension,
        @Nullable ByValue byval,
        boolean sret,
        boolean variadic,
        boolean member,
        boolean oneLane,
        Role role,
        int arrayAlignment) {
    public static final ArgFlags PLAIN = new ArgFlags(Opcode.G_ANYEXT, null, false, false, false, false);
    public static final ArgFlags SRET = new ArgFlags(Opcode.G_ANYEXT, null, true, false, false, false);

    private static final ArgFlags SIGNED = new ArgFlags(Opcode.G_SEXT, null, false, false, false, false);
    private static final ArgFlags UNSIGNED = new ArgFlags(Opcode.G_ZEXT, null, false, false, false, false);

    /** The attributes that a convention may give a register of their own. */
    public enum Role {
        NONE,
        INREG,
        NEST,
        SWIFTSELF,
        SWIFTASYNC,
        /** A pointer whose pointee travels in the register, to the callee and back. */
        SWIFTERROR;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /** A value with no role. */
    public ArgFlags(
            Opcode extension,
            @Nullable ByValue byval,
            boolean sret,
            boolean variadic,
            boolean member,
            boolean oneLane) {
        this(extension, byval, sret, variadic, member, oneLane, Role.NONE, 0);
    }

    /** Memory that is copied into the argument area. */
    public record ByValue(long size, int alignment) {}

    public static ArgFlags extending(Opcode extension) {
        if (extension == Opcode.G_SEXT || extension == Opcode.G_ZEXT) {
            return extension == Opcode.G_SEXT ? SIGNED : UNSIGNED;
        }
        return extension == Opcode.G_ANYEXT ? PLAIN : new ArgFlags(extension, null, false, false, false, false);
    }

    ArgFlags asMember(boolean ofOneLane, int alignmentOfArray) {
        return new ArgFlags(extension, byval, sret, variadic, true, ofOneLane, role, alignmentOfArray);
    }
}
