package dev.jisel.ir.internal;

import dev.jisel.ir.ArrayType;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.FunctionType;
import dev.jisel.ir.InputError;
import dev.jisel.ir.IntType;
import dev.jisel.ir.Limits;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.StructType;
import dev.jisel.ir.Type;
import dev.jisel.ir.VectorType;
import java.util.ArrayList;
import java.util.List;

/** The table of types in bitcode, where each refers to earlier ones by their numbers. */
final class BitcodeTypes {
    private static final int COUNT = 1;
    private static final int STRUCT_NAME = 19;

    private final TypeShapes shapes;
    private final List<Type> types = new ArrayList<>();
    /** For each type, how many parts it has when it is written out. A named struct is one. */
    private final IntList sizes = new IntList();
    /** The types that have been accepted for values. A race between threads only repeats a check. */
    private final boolean[] values;

    private String name = "";
    private int unnamed;
    private long size;

    BitcodeTypes(Records records, TypeShapes shapes) {
        this.shapes = shapes;
        for (int i = 0; i < records.size(); i++) {
            Fields in = records.get(i);
            if (in.code == STRUCT_NAME) {
                name = in.rest();
            } else if (in.code != COUNT) {
                size = 1;
                Type type = read(in);
                in.finish();
                if (size > Limits.WRITTEN_OUT) {
                    throw tooLarge(in.position, "type");
                }
                shapes.check(type, in.position);
                types.add(type);
                sizes.add(type instanceof StructType struct && struct.name() != null ? 1 : (int) size);
            }
        }
        values = new boolean[types.size()];
    }

    static InputError tooLarge(int position, String what) {
        return new InputError(
                position, "written out, a " + what + " is past the limit of " + Limits.WRITTEN_OUT + " parts");
    }

    /** The type that the next field names. */
    Type any(Fields in) {
        return types.get(in.below(types.size()));
    }

    /** The same for the type of an operand or a result. */
    Type value(Fields in) {
        int id = in.below(types.size());
        if (!values[id]) {
            shapes.requireValue(types.get(id), in.position);
            values[id] = true;
        }
        return types.get(id);
    }

    Type sized(Fields in) {
        Type type = any(in);
        shapes.requireSized(type, in.position);
        return type;
    }

    FunctionType function(Fields in) {
        if (any(in) instanceof FunctionType function) {
            return function;
        }
        throw in.damaged("a function has another kind of type");
    }

    private Type read(Fields in) {
        return switch (in.code) {
            case 2 -> SpecialType.VOID;
            case 3 -> FloatType.FLOAT;
            case 4 -> FloatType.DOUBLE;
            case 5 -> SpecialType.LABEL;
            case 6 -> named();
            case 7 -> integer(in);
            case 8 ->
                throw new InputError(
                        in.position,
                        "typed pointers are not supported; upgrade the file with 'opt' from LLVM 17 or later");
            case 10 -> FloatType.HALF;
            case 11 -> array(in);
            case 12 -> vector(in);
            case 13 -> FloatType.X86_FP80;
            case 14 -> FloatType.FP128;
            case 15 -> throw in.unsupported("the type ppc_fp128");
            case 16 -> SpecialType.METADATA;
            case 17 -> throw in.unsupported("the type x86_mmx");
            case 18, 20 -> struct(in, in.code == 20);
            case 21 -> signature(in);
            case 22 -> SpecialType.TOKEN;
            case 23 -> FloatType.BFLOAT;
            case 24 -> throw in.unsupported("the type x86_amx");
            case 25 -> in.pointer(in.next());
            case 26 -> throw in.unsupported("a target extension type");
            default -> throw in.unknown("type " + in.code);
        };
    }

    private Type part(Fields in) {
        int id = in.below(types.size());
        size += sizes.get(id);
        return types.get(id);
    }

    private static Type integer(Fields in) {
        long bits = in.next();
        if (bits < 1 || bits > Limits.INTEGER_BITS) {
            throw new InputError(
                    in.position,
                    "the width of 'i" + bits + "' is outside the limit of 1 to " + Limits.INTEGER_BITS + " bits");
        }
        return IntType.of((int) bits);
    }

    private Type array(Fields in) {
        return new ArrayType(length(in, "an array", Long.MAX_VALUE), TypeRules.element(part(in), in.position));
    }

    private Type vector(Fields in) {
        int length = (int) length(in, "a vector", Limits.VECTOR_LENGTH);
        Type element = TypeRules.lane(part(in), in.position);
        if (in.optional() != 0) {
            throw in.unsupported("a scalable vector");
        }
        if (length == 0) {
            throw in.damaged("a vector is empty");
        }
        return new VectorType(length, element);
    }

    private static long length(Fields in, String of, long limit) {
        long length = in.next();
        if (length < 0 || length > limit) {
            throw new InputError(
                    in.position,
                    "'" + Long.toUnsignedString(length) + "' is past the limit of " + limit + " for the length of "
                            + of);
        }
        return length;
    }

    private StructType named() {
        StructType struct = StructType.named(
                name.isEmpty() ? Integer.toString(unnamed++) : Name.of(name).blockName());
        name = "";
        return struct;
    }

    private Type struct(Fields in, boolean isNamed) {
        boolean packed = in.flag();
        List<Type> members = new ArrayList<>();
        while (in.left() > 0) {
            members.add(TypeRules.element(part(in), in.position));
        }
        if (!isNamed) {
            return StructType.literal(members, packed);
        }
        StructType struct = named();
        struct.define(members, packed);
        return struct;
    }

    private Type signature(Fields in) {
        boolean variadic = in.flag();
        Type result = part(in);
        TypeRules.requireResult(result, in.position);
        List<Type> parameters = new ArrayList<>();
        while (in.left() > 0) {
            parameters.add(TypeRules.parameter(part(in), in.position));
        }
        return new FunctionType(result, List.copyOf(parameters), variadic);
    }
}
