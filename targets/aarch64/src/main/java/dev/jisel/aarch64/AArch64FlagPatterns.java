package dev.jisel.aarch64;

import static dev.jisel.aarch64.AArch64Instructions.*;
import static dev.jisel.aarch64.AArch64LegalizerInfo.GENERAL;
import static dev.jisel.aarch64.AArch64LegalizerInfo.WORDS;
import static dev.jisel.aarch64.AArch64Registers.GPR;
import static dev.jisel.aarch64.AArch64Registers.ZR;
import static dev.jisel.aarch64.AArch64Shapes.*;
import static dev.jisel.ir.Condition.*;
import static dev.jisel.isel.Shapes.*;
import static dev.jisel.mir.LLT.F64;
import static dev.jisel.mir.Opcode.*;

import dev.jisel.ir.Condition;
import dev.jisel.isel.PatternTable;
import dev.jisel.isel.Selection;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The patterns for comparisons, branches, selects and carries. Each sets the flags right in front of the instruction that reads them, so
 * the flags are never live from one pattern to another.
 */
final class AArch64FlagPatterns {
    static final Imm EQUAL = code("eq");
    static final Imm NOT_EQUAL = code("ne");
    /** For each condition code, flags under which it fails. */
    private static final int[] FAILING = {0, 4, 0, 2, 0, 8, 0, 1, 0, 2, 8, 0, 4, 0};

    private static final int LONGEST_CHAIN = 4;

    /** Patterns that only set the flags for an integer comparison. */
    private final PatternTable comparisons = new PatternTable();

    AArch64FlagPatterns() {
        for (LLT type : WORDS) {
            AArch64IntegerPatterns.forms(
                    comparisons,
                    TST,
                    type,
                    (left, right) -> op(G_ICMP, condition(EQ, NE), op(G_AND, type, left, right), constant(0)));
        }
        for (LLT type : GENERAL) {
            comparisons
                    .select(op(G_ICMP, any(C), reg(type, A), ARITHMETIC))
                    .as(CMP.immediate().at(type), A, K);
            comparisons
                    .select(op(G_ICMP, any(C), reg(type, A), NEGATED))
                    .as(CMN.immediate().at(type), A, K);
            comparisons
                    .select(op(G_ICMP, any(C), reg(type, A), EXTENDED))
                    .as(Objects.requireNonNull(CMP.extended()).at(type), A, B);
            comparisons
                    .select(op(G_ICMP, any(C), reg(type, A), SHIFTED))
                    .as(CMP.shifted().at(type), A, B);
            comparisons
                    .select(op(G_ICMP, any(C), reg(type, A), any(B)))
                    .as(CMP.register().at(type), A, B);
        }
    }

    void add(PatternTable table) {
        table.select(op(G_ICMP)).by(s -> s.emit(CSET, s.result(), compare(s, s.root())));
        table.select(op(G_FCMP)).by(s -> s.emit(CSET, s.result(), compare(s, s.root())));
        table.select(op(G_BRCOND)).by(this::branch);
        table.select(op(G_SELECT).on(GPR.bank())).by(this::select);
        table.select(op(G_SELECT))
                .by(s -> s.emit(
                        FCSEL.at(s.result().type() == F64 ? Size.D : Size.S),
                        s.result(),
                        s.root().operand(2),
                        s.root().operand(3),
                        test(s, s.root().reg(1), LONGEST_CHAIN)));
        for (Opcode opcode : List.of(G_UADDO, G_USUBO, G_SADDO, G_SSUBO, G_UADDE, G_USUBE)) {
            table.select(op(opcode)).by(AArch64FlagPatterns::checkedSum);
        }
        for (LLT type : WORDS) {
            table.select(op(G_ABS, type, any(A))).by(s -> {
                s.emit(CMP.immediate().at(type), s.get(A), Imm.of(0));
                s.emit(CSNEG.at(type), s.result(), s.get(A), s.get(A), code("pl"));
            });
        }
    }

    private static Imm code(String name) {
        return Imm.of(Immediate.CONDITIONS.indexOf(name));
    }

    private static Imm inverse(Imm code) {
        return Imm.of(code.value() ^ 1);
    }

    /** For {@code one} and {@code ueq}, once {@link #compare} has made unordered look like equal. */
    private static Imm code(Condition condition) {
        return Imm.of(
                switch (condition) {
                    case EQ, F_OEQ, F_UEQ -> 0;
                    case NE, F_UNE, F_ONE -> 1;
                    case UGE -> 2;
                    case ULT -> 3;
                    case F_OLT -> 4;
                    case F_UGE -> 5;
                    case F_UNO -> 6;
                    case F_ORD -> 7;
                    case UGT, F_UGT -> 8;
                    case ULE, F_OLE -> 9;
                    case SGE, F_OGE -> 10;
                    case SLT, F_ULT -> 11;
                    case SGT, F_OGT -> 12;
                    case SLE, F_ULE -> 13;
                    case F_FALSE, F_TRUE -> throw new IllegalArgumentException("no condition code for " + condition);
                });
    }

    /** Sets the flags for a comparison, and returns its condition code. */
    private Imm compare(Selection s, Operation comparison) {
        Condition condition = comparison.condition(1);
        VReg left = comparison.reg(2);
        VReg right = comparison.reg(3);
        Operation constant = right.definedBy(G_FCONSTANT);
        if (!condition.isFloat()) {
            s.selectWith(comparisons, comparison);
        } else if (constant != null && constant.imm(1) == 0) {
            s.emit(FCMP_ZERO.at(left.type()), left);
        } else {
            s.emit(FCMP.at(left.type()), left, right);
        }
        if (condition == F_ONE || condition == F_UEQ) {
            s.emit(FCCMP.at(left.type()), left, right, Imm.of(FAILING[1]), code(F_ORD));
        }
        return code(condition);
    }

    private static @Nullable Operation near(Selection s, VReg value) {
        Operation source = value.definition();
        return source != null && s.isNear(source) ? source : null;
    }

    /** The operand of a logical operation that is a comparison of integers, with no other use; or 0. */
    private static int chained(Selection s, Operation logic) {
        for (int i = 2; i > 0 && (logic.opcode() == G_AND || logic.opcode() == G_OR) && s.canFold(logic); i--) {
            Operation comparison = logic.reg(i).definedBy(G_ICMP);
            if (comparison != null && s.canFold(comparison)) {
                return i;
            }
        }
        return 0;
    }

    /** The operand whose bit 0 an operation keeps or inverts; else null. */
    private static @Nullable VReg passedOn(Selection s, @Nullable Operation step) {
        return step != null
                        && (step.opcode() == G_AND || step.opcode() == G_XOR)
                        && (is(s, step.operand(2), 1) || is(s, step.operand(2), -1))
                ? step.reg(1)
                : null;
    }

    /** Sets the flags from bit 0 of a value, and returns the condition code under which that is set. */
    private Imm test(Selection s, VReg condition, int depth) {
        Operation source = depth == 0 ? null : near(s, condition);
        VReg inner = passedOn(s, source);
        if (source != null && inner != null) {
            Imm code = test(s, inner, depth - 1);
            return source.opcode() == G_XOR ? inverse(code) : code;
        }
        if (source != null && (source.opcode() == G_ICMP || source.opcode() == G_FCMP)) {
            return compare(s, source);
        }
        if (source != null && isOverflow(source, condition)) {
            return repeatSum(s, source);
        }
        int last = source == null ? 0 : chained(s, source);
        if (source != null && last != 0) {
            return compareIf(
                    s,
                    Objects.requireNonNull(source.reg(last).definition()),
                    test(s, source.reg(3 - last), depth - 1),
                    source.opcode() == G_AND);
        }
        s.emit(TST.immediate().at(Size.S), condition, Imm.of(1));
        return NOT_EQUAL;
    }

    /** Compares only if the flags leave the answer of an {@code and} or an {@code or} open. */
    private static Imm compareIf(Selection s, Operation comparison, Imm earlier, boolean both) {
        Imm code = code(comparison.condition(1));
        Imm constant = s.constant(comparison.operand(3));
        boolean small = constant != null && constant.value() > -32 && constant.value() < 32;
        Family form = constant == null || !small ? CCMP : constant.value() < 0 ? CCMN_IMMEDIATE : CCMP_IMMEDIATE;
        s.emit(
                form.at(comparison.reg(2).type()),
                comparison.operand(2),
                constant != null && small ? Imm.of(Math.abs(constant.value())) : comparison.operand(3),
                Imm.of(FAILING[(int) (both ? code : inverse(code)).value()]),
                both ? earlier : inverse(earlier));
        return code;
    }

    private void branch(Selection s) {
        VReg condition = s.root().reg(0);
        MachineOperand target = s.root().operand(1);
        Operation source = near(s, condition);
        if (source != null && source.opcode() == G_ICMP && branchesOnRegister(s, source, target)) {
            return;
        }
        VReg plain = Objects.requireNonNullElse(
                source != null && source.opcode() == G_AND ? passedOn(s, source) : null, condition);
        Operation inner = near(s, plain);
        if (inner != null
                && (inner.opcode() == G_ICMP
                        || inner.opcode() == G_FCMP
                        || isOverflow(inner, plain)
                        || chained(s, inner) != 0)) {
            s.emit(BRANCH_IF, test(s, plain, LONGEST_CHAIN), target);
        } else {
            s.emit(TBNZ.at(Size.S), plain, Imm.of(0), target);
        }
    }

    /** Emits the branch for a comparison with zero that needs no flags, if it is one. */
    private static boolean branchesOnRegister(Selection s, Operation comparison, MachineOperand target) {
        Condition condition = comparison.condition(1);
        VReg value = comparison.reg(2);
        if (!is(s, comparison.operand(3), 0) || !(condition.isEquality() || condition == SLT || condition == SGE)) {
            return false;
        }
        Operation and = condition.isEquality() ? near(s, value) : null;
        Imm mask = and != null && and.opcode() == G_AND ? s.constant(and.operand(2)) : null;
        long bits = mask == null ? 0 : mask.value() & (-1L >>> -value.type().bits());
        boolean ifZero = condition == EQ || condition == SGE;
        if (and != null && Long.bitCount(bits) == 1) {
            int bit = Long.numberOfTrailingZeros(bits);
            s.emit((ifZero ? TBZ : TBNZ).at(bit < 32 ? Size.S : Size.D), and.operand(1), Imm.of(bit), target);
        } else if (condition.isEquality()) {
            s.emit((ifZero ? CBZ : CBNZ).at(value.type()), value, target);
        } else {
            s.emit(
                    (ifZero ? TBZ : TBNZ).at(value.type()),
                    value,
                    Imm.of(value.type().bits() - 1L),
                    target);
        }
        return true;
    }

    /** What a select does to its second operand, and that operand. */
    private record Arm(Family family, MachineOperand operand) {
        static Arm of(Selection s, VReg value) {
            if (is(s, value, 1) || is(s, value, -1)) {
                return new Arm(is(s, value, 1) ? CSINC : CSINV, ZR);
            }
            Operation step = value.definition();
            Opcode opcode = step != null && s.canFold(step) ? step.opcode() : COPY;
            return step != null && opcode == G_ADD && is(s, step.operand(2), 1)
                    ? new Arm(CSINC, step.operand(1))
                    : step != null && opcode == G_XOR && is(s, step.operand(2), -1)
                            ? new Arm(CSINV, step.operand(1))
                            : step != null && opcode == G_SUB && is(s, step.operand(1), 0)
                                    ? new Arm(CSNEG, step.operand(2))
                                    : new Arm(CSEL, orZero(s, value));
        }
    }

    private void select(Selection s) {
        boolean exchanged =
                Arm.of(s, s.root().reg(3)).family == CSEL && Arm.of(s, s.root().reg(2)).family != CSEL;
        Arm second = Arm.of(s, s.root().reg(exchanged ? 2 : 3));
        Imm code = test(s, s.root().reg(1), LONGEST_CHAIN);
        s.emit(
                second.family.at(s.result().type()),
                s.result(),
                orZero(s, s.root().operand(exchanged ? 3 : 2)),
                second.operand,
                exchanged ? inverse(code) : code);
    }

    private static boolean isOverflow(Operation sum, VReg value) {
        return (sum.opcode() == G_UADDO
                        || sum.opcode() == G_USUBO
                        || sum.opcode() == G_SADDO
                        || sum.opcode() == G_SSUBO)
                && sum.reg(1) == value;
    }

    private static boolean adds(Operation sum) {
        return sum.opcode() == G_UADDO || sum.opcode() == G_SADDO || sum.opcode() == G_UADDE;
    }

    /** A subtraction that borrows clears the carry. */
    private static Imm overflow(Operation sum) {
        return code(sum.opcode() == G_SADDO || sum.opcode() == G_SSUBO ? "vs" : adds(sum) ? "hs" : "lo");
    }

    private static Imm repeatSum(Selection s, Operation sum) {
        s.emit(
                (adds(sum) ? CMN : CMP).register().at(sum.reg(0).type()),
                orZero(s, sum.operand(2)),
                orZero(s, sum.operand(3)));
        return overflow(sum);
    }

    private static void checkedSum(Selection s) {
        Operation sum = s.root();
        boolean chained = sum.useCount() == 3;
        Operation below = chained ? near(s, sum.reg(4)) : null;
        if (below != null && below.opcode() == (adds(sum) ? G_UADDO : G_USUBO) && isOverflow(below, sum.reg(4))) {
            repeatSum(s, below);
        } else if (chained && adds(sum)) {
            s.emit(CMP.immediate().at(Size.S), sum.operand(4), Imm.of(1));
        } else if (chained) {
            s.emit(CMP.register().at(Size.S), ZR, sum.operand(4));
        }
        Family family = chained ? (adds(sum) ? ADCS : SBCS) : adds(sum) ? ADDS : SUBS;
        s.emit(family.at(s.result().type()), s.result(), orZero(s, sum.operand(2)), orZero(s, sum.operand(3)));
        if (sum.reg(1).useCount() > 0) {
            s.emit(CSET, sum.operand(1), overflow(sum));
        }
    }
}
