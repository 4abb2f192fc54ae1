package dev.jisel.calllowering.abi;

import dev.jisel.calllowering.abi.CType.Array;
import dev.jisel.calllowering.abi.CType.Complex;
import dev.jisel.calllowering.abi.CType.Composite;
import dev.jisel.calllowering.abi.CType.Member;
import dev.jisel.calllowering.abi.CType.Scalar;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.InputError;
import dev.jisel.ir.IntType;
import dev.jisel.ir.PointerType;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.Type;
import java.util.ArrayList;
import java.util.List;

/**
 * A target's C data model, and the layout of types that follows from it. Pointers come from the data layout, and
 * {@code __int128} exists where they have 64 bits.
 *
 * @param bitFieldsInUnits whether a bit-field stays within an aligned unit of its type, as in System V, rather than
 *     starting at the next free bit
 * @param extended whether the target has {@code _Float16} and vectors
 * @param paddingAligns whether a bit-field with no name counts for the alignment of its struct
 * @param widestVector the bytes of the largest vector, if the target has any
 */
public record CLayout(
        DataLayout dataLayout,
        int intBits,
        int longBits,
        FloatType doubleType,
        FloatType longDoubleType,
        boolean bitFieldsInUnits,
        boolean extended,
        boolean paddingAligns,
        int widestVector) {

    /** A data model in which only members with names align their struct, and vectors have up to 16 bytes. */
    public CLayout(
            DataLayout dataLayout,
            int intBits,
            int longBits,
            FloatType doubleType,
            FloatType longDoubleType,
            boolean bitFieldsInUnits,
            boolean extended) {
        this(dataLayout, intBits, longBits, doubleType, longDoubleType, bitFieldsInUnits, extended, false, 16);
    }

    /** A member, an element, a lane or a part of a complex number, and its offset in bits. */
    public record Field(Member member, long bitOffset) {
        public CType type() {
            return member.type();
        }
    }

    private record Shape(List<Field> fields, long size, int alignment) {}

    /** Whether the target has this type and all that it is made of. */
    public boolean has(CType type) {
        return !type.contains(this::lacks);
    }

    private boolean lacks(CType type) {
        if (type instanceof CType.Vector vector) {
            Scalar lane = vector.element();
            return !extended
                    || vector.bytes() < 8
                    || vector.bytes() > widestVector
                    || Integer.bitCount(vector.bytes()) != 1
                    || !(lane.isInteger() || lane.isFloat())
                    || lane == Scalar.BOOL
                    || lacks(lane)
                    || size(lane) >= vector.bytes();
        }
        return type == Scalar.FLOAT16
                ? !extended
                : (type == Scalar.INT128 || type == Scalar.UNSIGNED_INT128) && dataLayout.pointerBits(0) != 64;
    }

    private void require(CType type) {
        if (lacks(type)) {
            throw new InputError(type + " is not supported on this target");
        }
    }

    /** The IR type of a value in a register. */
    public Type typeOf(Scalar scalar) {
        require(scalar);
        return switch (scalar) {
            case VOID -> SpecialType.VOID;
            case BOOL -> IntType.I1;
            case SIGNED_CHAR, UNSIGNED_CHAR -> IntType.I8;
            case SHORT, UNSIGNED_SHORT -> IntType.I16;
            case INT, UNSIGNED_INT -> IntType.of(intBits);
            case LONG, UNSIGNED_LONG -> IntType.of(longBits);
            case LONG_LONG, UNSIGNED_LONG_LONG -> IntType.I64;
            case INT128, UNSIGNED_INT128 -> IntType.of(128);
            case POINTER -> PointerType.PTR;
            case FLOAT16 -> FloatType.HALF;
            case FLOAT -> FloatType.FLOAT;
            case DOUBLE -> doubleType;
            case LONG_DOUBLE -> longDoubleType;
        };
    }

    /** What {@code sizeof} gives; 0 for {@code void}. */
    public long size(CType type) {
        if (type instanceof Scalar scalar) {
            return scalar == Scalar.VOID ? 0 : dataLayout.allocSize(typeOf(scalar));
        }
        if (type instanceof Complex complex) {
            return 2 * size(complex.part());
        }
        if (type instanceof CType.Vector vector) {
            require(vector);
            return vector.bytes();
        }
        return type instanceof Array array ? array.length() * size(array.element()) : shape((Composite) type).size;
    }

    public int alignment(CType type) {
        if (type instanceof Scalar scalar) {
            return scalar == Scalar.VOID ? 1 : dataLayout.alignment(typeOf(scalar));
        }
        if (type instanceof Complex complex) {
            return alignment(complex.part());
        }
        if (type instanceof CType.Vector) {
            return (int) size(type);
        }
        return type instanceof Array array ? alignment(array.element()) : shape((Composite) type).alignment;
    }

    /** What a type is directly made of; nothing for a scalar. */
    public List<Field> fields(CType type) {
        if (type instanceof Composite composite) {
            return shape(composite).fields;
        }
        if (type instanceof Complex complex) {
            return fields(new Array(complex.part(), 2));
        }
        if (type instanceof CType.Vector vector) {
            return fields(new Array(vector.element(), (int) (size(vector) / size(vector.element()))));
        }
        List<Field> fields = new ArrayList<>();
        if (type instanceof Array array) {
            long stride = 8 * size(array.element());
            for (int i = 0; i < array.length(); i++) {
                fields.add(new Field(Member.of(array.element()), i * stride));
            }
        }
        return fields;
    }

    /** All the scalars and bit-fields in a type, however deep, but for bit-fields of no width. */
    public List<Field> leaves(CType type) {
        List<Field> leaves = new ArrayList<>();
        collect(Member.of(type), 0, leaves);
        return leaves;
    }

    /** Whether a type takes room, but has no member with a name in it. */
    public boolean isOnlyPadding(CType type) {
        return size(type) > 0
                && leaves(type).stream().noneMatch(leaf -> leaf.member().named());
    }

    private void collect(Member member, long bitOffset, List<Field> leaves) {
        if (member.type() instanceof Scalar && member.type() != Scalar.VOID && member.width() != 0) {
            leaves.add(new Field(member, bitOffset));
        }
        for (Field field : fields(member.type())) {
            collect(field.member, bitOffset + field.bitOffset, leaves);
        }
    }

    /** How many bits of a leaf hold its value. */
    public long bits(Field leaf) {
        return leaf.member.isBitField() ? leaf.member.width() : dataLayout.bits(typeOf((Scalar) leaf.type()));
    }

    private Shape shape(Composite type) {
        List<Field> fields = new ArrayList<>();
        long end = 0;
        int widest = Math.max(1, type.alignment());
        for (Member member : type.members()) {
            int natural = alignment(member.type());
            int alignment = Math.max(type.packed() ? 1 : natural, member.alignment());
            long bits = 8 * size(member.type());
            long start = type.union() ? 0 : end;
            if (!member.isBitField() || member.alignment() != 0) {
                start = DataLayout.alignTo(start, 8L * (member.isBitField() ? member.alignment() : alignment));
            }
            if (member.width() == 0
                    || (member.isBitField()
                            && bitFieldsInUnits
                            && !type.packed()
                            && start % (8L * natural) + member.width() > bits)) {
                start = DataLayout.alignTo(start, 8L * natural);
            }
            fields.add(new Field(member, start));
            end = Math.max(end, start + (member.isBitField() ? member.width() : bits));
            if (member.named() || paddingAligns) {
                widest = Math.max(widest, member.width() == 0 ? natural : alignment);
            }
        }
        return new Shape(fields, DataLayout.alignTo((end + 7) / 8, widest), widest);
    }
}
