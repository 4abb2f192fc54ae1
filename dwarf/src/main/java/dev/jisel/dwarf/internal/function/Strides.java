package dev.jisel.dwarf.internal.function;

import dev.jisel.ir.ArrayType;
import dev.jisel.ir.Constant;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.StructType;
import dev.jisel.ir.Type;
import dev.jisel.ir.Value;
import dev.jisel.ir.VectorType;
import java.util.ArrayList;
import java.util.List;

/** What a {@code getelementptr} adds to its base: a constant, and each index that is none times its stride. */
final class Strides {
    final List<Value> indices = new ArrayList<>(0);
    final List<Long> strides = new ArrayList<>(0);
    long constant;

    Strides(Instruction address, DataLayout layout) {
        Type type = address.detail(Instruction.Indexing.class).sourceType();
        for (int i = 1; i < address.operandCount(); i++) {
            Value index = address.operand(i);
            long known = index instanceof Constant.Int number ? number.value() : 0;
            if (i > 1 && type instanceof StructType struct) {
                constant += layout.layout(struct).offset((int) known);
                type = struct.members().get((int) known);
                continue;
            }
            type = i == 1 ? type : type instanceof ArrayType array ? array.element() : ((VectorType) type).element();
            constant += known * layout.allocSize(type);
            if (!(index instanceof Constant.Int || index instanceof Constant.Zero)) {
                indices.add(index);
                strides.add(layout.allocSize(type));
            }
        }
    }
}
