package dev.jisel.codegen.internal.emit;

import dev.jisel.codegen.spi.ModuleConventions;
import dev.jisel.ir.ArrayType;
import dev.jisel.ir.Constant;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.StructType;
import dev.jisel.ir.Type;
import dev.jisel.ir.Value;
import dev.jisel.ir.VectorType;
import dev.jisel.mir.Symbol;
import org.jspecify.annotations.Nullable;

/** A number that the linker works out: a symbol, minus another, plus an offset. Either symbol may be missing.
 *
 * @param code whether a symbol is that of a function or a block
 */
record Relocatable(@Nullable String plus, @Nullable String minus, long offset, boolean code) {
    Relocatable(@Nullable String plus, @Nullable String minus, long offset) {
        this(plus, minus, offset, false);
    }

    /** The way to write this if it is an address of code, and the target has a way of its own; else null. */
    ModuleConventions.@Nullable CodeAddresses asCode(ModuleConventions conventions) {
        ModuleConventions.CodeAddresses way = code ? conventions.codeAddresses() : null;
        if (way != null && (minus != null || offset != 0)) {
            throw new InputError("arithmetic on an address of code is not supported in an initializer on this target");
        }
        return way;
    }

    /**
     * Evaluates a constant.
     *
     * @throws InputError if an object file cannot express it
     */
    static Relocatable of(Value constant, DataLayout layout) {
        if (constant instanceof GlobalValue global) {
            return new Relocatable(Symbol.of(global).name(), null, 0, global.isCode());
        }
        if (constant instanceof Constant.BlockAddress block) {
            return new Relocatable(Symbol.of(block).name(), null, 0, true);
        }
        if (constant instanceof Constant.Int integer) {
            return new Relocatable(null, null, integer.value());
        }
        if (constant instanceof Constant.Zero || constant instanceof Constant.Undefined) {
            return new Relocatable(null, null, 0);
        }
        if (constant instanceof Constant.Expression expression
                && !(expression.type() instanceof VectorType)
                && layout.bits(expression.type()) <= Long.SIZE) {
            Instruction operation = expression.operation();
            Relocatable first = of(operation.operand(0), layout);
            long fromBits = layout.bits(operation.operand(0).type());
            return switch (operation.kind()) {
                case TRUNC, BITCAST -> first;
                case PTRTOINT, PTRTOADDR, INTTOPTR ->
                    first.isNumber()
                            ? new Relocatable(null, null, first.offset & (-1L >>> -fromBits))
                            : layout.bits(operation.type()) <= fromBits ? first : refuse();
                case ADDRSPACECAST -> layout.bits(operation.type()) == fromBits ? first : refuse();
                case ADD -> first.add(of(operation.operand(1), layout));
                case SUB -> first.add(of(operation.operand(1), layout).negated());
                case GETELEMENTPTR -> first.add(new Relocatable(null, null, offset(operation, layout)));
                default -> refuse();
            };
        }
        return refuse();
    }

    private static Relocatable refuse() {
        throw new InputError("this constant expression is not supported in an initializer");
    }

    boolean isNumber() {
        return plus == null && minus == null;
    }

    private Relocatable negated() {
        String added = minus;
        String subtracted = plus;
        return new Relocatable(added, subtracted, -offset, code);
    }

    private Relocatable add(Relocatable other) {
        if ((plus != null && other.plus != null) || (minus != null && other.minus != null)) {
            return refuse();
        }
        return new Relocatable(
                plus != null ? plus : other.plus,
                minus != null ? minus : other.minus,
                offset + other.offset,
                code || other.code);
    }

    private static long offset(Instruction address, DataLayout layout) {
        Type walked = address.detail(Instruction.Indexing.class).sourceType();
        long offset = 0;
        for (int i = 1; i < address.operandCount(); i++) {
            Relocatable index = of(address.operand(i), layout);
            if (!index.isNumber()) {
                refuse();
            }
            if (i > 1 && walked instanceof StructType struct) {
                offset += layout.layout(struct).offset((int) index.offset);
                walked = struct.members().get((int) index.offset);
            } else {
                walked = i == 1 ? walked : walked instanceof ArrayType array ? array.element() : walked.scalar();
                offset += index.offset * layout.allocSize(walked);
            }
        }
        return offset;
    }
}
