package dev.jisel.x86;

import static dev.jisel.ir.Condition.*;

import dev.jisel.ir.Condition;
import dev.jisel.mir.LLT;
import dev.jisel.mir.MachineOperand.Imm;
import dev.jisel.mir.VReg;
import java.util.List;

/** Compares vectors, to lanes that are all zeros or all ones. For integers, the processor knows only equal and greater. */
final class VectorComparison {
    /** The conditions of the comparisons of floats, by their immediates. */
    static final List<Condition> PREDICATES = List.of(F_OEQ, F_OLT, F_OLE, F_UNO, F_UNE, F_UGE, F_UGT, F_ORD);
    /** Those that follow them with VEX. */
    private static final List<Condition> FURTHER = List.of(F_UEQ, F_ULT, F_ULE, F_FALSE, F_ONE, F_OGE, F_OGT, F_TRUE);

    private VectorComparison() {}

    static VReg emit(X86Vectors v, Condition condition, VReg left, VReg right) {
        return compare(v, condition, left.type().element(), left, right);
    }

    private static VReg compare(X86Vectors v, Condition condition, LLT lane, VReg left, VReg right) {
        String size = PackedInstructions.suffix(lane);
        if (PREDICATES.contains(condition)
                || (condition.isFloat() && v.subtarget().avx())) {
            return v.op(
                    "cmp" + size,
                    left,
                    right,
                    Imm.of(
                            PREDICATES.contains(condition)
                                    ? PREDICATES.indexOf(condition)
                                    : 8L + FURTHER.indexOf(condition)));
        }
        boolean hasMaximum = lane.bits() == 8 || (lane.bits() < 64 && v.has("sse4.1"));
        if (condition == UGE && hasMaximum) {
            return v.op("pcmpeq" + size, v.op("pmaxu" + size, left, right), left);
        }
        return switch (condition) {
            case F_FALSE -> v.constant(64, i -> 0);
            case F_ONE -> v.op("pand", compare(v, F_ORD, lane, left, right), compare(v, F_UNE, lane, left, right));
            case F_OGT, F_OGE, F_ULT, F_ULE, SLT, ULT, ULE -> compare(v, condition.swapped(), lane, right, left);
            case EQ -> {
                boolean byHalves = lane.bits() == 64 && !v.has("sse4.1");
                VReg equal = v.folding(byHalves ? "pcmpeqd" : "pcmpeq" + size, left, right);
                yield byHalves ? v.op("pand", equal, v.op("pshufd", equal, Imm.of(0xB1))) : equal;
            }
            case SGT ->
                lane.bits() == 64 && !v.has("sse4.2")
                        ? greaterLongs(v, left, right)
                        : v.folding("pcmpgt" + size, left, right);
            case UGT -> {
                VReg sign = v.constant(lane.bits(), i -> 1L << (lane.bits() - 1));
                yield compare(v, SGT, lane, v.folding("pxor", left, sign), v.folding("pxor", right, sign));
            }
            default -> v.op("pxor", compare(v, condition.inverse(), lane, left, right), v.constant(64, i -> -1));
        };
    }

    /** Where the high halves are equal, the borrow of the difference decides. */
    private static VReg greaterLongs(X86Vectors v, VReg left, VReg right) {
        VReg byBorrow = v.op("pand", v.op("psubq", right, left), v.op("pcmpeqd", left, right));
        return v.op("pshufd", v.op("por", byBorrow, v.op("pcmpgtd", left, right)), Imm.of(0xF5));
    }
}
