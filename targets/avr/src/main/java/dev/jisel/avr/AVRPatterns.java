package dev.jisel.avr;

import static dev.jisel.avr.AVRInstructions.*;
import static dev.jisel.avr.AVRSequences.lowByte;
import static dev.jisel.isel.Shapes.*;
import static dev.jisel.mir.Opcode.*;

import dev.jisel.ir.Condition;
import dev.jisel.isel.PatternTable;
import dev.jisel.isel.Selection;
import dev.jisel.isel.Shape;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Cond;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The patterns for arithmetic and branches. The instructions of one pattern stay together, so flags pass between them.
 */
final class AVRPatterns {
    private static final Shape BYTE = constant(-128, 127, K);

    private AVRPatterns() {}

    static PatternTable create() {
        PatternTable table = new PatternTable();
        table.select(op(G_CONSTANT, any(K))).as(LI, K);
        table.select(op(G_ADD, any(A), constant(1))).as(INC, A);
        table.select(op(G_ADD, any(A), constant(-1))).as(DEC, A);
        table.select(op(G_ADD, any(A), BYTE)).by(s -> s.emit(SUBI, s.result(), s.get(A), lowByte(-s.imm(K))));
        table.select(op(G_ADD, any(A), any(B))).as(ADD, A, B);
        table.select(op(G_SUB, constant(0), any(A))).as(NEG, A);
        table.select(op(G_SUB, any(A), any(B))).as(SUB, A, B);
        table.select(op(G_AND, any(A), BYTE)).by(s -> s.emit(ANDI, s.result(), s.get(A), lowByte(s.imm(K))));
        table.select(op(G_AND, any(A), any(B))).as(AND, A, B);
        table.select(op(G_OR, any(A), BYTE)).by(s -> s.emit(ORI, s.result(), s.get(A), lowByte(s.imm(K))));
        table.select(op(G_OR, any(A), any(B))).as(OR, A, B);
        table.select(op(G_XOR, any(A), constant(-1))).as(COM, A);
        table.select(op(G_XOR, any(A), any(B))).as(EOR, A, B);
        table.select(op(G_MUL, any(A), any(B))).as(MUL, A, B);
        table.select(op(G_UMULH, any(A), any(B))).as(MULH, A, B);
        table.select(op(AVRNodes.SUM)).by(AVRPatterns::sum);
        table.select(op(AVRNodes.DIFFERENCE)).by(s -> chain(s, SUB, SBC));

        table.select(op(G_ASHR, any(A), constant(7))).as(SIGN, A);
        table.select(op(G_SHL, any(A), constant(4, 7, K))).by(s -> shiftNibble(s, 0xF0));
        table.select(op(G_LSHR, any(A), constant(4, 7, K))).by(s -> shiftNibble(s, 0x0F));
        for (Opcode shift : List.of(G_SHL, G_LSHR, G_ASHR)) {
            table.select(op(shift, any(A), constant(1, 7, K))).as(shift(shift, 1, true), A, K);
            table.select(op(shift, any(A), any(B))).as(shift(shift, 1, false), A, B);
        }

        table.select(op(G_SELECT, any(C), any(A), any(B))).as(SELECT, C, A, B);
        table.select(op(AVRNodes.COMPARISON)).by(s -> s.emit(SET, s.result(), compare(s, s.root())));
        table.select(op(G_BRCOND, op(AVRNodes.COMPARISON), any(B)))
                .by(s -> s.emit(
                        BRANCH,
                        compare(s, Objects.requireNonNull(s.definition(s.root().reg(0)))),
                        s.get(B)));
        table.select(op(G_BRCOND, any(C), any(B))).by(s -> {
            s.emit(CP, s.get(C), AVRRegisters.ZERO);
            s.emit(BRANCH, new Cond(Condition.NE), s.get(B));
        });
        table.select(op(G_BR, any(B))).as(JUMP, B);
        table.select(op(G_RETURN)).by(s -> s.emit(RET, s.root().operands()));
        table.select(op(G_FENCE)).as(MEMBARRIER.desc());
        table.select(op(G_TRAP)).as(TRAP);
        table.select(op(G_DEBUGTRAP)).as(BREAK);
        AVRAddressPatterns.add(table);
        return table;
    }

    /** A byte, for which r1 stands in if it is the constant 0. */
    static MachineOperand source(Selection s, MachineOperand value) {
        Imm constant = s.constant(value);
        return constant != null && constant.value() == 0 ? AVRRegisters.ZERO : value;
    }

    /** The unsigned number that up to eight uses spell; null unless all are constants. */
    static @Nullable Imm number(Selection s, Operation node, int firstUse, int count) {
        long number = 0;
        for (int i = 0; i < count; i++) {
            Imm part = s.constant(node.use(firstUse + i));
            if (part == null || i >= Long.BYTES) {
                return null;
            }
            number |= (part.value() & 0xFF) << (8 * i);
        }
        return Imm.of(number);
    }

    /** No instruction adds an immediate, so its negation is subtracted. */
    private static void sum(Selection s) {
        Operation sum = s.root();
        int bytes = sum.defCount();
        Imm addend = number(s, sum, bytes, bytes);
        if (addend == null) {
            chain(s, ADD, ADC);
        } else if (bytes != 2 || !AVRAddressPatterns.selectAddress(s)) {
            for (int i = 0; i < bytes; i++) {
                s.emit(i == 0 ? SUBI : SBCI, sum.reg(i), sum.use(i), lowByte(-addend.value() >> (8 * i)));
            }
        }
    }

    private static void chain(Selection s, AVRRow first, AVRRow withCarry) {
        Operation node = s.root();
        for (int i = 0; i < node.defCount(); i++) {
            s.emit(i == 0 ? first : withCarry, node.reg(i), node.use(i), source(s, node.use(node.defCount() + i)));
        }
    }

    private static void shiftNibble(Selection s, int mask) {
        VReg moved = s.compute(ANDI, s.compute(SWAP, s.get(A)), Imm.of(mask));
        if (s.imm(K) == 4) {
            s.alias(s.result(), moved);
        } else {
            s.emit(shift(s.root().opcode(), 1, true), s.result(), moved, Imm.of(s.imm(K) - 4));
        }
    }

    /** Sets the flags, and returns what to test them for. No branch tests "greater" or "less or equal". */
    private static Cond compare(Selection s, Operation comparison) {
        Condition condition = comparison.condition(1);
        boolean swap = condition.unsigned() == Condition.UGT || condition.unsigned() == Condition.ULE;
        int bytes = comparison.useCount() / 2;
        for (int i = 0; i < bytes; i++) {
            MachineOperand left = source(s, comparison.use(1 + i + (swap ? bytes : 0)));
            MachineOperand right = source(s, comparison.use(1 + i + (swap ? 0 : bytes)));
            Imm constant = s.constant(right);
            if (i == 0 && constant != null && left instanceof VReg) {
                s.emit(CPI, left, lowByte(constant.value()));
            } else {
                s.emit(i == 0 ? CP : CPC, left, right);
            }
        }
        return new Cond(swap ? condition.swapped() : condition);
    }
}
