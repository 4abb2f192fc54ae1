package dev.jisel.interp.internal;

import dev.jisel.ir.ArrayType;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.StructType;
import dev.jisel.ir.Type;
import dev.jisel.ir.VectorType;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

/** A value at run time: a {@link Scalar}, or the members of a vector or an aggregate. */
public sealed interface Datum permits Scalar, Datum.Group {

    /** A vector, a struct or an array. */
    record Group(List<Datum> members) implements Datum {
        /** The result of what gives none. */
        public static final Group VOID = new Group(List.of());
    }

    /** The members of a group, or a scalar as a vector of one. */
    default List<Datum> members() {
        return List.of(this);
    }

    default Scalar lane(int index) {
        return (Scalar) members().get(index);
    }

    /** A value of a type, with each scalar made from its own type. */
    static Datum of(Type type, Function<Type, Scalar> leaf) {
        if (type instanceof SpecialType) {
            return Group.VOID;
        }
        if (!type.isAggregate() && !(type instanceof VectorType)) {
            return leaf.apply(type);
        }
        List<Datum> members = new ArrayList<>();
        for (Type member : memberTypes(type)) {
            members.add(of(member, leaf));
        }
        return new Group(members);
    }

    static List<Type> memberTypes(Type type) {
        if (type instanceof StructType struct) {
            return struct.members();
        }
        return type instanceof ArrayType array
                ? Collections.nCopies(Math.toIntExact(array.length()), array.element())
                : Collections.nCopies(((VectorType) type).length(), type.scalar());
    }

    /** A scalar or a vector, lane by lane. */
    static Datum ofLanes(Type type, IntFunction<Datum> lane) {
        return type instanceof VectorType vector
                ? new Group(IntStream.range(0, vector.length()).mapToObj(lane).toList())
                : lane.apply(0);
    }
}
