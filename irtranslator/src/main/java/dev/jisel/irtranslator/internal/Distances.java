package dev.jisel.irtranslator.internal;

import dev.jisel.ir.BasicBlock;
import dev.jisel.ir.Function;
import dev.jisel.ir.FunctionBody;
import dev.jisel.ir.Instruction;
import dev.jisel.ir.Instruction.Kind;
import dev.jisel.ir.Value;
import dev.jisel.ir.VectorType;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.VReg;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.BitSet;
import java.util.function.BinaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * Sums of the distances between bytes, with which images are compared. A vector of them that is only ever added up need not keep
 * them in their lanes, so the target may sum them at once.
 */
final class Distances {
    private static final LLT BYTES = LLT.vector(16, LLT.S8);

    private final FunctionBody body;
    private final Values values;

    /** The ids of the vectors of which more matters than the sum of the lanes. */
    private @Nullable BitSet exact;

    Distances(FunctionBody body, Values values) {
        this.body = body;
        this.values = values;
    }

    /** What may stand for the result of a call of {@code llvm.abs}; null, with nothing built, if that is no such vector. */
    @Nullable
    VReg sumFor(Instruction abs) {
        if (!(values.environment().optimize()
                && abs.type() instanceof VectorType
                && abs.operand(1) instanceof Instruction difference
                && difference.kind() == Kind.SUB)) {
            return null;
        }
        LLT type = values.typeOf(abs);
        int width = type.element().bits();
        Value left = bytesOf(difference.operand(0));
        Value right = bytesOf(difference.operand(1));
        BinaryOperator<VReg> sum = values.environment().target().sumOfDistances(values.builder());
        if (left == null
                || right == null
                || sum == null
                || (width != 16 && width != 32 && width != 64)
                || (type.length() != 4 && type.length() != 8 && type.length() % BYTES.length() != 0)
                || exact().get(abs.id())) {
            return null;
        }
        CodeBuilder b = values.builder();
        LLT sums = LLT.vector(BYTES.bits() / width, type.element());
        VReg[] ones = pieces(values.get(left));
        VReg[] others = pieces(values.get(right));
        VReg total = b.reinterpret(sums, sum.apply(ones[0], others[0]));
        for (int i = 1; i < ones.length; i++) {
            total = b.add(total, b.reinterpret(sums, sum.apply(ones[i], others[i])));
        }
        return type.bits() < sums.bits() ? b.unmerge(type, total)[0] : padded(type, total);
    }

    private @Nullable Value bytesOf(Value value) {
        return value instanceof Instruction extension
                        && extension.kind() == Kind.ZEXT
                        && values.typeOf(extension.operand(0)).element() == LLT.S8
                ? extension.operand(0)
                : null;
    }

    private VReg[] pieces(VReg bytes) {
        CodeBuilder b = values.builder();
        if (bytes.type().length() >= BYTES.length()) {
            return b.unmerge(BYTES, bytes);
        }
        LLT word = bytes.type().asScalar();
        VReg padded = padded(LLT.vector(BYTES.bits() / word.bits(), word), b.reinterpret(word, bytes));
        return new VReg[] {b.reinterpret(BYTES, padded)};
    }

    /** With zeros behind it. */
    private VReg padded(LLT type, VReg first) {
        VReg[] parts = new VReg[type.bits() / first.type().bits()];
        Arrays.setAll(parts, i -> i == 0 ? first : values.builder().constant(first.type(), 0));
        return values.builder().merge(type, parts);
    }

    /** A sum or a phi needs its operands' lanes only if its own are needed. */
    private BitSet exact() {
        if (exact != null) {
            return exact;
        }
        BitSet found = new BitSet();
        ArrayDeque<Instruction> work = new ArrayDeque<>();
        for (BasicBlock block : body.blocks()) {
            for (Instruction user : block.instructions()) {
                if (!passesSumOn(user) && !addsLanesUp(user)) {
                    work.add(user);
                }
            }
        }
        for (Instruction user = work.poll(); user != null; user = work.poll()) {
            for (int i = 0; i < user.operandCount(); i++) {
                if (user.operand(i) instanceof Instruction source && !found.get(source.id())) {
                    found.set(source.id());
                    if (passesSumOn(source)) {
                        work.add(source);
                    }
                }
            }
        }
        exact = found;
        return found;
    }

    private static boolean passesSumOn(Instruction user) {
        return user.kind() == Kind.ADD || user.kind() == Kind.PHI;
    }

    private static boolean addsLanesUp(Instruction user) {
        return user.kind() == Kind.CALL
                && user.operandCount() == 2
                && user.operand(0) instanceof Function callee
                && callee.name().startsWith("llvm.vector.reduce.add");
    }
}
