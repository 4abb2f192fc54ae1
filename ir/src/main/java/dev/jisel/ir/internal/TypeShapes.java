package dev.jisel.ir.internal;

import dev.jisel.ir.ArrayType;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.FunctionType;
import dev.jisel.ir.InputError;
import dev.jisel.ir.IntType;
import dev.jisel.ir.Limits;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.StructType;
import dev.jisel.ir.Type;
import dev.jisel.ir.VectorType;
import java.util.IdentityHashMap;
import java.util.List;

/** Measures types against the {@link Limits}. Each named struct is measured once, so that sharing costs nothing. */
final class TypeShapes {
    /** The count of scalars saturates above its limit, and an empty aggregate counts as one. */
    private record Shape(int depth, long scalars, long size, long alignment, boolean sized) {}

    private static final Shape UNSIZED = new Shape(0, 1, 0, 1, false);
    private static final Shape BEING_MEASURED = new Shape(0, 0, 0, 1, false);
    private static final long TOO_MANY = Limits.VALUE_SCALARS + 1;

    private final DataLayout layout;
    private final int structAlignment;
    private final IdentityHashMap<StructType, Shape> named = new IdentityHashMap<>();

    /** Every named struct must pass through {@link #check} before other threads use this object. */
    TypeShapes(DataLayout layout) {
        this.layout = layout;
        structAlignment = layout.alignment(StructType.literal(List.of(), false));
    }

    /** Refuses a type that contains itself, nests too deeply or is too large. */
    void check(Type type, int position) {
        measure(type, 0, position);
    }

    void requireSized(Type type, int position) {
        if (type instanceof IntType || type instanceof PointerType) {
            return;
        }
        if (!measure(type, 0, position).sized()) {
            throw unsized(type, position);
        }
    }

    /** Checks the type of an argument, operand or result. */
    void requireValue(Type type, int position) {
        if (type instanceof IntType || type instanceof PointerType || type == SpecialType.TOKEN) {
            return;
        }
        Shape shape = measure(type, 0, position);
        if (!shape.sized()) {
            throw unsized(type, position);
        }
        if (shape.scalars() == TOO_MANY) {
            throw new InputError(
                    position,
                    "a value of this type is past the limit of " + Limits.VALUE_SCALARS
                            + " scalars; keep it in memory");
        }
    }

    private static InputError unsized(Type type, int position) {
        return new InputError(position, "the type " + type + " has no size");
    }

    static InputError tooDeep(int position, String what) {
        return new InputError(position, what + " nest deeper than the limit of " + Limits.NESTING + " levels");
    }

    private Shape measure(Type type, int above, int position) {
        if (above > Limits.NESTING) {
            throw tooDeep(position, "types");
        }
        if (type instanceof StructType struct) {
            return struct.name() == null
                    ? measureMembers(struct, above, position)
                    : measureNamed(struct, above, position);
        }
        if (type instanceof ArrayType array) {
            Shape element = measure(array.element(), above + 1, position);
            if (element.size() > 0 && array.length() > Limits.TYPE_BYTES / element.size()) {
                throw tooLarge(position);
            }
            long scalars = Math.min(TOO_MANY, Math.max(1, Math.min(TOO_MANY, array.length()) * element.scalars()));
            return new Shape(
                    element.depth() + 1,
                    scalars,
                    array.length() * element.size(),
                    element.alignment(),
                    element.sized());
        }
        if (type instanceof SpecialType || type instanceof FunctionType) {
            return UNSIZED;
        }
        return new Shape(
                0,
                type instanceof VectorType vector ? vector.length() : 1,
                layout.allocSize(type),
                layout.alignment(type),
                true);
    }

    private Shape measureNamed(StructType struct, int above, int position) {
        if (struct.isOpaque()) {
            return UNSIZED;
        }
        Shape shape = named.get(struct);
        if (shape == BEING_MEASURED) {
            throw new InputError(position, "the type " + struct + " contains itself");
        }
        if (shape == null) {
            named.put(struct, BEING_MEASURED);
            shape = measureMembers(struct, above, position);
            named.put(struct, shape);
        }
        if (above + shape.depth() > Limits.NESTING) {
            throw tooDeep(position, "types");
        }
        return shape;
    }

    private Shape measureMembers(StructType struct, int above, int position) {
        int depth = 0;
        long scalars = 0;
        long size = 0;
        long widest = struct.isPacked() ? 1 : structAlignment;
        boolean sized = true;
        for (Type type : struct.members()) {
            Shape member = measure(type, above + 1, position);
            long alignment = struct.isPacked() ? 1 : member.alignment();
            depth = Math.max(depth, member.depth() + 1);
            scalars += member.scalars();
            size = DataLayout.alignTo(size, alignment) + member.size();
            widest = Math.max(widest, alignment);
            sized &= member.sized();
            if (size > Limits.TYPE_BYTES) {
                throw tooLarge(position);
            }
        }
        return new Shape(
                depth, Math.min(TOO_MANY, Math.max(1, scalars)), DataLayout.alignTo(size, widest), widest, sized);
    }

    private static InputError tooLarge(int position) {
        return new InputError(
                position,
                "the size of this type is past the limit of 2^" + Long.numberOfTrailingZeros(Limits.TYPE_BYTES)
                        + " bytes");
    }
}
