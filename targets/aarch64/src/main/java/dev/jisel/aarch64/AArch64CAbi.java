package dev.jisel.aarch64;

import dev.jisel.calllowering.abi.CAbi;
import dev.jisel.calllowering.abi.CLayout;
import dev.jisel.calllowering.abi.CType;
import dev.jisel.calllowering.abi.CType.Scalar;
import dev.jisel.calllowering.abi.Param;
import dev.jisel.calllowering.abi.Passing;
import dev.jisel.ir.ArrayType;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.IntType;
import dev.jisel.ir.Type;
import dev.jisel.ir.VectorType;
import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The classification of C types under AAPCS64, sections 5.10 and 6.8. It needs no count of registers. */
final class AArch64CAbi extends CAbi {
    private static final int MOST_MEMBERS = 4;

    AArch64CAbi(DataLayout layout) {
        super(new CLayout(layout, 32, 64, FloatType.DOUBLE, FloatType.FP128, true, true, true, 16));
    }

    @Override
    protected Classifier newClassifier() {
        return new Classifier() {
            @Override
            public Passing result(CType type) {
                Passing passing = passing(type, true);
                return passing.byReference() ? sret(type) : passing;
            }

            @Override
            public Passing argument(CType type, boolean variadic) {
                return passing(type, false);
            }
        };
    }

    private Passing passing(CType type, boolean result) {
        long size = layout().size(type);
        if (type instanceof Scalar || type instanceof CType.Vector) {
            return Passing.of(Param.of(typeOf(type)));
        }
        if (size == 0) {
            return Passing.IGNORED;
        }
        boolean aligned = naturalAlignment(type) >= 16;
        Type member = homogeneousMember(type);
        if (member != null) {
            Type array = new ArrayType(size / layout().dataLayout().allocSize(member), member);
            return Passing.of(result ? Param.of(array) : Param.stackAligned(array, aligned ? 16 : 8));
        }
        return size > 16
                ? Passing.BY_REFERENCE
                : Passing.of(
                        Param.of(size <= 8 ? IntType.I64 : aligned ? IntType.of(128) : new ArrayType(2, IntType.I64)));
    }

    /** Vectors of one size are all alike. */
    private Type typeOf(CType leaf) {
        return leaf instanceof CType.Vector
                ? new VectorType((int) layout().size(leaf) / 4, IntType.I32)
                : layout().typeOf((Scalar) leaf);
    }

    /** The alignment that the members ask for, whatever the type as a whole is given. */
    private int naturalAlignment(CType type) {
        return layout().alignment(
                        type instanceof CType.Composite whole
                                ? new CType.Composite(whole.union(), whole.members(), whole.packed(), 0)
                                : type);
    }

    /** The one float or vector type of which a type holds up to four, with no padding; null if there is none. */
    @Nullable
    Type homogeneousMember(CType type) {
        Set<Type> kinds = new HashSet<>();
        if (layout().size(type) > 16 * MOST_MEMBERS || coveredBytes(type, kinds) <= 0 || kinds.size() != 1) {
            return null;
        }
        Type member = kinds.iterator().next();
        return layout().size(type) <= MOST_MEMBERS * layout().dataLayout().allocSize(member) ? member : null;
    }

    /** The size of a type that holds only floats and vectors, whose types it collects; else -1. */
    private long coveredBytes(CType type, Set<Type> kinds) {
        if (type instanceof CType.Vector || (type instanceof Scalar scalar && scalar.isFloat())) {
            kinds.add(typeOf(type));
            return layout().size(type);
        }
        if (type instanceof Scalar || (type instanceof CType.Array array && array.length() == 0)) {
            return -1;
        }
        long covered = 0;
        for (CLayout.Field field : layout().fields(type)) {
            long own = field.member().width() == 0 ? 0 : coveredBytes(field.type(), kinds);
            if (own < 0) {
                return -1;
            }
            covered = type instanceof CType.Composite whole && whole.union() ? Math.max(covered, own) : covered + own;
        }
        return covered == layout().size(type) ? covered : -1;
    }
}
