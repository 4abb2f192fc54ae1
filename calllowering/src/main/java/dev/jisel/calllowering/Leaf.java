package dev.jisel.calllowering;

import dev.jisel.ir.ArrayType;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.SpecialType;
import dev.jisel.ir.StructType;
import dev.jisel.ir.Type;
import dev.jisel.ir.VectorType;
import dev.jisel.mir.LLT;
import java.util.ArrayList;
import java.util.List;

/** A scalar or a vector inside a first-class value, and its offset in memory. Each leaf gets one register. */
public record Leaf(LLT type, long offset, boolean oneLane) {
    /** The leaves of a type, in memory order. */
    public static List<Leaf> of(Type type, DataLayout layout) {
        List<Leaf> leaves = new ArrayList<>();
        collect(type, 0, layout, leaves);
        return leaves;
    }

    private static void collect(Type type, long offset, DataLayout layout, List<Leaf> leaves) {
        if (type == SpecialType.VOID || (type.isAggregate() && layout.storeSize(type) == 0)) {
            return;
        }
        if (type instanceof StructType struct) {
            DataLayout.StructLayout members = layout.layout(struct);
            for (int i = 0; i < struct.members().size(); i++) {
                collect(struct.members().get(i), offset + members.offset(i), layout, leaves);
            }
        } else if (type instanceof ArrayType array) {
            long stride = layout.allocSize(array.element());
            for (long i = 0; i < array.length(); i++) {
                collect(array.element(), offset + i * stride, layout, leaves);
            }
        } else {
            leaves.add(
                    new Leaf(LLT.of(type, layout), offset, type instanceof VectorType vector && vector.length() == 1));
        }
    }
}
