package dev.jisel.x86;

import static dev.jisel.mir.MachineOperand.Absent.NO_REGISTER;
import static dev.jisel.mir.Opcode.*;
import static dev.jisel.x86.X86Registers.RIP;

import dev.jisel.isel.Selection;
import dev.jisel.isel.Shape;
import dev.jisel.isel.Shapes;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Operation;
import dev.jisel.mir.StackObject;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;

/** The shape of any pointer as an address: it folds what it can into base, scale, index and displacement. */
final class X86Addresses implements Shape {
    /** The small code model leaves this much room around symbols, and the frame's limit more than that. */
    private static final long FARTHEST = 1 << 24;

    private static final int DEEPEST = 4;

    static MachineOperand[] at(MachineOperand base, MachineOperand displacement) {
        return new MachineOperand[] {base, Imm.of(1), NO_REGISTER, displacement};
    }

    static MachineOperand[] inFrame(StackObject object, long offset) {
        return at(object, Imm.of(offset));
    }

    static MachineOperand[] of(Symbol symbol) {
        return at(RIP, new SymbolRef(symbol));
    }

    /** The address that was captured, some bytes further on. */
    static MachineOperand[] captured(Selection selection, long offset) {
        MachineOperand displacement = selection.get(Shapes.M, 3);
        return new MachineOperand[] {
            selection.get(Shapes.M, 0),
            selection.get(Shapes.M, 1),
            selection.get(Shapes.M, 2),
            displacement instanceof SymbolRef symbol
                    ? symbol.plus(offset)
                    : Imm.of(((Imm) displacement).value() + offset)
        };
    }

    /** A register, then an address. */
    static MachineOperand[] join(MachineOperand first, MachineOperand[] address) {
        return new MachineOperand[] {first, address[0], address[1], address[2], address[3]};
    }

    /** An address, then a register or an immediate. */
    static MachineOperand[] join(MachineOperand[] address, MachineOperand last) {
        return new MachineOperand[] {address[0], address[1], address[2], address[3], last};
    }

    /** Whether code reaches a symbol relative to {@code rip}, and not through the global offset table. Even in a static
     * link, only {@code dso_local} says that no copy relocation would be needed. */
    boolean isDirect(Symbol symbol) {
        return symbol.reach() == Symbol.Reach.LOCAL;
    }

    @Override
    public boolean matches(MachineOperand pointer, Selection selection) {
        MachineOperand base = pointer;
        MachineOperand index = NO_REGISTER;
        long scale = 1;
        long displacement = 0;
        for (int depth = 0; depth < DEEPEST; depth++) {
            Operation sum = selection.definition(base, G_PTR_ADD);
            if (sum == null || (sum != selection.root() && sum.advancesPhi())) {
                break;
            }
            Imm offset = selection.constant(sum.operand(2));
            if (offset != null
                    && offset.value() > -FARTHEST - displacement
                    && offset.value() < FARTHEST - displacement) {
                displacement += offset.value();
            } else if (index == NO_REGISTER && (sum == selection.root() || selection.isNear(sum))) {
                Operation shift = selection.definition(sum.operand(2), G_SHL);
                Imm amount = shift == null ? null : selection.constant(shift.operand(2));
                index = sum.operand(2);
                if (shift != null && amount != null && amount.value() >= 0 && amount.value() <= 3) {
                    index = shift.operand(1);
                    scale = 1L << amount.value();
                }
            } else {
                break;
            }
            base = sum.operand(1);
        }
        MachineOperand last = Imm.of(displacement);
        Operation object = selection.definition(base, G_FRAME_INDEX);
        Operation global = index == NO_REGISTER ? selection.definition(base, G_GLOBAL_VALUE) : null;
        if (object != null) {
            base = object.operand(1);
        } else if (global != null && global.operand(1) instanceof SymbolRef symbol && isDirect(symbol.symbol())) {
            base = RIP;
            last = symbol.plus(displacement);
        }
        return selection.capture(Shapes.M, base)
                && selection.captureMore(Shapes.M, Imm.of(scale))
                && selection.captureMore(Shapes.M, index)
                && selection.captureMore(Shapes.M, last);
    }

    @Override
    public String toString() {
        return "address";
    }
}
