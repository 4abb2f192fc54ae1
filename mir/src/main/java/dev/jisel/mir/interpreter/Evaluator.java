package dev.jisel.mir.interpreter;

import static dev.jisel.mir.Opcode.G_FSHL;
import static java.math.BigInteger.ZERO;

import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineInstr;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.VReg;
import java.math.BigInteger;
import java.util.Objects;

/** The results of operations that touch neither memory nor control. A vector is one number, with lane 0 lowest. */
final class Evaluator {
    private final Garbage garbage;

    Evaluator(Garbage garbage) {
        this.garbage = garbage;
    }

    /** Takes the values of the register operands. The caller wraps the results to their types. */
    BigInteger[] evaluate(MachineInstr instr, BigInteger[] uses) {
        LLT type = instr.reg(0).type();
        return switch (instr.opcode()) {
            case G_IMPLICIT_DEF, IMPLICIT_DEF -> one(garbage.bits(type.bits()));
            case G_CONSTANT, G_FCONSTANT -> one(instr.wideImm(1));
            case G_FREEZE, G_BITCAST, G_PTRTOINT, G_INTTOPTR -> uses;
            case G_MERGE_VALUES, G_BUILD_VECTOR, G_CONCAT_VECTORS ->
                one(join(uses, instr.reg(1).type().bits()));
            case G_UNMERGE_VALUES -> split(uses[0], type.bits(), instr.defCount());
            case G_EXTRACT_VECTOR_ELT ->
                one(
                        isLane(uses[1], instr.reg(1).type())
                                ? uses[0].shiftRight(uses[1].intValue() * type.bits())
                                : garbage.bits(type.bits()));
            case G_INSERT_VECTOR_ELT -> one(isLane(uses[2], type) ? insert(type, uses) : garbage.bits(type.bits()));
            default -> type.isVector() ? laneWise(instr, uses) : lane(instr, uses);
        };
    }

    private static BigInteger insert(LLT type, BigInteger[] uses) {
        BigInteger[] lanes = split(uses[0], type.element().bits(), type.length());
        lanes[uses[2].intValue()] = uses[1];
        return join(lanes, type.element().bits());
    }

    private BigInteger[] laneWise(MachineInstr instr, BigInteger[] uses) {
        int length = instr.reg(0).type().length();
        int first = instr.use(0) instanceof VReg ? instr.defCount() : instr.defCount() + 1;
        BigInteger[][] lanes = new BigInteger[instr.defCount()][length];
        for (int lane = 0; lane < length; lane++) {
            BigInteger[] operands = uses.clone();
            for (int i = 0; i < uses.length; i++) {
                LLT type = instr.reg(first + i).type();
                if (type.isVector()) {
                    operands[i] = IntegerSemantics.wrap(
                            uses[i].shiftRight(lane * type.element().bits()),
                            type.element().bits());
                }
            }
            BigInteger[] results = lane(instr, operands);
            for (int i = 0; i < results.length; i++) {
                lanes[i][lane] = results[i];
            }
        }
        BigInteger[] results = new BigInteger[lanes.length];
        for (int i = 0; i < results.length; i++) {
            results[i] = join(lanes[i], instr.reg(i).type().element().bits());
        }
        return results;
    }

    private BigInteger[] lane(MachineInstr instr, BigInteger[] uses) {
        Opcode opcode = instr.opcode();
        LLT type = instr.reg(0).type().element();
        int bits = type.bits();
        BigInteger x = uses[0];
        if (instr.defCount() == 2) {
            return IntegerSemantics.checked(
                    opcode,
                    bits,
                    x,
                    uses[1],
                    IntegerSemantics.flag(uses.length > 2 && IntegerSemantics.truth(uses[2])));
        }
        LLT from = Objects.requireNonNullElse(instr.typeAt(1), type).element();
        return one(
                switch (opcode) {
                    case G_SELECT -> uses[IntegerSemantics.truth(x) ? 1 : 2];
                    case G_ANYEXT -> garbage.above(x, from.bits(), bits);
                    case G_ZEXT, G_TRUNC -> x;
                    case G_SEXT -> IntegerSemantics.signed(x, from.bits());
                    case G_SEXT_INREG ->
                        IntegerSemantics.signed(IntegerSemantics.wrap(x, (int) instr.imm(2)), (int) instr.imm(2));
                    case G_FSHL, G_FSHR -> IntegerSemantics.funnel(opcode == G_FSHL, bits, x, uses[1], uses[2]);
                    case G_ICMP ->
                        IntegerSemantics.flag(IntegerSemantics.compare(instr.condition(1), from.bits(), x, uses[1]));
                    case G_FCMP ->
                        IntegerSemantics.flag(
                                (Real.decode(from.format(), x).compare(Real.decode(from.format(), uses[1]))
                                                & instr.condition(1).outcomes())
                                        != 0);
                    case G_IS_FPCLASS ->
                        IntegerSemantics.flag(FloatSemantics.isIn((int) instr.imm(2), from.format(), x));
                    case G_FPEXT, G_FPTRUNC -> Real.decode(from.format(), x).encode(type.format());
                    case G_FPTOSI, G_FPTOUI, G_FPTOSI_SAT, G_FPTOUI_SAT ->
                        FloatSemantics.toInteger(opcode, bits, Real.decode(from.format(), x), garbage);
                    case G_SITOFP ->
                        Real.of(IntegerSemantics.signed(x, from.bits())).encode(type.format());
                    case G_UITOFP -> Real.of(x).encode(type.format());
                    default ->
                        type.isFloat()
                                ? FloatSemantics.arithmetic(opcode, type.format(), uses)
                                : uses.length == 1
                                        ? IntegerSemantics.unary(opcode, bits, x, garbage)
                                        : IntegerSemantics.binary(opcode, bits, x, uses[1], garbage);
                });
    }

    private static boolean isLane(BigInteger index, LLT vector) {
        return index.compareTo(BigInteger.valueOf(vector.length())) < 0;
    }

    private static BigInteger[] one(BigInteger value) {
        return new BigInteger[] {value};
    }

    private static BigInteger join(BigInteger[] parts, int bits) {
        BigInteger whole = ZERO;
        for (int i = parts.length - 1; i >= 0; i--) {
            whole = whole.shiftLeft(bits).or(IntegerSemantics.wrap(parts[i], bits));
        }
        return whole;
    }

    private static BigInteger[] split(BigInteger whole, int bits, int count) {
        BigInteger[] parts = new BigInteger[count];
        for (int i = 0; i < count; i++) {
            parts[i] = IntegerSemantics.wrap(whole.shiftRight(i * bits), bits);
        }
        return parts;
    }
}
