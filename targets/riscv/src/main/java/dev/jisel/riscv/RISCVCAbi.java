package dev.jisel.riscv;

import dev.jisel.calllowering.abi.CAbi;
import dev.jisel.calllowering.abi.CLayout;
import dev.jisel.calllowering.abi.CLayout.Field;
import dev.jisel.calllowering.abi.CType;
import dev.jisel.calllowering.abi.CType.Scalar;
import dev.jisel.calllowering.abi.Param;
import dev.jisel.calllowering.abi.Passing;
import dev.jisel.calllowering.abi.Passing.Piece;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.IntType;
import java.util.ArrayList;
import java.util.List;

/** The classification of C types under the psABI's integer and hardware floating-point conventions. */
final class RISCVCAbi extends CAbi {
    private final RISCVSubtarget subtarget;
    private final int word;

    RISCVCAbi(RISCVSubtarget subtarget, DataLayout layout) {
        super(new CLayout(layout, 32, subtarget.xlen(), FloatType.DOUBLE, FloatType.FP128, true, true));
        this.subtarget = subtarget;
        this.word = subtarget.xlen() / 8;
    }

    @Override
    protected Classifier newClassifier() {
        return new Registers();
    }

    /** The argument registers that are left. Variadic arguments come last, so the ones they skip need no counting. */
    private final class Registers implements Classifier {
        private int integers = RISCVRegisters.INTEGER_ARGUMENTS.size();
        private int floats = RISCVRegisters.FLOAT_ARGUMENTS.size();

        /** A result goes as a first argument would. */
        @Override
        public Passing result(CType type) {
            Passing passing = new Registers().argument(type, false);
            if (passing.byReference()) {
                integers--;
                return sret(type);
            }
            return passing;
        }

        @Override
        public Passing argument(CType type, boolean variadic) {
            List<Piece> flat = variadic ? List.of() : flatten(type);
            int neededFloats = (int) flat.stream()
                    .filter(piece -> piece.param().type() instanceof FloatType)
                    .count();
            if (neededFloats > 0 && neededFloats <= floats && flat.size() - neededFloats <= integers) {
                floats -= neededFloats;
                integers -= flat.size() - neededFloats;
                return Passing.inPieces(flat);
            }
            long size = layout().size(type);
            integers = Math.max(0, integers - (size > 2L * word ? 1 : (int) (size + word - 1) / word));
            return size > 2L * word ? Passing.BY_REFERENCE : inIntegers(type, (int) size);
        }
    }

    private Passing inIntegers(CType type, int size) {
        if (type instanceof Scalar scalar) {
            // On RV64, even an unsigned int is sign-extended.
            return scalar.isInteger() && size == 4 && word == 8
                    ? Passing.of(Param.extended(IntType.I32, true))
                    : direct(scalar);
        }
        if (size == 0) {
            return Passing.IGNORED;
        }
        // As one integer, a value of two words gets the aligned registers and stack slots that its alignment asks for.
        return size <= word || layout().alignment(type) > word
                ? Passing.of(Param.of(IntType.of(8 * size)))
                : Passing.inPieces(
                        List.of(new Piece(IntType.of(8 * word), 0), new Piece(IntType.of(8 * (size - word)), word)));
    }

    /** The one or two floats and integers that a type consists of, if each fits its kind of register; else nothing. */
    private List<Piece> flatten(CType type) {
        if (type.contains(part -> part instanceof CType.Array array && array.length() > 2 && layout().size(part) > 0)) {
            return List.of();
        }
        List<Field> leaves = layout().leaves(type);
        if (leaves.size() > 2 || hasUnionOrVector(type)) {
            return List.of();
        }
        List<Piece> pieces = new ArrayList<>();
        for (Field leaf : leaves) {
            Scalar scalar = (Scalar) leaf.type();
            int bits = (int) DataLayout.alignTo(layout().bits(leaf), 8);
            if (scalar == Scalar.POINTER || bits > (scalar.isFloat() ? subtarget.abiFlen() : subtarget.xlen())) {
                return List.of();
            }
            pieces.add(new Piece(scalar.isFloat() ? layout().typeOf(scalar) : IntType.of(bits), leaf.bitOffset() / 8));
        }
        return pieces;
    }

    /** Whether a union or a vector takes up room in a type. Empty members are ignored, whatever they are made of. */
    private boolean hasUnionOrVector(CType type) {
        return layout().size(type) > 0
                && (type instanceof CType.Vector
                        || (type instanceof CType.Composite composite && composite.union())
                        || layout().fields(type).stream().anyMatch(field -> hasUnionOrVector(field.type())));
    }
}
