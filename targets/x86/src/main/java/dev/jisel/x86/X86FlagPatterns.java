package dev.jisel.x86;

import static dev.jisel.isel.Shapes.*;
import static dev.jisel.mir.LLT.*;
import static dev.jisel.mir.Opcode.*;
import static dev.jisel.x86.SseInstructions.*;
import static dev.jisel.x86.X86Instructions.*;
import static dev.jisel.x86.X86Patterns.*;
import static dev.jisel.x86.X86Registers.RDX;

import dev.jisel.ir.Condition;
import dev.jisel.isel.PatternTable;
import dev.jisel.isel.Selection;
import dev.jisel.isel.Shape;
import dev.jisel.mir.InstrDesc;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineBasicBlock;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.RegisterBank;
import dev.jisel.mir.VReg;
import dev.jisel.x86.X86Instructions.Binary;
import java.util.Objects;

/**
 * The patterns that use the flags: comparisons, branches, selects and overflow checks. Each sets the flags right in
 * front of the instruction that reads them, so the flags are never live from one pattern to another.
 */
final class X86FlagPatterns {
    private static final Imm OVERFLOW = Imm.of(0);
    static final Imm BELOW = Imm.of(2);
    private static final Imm EQUAL = Imm.of(4);
    static final Imm NOT_EQUAL = Imm.of(5);
    private static final Imm SIGN = Imm.of(8);
    private static final Imm NO_SIGN = Imm.of(9);
    private static final Imm PARITY = Imm.of(10);
    private static final Imm NO_PARITY = Imm.of(11);

    /** Patterns that only set the flags for an integer comparison. */
    private final PatternTable comparisons = new PatternTable();

    X86FlagPatterns(Shape address) {
        Shape equality = condition(Condition.EQ, Condition.NE);
        for (LLT type : GENERAL) {
            int bits = type.bits();
            Shape left = reg(type, A);
            comparisons
                    .select(op(G_ICMP, any(C), load(type, address), IMM32))
                    .as(CMP.mi().at(bits), M, K);
            comparisons
                    .select(op(
                            G_ICMP, equality, op(G_AND, type, load(type, address), constant(0, 255, K)), constant(0)))
                    .as(TEST_RI.at(8).fromMemory(), M, K);
            comparisons
                    .select(op(G_ICMP, equality, op(G_AND, type, load(type, address), new ByteMask()), constant(0)))
                    .by(X86FlagPatterns::testByte);
            comparisons
                    .select(op(G_ICMP, equality, op(G_AND, type, load(type, address), IMM32), constant(0)))
                    .as(TEST_RI.at(bits).fromMemory(), M, K);
            comparisons
                    .select(op(G_ICMP, equality, op(G_AND, type, any(A), constant(0, 255, K)), constant(0)))
                    .as(TEST_RI.at(8), A, K);
            comparisons
                    .select(op(G_ICMP, equality, op(G_AND, type, any(A), IMM32), constant(0)))
                    .as(TEST_RI.at(bits), A, K);
            comparisons
                    .select(op(G_ICMP, equality, op(G_AND, type, any(A), any(B)), constant(0)))
                    .as(TEST_RR.at(bits), A, B);
            comparisons.select(op(G_ICMP, any(C), left, constant(0))).as(TEST_RR.at(bits), A, A);
            comparisons.select(op(G_ICMP, any(C), left, IMM32)).as(CMP.ri().at(bits), A, K);
            comparisons
                    .select(op(G_ICMP, any(C), left, load(type, address)))
                    .as(CMP.rm().at(bits), A, M);
            comparisons
                    .select(op(G_ICMP, any(C), load(type, address), any(B)))
                    .as(CMP.mr().at(bits), M, B);
            comparisons.select(op(G_ICMP, any(C), left, any(B))).as(CMP.rr().at(bits), A, B);
        }
    }

    /** A constant whose bits all lie in one byte. */
    private record ByteMask() implements Shape {
        @Override
        public boolean matches(MachineOperand operand, Selection s) {
            Imm mask = s.constant(operand);
            long bits = mask == null ? 0 : mask.value();
            return (mask != null && bits > 0 && (bits >> (Long.numberOfTrailingZeros(bits) & -8)) < 256)
                    ? s.capture(K, mask)
                    : s.decline(operand, "is not", "within one byte");
        }
    }

    private static void testByte(Selection s) {
        int place = Long.numberOfTrailingZeros(s.imm(K)) / 8;
        s.emit(
                TEST_RI.at(8).fromMemory(),
                X86Addresses.join(X86Addresses.captured(s, place), Imm.of(s.imm(K) >> (8 * place))));
    }

    void add(PatternTable table) {
        table.select(op(G_ICMP)).by(s -> s.emit(SETCC, s.result(), compare(s, s.root())));
        floatComparisons(table);
        floatComparisons(table, X86Registers.GPR, X86Registers.X87);
        table.select(op(G_BRCOND))
                .by(s -> s.emit(JCC, s.root().operand(1), test(s, s.root().reg(0))));
        table.select(op(G_SELECT, F32)).by(this::selectFloat);
        table.select(op(G_SELECT, F64)).by(this::selectFloat);
        table.select(op(G_SELECT)).by(this::move);
        table.select(op(G_SELECT).on(X86Registers.GPR)).by(this::move);
        for (LLT type : INTEGERS) {
            int bits = type.bits();
            flagged(table, G_UADDO, type, ADD.rr().at(bits), BELOW);
            flagged(table, G_USUBO, type, SUB.rr().at(bits), BELOW);
            flagged(table, G_SADDO, type, ADD.rr().at(bits), OVERFLOW);
            flagged(table, G_SSUBO, type, SUB.rr().at(bits), OVERFLOW);
            flagged(table, G_UADDE, type, ADC.rr().at(bits), BELOW);
            flagged(table, G_USUBE, type, SBB.rr().at(bits), BELOW);
            if (bits >= 32) {
                table.select(op(G_ABS, type, any(A)))
                        .by(s -> s.emit(CMOV.at(bits), s.result(), s.compute(NEG.at(bits), s.get(A)), s.get(A), SIGN));
                flagged(table, G_SMULO, type, IMUL_RR.at(bits), OVERFLOW);
                table.select(op(G_UMULO, type, any(A), any(B))).by(s -> {
                    s.emit(MUL_WIDE.at(bits), s.result(), RDX, s.get(A), s.get(B));
                    s.emit(SETCC, s.root().operand(1), OVERFLOW);
                });
            }
        }
    }

    private void floatComparisons(PatternTable table, RegisterBank... banks) {
        table.select(op(G_FCMP, condition(Condition.F_OEQ)).on(banks)).by(s -> combine(s, AND, NO_PARITY));
        table.select(op(G_FCMP, condition(Condition.F_UNE)).on(banks)).by(s -> combine(s, OR, PARITY));
        table.select(op(G_FCMP).on(banks)).by(s -> s.emit(SETCC, s.result(), compare(s, s.root())));
        table.select(op(
                        G_BRCOND,
                        op(G_FCMP, condition(Condition.F_OEQ, Condition.F_UNE)).on(banks)))
                .by(this::branchOnFloatEquality);
    }

    /** An operation whose second result is a flag. A carry that comes in is shifted into the carry flag first. */
    private static void flagged(PatternTable table, Opcode opcode, LLT type, X86Row row, Imm flag) {
        table.select(op(opcode, type, any(A), any(B))).by(s -> {
            if (row.is(InstrDesc.Trait.READS_FLAGS)) {
                s.compute(SHR.ri().at(32), s.root().use(2), Imm.of(1));
            }
            s.emit(row, s.result(), s.get(A), s.get(B));
            if (s.root().reg(1).useCount() > 0) {
                s.emit(SETCC, s.root().operand(1), flag);
            }
        });
    }

    /** Sets the flags from a boolean, and returns the condition code under which it is true. */
    private Imm test(Selection s, VReg condition) {
        Operation source = s.definition(condition);
        if (source != null
                && (source.opcode() == G_ICMP || source.opcode() == G_FCMP)
                && s.isNear(source)
                && source.condition(1) != Condition.F_OEQ
                && source.condition(1) != Condition.F_UNE) {
            return compare(s, source);
        }
        s.emit(TEST_RI.at(8), condition, Imm.of(1));
        return NOT_EQUAL;
    }

    /**
     * Sets the flags for a comparison, and returns its condition code. For {@code oeq} and {@code une}, parity counts
     * too.
     */
    private Imm compare(Selection s, Operation comparison) {
        Condition condition = comparison.condition(1);
        if (!condition.isFloat()) {
            s.selectWith(comparisons, comparison);
            // Against zero the sign flag decides, which arithmetic sets too.
            Imm right = s.constant(comparison.operand(3));
            boolean zero = right != null && right.value() == 0;
            return zero && condition == Condition.SLT
                    ? SIGN
                    : zero && condition == Condition.SGE ? NO_SIGN : code(condition);
        }
        // An unordered result sets the carry flag, so only "above" excludes it and only "below" includes it.
        boolean swap = condition == Condition.F_OLT
                || condition == Condition.F_OLE
                || condition == Condition.F_UGT
                || condition == Condition.F_UGE;
        VReg left = comparison.reg(swap ? 3 : 2);
        VReg right = comparison.reg(swap ? 2 : 3);
        if (left.type() == F80) {
            X87Patterns.compare(s, left, right);
        } else if (right.definedBy(G_FCONSTANT) != null) {
            s.emit(
                    UCOMIS.at(left.type().bits()).fromMemory(),
                    X86Addresses.join(left, X86FloatPatterns.pooled(s, right)));
        } else {
            s.emit(UCOMIS.at(left.type().bits()), left, right);
        }
        return code(swap ? condition.swapped() : condition);
    }

    private static Imm code(Condition condition) {
        return Imm.of(
                switch (condition) {
                    case ULT, F_ULT -> 2;
                    case UGE, F_OGE -> 3;
                    case EQ, F_UEQ, F_OEQ -> 4;
                    case NE, F_ONE, F_UNE -> 5;
                    case ULE, F_ULE -> 6;
                    case UGT, F_OGT -> 7;
                    case F_UNO -> 10;
                    case F_ORD -> 11;
                    case SLT -> 12;
                    case SGE -> 13;
                    case SLE -> 14;
                    case SGT -> 15;
                    default -> throw new IllegalArgumentException("no condition code for " + condition);
                });
    }

    private void combine(Selection s, Binary operation, Imm parity) {
        VReg equality = s.compute(SETCC, compare(s, s.root()));
        s.emit(operation.rr().at(32), s.result(), equality, s.compute(SETCC, parity));
    }

    private void branchOnFloatEquality(Selection s) {
        MachineBasicBlock target = s.root().block(1);
        boolean onEqual =
                compare(s, Objects.requireNonNull(s.definition(s.root().reg(0)))) == EQUAL;
        MachineBasicBlock unequal = onEqual ? s.exchangeFallthrough(target) : target;
        s.emit(JCC, unequal, NOT_EQUAL);
        s.emit(JCC, unequal, PARITY);
    }

    private void move(Selection s) {
        s.emit(
                CMOV.at(Math.max(32, s.result().type().bits())),
                s.result(),
                s.root().operand(3),
                s.root().operand(2),
                test(s, s.root().reg(1)));
    }

    /** A comparison of floats of the same size gives a mask; anything else goes through the general registers. */
    private void selectFloat(Selection s) {
        Operation comparison = s.definition(s.root().reg(1), G_FCMP);
        Condition condition = comparison == null ? Condition.F_FALSE : comparison.condition(1);
        boolean swap = !VectorComparison.PREDICATES.contains(condition);
        int predicate = VectorComparison.PREDICATES.indexOf(swap ? condition.swapped() : condition);
        if (comparison != null
                && predicate >= 0
                && s.isNear(comparison)
                && comparison.reg(2).type() == s.result().type()) {
            VReg mask = s.compute(
                    PackedInstructions.get(s.result().type() == F32 ? "cmpss" : "cmpsd"),
                    comparison.reg(swap ? 3 : 2),
                    comparison.reg(swap ? 2 : 3),
                    Imm.of(predicate));
            s.emit(
                    PackedInstructions.get("orps"),
                    s.result(),
                    s.compute(PackedInstructions.get("andps"), s.root().operand(2), mask),
                    s.compute(PackedInstructions.get("pandn"), mask, s.root().operand(3)));
            return;
        }
        int bits = s.result().type().bits();
        VReg ifTrue = s.compute(FROM_XMM.at(bits), s.root().operand(2));
        VReg ifFalse = s.compute(FROM_XMM.at(bits), s.root().operand(3));
        s.emit(
                TO_XMM.at(bits),
                s.result(),
                s.compute(CMOV.at(bits), ifFalse, ifTrue, test(s, s.root().reg(1))));
    }
}
