package dev.jisel.aarch64;

import static dev.jisel.aarch64.AArch64Instructions.*;
import static dev.jisel.isel.Shapes.*;
import static dev.jisel.mir.Opcode.*;

import dev.jisel.ir.AtomicOrdering;
import dev.jisel.isel.PatternTable;
import dev.jisel.isel.Selection;
import dev.jisel.mir.JumpTable;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Symbol;
import dev.jisel.mir.SymbolRef;
import dev.jisel.mir.VReg;

/** The patterns for constants, addresses and control; and the table that all patterns go into. */
final class AArch64Patterns {
    /** The options of {@code dmb} for loads and for all accesses, among the processors that share memory. */
    private static final int ISHLD = 9;

    private static final int ISH = 11;

    private AArch64Patterns() {}

    static PatternTable create() {
        PatternTable table = new PatternTable();
        values(table);
        control(table);
        AArch64MemoryPatterns.add(table);
        new AArch64FlagPatterns().add(table);
        AArch64IntegerPatterns.add(table);
        AArch64FloatPatterns.add(table);
        AArch64VectorPatterns.add(table);
        return table;
    }

    /** A narrow constant is built as an unsigned one, which never takes more than two instructions. */
    static void loadConstant(Selection s) {
        s.emit(
                Sequence.CONSTANT,
                s.result(),
                Imm.of(s.root().imm(1) & (-1L >>> -s.result().type().bits())));
    }

    private static void values(PatternTable table) {
        table.select(op(G_CONSTANT)).by(AArch64Patterns::loadConstant);
        table.select(op(G_PTRTOINT, any(A))).asCopyOf(A);
        table.select(op(G_INTTOPTR, any(A))).asCopyOf(A);
        table.select(op(G_FRAME_INDEX, any(A))).by(s -> s.emit(ADD_FRAME, s.result(), s.get(A), Imm.of(0)));
        table.select(op(G_PTR_ADD, AArch64LegalizerInfo.P0, op(G_FRAME_INDEX, any(A)), AArch64Shapes.ARITHMETIC))
                .as(ADD_FRAME, A, K);
        table.select(op(G_GLOBAL_VALUE, any(A))).by(s -> {
            SymbolRef symbol = (SymbolRef) s.get(A);
            s.emit(
                    Sequence.ADDRESS,
                    s.result(),
                    symbol.symbol().reach() == Symbol.Reach.LOCAL ? symbol : symbol.with(Sequence.THROUGH_TABLE));
        });
        table.select(op(G_STACKSAVE)).by(s -> s.emit(MOV_SP, s.result(), AArch64Registers.SP));
        table.select(op(G_STACKRESTORE, any(A))).by(s -> s.emit(MOV_SP, AArch64Registers.SP, s.get(A)));
    }

    private static void control(PatternTable table) {
        table.select(op(G_BR, any(A))).as(BRANCH, A);
        table.select(op(G_BRINDIRECT, any(A))).as(BR, A);
        table.select(op(G_BRJT, any(A), any(B))).by(s -> {
            VReg start = s.compute(Sequence.ADDRESS, new SymbolRef(((JumpTable) s.get(B)).symbol()));
            VReg distance = s.compute(Access.LOAD_SIGNED_X.byRegister.at(Size.S), start, s.get(A), Imm.of(2));
            s.emit(BR_TABLE, s.compute(ADD.register().at(Size.D), start, distance), s.get(B));
        });
        table.select(op(G_CALL)).by(s -> s.emitCall(Sequence.CALL, BLR, ""));
        table.select(op(G_TAIL_CALL)).by(s -> s.emitCall(Sequence.TAIL_CALL, Sequence.TAIL_CALL_INDIRECT, ""));
        table.select(op(G_RETURN)).by(s -> s.emit(RET, s.root().operands()));
        table.select(op(G_FENCE, any(K)))
                .by(s -> s.emit(DMB, Imm.of(s.imm(K) == AtomicOrdering.ACQUIRE.ordinal() ? ISHLD : ISH)));
        table.select(op(G_TRAP)).by(s -> s.emit(BRK, Imm.of(1)));
        table.select(op(G_DEBUGTRAP)).by(s -> s.emit(BRK, Imm.of(0xF000)));
    }
}
