package dev.jisel.irtranslator.internal;

import static dev.jisel.mir.Opcode.G_FADD;
import static dev.jisel.mir.Opcode.G_FDIV;
import static dev.jisel.mir.Opcode.G_FMA;
import static dev.jisel.mir.Opcode.G_FMUL;
import static dev.jisel.mir.Opcode.G_FPEXT;
import static dev.jisel.mir.Opcode.G_FPTOSI;
import static dev.jisel.mir.Opcode.G_FPTOUI;
import static dev.jisel.mir.Opcode.G_FPTRUNC;
import static dev.jisel.mir.Opcode.G_FREM;
import static dev.jisel.mir.Opcode.G_FSQRT;
import static dev.jisel.mir.Opcode.G_FSUB;
import static dev.jisel.mir.Opcode.G_SITOFP;
import static dev.jisel.mir.Opcode.G_UITOFP;
import static dev.jisel.mir.Opcode.G_ZEXT;

import dev.jisel.ir.Condition;
import dev.jisel.ir.InputError;
import dev.jisel.mir.CodeBuilder;
import dev.jisel.mir.LLT;
import dev.jisel.mir.Opcode;
import dev.jisel.mir.VReg;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.function.BiFunction;
import org.jspecify.annotations.Nullable;

/**
 * Translates {@code llvm.experimental.constrained.*}: operations that read the rounding mode and raise exceptions, in program order.
 * Each is an ordinary operation between volatile accesses to a stack slot. Its operand comes from a load and its result goes to a
 * store, so no pass can move, merge, fold or drop it, and none needs to know about it. Vectors go lane by lane.
 */
final class ConstrainedFloats {
    static final String PREFIX = "experimental.constrained.";

    private static final int SLOT_BYTES = 16;

    private final IntrinsicCall call;
    private final CodeBuilder b;

    /** Whether anything may look at the exceptions. */
    private final boolean raises;

    private ConstrainedFloats(IntrinsicCall call) {
        this.call = call;
        this.b = call.builder();
        String behaviour = call.metadata(call.instruction().operandCount() - 2);
        call.require(
                Set.of("fpexcept.ignore", "fpexcept.maytrap", "fpexcept.strict").contains(behaviour));
        this.raises = !behaviour.equals("fpexcept.ignore");
    }

    /** The rule for a name without its prefix. A call of the C library keeps its place by itself. */
    static Intrinsics.@Nullable Rule rule(String name) {
        return switch (name) {
            case "fadd" -> plain("F=FF", G_FADD);
            case "fsub" -> plain("F=FF", G_FSUB);
            case "fmul" -> plain("F=FF", G_FMUL);
            case "fdiv" -> plain("F=FF", G_FDIV);
            case "frem" -> plain("F=FF", G_FREM);
            case "fma" -> plain("F=FFF", G_FMA);
            case "sqrt" -> plain("F=F", G_FSQRT);
            case "fpext" -> plain("f=F", G_FPEXT);
            case "fptrunc" -> plain("f=F", G_FPTRUNC);
            case "sitofp" -> plain("f=I", G_SITOFP);
            case "uitofp" -> plain("f=I", G_UITOFP);
            case "fptosi" -> plain("i=F", G_FPTOSI);
            case "fptoui" -> lanewise("i=F", ConstrainedFloats::toUnsigned);
            case "fmuladd" -> lanewise("F=FFF", (self, lane) -> Intrinsics.multiplyAndAdd(self.call, lane));
            case "fcmp", "fcmps" ->
                lanewise("i=FF", (self, lane) -> self.compare(lane[0], lane[1], name.endsWith("s")));
            case "minnum", "maxnum" -> library("F=FF", "f" + name.substring(0, 3));
            case "minimum", "maximum" -> library("F=FF", "f" + name);
            case "ceil", "floor", "trunc", "round", "roundeven", "rint", "nearbyint" -> library("F=F", name);
            default -> guarded(MathCalls.rule(name));
        };
    }

    private static Intrinsics.Rule plain(String shape, Opcode opcode) {
        return lanewise(shape, (self, lane) -> {
            int growth = self.call.type().element().bits() - lane[0].type().bits();
            self.call.require(opcode == G_FPEXT ? growth > 0 : opcode != G_FPTRUNC || growth < 0);
            return self.b.build(opcode, self.call.type().element(), lane);
        });
    }

    private static Intrinsics.Rule lanewise(String shape, BiFunction<ConstrainedFloats, VReg[], VReg> operation) {
        return new Intrinsics.Rule(shape, call -> new ConstrainedFloats(call).translate(operation));
    }

    private static Intrinsics.@Nullable Rule library(String shape, String function) {
        return guarded(new Intrinsics.Rule(shape, call -> MathCalls.lanewise(call, function)));
    }

    private static Intrinsics.@Nullable Rule guarded(Intrinsics.@Nullable Rule rule) {
        return rule == null
                ? null
                : new Intrinsics.Rule(rule.shape(), call -> {
                    new ConstrainedFloats(call).checkTypes();
                    rule.translation().accept(call);
                });
    }

    /** Conversions of other types are done in integer arithmetic, which rounds to nearest and raises nothing. */
    private void checkTypes() {
        int widest = Math.max(Long.SIZE, 2 * b.function().pointerType().bits());
        List<LLT> types = new ArrayList<>(call.values().leafTypes(call.instruction()));
        types.addAll(call.values().leafTypes(call.instruction().operand(1)));
        for (LLT type : types) {
            if (type.element().isFloat()
                    ? type.element().bits() < Float.SIZE
                    : type.element().bits() > widest) {
                throw new InputError("a constrained operation on " + type.element() + " is not supported");
            }
        }
    }

    private void translate(BiFunction<ConstrainedFloats, VReg[], VReg> operation) {
        checkTypes();
        List<VReg[]> columns = new ArrayList<>();
        for (VReg argument : call.arguments()) {
            columns.add(b.unmerge(argument.type().element(), argument));
        }
        VReg[] results = new VReg[call.type().length()];
        for (int i = 0; i < results.length; i++) {
            VReg[] lane = new VReg[columns.size()];
            for (int j = 0; j < lane.length; j++) {
                lane[j] = columns.get(j)[i];
            }
            lane[0] = notBefore(lane[0]);
            results[i] = operation.apply(this, lane);
            notAfter(results[i]);
        }
        call.define(b.merge(call.type(), results));
    }

    /** The value, but such that nothing can be computed from it before this point. */
    private VReg notBefore(VReg value) {
        notAfter(value);
        return b.loadValue(value.type(), slot(), alignment(), true);
    }

    /** Has the value computed by this point. */
    private void notAfter(VReg value) {
        b.storeValue(value, slot(), alignment(), true);
    }

    private VReg slot() {
        return b.frameIndex(call.values().scratch(SLOT_BYTES, alignment()));
    }

    private int alignment() {
        return Math.min(SLOT_BYTES, call.lowering().stackAlignment());
    }

    /** The usual expansion converts twice and picks one result, so the other would raise exceptions too. */
    private VReg toUnsigned(VReg[] lane) {
        LLT type = call.type().element();
        VReg value = lane[0];
        if (!raises || type.bits() != b.function().pointerType().bits()) {
            return b.build(G_FPTOUI, type, value);
        }
        VReg limit = number(value.type(), Math.scalb(1f, type.bits() - 1));
        VReg large = b.compare(Condition.F_OGE, value, limit);
        // A negative number becomes an infinity, so that it is invalid too.
        VReg least = b.select(
                b.compare(Condition.F_OLE, value, number(value.type(), -1)),
                number(value.type(), Float.POSITIVE_INFINITY),
                b.constant(value.type(), 0));
        VReg low = b.build(G_FPTOSI, type, b.binary(G_FSUB, value, b.select(large, limit, least)));
        return b.xor(low, b.shl(b.resize(G_ZEXT, type, large), type.bits() - 1));
    }

    /**
     * A target's test for a NaN is quiet, and its other comparisons may be of either kind, so those see only numbers. A signalling
     * comparison raises its exception by dividing zero by zero.
     */
    private VReg compare(VReg left, VReg right, boolean signalling) {
        Condition condition = null;
        for (Condition each : Condition.values()) {
            condition = each.isFloat() && each.toString().equals(call.metadata(2)) ? each : condition;
        }
        call.require(condition != null
                && condition != Condition.F_FALSE
                && condition != Condition.F_TRUE
                && call.type().element() == LLT.S1);
        Condition wanted = Objects.requireNonNull(condition);
        if (!raises) {
            return b.compare(wanted, left, right);
        }
        VReg unordered = b.compare(Condition.F_UNO, left, notBefore(right));
        VReg zero = b.constant(left.type(), 0);
        if (signalling) {
            notAfter(b.binary(G_FDIV, zero, b.select(unordered, zero, number(left.type(), 1))));
        }
        VReg ofNumbers = b.compare(wanted, b.select(unordered, zero, left), b.select(unordered, zero, right));
        return (wanted.outcomes() & Condition.F_UNO.outcomes()) != 0
                ? b.or(ofNumbers, unordered)
                : b.and(ofNumbers, b.not(unordered));
    }

    private VReg number(LLT type, float value) {
        return b.resize(G_FPEXT, type, b.constant(LLT.F32, Float.floatToIntBits(value)));
    }
}
