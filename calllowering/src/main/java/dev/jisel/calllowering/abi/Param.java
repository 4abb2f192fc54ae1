package dev.jisel.calllowering.abi;

import static dev.jisel.ir.Attributes.Flag.BYVAL;
import static dev.jisel.ir.Attributes.Flag.SIGNEXT;
import static dev.jisel.ir.Attributes.Flag.SRET;
import static dev.jisel.ir.Attributes.Flag.ZEROEXT;

import dev.jisel.ir.Attributes;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.Type;
import java.util.Map;
import java.util.Objects;

/** An argument or a result in IR: a type, and the attributes that decide how it is passed. */
public record Param(Type type, Attributes attributes) {
    public static final Param VOID = of(SpecialType.VOID);

    public static Param of(Type type) {
        return new Param(type, Attributes.NONE);
    }

    public static Param extended(Type type, boolean signed) {
        return new Param(type, new Attributes((signed ? SIGNEXT : ZEROEXT).bit(), 0, 0, null, Map.of()));
    }

    /** An argument that has this alignment if it lies on the stack. */
    public static Param stackAligned(Type type, int alignment) {
        return new Param(type, new Attributes(0, 0, alignment, null, Map.of()));
    }

    public static Param byval(Type pointee, int alignment) {
        return pointer(BYVAL, pointee, alignment);
    }

    public static Param sret(Type pointee, int alignment) {
        return pointer(SRET, pointee, alignment);
    }

    private static Param pointer(Attributes.Flag flag, Type pointee, int alignment) {
        return new Param(PointerType.PTR, new Attributes(flag.bit(), alignment, 0, pointee, Map.of()));
    }

    public boolean isExtended() {
        return attributes.has(SIGNEXT) || attributes.has(ZEROEXT);
    }

    public boolean isByval() {
        return attributes.has(BYVAL);
    }

    public boolean isSret() {
        return attributes.has(SRET);
    }

    /** The type of what crosses the call: for {@code byval} and {@code sret}, of the memory pointed to. */
    public Type content() {
        return Objects.requireNonNullElse(attributes.pointeeType(), type);
    }

    /** The text of a result, whose attributes come first. */
    public String asResult() {
        return isExtended() ? extension() + " " + type : type.toString();
    }

    private String extension() {
        return attributes.has(SIGNEXT) ? "signext" : "zeroext";
    }

    /** The text of an argument. */
    @Override
    public String toString() {
        if (isByval() || isSret()) {
            return type + (isByval() ? " byval(" : " sret(") + content() + ")"
                    + (attributes.alignment() == 0 ? "" : " align " + attributes.alignment());
        }
        return type
                + (isExtended() ? " " + extension() : "")
                + (attributes.stackAlignment() == 0 ? "" : " alignstack(" + attributes.stackAlignment() + ")");
    }
}
