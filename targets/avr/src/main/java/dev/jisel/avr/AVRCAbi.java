package dev.jisel.avr;

import dev.jisel.calllowering.abi.CAbi;
import dev.jisel.calllowering.abi.CLayout;
import dev.jisel.calllowering.abi.CType;
import dev.jisel.calllowering.abi.Param;
import dev.jisel.calllowering.abi.Passing;
import dev.jisel.ir.ArrayType;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.FloatType;
import dev.jisel.ir.IntType;

/** The classification of C types. The convention looks only at sizes, so whatever is no scalar goes as its bytes. */
final class AVRCAbi extends CAbi {
    AVRCAbi(DataLayout layout) {
        super(new CLayout(layout, 16, 32, FloatType.FLOAT, FloatType.FLOAT, false, false));
    }

    @Override
    protected Classifier newClassifier() {
        return new Classifier() {
            @Override
            public Passing result(CType type) {
                return layout().size(type) > AVRCallingConvention.RESULTS.size() ? sret(type) : argument(type, false);
            }

            @Override
            public Passing argument(CType type, boolean variadic) {
                if (type instanceof CType.Scalar scalar) {
                    return direct(scalar);
                }
                long size = layout().size(type);
                return size == 0 ? Passing.IGNORED : Passing.of(Param.of(new ArrayType(size, IntType.I8)));
            }
        };
    }
}
