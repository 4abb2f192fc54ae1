package dev.jisel.irtranslator.internal;

import dev.jisel.ir.Constant;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Value;
import dev.jisel.ir.VectorType;
import dev.jisel.ir.internal.ElementWalk;
import org.jspecify.annotations.Nullable;

/** A value, seen as another one of the same width plus a constant. */
record Displacement(Value base, long offset) {
    private static final int MOST_STEPS = 8;

    static Displacement of(Value value, DataLayout layout) {
        Displacement sum = new Displacement(value, 0);
        for (int i = 0; i < MOST_STEPS; i++) {
            Displacement step = step(sum.base, layout);
            if (step == null) {
                break;
            }
            sum = new Displacement(step.base, sum.offset + step.offset);
        }
        return sum;
    }

    /** The value of an integer constant or a null pointer. */
    static @Nullable Long number(Value value) {
        if (value instanceof Constant.Int integer) {
            return integer.value();
        }
        return value instanceof Constant.Zero && !value.type().isAggregate() ? 0L : null;
    }

    private static @Nullable Displacement step(Value value, DataLayout layout) {
        Value computed = value instanceof Constant.Expression expression ? expression.operation() : value;
        if (!(computed instanceof Instruction step) || step.type() instanceof VectorType) {
            return null;
        }
        return switch (step.kind()) {
            case PTRTOINT, INTTOPTR ->
                layout.bits(step.type()) == layout.bits(step.operand(0).type())
                        ? new Displacement(step.operand(0), 0)
                        : null;
            case ADD ->
                step.operand(1) instanceof Constant.Int addend
                        ? new Displacement(step.operand(0), addend.value())
                        : null;
            case GETELEMENTPTR -> element(step, layout);
            default -> null;
        };
    }

    private static @Nullable Displacement element(Instruction address, DataLayout layout) {
        ElementWalk walk = new ElementWalk(address, layout);
        long offset = 0;
        for (int i = 1; i < address.operandCount(); i++) {
            Long index = number(address.operand(i));
            if (index == null) {
                return null;
            }
            offset += index * walk.stride(i);
        }
        return new Displacement(address.operand(0), offset + walk.memberOffset());
    }
}
