package dev.jisel.x86;

import dev.jisel.calllowering.abi.CAbi;
import dev.jisel.calllowering.abi.CLayout;
import dev.jisel.calllowering.abi.CLayout.Field;
import dev.jisel.calllowering.abi.CType;
import dev.jisel.calllowering.abi.CType.Scalar;
import dev.jisel.calllowering.abi.Passing;
import dev.jisel.calllowering.abi.Passing.Piece;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.IntType;
import dev.jisel.ir.Type;
import dev.jisel.ir.VectorType;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;

/** The classification of C types by eightbytes (psABI 3.2.3). */
final class X86CAbi extends CAbi {
    /** The psABI's classes. */
    private enum Kind {
        NONE,
        INTEGER,
        SSE,
        SSEUP,
        X87,
        X87UP,
        MEMORY
    }

    private static final List<Kind> YMM = List.of(Kind.SSE, Kind.SSEUP, Kind.SSEUP, Kind.SSEUP);

    X86CAbi(DataLayout layout, boolean avx) {
        super(new CLayout(layout, 32, 64, FloatType.DOUBLE, FloatType.X86_FP80, true, true, false, avx ? 32 : 16));
    }

    @Override
    protected Classifier newClassifier() {
        return new Classifier() {
            private int integers = X86CallingConvention.INTEGER_ARGUMENTS.size();
            private int vectors = X86CallingConvention.VECTOR_ARGUMENTS.size();

            @Override
            public Passing result(CType type) {
                if (type.equals(new CType.Complex(Scalar.LONG_DOUBLE))) {
                    return Passing.inPieces(
                            List.of(new Piece(FloatType.X86_FP80, 0), new Piece(FloatType.X86_FP80, 16)));
                }
                List<Kind> kinds = eightbytes(type);
                if (kinds.contains(Kind.MEMORY)) {
                    integers--;
                    return sret(type);
                }
                return inRegisters(type, kinds);
            }

            @Override
            public Passing argument(CType type, boolean variadic) {
                List<Kind> kinds = eightbytes(type);
                int neededIntegers = Collections.frequency(kinds, Kind.INTEGER);
                int neededVectors = Collections.frequency(kinds, Kind.SSE);
                if (kinds.contains(Kind.MEMORY)
                        || kinds.contains(Kind.X87)
                        || (variadic && layout().size(type) > 16)
                        || neededIntegers > integers
                        || neededVectors > vectors) {
                    // The convention puts a scalar on the stack by itself.
                    return type instanceof Scalar scalar ? direct(scalar) : byval(type, 8);
                }
                integers -= neededIntegers;
                vectors -= neededVectors;
                return inRegisters(type, kinds);
            }
        };
    }

    private Passing inRegisters(CType type, List<Kind> kinds) {
        if (type instanceof Scalar scalar) {
            return direct(scalar);
        }
        List<Piece> pieces = new ArrayList<>();
        for (int offset = 0; offset < 16; offset += 8) {
            int bytes = (int) Math.min(8, layout().size(type) - offset);
            switch (kinds.get(offset / 8)) {
                case INTEGER -> pieces.add(new Piece(IntType.of(8 * bytes), offset));
                case SSE ->
                    pieces.add(new Piece(
                            inVectorRegister(kinds.contains(Kind.SSEUP) ? (int) layout().size(type) : bytes), offset));
                case X87 -> pieces.add(new Piece(FloatType.X86_FP80, offset));
                default -> {}
            }
        }
        return Passing.inPieces(pieces);
    }

    private static Type inVectorRegister(int bytes) {
        return switch (bytes) {
            case 2, 3 -> FloatType.HALF;
            case 4, 5 -> FloatType.FLOAT;
            case 6, 7 -> new VectorType(3, FloatType.HALF);
            case 8 -> FloatType.DOUBLE;
            default -> new VectorType(bytes / 8, FloatType.DOUBLE);
        };
    }

    private List<Kind> eightbytes(CType type) {
        return layout().size(type) > layout().widestVector()
                ? List.of(Kind.MEMORY)
                : List.of(classify(CType.Member.of(type), 0));
    }

    /** The classes that a member at this bit offset gives to the four eightbytes. */
    private Kind[] classify(CType.Member member, long start) {
        Kind[] kinds = {Kind.NONE, Kind.NONE, Kind.NONE, Kind.NONE};
        if (member.type() instanceof Scalar scalar) {
            long bits = member.isBitField() ? member.width() : 8 * layout().size(scalar);
            if (!member.isBitField() && start % bits != 0) {
                kinds[0] = Kind.MEMORY;
            } else if (scalar == Scalar.LONG_DOUBLE) {
                kinds[(int) start / 64] = Kind.X87;
                kinds[(int) start / 64 + 1] = Kind.X87UP;
            } else if (bits > 0) {
                Arrays.fill(
                        kinds,
                        (int) start / 64,
                        (int) (start + bits + 63) / 64,
                        scalar.isFloat() ? Kind.SSE : Kind.INTEGER);
            }
            return kinds;
        }
        if (member.type() instanceof CType.Vector vector) {
            int first = (int) start / 64;
            Arrays.fill(kinds, first, first + vector.bytes() / 8, Kind.SSEUP);
            kinds[first] = start % (8L * vector.bytes()) == 0 ? Kind.SSE : Kind.MEMORY;
            return kinds;
        }
        if (member.type() instanceof CType.Array array
                && array.length() == 0
                && start % (8L * layout().alignment(array)) != 0) {
            kinds[0] = Kind.MEMORY;
        }
        for (Field field : layout().fields(member.type())) {
            Kind[] inner = classify(field.member(), start + field.bitOffset());
            Arrays.setAll(kinds, i -> merge(kinds[i], inner[i]));
        }
        // More than two eightbytes stay out of memory only as one vector.
        if ((layout().size(member.type()) > 16 && !Arrays.asList(kinds).equals(YMM))
                || (kinds[1] == Kind.X87UP && kinds[0] != Kind.X87)) {
            kinds[0] = Kind.MEMORY;
        }
        if (kinds[1] == Kind.SSEUP && kinds[0] != Kind.SSE) {
            kinds[1] = Kind.SSE;
        }
        return kinds;
    }

    private static Kind merge(Kind one, Kind other) {
        if (one == other || other == Kind.NONE) {
            return one;
        }
        if (one == Kind.NONE) {
            return other;
        }
        Set<Kind> both = EnumSet.of(one, other);
        if (both.contains(Kind.INTEGER) && !both.contains(Kind.MEMORY)) {
            return Kind.INTEGER;
        }
        return both.equals(EnumSet.of(Kind.SSE, Kind.SSEUP)) ? Kind.SSE : Kind.MEMORY;
    }
}
