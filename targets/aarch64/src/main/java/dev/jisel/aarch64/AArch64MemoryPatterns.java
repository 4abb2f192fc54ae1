package dev.jisel.aarch64;

import static dev.jisel.aarch64.AArch64Registers.*;
import static dev.jisel.aarch64.AArch64Shapes.*;
import static dev.jisel.isel.Shapes.A;
import static dev.jisel.isel.Shapes.any;
import static dev.jisel.isel.Shapes.load;
import static dev.jisel.isel.Shapes.op;
import static dev.jisel.mir.LLT.S32;
import static dev.jisel.mir.Opcode.*;

import dev.jisel.isel.PatternTable;
import dev.jisel.isel.Selection;
import dev.jisel.isel.Shape;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Operation;
import dev.jisel.mir.RegisterBank;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import dev.jisel.mir.VReg;
import java.util.List;
import java.util.Objects;

/** The patterns for loads and stores, which fold what they can of the address. */
final class AArch64MemoryPatterns {
    /** The small code model leaves this much room behind a symbol. */
    private static final long FARTHEST = 1 << 20;

    private static final int DEEPEST = 4;

    private AArch64MemoryPatterns() {}

    static void add(PatternTable table) {
        for (RegisterBank bank : List.of(GPR.bank(), FPR.bank())) {
            table.select(op(G_LOAD).on(bank))
                    .by(s -> access(s, Access.of(false, bank != GPR.bank()), s.root(), s.result()));
            table.select(op(G_STORE).on(bank))
                    .by(s -> access(
                            s,
                            Access.of(true, bank != GPR.bank()),
                            s.root(),
                            orZero(s, s.root().operand(0))));
        }
        table.select(op(G_ZEXTLOAD)).by(s -> access(s, Access.LOAD, s.root(), s.result()));
        table.select(op(G_SEXTLOAD)).by(s -> extendSign(s, s.root()));
        for (Shape load : List.of(load(S32, any(A)), op(G_SEXTLOAD))) {
            table.select(op(G_SEXT, load))
                    .by(s ->
                            extendSign(s, Objects.requireNonNull(s.root().reg(1).definition())));
        }
    }

    private static void extendSign(Selection s, Operation load) {
        boolean whole = load.access().bytes() == s.result().type().bytes();
        access(
                s,
                whole ? Access.LOAD : s.result().type() == S32 ? Access.LOAD_SIGNED_W : Access.LOAD_SIGNED_X,
                load,
                s.result());
    }

    private static void access(Selection s, Access forms, Operation access, MachineOperand value) {
        Size size = Size.ofBytes(access.access().bytes());
        VReg base = access.reg(1);
        long offset = 0;
        for (int depth = 0; depth < DEEPEST; depth++) {
            Operation sum = base.definedBy(G_PTR_ADD);
            Imm step = sum == null || sum.advancesPhi() ? null : s.constant(sum.operand(2));
            if (sum == null || step == null || !Access.reaches(offset + step.value(), size)) {
                break;
            }
            offset += step.value();
            base = sum.reg(1);
        }
        Operation sum = base.definedBy(G_PTR_ADD);
        Operation object = base.definedBy(G_FRAME_INDEX);
        Operation global = base.definedBy(G_GLOBAL_VALUE);
        SymbolRef symbol = global == null ? null : ((SymbolRef) global.operand(1)).plus(offset);
        if (symbol != null && (offset == 0 || base.useCount() == 1) && isByPage(s, symbol, size)) {
            s.emit(forms.byLowBits.at(size), value, s.compute(Sequence.PAGE, symbol), Sequence.lowBits(symbol));
        } else if (sum != null && offset == 0 && isIndexed(s, sum, size)) {
            indexed(s, forms, size, value, sum);
        } else {
            s.emit(
                    forms.at(size, offset, access.access().isVolatile()),
                    value,
                    object != null ? object.operand(1) : base,
                    Imm.of(offset));
        }
    }

    /** The linker scales the low bits of the address, so it must be aligned. */
    private static boolean isByPage(Selection s, SymbolRef address, Size size) {
        return address.symbol().reach() == Symbol.Reach.LOCAL
                && address.offset() >= 0
                && address.offset() < FARTHEST
                && s.function().origin().alignmentOf(address) >= size.bits / 8;
    }

    /** A sum that stays anyway is the better base, since only accesses with offsets join into pairs. A load and a store often share one. */
    private static boolean isIndexed(Selection s, Operation sum, Size size) {
        Operation shift = sum.reg(2).definedBy(G_SHL);
        boolean free =
                size != Size.Q && (shift == null ? s.constant(sum.operand(2)) == null : amount(s, shift) == size.log());
        return s.isNear(sum)
                && !sum.advancesPhi()
                && sum.reg(0).useCount() <= (free ? 2 : 1)
                && !ARITHMETIC.matches(sum.operand(2), s);
    }

    private static void indexed(Selection s, Access forms, Size size, MachineOperand value, Operation sum) {
        Operation shift = sum.reg(2).definedBy(G_SHL);
        boolean scaled = shift != null && s.isNear(shift) && amount(s, shift) == size.log();
        VReg index = shift != null && scaled ? shift.reg(1) : sum.reg(2);
        Imm scale = Imm.of(scaled ? size.log() : 0);
        int extension = extension(s, index.definition());
        if (extension == UXTW || extension == SXTW) {
            s.emit(
                    forms.byExtended.at(size),
                    value,
                    sum.operand(1),
                    Objects.requireNonNull(index.definition()).operand(1),
                    Imm.of(extension),
                    scale);
        } else {
            s.emit(forms.byRegister.at(size), value, sum.operand(1), index, scale);
        }
    }
}
