package dev.jisel.aarch64;

import static dev.jisel.aarch64.AArch64LegalizerInfo.FLOAT_VECTORS;
import static dev.jisel.aarch64.AArch64LegalizerInfo.INTEGER_VECTORS;
import static dev.jisel.aarch64.AArch64LegalizerInfo.full;
import static dev.jisel.isel.Shapes.*;
import static dev.jisel.mir.LLT.*;
import static dev.jisel.mir.Opcode.*;

import dev.jisel.ir.Condition;
import dev.jisel.isel.Capture;
import dev.jisel.isel.Lanes;
import dev.jisel.isel.OperationShape;
import dev.jisel.isel.PatternTable;
import dev.jisel.isel.Selection;
import dev.jisel.isel.Shape;
import dev.jisel.legalizer.LegalizerInfo;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.Operation;
import dev.jisel.mir.VReg;
import java.math.BigInteger;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

/** The arithmetic on vectors: what is legal, and its patterns. These find their rows by name, so that {@link Neon} is built only when it is needed. */
final class AArch64VectorPatterns {
    /** The operations on integers that are one instruction, if it has lanes of their width. */
    private static final Map<Opcode, String> ANY_LANES = new EnumMap<>(Map.of(
            G_ADD, "add", G_SUB, "sub", G_ABS, "abs", G_SADDSAT, "sqadd", G_UADDSAT, "uqadd", G_SSUBSAT, "sqsub",
            G_USUBSAT, "uqsub", G_AND, "and", G_OR, "orr", G_XOR, "eor"));

    private static final Map<Opcode, String> NARROW_LANES = new EnumMap<>(Map.of(
            G_MUL,
            "mul",
            G_SMIN,
            "smin",
            G_SMAX,
            "smax",
            G_UMIN,
            "umin",
            G_UMAX,
            "umax",
            G_CTLZ,
            "clz",
            G_CTLZ_ZERO_UNDEF,
            "clz"));
    private static final List<LLT> NARROW = INTEGER_VECTORS.subList(0, 3);

    private AArch64VectorPatterns() {}

    static void addRules(LegalizerInfo rules) {
        ANY_LANES.keySet().forEach(opcode -> rules.forOps(opcode).legalFor(INTEGER_VECTORS));
        NARROW_LANES.keySet().forEach(opcode -> rules.forOps(opcode).legalFor(NARROW));
        rules.forOps(G_SMULH, G_UMULH).legalFor(NARROW);
        rules.forOps(G_SHL, G_LSHR, G_ASHR, G_CTPOP).legalFor(INTEGER_VECTORS);
        rules.forOps(G_BSWAP).legalFor(INTEGER_VECTORS.subList(1, 4));
        rules.forOps(G_COMPARE_MASK)
                .legalFor(INTEGER_VECTORS, INTEGER_VECTORS)
                .legalFor(INTEGER_VECTORS, FLOAT_VECTORS)
                .legalFor(List.of(full(S64)), List.of(full(AArch64LegalizerInfo.P0)));
        for (LLT type : FLOAT_VECTORS) {
            List<LLT> integers = List.of(full(type.element().asScalar()));
            rules.forOps(G_SITOFP, G_UITOFP).legalFor(List.of(type), integers);
            rules.forOps(G_FPTOSI, G_FPTOUI, G_FPTOSI_SAT, G_FPTOUI_SAT).legalFor(integers, List.of(type));
        }
        rules.forOps(G_FPEXT).convertWith(() -> Neon.get("fcvtl").at(Size.V2S), full(F64), full(F32));
        rules.forOps(G_FPTRUNC).convertWith(() -> Neon.get("fcvtn").at(Size.V2S), full(F32), full(F64));
    }

    static void add(PatternTable table) {
        table.select(op(G_BUILD_VECTOR)).by(s -> s.alias(s.result(), Shuffle.build(s)));
        table.select(op(G_UNMERGE_VALUES)).by(Shuffle::takeApart);
        table.select(op(G_COMPARE_MASK))
                .by(s -> s.alias(
                        s.result(),
                        compare(
                                s,
                                s.root().condition(1),
                                s.root().reg(2),
                                s.root().reg(3))));
        for (LLT type : NARROW) {
            as(table, op(G_ADD, type, any(C), op(G_MUL, any(A), any(B))), "mla", C, A, B);
            as(table, op(G_SUB, type, any(C), op(G_MUL, any(A), any(B))), "mls", C, A, B);
            NARROW_LANES.forEach((opcode, mnemonic) -> direct(table, opcode, type, mnemonic));
            table.select(op(G_SMULH, type)).by(s -> highProduct(s, "smull"));
            table.select(op(G_UMULH, type)).by(s -> highProduct(s, "umull"));
        }
        for (LLT type : INTEGER_VECTORS) {
            addIntegers(table, type);
        }
        for (LLT type : FLOAT_VECTORS) {
            as(table, op(G_FMA, type, op(G_FNEG, any(A)), any(B), any(C)), "fmls", C, A, B);
            as(table, op(G_FMA, type, any(A), any(B), any(C)), "fmla", C, A, B);
            AArch64FloatPatterns.DIRECT.forEach(each -> direct(table, each.opcode(), type, each.scalar().mnemonic));
            for (AArch64FloatPatterns.Conversion each : AArch64FloatPatterns.CONVERSIONS) {
                each.opcodes()
                        .forEach(opcode -> direct(
                                table,
                                opcode,
                                each.toFloat() ? type : full(type.element().asScalar()),
                                each.word().mnemonic));
            }
        }
    }

    private static void addIntegers(PatternTable table, LLT type) {
        Shape inverted = op(G_XOR, any(A), new Splat(-1));
        as(table, op(G_OR, type, op(G_AND, inverted, any(C)), op(G_AND, same(A), any(B))), "bsl", A, B, C);
        as(table, op(G_AND, type, inverted, any(B)), "bic", B, A);
        as(table, op(G_OR, type, inverted, any(B)), "orn", B, A);
        as(table, op(G_XOR, type, any(A), new Splat(-1)), "mvn", A);
        as(table, op(G_SUB, type, new Splat(0), any(A)), "neg", A);
        table.select(op(G_ADD, type, any(C), new LongProduct())).by(s -> accumulate(s, "lal"));
        table.select(op(G_SUB, type, any(C), new LongProduct())).by(s -> accumulate(s, "lsl"));
        ANY_LANES.forEach((opcode, mnemonic) -> direct(table, opcode, type, mnemonic));
        table.select(op(G_SHL, type)).by(s -> shift(s, "shl", "ushl"));
        table.select(op(G_LSHR, type)).by(s -> shift(s, "ushr", "ushl"));
        table.select(op(G_ASHR, type)).by(s -> shift(s, "sshr", "sshl"));
        table.select(op(G_CTPOP, type)).by(AArch64VectorPatterns::countOnes);
        if (type.element() != S8) {
            table.select(op(G_BSWAP, type, any(A)))
                    .by(s -> s.emit(Neon.get("rev" + type.element().bits()).at(Size.V16B), s.result(), s.get(A)));
        }
    }

    private record Splat(long value) implements Shape {
        @Override
        public boolean matches(MachineOperand operand, Selection s) {
            return Long.valueOf(value).equals(Lanes.constantSplatOf(operand)) || s.decline(operand, "is not", this);
        }
    }

    /** The result of {@code smull} or {@code umull}, captured as {@code a}. */
    private record LongProduct() implements Shape {
        @Override
        public boolean matches(MachineOperand operand, Selection s) {
            Operation product = ((VReg) operand).definition();
            return (product != null
                            && product.desc() instanceof AArch64Row row
                            && (row.mnemonic.equals("smull") || row.mnemonic.equals("umull"))
                            && s.canFold(product))
                    ? s.capture(A, operand)
                    : s.decline(operand, "is not", this);
        }
    }

    private static void accumulate(Selection s, String ending) {
        Operation product = Objects.requireNonNull(s.reg(A).definition());
        AArch64Row row = (AArch64Row) product.desc();
        s.emit(
                Neon.get(row.mnemonic.substring(0, 2) + ending).at(row.size),
                s.result(),
                s.get(C),
                product.operand(1),
                product.operand(2));
    }

    /** The row for the lanes of a type. Logic knows only bytes. */
    private static AArch64Row row(String mnemonic, LLT type) {
        Family family = Neon.get(mnemonic);
        return family.has(Size.of(type)) ? family.at(type) : family.at(Size.V16B);
    }

    private static void direct(PatternTable table, Opcode opcode, LLT type, String mnemonic) {
        table.select(op(opcode, type))
                .by(s -> s.emit(row(mnemonic, type), s.root().operands()));
    }

    private static void as(PatternTable table, OperationShape root, String mnemonic, Capture... uses) {
        table.select(root)
                .by(s -> s.alias(
                        s.result(),
                        s.compute(
                                row(mnemonic, s.result().type()),
                                Stream.of(uses).map(s::get).toArray(MachineOperand[]::new))));
    }

    /** The shifts by a register go left, and right by a negative amount. */
    private static void shift(Selection s, String byConstant, String byRegister) {
        LLT type = s.result().type();
        VReg amounts = s.root().reg(2);
        Long amount = Lanes.constantSplatOf(amounts);
        if (amount != null && amount > 0 && amount < type.element().bits()) {
            s.emit(row(byConstant, type), s.result(), s.root().operand(1), Imm.of(amount));
        } else {
            s.emit(
                    row(byRegister, type),
                    s.result(),
                    s.root().operand(1),
                    s.root().opcode() == G_SHL ? amounts : s.compute(row("neg", type), amounts));
        }
    }

    private static void highProduct(Selection s, String mnemonic) {
        LLT type = s.result().type();
        Size half = Size.of(LLT.vector(type.length() / 2, type.element()));
        MachineOperand[] factors = {s.root().operand(1), s.root().operand(2)};
        s.emit(
                row("uzp2", type),
                s.result(),
                s.compute(Neon.get(mnemonic).at(half), factors),
                s.compute(row(mnemonic, type), factors));
    }

    private static void countOnes(Selection s) {
        VReg counts = s.compute(Neon.get("cnt").at(Size.V16B), s.root().operand(1));
        for (int bits = 8; bits < s.result().type().element().bits(); bits *= 2) {
            counts = s.compute(Neon.get("uaddlp").at(Size.full(bits)), counts);
        }
        s.alias(s.result(), counts);
    }

    private static VReg compare(Selection s, Condition condition, VReg left, VReg right) {
        LLT type = left.type();
        return switch (condition) {
            case EQ -> s.compute(row("cmeq", type), left, right);
            case SGT -> s.compute(row("cmgt", type), left, right);
            case SGE -> s.compute(row("cmge", type), left, right);
            case UGT -> s.compute(row("cmhi", type), left, right);
            case UGE -> s.compute(row("cmhs", type), left, right);
            case F_OEQ -> s.compute(row("fcmeq", type), left, right);
            case F_OGT -> s.compute(row("fcmgt", type), left, right);
            case F_OGE -> s.compute(row("fcmge", type), left, right);
            case SLT, SLE, ULT, ULE, F_OLT, F_OLE -> compare(s, condition.swapped(), right, left);
            case F_ONE, F_ORD ->
                s.compute(
                        row("orr", type),
                        compare(s, condition == Condition.F_ONE ? Condition.F_OGT : Condition.F_OGE, left, right),
                        compare(s, Condition.F_OLT, left, right));
            case F_FALSE -> Shuffle.constant(s, BigInteger.ZERO);
            default -> s.compute(row("mvn", type), compare(s, condition.inverse(), left, right));
        };
    }
}
