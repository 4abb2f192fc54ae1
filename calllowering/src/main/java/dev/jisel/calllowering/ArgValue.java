package dev.jisel.calllowering;

import dev.jisel.ir.ArrayType;
import dev.jisel.ir.Attributes;
import dev.jisel.ir.Attributes.Flag;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.StructType;
import dev.jisel.ir.Type;
import dev.jisel.ir.VectorType;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MemoryAccess;
import dev.jisel.mir.Opcode;
import java.util.List;

/** A scalar or a vector that crosses a call, and its offset in the aggregate that it belongs to. */
public record ArgValue(LLT type, long offset, ArgFlags flags) {

    /** Appends the values that an argument or a result of this type consists of. */
    public static void split(
            Type type, Attributes attributes, boolean variadic, DataLayout layout, List<ArgValue> into) {
        ArgFlags flags = flags(attributes, variadic, layout);
        if (type.isAggregate()) {

            List<Leaf> leaves = Leaf.of(type, layout);
            long stated = attributes.stackAlignment();
            int arrayAlignment = type instanceof ArrayType && areAlike(leaves)
                    ? (int) (stated != 0 ? stated : layout.alignment(firstLeaf(type, layout)))
                    : 0;
            for (Leaf leaf : leaves) {
                into.add(new ArgValue(leaf.type(), leaf.offset(), flags.asMember(leaf.oneLane(), arrayAlignment)));
            }
        } else if (type != SpecialType.VOID) {
            into.add(new ArgValue(
                    LLT.of(type, layout),
                    0,
                    type instanceof VectorType vector ? flags.asMember(vector.length() == 1, 0) : flags));
        }
    }

    /** Its alignment counts even within a packed struct. */
    private static Type firstLeaf(Type aggregate, DataLayout layout) {
        Type type = aggregate;
        while (type.isAggregate() && layout.allocSize(type) > 0) {
            type = type instanceof ArrayType array
                    ? array.element()
                    : ((StructType) type)
                            .members().stream()
                                    .filter(field -> layout.allocSize(field) > 0)
                                    .findFirst()
                                    .orElseThrow();
        }
        return type;
    }

    /** Pointers count as integers. */
    private static boolean areAlike(List<Leaf> leaves) {
        for (Leaf leaf : leaves) {
            if (leaf.oneLane() != leaves.get(0).oneLane()
                    || withoutPointers(leaf.type())
                            != withoutPointers(leaves.get(0).type())) {
                return false;
            }
        }
        return true;
    }

    private static LLT withoutPointers(LLT type) {
        return type.element().isPointer() ? type.withElement(type.element().asScalar()) : type;
    }

    private static ArgFlags flags(Attributes attributes, boolean variadic, DataLayout layout) {
        if (attributes.flags() == 0 && !variadic) {
            return ArgFlags.PLAIN;
        }

        ArgFlags.ByValue byval = null;
        Type pointee = attributes.pointeeType();
        if (attributes.has(Flag.BYVAL) && pointee != null) {
            long stated = attributes.stackAlignment() != 0 ? attributes.stackAlignment() : attributes.alignment();
            byval = new ArgFlags.ByValue(
                    layout.allocSize(pointee),
                    stated != 0 ? MemoryAccess.alignmentAt(stated, 0) : layout.alignment(pointee));
        }
        Opcode extension = attributes.has(Flag.SIGNEXT)
                ? Opcode.G_SEXT
                : attributes.has(Flag.ZEROEXT) ? Opcode.G_ZEXT : Opcode.G_ANYEXT;
        ArgFlags.Role role = role(attributes);
        return byval == null && !attributes.has(Flag.SRET) && !variadic && role == ArgFlags.Role.NONE
                ? ArgFlags.extending(extension)
                : new ArgFlags(extension, byval, attributes.has(Flag.SRET), variadic, false, false, role, 0);
    }

    private static ArgFlags.Role role(Attributes attributes) {
        if (attributes.has(Flag.NEST)) {
            return ArgFlags.Role.NEST;
        }
        if (attributes.has(Flag.SWIFTSELF)) {
            return ArgFlags.Role.SWIFTSELF;
        }
        if (attributes.has(Flag.SWIFTASYNC)) {
            return ArgFlags.Role.SWIFTASYNC;
        }
        if (attributes.has(Flag.SWIFTERROR)) {
            return ArgFlags.Role.SWIFTERROR;
        }
        return attributes.has(Flag.INREG) ? ArgFlags.Role.INREG : ArgFlags.Role.NONE;
    }
}
