package dev.jisel.irtranslator.internal;

import dev.jisel.ir.Condition;
import dev.jisel.ir.IntType;
import dev.jisel.ir.VectorType;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.function.IntToLongFunction;

/** The intrinsics that move, count or combine the lanes of vectors. */
final class VectorIntrinsics {
    private VectorIntrinsics() {}

    /**
     * Combines the start value, if there is one, and the lanes from left to right, as floats require. Integers go half
     * by half.
     */
    static void reduce(IntrinsicCall call, Opcode opcode) {
        CodeBuilder b = call.builder();
        List<VReg> terms = new ArrayList<>();
        for (VReg argument : call.arguments()) {
            VReg rest = argument;
            while (call.type().isScalar() && rest.type().length() % 2 == 0) {
                VReg[] halves = b.unmerge(LLT.vector(rest.type().length() / 2, call.type()), rest);
                rest = b.binary(opcode, halves[0], halves[1]);
            }
            Collections.addAll(terms, b.unmerge(call.type(), rest));
        }
        VReg result = terms.get(0);
        for (VReg term : terms.subList(1, terms.size())) {
            result = b.binary(opcode, result, term);
        }
        call.define(result);
    }

    static void reverse(IntrinsicCall call) {
        int length = call.type().length();
        call.define(choose(call, call.type(), lanes(call, 1), i -> length - 1 - i));
    }

    static void extract(IntrinsicCall call) {
        long start = call.constant(1);
        call.require(start % call.type().length() == 0);
        call.define(choose(call, call.type(), lanes(call, 1), i -> start + i));
    }

    static void insert(IntrinsicCall call) {
        List<VReg> lanes = lanes(call, 2);
        int length = call.type().length();
        long start = call.constant(2);
        call.require(start >= 0 && start <= 2L * length - lanes.size() && start % (lanes.size() - length) == 0);
        call.define(choose(
                call,
                call.type(),
                lanes,
                i -> i >= start && i - start < lanes.size() - length ? length + i - start : i));
    }

    /** A negative offset counts from the end of the first vector. */
    static void splice(IntrinsicCall call, int sign) {
        long offset = sign * call.constant(2);
        long start = offset < 0 || sign < 0 ? call.type().length() + offset : offset;
        call.define(choose(call, call.type(), lanes(call, 2), i -> start + i));
    }

    static void interleave(IntrinsicCall call) {
        int count = call.argumentCount();
        call.require(count > 0 && call.instruction().type() instanceof VectorType);
        int length = call.type().length() / count;
        call.define(choose(call, call.type(), lanes(call, count), i -> i % count * length + i / count));
    }

    static void deinterleave(IntrinsicCall call) {
        List<LLT> types = call.values().leafTypes(call.instruction());
        List<VReg> lanes = lanes(call, 1);
        VReg[] results = new VReg[types.size()];
        Arrays.setAll(results, part -> choose(call, types.get(part), lanes, i -> i * results.length + part));
        call.define(results);
    }

    /** The number of each lane. */
    static VReg steps(CodeBuilder b, LLT type) {
        VReg[] lanes = new VReg[type.length()];
        Arrays.setAll(lanes, i -> b.constant(type.element(), i));
        return b.merge(type, lanes);
    }

    /** Whether the first argument plus the number of a lane is less than the second. */
    static void activeLanes(IntrinsicCall call) {
        CodeBuilder b = call.builder();
        VReg left = b.binary(Opcode.G_USUBSAT, call.argument(1), call.argument(0));
        call.require(call.instruction().type().scalar().equals(IntType.I1)
                && !left.type().isVector());
        LLT type = call.type()
                .withElement(LLT.scalar(Math.max(Integer.SIZE, left.type().bits())));
        call.define(
                b.compare(Condition.ULT, steps(b, type), b.splat(type, b.resize(Opcode.G_ZEXT, type.element(), left))));
    }

    /** The last lane that a mask switches on, or else the third argument. */
    static void lastActiveLane(IntrinsicCall call) {
        VReg lanes = call.argument(0);
        VReg mask = call.argument(1);
        VReg result = call.argument(2);
        call.require(lanes.type().element() == call.type()
                && mask.type() == lanes.type().withElement(LLT.S1));
        VReg[] switches = call.builder().unmerge(LLT.S1, mask);
        VReg[] values = call.builder().unmerge(call.type(), lanes);
        for (int i = 0; i < values.length; i++) {
            result = call.builder().select(switches[i], values[i], result);
        }
        call.define(result);
    }

    static void countTrailingZeroLanes(IntrinsicCall call) {
        CodeBuilder b = call.builder();
        call.require(call.instruction().type() instanceof IntType);
        VReg mask = b.compare(Condition.NE, call.argument(0), 0);
        call.define(b.resize(
                Opcode.G_ZEXT,
                call.type(),
                b.unary(Opcode.G_CTTZ, b.reinterpret(mask.type().asScalar(), mask))));
    }

    /** The lanes of the first arguments, one after the other. */
    private static List<VReg> lanes(IntrinsicCall call, int arguments) {
        List<VReg> lanes = new ArrayList<>();
        for (int i = 0; i < arguments; i++) {
            VReg vector = call.argument(i);
            Collections.addAll(lanes, call.builder().unmerge(vector.type().element(), vector));
        }
        return lanes;
    }

    private static VReg choose(IntrinsicCall call, LLT type, List<VReg> lanes, IntToLongFunction source) {
        VReg[] chosen = new VReg[type.length()];
        for (int i = 0; i < chosen.length; i++) {
            long from = source.applyAsLong(i);
            call.require(
                    from >= 0 && from < lanes.size() && lanes.get((int) from).type() == type.element());
            chosen[i] = lanes.get((int) from);
        }
        return call.builder().merge(type, chosen);
    }
}
