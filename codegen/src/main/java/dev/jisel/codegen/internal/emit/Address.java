package dev.jisel.codegen.internal.emit;

import dev.jisel.codegen.spi.ModuleConventions;
import dev.jisel.ir.Constant;
import dev.jisel.ir.DataLayout;
import dev.jisel.ir.GlobalValue;
import dev.jisel.ir.InputError;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Value;
import dev.jisel.ir.VectorType;
import dev.jisel.ir.internal.ElementWalk;
import dev.jisel.mc.internal.Relocatable;
import dev.jisel.mc.internal.Streamer;
import dev.jisel.mir.Symbol;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** The value of a constant expression: a symbol, minus another, plus an offset. Either symbol may be missing.
 *
 * @param code whether a symbol is that of a function or a block
 */
record Address(@Nullable String plus, @Nullable String minus, long offset, boolean code) {
    Address(@Nullable String plus, @Nullable String minus, long offset) {
        this(plus, minus, offset, false);
    }

    /** Writes this, in the target's own way if it is an address of code and the target has one. */
    void write(Streamer out, ModuleConventions conventions, int size) {
        ModuleConventions.CodeAddresses way = code ? conventions.codeAddresses() : null;
        if (way == null) {
            out.value(new Relocatable(Objects.requireNonNull(plus), minus, offset), size);
        } else if (minus == null && offset == 0) {
            out.operator(way.operator(), way.relocation(), Objects.requireNonNull(plus), size);
        } else {
            throw new InputError("arithmetic on an address of code is not supported in an initializer on this target");
        }
    }

    /**
     * Evaluates a constant.
     *
     * @throws InputError if an object file cannot express it
     */
    static Address of(Value constant, DataLayout layout) {
        if (constant instanceof GlobalValue global) {
            return new Address(Symbol.of(global).name(), null, 0, global.isCode());
        }
        if (constant instanceof Constant.BlockAddress block) {
            return new Address(Symbol.of(block).name(), null, 0, true);
        }
        if (constant instanceof Constant.Int integer) {
            return new Address(null, null, integer.value());
        }
        if (constant instanceof Constant.Zero || constant instanceof Constant.Undefined) {
            return new Address(null, null, 0);
        }
        if (constant instanceof Constant.Expression expression
                && !(expression.type() instanceof VectorType)
                && layout.bits(expression.type()) <= Long.SIZE) {
            Instruction operation = expression.operation();
            Address first = of(operation.operand(0), layout);
            long fromBits = layout.bits(operation.operand(0).type());
            return switch (operation.kind()) {
                case TRUNC, BITCAST -> first;
                case PTRTOINT, PTRTOADDR, INTTOPTR ->
                    first.isNumber()
                            ? new Address(null, null, first.offset & (-1L >>> -fromBits))
                            : layout.bits(operation.type()) <= fromBits ? first : refuse();
                case ADDRSPACECAST -> layout.bits(operation.type()) == fromBits ? first : refuse();
                case ADD -> first.add(of(operation.operand(1), layout));
                case SUB -> first.add(of(operation.operand(1), layout).negated());
                case GETELEMENTPTR -> first.add(new Address(null, null, offset(operation, layout)));
                default -> refuse();
            };
        }
        return refuse();
    }

    private static Address refuse() {
        throw new InputError("this constant expression is not supported in an initializer");
    }

    boolean isNumber() {
        return plus == null && minus == null;
    }

    private Address negated() {
        String added = minus;
        String subtracted = plus;
        return new Address(added, subtracted, -offset, code);
    }

    private Address add(Address other) {
        if ((plus != null && other.plus != null) || (minus != null && other.minus != null)) {
            return refuse();
        }
        return new Address(
                plus != null ? plus : other.plus,
                minus != null ? minus : other.minus,
                offset + other.offset,
                code || other.code);
    }

    private static long offset(Instruction address, DataLayout layout) {
        ElementWalk walk = new ElementWalk(address, layout);
        long offset = 0;
        for (int i = 1; i < address.operandCount(); i++) {
            Address index = of(address.operand(i), layout);
            if (!index.isNumber()) {
                refuse();
            }
            offset += index.offset * walk.stride(i);
        }
        return offset + walk.memberOffset();
    }
}
